"""A run without the screen: the monitor's worker, a progress bar, and a summary."""

import math
import shlex
from typing import Any

from engine.live.snapshot import Snapshot
from engine.live.worker import Worker
from engine.missions.mission import read_mission
from engine.missions.support import unsupported
from engine.runs.run import Run
from gladiator_tui.progress import ProgressBar, stopping_on_signals
from gladiator_tui.terminal import show, show_json, table, tell

_MEANS = {"kills": "mean_kills", "health": "mean_health", "damage": "mean_damage_taken"}
_MEANS |= {"seconds": "mean_game_seconds"}


def play_headless(run: Run, fights: int | None, *, speed: float | None, as_json: bool) -> int:
    """Returns the exit code, which says whether a signal stopped it."""
    worker = Worker(run, fights=fights, speed=speed or math.inf)
    job, problem = "Training" if run.plan.learning else "Evaluating", None

    def report(snapshot: Snapshot) -> None:
        nonlocal problem
        if snapshot.problem and snapshot.problem != problem:
            tell(snapshot.problem)
        problem = snapshot.problem
        if snapshot.phase != "compiling":
            bar.update(job, snapshot.played, fights, "fights")
        elif snapshot.compiled:
            bar.compiling(snapshot.compiled)

    if fights is None:
        tell(f"Training in {run.folder} with seed {run.series.seed}, until Ctrl+C.")
    with stopping_on_signals(worker.stop) as exit_codes:
        with ProgressBar() as bar:
            worker.work(on_snapshot=report)
        if as_json:
            show_json(run.summary())
        else:
            show(describe(run.summary(), learning=run.plan.learning))
    return exit_codes[0] if exit_codes else 0


def note_what_is_ignored(run: Run) -> None:
    """Of a user's mission, in the simulator."""
    files = run.setup.mission
    if not run.game:
        for finding in unsupported(read_mission(files.xml, files.name)):
            tell(finding.describe(files.name))


def describe(summary: dict[str, Any], *, learning: bool) -> str:
    lines = [
        f"{summary['bot']} in {summary['mission']} ({summary['rules']} rules), seed {summary['seed']}: "
        f"{summary['fights']:,} fights and {summary['decisions']:,} decisions in {summary['seconds']:.2f} s"
    ]
    if mobs := summary["by_mob"]:
        mobs = mobs | {"all": summary["overall"]} if len(mobs) > 1 else mobs
        rows = [_row(mob, figures) for mob, figures in mobs.items()]
        lines += ["", table([["mob", "fights", "won", "died", *_MEANS], *rows]), ""]
        lines.append(
            "Means of a fight, ± the 95% interval. Health is what was left; damage is what was taken."
        )
    if summary["run"] and learning:
        folder = shlex.quote(summary["run"])
        lines.append(
            f"Saved in {summary['run']} at fight {summary['run_fights']:,}, ε {summary['epsilon']:.3g}."
        )
        lines.append(f"Next: gladiator watch {folder}")
    elif summary["run"]:
        lines.append(f"Saved in {summary['run']}.")
    return "\n".join(lines)


def _row(mob: str, figures: dict[str, Any]) -> list[str]:
    fights = figures["fights"]
    means = []
    for key in _MEANS.values():
        interval = figures["ci95"][key]
        means.append(f"{figures[key]:.2f}" + (f" ±{interval[1] - figures[key]:.2f}" if interval else ""))
    return [mob, f"{fights:,}", _share(figures["wins"], fights), _share(figures["deaths"], fights), *means]


def _share(count: int, total: int) -> str:
    """Rounding never turns a few into none, or nearly all into all."""
    return f"{count / total:.0%}" if count in (0, total) else f"{min(0.999, max(0.001, count / total)):.1%}"
