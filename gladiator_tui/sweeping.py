"""A sweep in the terminal: a progress bar over a live leaderboard, and then the results."""

import os
import shlex
import time
from contextlib import suppress
from typing import Any

from gladiator_engine.fights.multiplayer import play_roles
from gladiator_engine.fights.simulation import play
from gladiator_engine.plugins.loading import plugin_options
from gladiator_engine.runs.setup import Setup
from gladiator_engine.sweeps import records
from gladiator_engine.sweeps.pools import Pool
from gladiator_engine.sweeps.summary import summary_of
from gladiator_engine.sweeps.sweep import Sweep
from gladiator_tui.progress import ProgressBar, stopping_on_signals
from gladiator_tui.reports.page import write_page
from gladiator_tui.reports.sweeps import leaderboard, method_of, sweep_sections, verdict_of
from gladiator_tui.terminal import harmless, show, show_json, table, tell

_LIVE_ROWS, _FINAL_ROWS, _FAILURES = 8, 15, 3


class _Interrupted(Exception):
    pass


def run_sweep(sweep: Sweep, pool: Pool, *, compile_here: bool, as_json: bool) -> int:
    """Returns the exit code, which says whether a signal stopped it."""

    def compiling(share: float) -> None:
        bar.compiling(share)
        if sweep.stopping:
            raise _Interrupted

    def board() -> str:
        return harmless(table(leaderboard(sweep, _LIVE_ROWS), left=0))

    def tell_notices() -> None:
        while sweep.notices:
            tell(sweep.notices.pop(0))

    def report() -> None:
        tell_notices()
        job = "Searching" if len(sweep.trials) < sweep.design.trials else "Scoring on fresh seeds"
        bar.update(job, sweep.jobs_done, sweep.jobs, "runs", board)

    began = time.monotonic()
    with stopping_on_signals(sweep.stop) as exit_codes, ProgressBar() as bar, suppress(_Interrupted):
        if compile_here:
            (play_roles if sweep.design.setup.scenario().stage.others else play).prepare(compiling)
        began = time.monotonic()
        sweep.run(pool, report)
    sweep.own_folder()
    tell_notices()
    summary = summary_of(sweep) | {"seconds": time.monotonic() - began, "report": None}
    pool.close()
    if exit_codes:
        tell(f"Stopped. Go on with: gladiator sweep --resume {shlex.quote(str(sweep.folder))}")
    else:
        write_page(sweep.folder / records.PAGE, "Gladiator sweep", sweep_sections(sweep, summary))
        summary["report"] = str(sweep.folder / records.PAGE)
    if as_json:
        show_json(summary)
    else:
        show(_describe(sweep, summary))
    return exit_codes[0] if exit_codes else 0


def _describe(sweep: Sweep, summary: dict[str, Any]) -> str:
    lines = [method_of(summary), "", table(leaderboard(sweep, _FINAL_ROWS), left=0), ""]
    lines += [f"Trial {trial['trial']} failed: {trial['error']}" for trial in summary["failed"][:_FAILURES]]
    if (more := len(summary["failed"]) - _FAILURES) > 0:
        lines.append(f"So did {more} more.")
    if summary["fresh"]:
        lines.append(verdict_of(summary))
    if summary["best_bot"]:
        lines.append(f"Train the best bot: {_training_command(summary['best_bot'], sweep.design.setup)}")
    elif sweep.agent and summary["fresh"]:
        settings = [word for setting in sweep.ranking()[0].overrides for word in ("--set", setting)]
        setup = sweep.design.setup
        settings += ["--mission", sweep.design.bot["mission"], "--rules", setup.rules]
        command = _training_command(os.path.relpath(sweep.agent.path), setup)
        lines.append(f"Train the best bot: {command} {shlex.join(settings)}")
    if summary["report"]:
        lines.append(f"Every trial, with plots: {summary['report']}")
    return "\n".join(lines)


def _training_command(bot: str, setup: Setup) -> str:
    """A bot file names its mission and rules, but not its opponents."""
    words = ["gladiator", "train", "--bot", bot]
    words += ["--mob", setup.mobs] if setup.mobs else []
    words += ["--count", str(setup.count)] if setup.count else []
    words += [word for name in setup.versus for word in ("--versus", name)]
    return shlex.join(words + ["--armed"] * setup.armed + ["--jitter"] * setup.jitter) + plugin_options()
