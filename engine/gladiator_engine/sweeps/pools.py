"""Where jobs run. This machine's cores each get a process, so that a crash takes no other job with it."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Protocol

from gladiator_engine.sweeps.jobs import JobResult, attempt

RETRIES = 2  # of a job whose worker dies


@dataclass(frozen=True)
class Work:
    """What a pool does with its jobs."""

    attempt: Callable[[Any], Any]  # from a job to its result; it raises nothing
    failure: Callable[[str], Any]  # the result of a job that was lost, from the reason


TRIALS = Work(attempt, lambda reason: JobResult(error=reason))


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs it can run at once."""

    def submit(self, job: Any) -> None: ...

    def finished(self, timeout: float) -> list[tuple[Any, Any]]:
        """Waits at most that many seconds for the first."""

    def close(self) -> None:
        """Ends the jobs that are running."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    job: Any = None
    deaths: int = 0  # that its job has seen


class LocalPool:
    """Use it from the main thread."""

    def __init__(self, size: int, work: Work = TRIALS) -> None:
        self.size, self._work = size, work
        self._workers: list[_Worker] = []
        self._waiting: deque[tuple[Any, int]] = deque()

    def submit(self, job: Any) -> None:
        self._waiting.append((job, 0))
        self._hand_out()

    def finished(self, timeout: float) -> list[tuple[Any, Any]]:
        self._hand_out()  # again, after a death
        ready, done = wait([worker.pipe for worker in self._workers if worker.job], timeout), []
        for worker in [worker for worker in self._workers if worker.pipe in ready]:
            job, worker.job = worker.job, None
            assert job
            try:
                done.append((job, worker.pipe.recv()))
            except (EOFError, OSError):
                self._end(worker)
                if worker.deaths < RETRIES:
                    self._waiting.appendleft((job, worker.deaths + 1))
                else:
                    done.append((job, self._work.failure(f"Its process died {RETRIES + 1} times.")))
        self._hand_out()
        return done

    def close(self) -> None:
        for worker in list(self._workers):
            self._end(worker)

    def _hand_out(self) -> None:
        while self._waiting:
            worker = next((worker for worker in self._workers if not worker.job), None)
            if not worker and len(self._workers) >= self.size:
                return
            worker = worker or self._start()
            worker.job, worker.deaths = self._waiting.popleft()
            with suppress(OSError):  # `finished` finds that it has died
                worker.pipe.send(worker.job)

    def _start(self) -> _Worker:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._work.attempt), daemon=True)
        with _ignoring_ctrl_c():
            process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours))
        return self._workers[-1]

    def _end(self, worker: _Worker) -> None:
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()
        self._workers.remove(worker)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """It is for the parent to act on. A child inherits this, which covers the time that it takes to start."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(pipe: Connection, attempt: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # which on Windows is not inherited
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(attempt(pipe.recv()))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
