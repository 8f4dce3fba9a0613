"""A run without the screen: the monitor's worker, a progress bar, and a summary."""

import math
import shlex
from typing import Any

from engine.errors import GladiatorError
from engine.live.snapshot import RunSnapshot
from engine.live.worker import Worker
from engine.missions.mission import read_mission
from engine.missions.support import unsupported
from engine.runs.run import Run
from engine.runs.setup import Setup
from gladiator_tui.figures import HEADINGS, NOTE, cells_of
from gladiator_tui.progress import ProgressBar, stopping_on_signals
from gladiator_tui.terminal import show, show_json, table, tell


def play_headless(run: Run, fights: int | None, *, speed: float | None, as_json: bool) -> int:
    """Returns the exit code, which says whether a signal stopped it."""
    worker = Worker(run, fights=fights, speed=speed or math.inf)
    job, problem = "Training" if run.plan.learning else "Evaluating", None

    def report(snapshot: RunSnapshot) -> None:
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
        try:
            with ProgressBar() as bar:
                worker.work(on_snapshot=report)
        except GladiatorError as error:
            if not (run.plan.learning and run.saved_fights):
                raise
            kept = f"{run.folder} is saved up to fight {run.saved_fights:,}, and --resume goes on from there."
            raise GladiatorError(f"{error}\n{kept}") from None
        if as_json:
            show_json(run.summary())
        else:
            show(describe(run.summary(), learning=run.plan.learning))
    return exit_codes[0] if exit_codes else 0


def note_what_is_ignored(setup: Setup) -> None:
    """Of a user's mission, in the simulator."""
    for finding in unsupported(read_mission(setup.mission.xml, setup.mission.name)):
        tell(finding.describe(setup.mission.name))


def describe(summary: dict[str, Any], *, learning: bool) -> str:
    fights = "1 fight" if summary["fights"] == 1 else f"{summary['fights']:,} fights"
    lines = [
        f"{summary['bot']} in {summary['mission']} ({summary['rules']} rules), seed {summary['seed']}",
        f"{fights} and {summary['decisions']:,} decisions in {summary['seconds']:.2f} s",
    ]
    if mobs := summary["by_mob"]:
        mobs = mobs | {"all": summary["overall"]} if len(mobs) > 1 else mobs
        rows = [[mob, *cells_of(figures)] for mob, figures in mobs.items()]
        lines += ["", table([["mob", *HEADINGS], *rows]), "", NOTE]
    if summary["run"] and learning:
        folder = shlex.quote(summary["run"])
        lines.append(
            f"Saved in {summary['run']} at fight {summary['run_fights']:,}, ε {summary['epsilon']:.3g}."
        )
        lines.append(f"Next: gladiator watch {folder}")
    elif summary["run"]:
        lines.append(f"Saved in {summary['run']}.")
    return "\n".join(lines)
