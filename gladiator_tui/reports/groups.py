"""Sorts runs into settings: those that differ only in their seed belong together."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs.folders import CHECKPOINT
from gladiator_engine.runs.headers import Progress, RunSettings
from gladiator_engine.runs.saved import SavedRun, read_run
from gladiator_tui.reports.curves import PlotData, plot_data_of

MAX_RUNS = 1000
_DOTS_ON_A_PAGE, _DOTS_IN_A_PANEL = 5000, 200
_LONGEST_LABEL = 70


@dataclass(frozen=True)
class PlottedRun:
    folder: Path
    settings: RunSettings
    progress: Progress
    data: PlotData


@dataclass(frozen=True)
class Group:
    label: str
    runs: list[PlottedRun]


def read_groups(folders: Sequence[Path]) -> tuple[list[Group], list[str]]:
    """A folder of runs stands for all of them. Also returns notes on all that is left out."""
    chosen, notes = _choose(folders)
    if not chosen:
        raise GladiatorError("\n".join(["There is nothing to plot.", *notes]))
    longest, mobs = max(p.fights for p in chosen.values()), sum(len(p.mob_keys) for p in chosen.values())
    dots = max(1, min(_DOTS_IN_A_PANEL, _DOTS_ON_A_PAGE // max(1, mobs)))
    groups: dict[str, list[PlottedRun]] = {}
    for run in map(read_run, chosen):  # again, so that only one run's tables are in memory at a time
        plotted = PlottedRun(run.folder, run.settings, run.progress, plot_data_of(run.log, longest, dots))
        groups.setdefault(repr((_traits(run), run.settings.setup)), []).append(plotted)
    labels = _labels([runs[0] for runs in groups.values()])
    return [Group(label, runs) for label, runs in zip(labels, groups.values(), strict=True)], notes


def _choose(folders: Sequence[Path]) -> tuple[dict[Path, Progress], list[str]]:
    """The runs that have fights to plot, and of a run and its copies only the longest."""
    paths = list({path.resolve(): path for folder in folders for path in _runs_in(folder)}.values())
    if len(paths) > MAX_RUNS:
        raise GladiatorError(f"A report takes {MAX_RUNS:,} runs at most, not {len(paths):,}.")
    notes: list[str] = []
    copies: dict[str, list[tuple[int, Path, Progress]]] = {}
    for path in paths:
        try:
            run = read_run(path)
            lost = run.log.lost()
        except GladiatorError as error:
            if path in folders:
                raise
            notes.append(f"Left out: {error}")
            continue
        if len(lost):
            notes.append(run.log.describe_loss(lost))
        if not run.progress.fights:
            notes.append(f"Left out: {path} has no fights yet.")
        if sound := run.progress.fights - len(lost):
            copies.setdefault(_identity(run), []).append((sound, path, run.progress))
    chosen = {}
    for same in copies.values():
        (_, path, progress), *others = sorted(same, key=lambda copy: -copy[0])
        chosen[path] = progress
        notes += [
            f"Left out: {other} repeats {path}, with the same settings and seed." for _, other, _ in others
        ]
    return chosen, notes


def _runs_in(folder: Path) -> list[Path]:
    inner = sorted(path for path in folder.glob("[!.]*") if path.is_dir())
    holds_runs = any(folder.glob(f"*/{CHECKPOINT}")) and not (folder / CHECKPOINT).exists()
    return inner if holds_runs else [folder]


def _identity(run: SavedRun) -> str:
    """The same for runs that play the same fights. Minecraft and a user's own program may never repeat."""
    settings, traits = run.settings, _traits(run)
    unrepeatable = (
        settings.minecraft or "game=minecraft" in traits["changed"] or traits.get(".agent.file") == ""
    )
    began = settings.created if unrepeatable else None
    tables = None if settings.learning else zlib.crc32(run.saved.policy.cells.tobytes())
    return repr((traits, settings.setup, settings.seed, began, tables))


def _traits(run: SavedRun | PlottedRun) -> dict[str, Any]:
    """Those of its bot begin with a dot."""
    settings, setup = run.settings, run.settings.setup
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
        "changed": " ".join(f"{change}@{change.fight}" for change in run.progress.changes),
    }


def _flattened(data: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".removeprefix("learner."), value


def _labels(runs: list[PlottedRun]) -> list[str]:
    """The bot's name, and what tells it from others of that name: the options given, or else its folder."""
    all_traits, places = [_traits(run) for run in runs], _short_folders(runs)
    given = {_trait_of(setting) for run in runs for setting in run.settings.overrides}
    labels = []
    for traits, place in zip(all_traits, places, strict=True):
        name = str(traits["name"])
        namesakes = [other for other in all_traits if other["name"] == traits["name"]]
        differing = [
            key
            for key in dict.fromkeys(key for one in (traits, *namesakes) for key in one)
            if any(
                other.get(key) != traits.get(key)
                for other in (all_traits if key in ("mission", "rules") else namesakes)
            )
        ]
        words = [
            key.lstrip(".") if value is True else f"{key.lstrip('.')}={value}".replace("changed=", "then ", 1)
            for key in differing
            if (value := traits.get(key)) or (key.startswith(".") and value is not None)
        ]
        label = " ".join([name, *words])
        files_differ = any(key.startswith(".") and key not in given for key in differing)
        labels.append(f"{name} ({place})" if files_differ or len(label) > _LONGEST_LABEL else label)
    return [
        label if labels.count(label) == 1 else f"{label} ({place})"
        for label, place in zip(labels, places, strict=True)
    ]


def _trait_of(setting: str) -> str:
    return "." + setting.partition("=")[0].strip().casefold().removeprefix("learner.")


def _short_folders(runs: list[PlottedRun]) -> list[str]:
    """Without the beginning that they all share."""
    parts = [run.folder.resolve().parts for run in runs]
    shared = 0
    while all(len(one) > shared + 1 and one[shared] == parts[0][shared] for one in parts):
        shared += 1
    return [str(Path(*one[shared:])) for one in parts]
