"""The virtual clock in another Python. All of a script's threads and processes share Gladiator's."""

import math
import socket
import threading
import time
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any, Callable

from . import link

_SHORTEST_WAIT = 0.001


class RemoteClock:
    """It has those methods of `Clock` that `patches.py` needs."""

    def __init__(self) -> None:
        self.epoch: int = link.settings()[2]
        self._registered: dict[threading.Thread, socket.socket] = {}

    def read(self) -> int:
        return int(link.ask(link.CLOCK, "read", ()))

    def sleep(self, seconds: float) -> None:
        link.ask(link.CLOCK, "sleep", [seconds])

    def wait_for(self, ready: Callable[[], bool], seconds: "float | None") -> bool:
        """Gladiator cannot see what is waited for, so this looks, less often as the wait goes on."""
        waited, most = 0.0, math.inf if seconds is None else seconds
        while not ready() and waited < most:
            pause = min(max(_SHORTEST_WAIT, min(waited / 10, 1.0)), most - waited)
            self.sleep(pause)
            waited += max(pause, _SHORTEST_WAIT)
        return ready()

    def register(self, thread: threading.Thread) -> None:
        self._registered[thread] = link.connect()

    def await_turn(self) -> None:
        link.adopt(self._registered.pop(threading.current_thread()))

    def leave(self) -> None:
        link.leave()


def _start(_: RemoteClock, real: Any, process: Any) -> None:
    """The parent keeps its turn until the clock knows of the child."""
    before = link.ask(link.CLOCK, "connections")
    process.run = partial(_run_child, process.run)
    try:
        real(process)
    finally:
        del process.run
    while process.is_alive() and link.ask(link.CLOCK, "connections") == before:
        time.sleep(0.005)


def _run_child(run: Callable[[], None]) -> None:
    link.ask(link.CLOCK, "connections")  # to connect, and wait for its turn
    run()


def _join(clock: RemoteClock, real: Any, process: BaseProcess, timeout: "float | None" = None) -> None:
    if clock.wait_for(lambda: not process.is_alive(), timeout):
        real(process)


PROCESS_WAITS = ((BaseProcess, "start", _start), (BaseProcess, "join", _join))
