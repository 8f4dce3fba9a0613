"""Opens the monitor. However it ends, every run is saved and the terminal is restored."""

import gc
import os
import shlex
import sys

from gladiator_engine.live.base import BaseWorker
from gladiator_engine.live.worker import Worker
from gladiator_engine.plugins.loading import plugin_options
from gladiator_tui.monitor.app import Monitor
from gladiator_tui.monitor.signals import exit_when_the_terminal_closes
from gladiator_tui.terminal import tell

_SWITCH_SECONDS = 0.0002  # how long the worker may have to wait for the interpreter while the screen draws


def open_monitor(worker: BaseWorker) -> None:
    show_app(Monitor(worker))


def show_app(app: Monitor) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    app.worker.ask(gc.freeze)  # or collections stop the screen to look through all of Numba
    try:
        exit_when_the_terminal_closes(app)
        app.run()
    finally:
        app.finish()
    for run in (one.run for one in app.all_workers if isinstance(one, Worker)):
        if run.notice:
            tell(run.notice)
        if run.folder and run.saved_fights:
            folder = shlex.quote(run.folder.as_posix())
            folder += f" --bot {shlex.quote(run.agent_file)}" if run.agent_file else ""
            saved = f"{run.saved_fights:,} fight{'s' * (run.saved_fights > 1)}"
            tell(
                f"Saved {saved} (seed {run.series.seed}). To go on: gladiator train --resume {folder}"
                + plugin_options()
            )
    if app.gave_up:
        tell("Left in the middle of a fight. What came after the last save is not kept.")
        os._exit(0)  # the worker cannot be interrupted, and a save is written whole or not at all
    if app.thread.error:
        raise app.thread.error
    if app.return_code:
        sys.exit(app.return_code)
