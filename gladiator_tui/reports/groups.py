"""Sorts runs into settings: those that differ only in their seed belong together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import GladiatorError
from engine.runs.folders import CHECKPOINT
from engine.runs.headers import Progress, Settings
from engine.runs.saved import read_run
from gladiator_tui.reports.traces import Trace, trace_of

MAX_RUNS = 1000
_DOTS_ON_A_PAGE, _DOTS_IN_A_PANEL = 5000, 200
_LONGEST_LABEL = 70


@dataclass(frozen=True)
class Member:
    folder: Path
    settings: Settings
    progress: Progress
    trace: Trace


@dataclass(frozen=True)
class Group:
    label: str
    members: list[Member]

    @property
    def fights(self) -> int:
        return max(member.progress.fights for member in self.members)


def read_groups(folders: Sequence[Path]) -> list[Group]:
    """A folder of runs stands for all of them."""
    paths = [path for folder in folders for path in _runs_in(folder)]
    paths = list({path.resolve(): path for path in paths}.values())
    if len(paths) > MAX_RUNS:
        raise GladiatorError(f"A report takes {MAX_RUNS:,} runs at most, not {len(paths):,}.")
    sizes = [(run.progress.fights, len(run.progress.mob_keys)) for run in map(read_run, paths)]
    longest = max(fights for fights, _ in sizes)
    dots = max(1, min(_DOTS_IN_A_PANEL, _DOTS_ON_A_PAGE // max(1, sum(mobs for _, mobs in sizes))))
    groups: dict[str, tuple[dict[str, Any], list[Member]]] = {}
    for run in map(read_run, paths):  # again, so that only one run's tables are in memory at a time
        if not run.progress.fights:
            raise GladiatorError(f"{run.folder} has no fights yet, so there is nothing to plot.")
        member = Member(run.folder, run.settings, run.progress, trace_of(run.log, longest, dots))
        traits = _traits(member)
        groups.setdefault(repr((traits, run.settings.setup)), (traits, []))[1].append(member)
    labels = _labels([traits for traits, _ in groups.values()])
    return [
        Group(label if labels.count(label) == 1 else f"{label} ({members[0].folder})", members)
        for label, (_, members) in zip(labels, groups.values(), strict=True)
    ]


def _runs_in(folder: Path) -> list[Path]:
    inner = sorted(path.parent for path in folder.glob(f"*/{CHECKPOINT}"))
    return inner if inner and not (folder / CHECKPOINT).exists() else [folder]


def _traits(member: Member) -> dict[str, Any]:
    settings, setup = member.settings, member.settings.setup
    return {
        "name": settings.bot.get("name", ""),
        "evaluation": not settings.learning,
        "policy": settings.source,
        "mission": setup.mission.name,
        "rules": setup.rules,
        "mob": setup.mobs,
        "count": setup.count,
        "armed": setup.armed,
        "jitter": setup.jitter,
        "minecraft": settings.minecraft,
        **{f".{key}": value for key, value in _flattened(settings.bot)},
        "changed": " ".join(f"{change}@{change.fight}" for change in member.progress.changes),
    }


def _flattened(data: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".removeprefix("learner."), value


def _labels(groups: list[dict[str, Any]]) -> list[str]:
    """The bot's name, and what tells a setting from the others of that name."""
    labels = []
    for traits in groups:
        namesakes = [other for other in groups if other["name"] == traits["name"]]
        words = [
            key.lstrip(".") if value is True else f"{key.lstrip('.')}={value}".replace("changed=", "then ", 1)
            for key, value in traits.items()
            if key != "name" and (value or key.startswith("."))
            if any(
                other.get(key) != value for other in (groups if key in ("mission", "rules") else namesakes)
            )
        ]
        label = " ".join([str(traits["name"]), *words])
        labels.append(label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…")
    return labels
