"""Prepares another Python, as it starts, for a script whose game is in Gladiator's process."""

import sys
import threading
import traceback
from contextlib import ExitStack, suppress
from typing import Any

from . import link
from .modules import supply_modules
from .old_files import allow_old_files
from .patches import use_clock
from .remote_clock import PROCESS_WAITS, RemoteClock


def install() -> None:
    never_undone = ExitStack()
    supply_modules(never_undone, ".remote_malmo")
    use_clock(never_undone, RemoteClock(), PROCESS_WAITS)
    allow_old_files(never_undone)
    show, wait_for_threads = sys.excepthook, vars(threading)["_shutdown"]

    def report(kind: Any, error: BaseException, trace: Any) -> None:
        show(kind, error, trace)
        with suppress(OSError, SystemExit):
            link.ask(link.CLOCK, "fail", ["".join(traceback.format_exception_only(kind, error))])

    def finish() -> None:
        link.leave()  # or the other threads would wait for this one's turn to end
        wait_for_threads()

    sys.excepthook, vars(threading)["_shutdown"] = report, finish
