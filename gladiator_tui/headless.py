"""A run without the screen: the monitor's worker, a progress bar, and a summary."""

import os
import shlex
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.worker import Worker
from gladiator_engine.missions.checking import differences_in_minecraft, notes_on
from gladiator_engine.plugins.loading import plugin_options
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Setup
from gladiator_tui.figures import HEADINGS, NOTE, cells_of
from gladiator_tui.progress import ProgressBar, stopping_on_signals
from gladiator_tui.terminal import show, show_json, table, tell

_QUICK_STOP = 0.3  # seconds; a stop that takes longer is explained, and a second signal cuts it short
_SIGHUP_CODE = 129


def play_headless(run: Run, fights: int | None, *, speed: float, as_json: bool) -> int:
    """Returns the exit code, which says whether a signal stopped it."""
    worker = Worker(run, fights=fights, speed=speed)
    job = "Training" if run.plan.learning else "Evaluating"
    problem = notice = None

    def report(snapshot: RunSnapshot) -> None:
        nonlocal problem, notice
        for text, told in ((snapshot.problem, problem), (run.notice, notice)):
            if text and text != told:
                tell(text)
        problem, notice = snapshot.problem, run.notice
        if snapshot.phase != "compiling":
            bar.update(job, snapshot.played, fights, "fights")
        elif snapshot.compiled:
            bar.compiling(snapshot.compiled)

    tell_notes(run, speed)
    if fights is None:
        tell(f"Training in {run.folder} with seed {run.series.seed}, until Ctrl+C.")
    # The worker has a thread of its own, since Python hears no signal during a compiled call.
    with stopping_on_signals(worker.stop) as exit_codes, ThreadPoolExecutor(1) as thread:
        try:
            with ProgressBar() as bar:
                work = thread.submit(worker.work, report)
                finished = _wait_for(work, run, exit_codes)
            if not finished:
                tell(f"Stopped, leaving the fight in progress unsaved. {_what_is_saved(run)}".strip())
                os._exit(exit_codes[0])  # saves are atomic, so the last one stands
            work.result()
        except GladiatorError as error:
            raise GladiatorError(f"{error}\n{_what_is_saved(run)}".strip()) from None
        if as_json:
            show_json(run.summary())
        else:
            policy = run.series.agent.policy
            playable = policy.arrays or not policy.bot.learns
            show(
                describe(run.summary(), learning=run.plan.learning, agent=run.agent_file if playable else "")
            )
    return exit_codes[0] if exit_codes else 0


def _wait_for(work: Future[None], run: Run, exit_codes: list[int]) -> bool:
    """Return whether it finished before a second signal came."""
    while not exit_codes:
        if wait([work], 0.05).done:
            return True
    if wait([work], _QUICK_STOP).done:
        return True
    task = "Ending the mission" if run.game else f"Finishing fight {run.series.fights_done + 1:,}"
    tell(f"{task if run.series.in_fight else 'Closing'} before stopping. Press Ctrl+C again to stop at once.")
    while not wait([work], 0.05).done:
        if set(exit_codes[1:]) - {_SIGHUP_CODE}:  # a terminal that closes may send that more than once
            return False
    return True


def _what_is_saved(run: Run) -> str:
    if not (run.plan.learning and run.saved_fights):
        return ""
    return f"{run.folder} is saved up to fight {run.saved_fights:,}, and --resume goes on from there."


def tell_notes(run: Run, speed: float) -> None:
    for note in run.plan.notes:
        tell(note)
    for note in differences_in_minecraft(run.setup.mission) if run.game else ():
        tell(note)
    if run.game and speed != 1:
        from gladiator_engine.malmo.addresses import SPEED_WARNING

        tell(SPEED_WARNING)


def note_what_is_ignored(setup: Setup) -> None:
    for note in notes_on(setup.mission, setup.scenario()):
        tell(note)


def describe(summary: dict[str, Any], *, learning: bool, agent: str = "") -> str:
    fights = "1 fight" if summary["fights"] == 1 else f"{summary['fights']:,} fights"
    policy = f", policy {name}" if (name := summary["policy_name"]) else ""
    place = f"{summary['mission']} ({summary['rules']} rules)"
    place += f" versus {', '.join(names)}" if (names := summary.get("versus")) else ""
    lines = [
        f"{summary['bot']} in {place}{policy}, seed {summary['seed']}",
        f"{fights} and {summary['decisions']:,} decisions in {summary['seconds']:.2f} s",
    ]
    if broken_off := summary["broken_off"]:
        lines.append(f"The game broke off {broken_off:,} more, which the figures leave out.")
    if mobs := summary["by_mob"]:
        mobs = mobs | {"all": summary["overall"]} if len(mobs) > 1 else mobs
        rows = [[mob, *cells_of(figures)] for mob, figures in mobs.items()]
        lines += ["", table([["mob", *HEADINGS], *rows]), "", NOTE]
    if "rating" in summary:
        lines.append(f"Its latest self is rated {summary['rating']:,.0f}; the first was 1,000.")
    if summary["run"] and learning:
        folder = shlex.quote(summary["run"])
        lines.append(
            f"Saved in {summary['run']} at fight {summary['run_fights']:,}, ε {summary['epsilon']:.3g}."
        )
        lines.append(
            f"Next: gladiator watch {f'{shlex.quote(agent)} --from ' if agent else ''}{folder}"
            + plugin_options()
        )
    elif summary["run"]:
        lines.append(f"Saved in {summary['run']}.")
    return "\n".join(lines)
