"""Picks what is laid over the curves."""

from pathlib import Path

from gladiator_engine.live.differences import differences
from gladiator_engine.live.history import MEASURES
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.studies import published_curve
from gladiator_engine.runs.folders import RUNS, RunListing, list_runs
from gladiator_tui.monitor.dialogs.base import PickDialog
from gladiator_tui.monitor.drawing.text import count, fit
from gladiator_tui.monitor.panels.curve import MEASURE_NAMES, Plot


def overlay_dialog(snapshot: RunSnapshot, plot: Plot) -> PickDialog[Path | str]:
    """It gives a run's folder or, for the study, a measure that the study published."""
    choices: list[tuple[str, Path | str]] = []
    mission, bot = snapshot.setup.mission.name, snapshot.policy.bot.name
    if measures := [measure for measure in MEASURES if published_curve(mission, bot, measure, None, 1)]:
        names = ", ".join(MEASURE_NAMES[measure] for measure in measures)
        label = f"{_box(plot.published)} The study's published {names} (Minecraft 1.8)"
        choices.append((label, plot.measure if plot.measure in measures else measures[0]))
    shown = {overlay.name for overlay in plot.overlays}
    runs = other_runs(snapshot)
    for run, text in zip(runs, describe(runs, snapshot, indent=6), strict=True):
        choices.append((f"{_box(run.folder.name in shown)} {text}", run.folder))
    note = "Up to three runs at once." if choices else f"There is no other run in {RUNS}/ or beside this one."
    return PickDialog("Lay over the curves", "enter add or remove", choices, note)


def other_runs(snapshot: RunSnapshot) -> list[RunListing]:
    """Those in runs/ and those beside this one, the latest first."""
    own = snapshot.folder and snapshot.folder.resolve()
    roots = [*([snapshot.folder.parent] if snapshot.folder else []), RUNS]
    runs = {run.folder.resolve(): run for root in roots for run in list_runs(root)}
    return sorted((run for path, run in runs.items() if path != own), key=lambda run: -run.saved)


def describe(runs: list[RunListing], snapshot: RunSnapshot, indent: int = 2) -> list[str]:
    """A second line has what sets a run apart from the others of its bot and mission, and from this one."""
    found, texts = differences(filter(None, [snapshot.folder, *(run.folder for run in runs)])), []
    for run in runs:
        names = f"{fit(run.folder.name, 34)} {fit(f'{run.bot} · {run.mission}', 22)}"
        apart = f"\n{' ' * indent}{found[run.folder]}" if found.get(run.folder) else ""
        texts.append(f"{names} {count(run.fights):>4} fights{apart}")
    return texts


def _box(ticked: bool) -> str:
    return "[x]" if ticked else "[ ]"
