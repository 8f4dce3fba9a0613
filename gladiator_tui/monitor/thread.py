"""The worker thread, and the two ways across to it: commands go in, and snapshots come out."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.app import App

from gladiator_engine.live.base import BaseWorker
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.terminal import harmless

T = TypeVar("T")

_LEAST_INTERVAL = 0.035  # seconds between two redraws that no key asked for


class WorkerThread:
    """Every callback is made in the app's own thread."""

    def __init__(
        self, app: App[Any], worker: BaseWorker, on_snapshot: Callable[[], None], on_end: Callable[[], object]
    ) -> None:
        self.worker = worker
        self.error: BaseException | None = None
        self._app, self._on_snapshot, self._on_end = app, on_snapshot, on_end
        self._thread = threading.Thread(target=self._work, name="worker")
        self._delivering, self._delivered_at = False, 0.0

    @property
    def is_working(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def finish(self) -> None:
        """Wait until all is saved."""
        self.worker.stop()
        if self._thread.ident:
            self._thread.join()
        else:
            self.worker.close()

    def ask(
        self,
        command: Callable[..., T],
        *arguments: Any,
        then: Callable[[T], object] = lambda result: None,
        refused: Callable[[str], object] | None = None,
    ) -> None:
        def answer(future: Future[T]) -> None:
            if refusal := future.exception():
                (refused or self.warn)(str(refusal))
            else:
                self._deliver()
                then(future.result())

        self.worker.ask(command, *arguments).add_done_callback(
            lambda done: self._app.call_later(answer, done)
        )

    def say(self, news: str) -> None:
        self._app.notify(harmless(news), markup=False)

    def warn(self, reason: str) -> None:
        self._app.notify(harmless(reason), severity="warning", markup=False)

    def _work(self) -> None:
        try:
            self.worker.work(self._announce)
        except BaseException as error:
            self.error = error
        self._app.call_later(self._on_end)

    def _announce(self, _: RunSnapshot) -> None:
        if not self._delivering:
            self._delivering = True
            self._app.call_later(self._deliver_soon)

    def _deliver_soon(self) -> None:
        if (early := self._delivered_at + _LEAST_INTERVAL - time.monotonic()) > 0:
            self._app.set_timer(early, self._deliver)
        else:
            self._deliver()

    def _deliver(self) -> None:
        self._delivering, self._delivered_at = False, time.monotonic()
        self._on_snapshot()
