"""The loop behind every screen: take a turn, publish a snapshot, obey commands."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from engine.errors import GladiatorError
from engine.live.highlights import Highlight
from engine.live.playback import Playback
from engine.live.snapshot import Snapshot

T = TypeVar("T")

IDLE_SECONDS = 0.5


class _Stopped(Exception):
    pass


class Source(ABC):
    """`work` runs in one thread. Other threads may read `snapshot`, and call `ask` and `stop`."""

    snapshot: Snapshot

    def __init__(self, speed: float, paused: bool) -> None:
        self.speed, self.paused, self.greedy = speed, paused, False
        self.compiled = 0.0
        self._ready = self._stopping = False
        self._commands: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._listener: Callable[[Snapshot], None] = lambda snapshot: None
        self._published_at = 0.0
        self._playback: Playback | None = None

    def work(self, on_snapshot: Callable[[Snapshot], None] = lambda snapshot: None) -> None:
        """Go on until stopped. Whatever happens, all that can be saved is saved."""
        self._listener = on_snapshot
        try:
            with suppress(_Stopped):
                self._prepare()
                self._ready = True
                self.publish()
                while not self._stopping:
                    self._obey(wait=min(self._turn(), self._play_back()))
        finally:
            self.close()
        self.publish()

    def stop(self) -> None:
        """Safe in a signal handler too."""
        if not self._stopping:
            self._stopping = True
            self._commands.put((lambda: None, Future()))

    def ask(self, command: Callable[..., T], *arguments: Any) -> Future[T]:
        """Have `command`, one of this source's methods, called between two turns."""
        answer: Future[T] = Future()
        self._commands.put((partial(command, *arguments), answer))
        return answer

    # Commands. While a replay is open, the first three act on that.

    def toggle_pause(self) -> None:
        if self._playback:
            self._playback.toggle_pause()
        else:
            self.paused = not self.paused

    def shift_speed(self, shift: Callable[[float], float]) -> None:
        shown = self._playback or self
        shown.speed = shift(shown.speed)

    def step(self, direction: int = 1) -> None:
        """Pause, and play one decision. Only a replay can go back."""
        if self._playback:
            self._playback.step(direction)
        elif direction > 0:
            self.paused = True
            if self._ready:
                self._step()

    def toggle_greedy(self) -> None:
        self.greedy, self.paused, self._playback = not self.greedy, False, None

    def replay(self, highlight: Highlight | None) -> None:
        self._playback = Playback(highlight) if highlight else None

    def seek(self, index: int, relative: bool = False) -> None:
        if self._playback:
            self._playback.seek(index + relative * self._playback.index)

    # What each kind of source does in its own way

    @abstractmethod
    def _step(self) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Save, and let go of files and games. It may be called again."""

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _turn(self) -> float:
        """Do a moment's work, publish what changed, and return the seconds until there is more."""

    @abstractmethod
    def _describe(self) -> Snapshot: ...

    def publish(self, at_most_every: float = 0.0) -> None:
        if (now := time.monotonic()) - self._published_at >= at_most_every:
            self._published_at, self.snapshot = now, self._with_replay(self._describe())
            self._listener(self.snapshot)

    def _with_replay(self, snapshot: Snapshot) -> Snapshot:
        if not (playback := self._playback):
            return snapshot
        policy = playback.policy_over(snapshot.policy)
        return replace(snapshot, policy=policy, frame=playback.frame, showing=False, replay=playback.position)

    def _play_back(self) -> float:
        if not self._playback or self._playback.paused:
            return IDLE_SECONDS
        wait = self._playback.play()
        if self._playback.position != self.snapshot.replay:
            self.publish()
        return wait

    def _compiling(self, share: float) -> None:
        self.compiled = share
        self._obey(wait=0)
        self.publish()
        if self._stopping:
            raise _Stopped

    def _obey(self, wait: float) -> None:
        with suppress(Empty):
            while True:
                command, answer = self._commands.get(timeout=min(wait, IDLE_SECONDS))
                wait = 0
                if not answer.set_running_or_notify_cancel():
                    continue
                try:
                    result = command()
                except GladiatorError as refusal:
                    answer.set_exception(refusal)
                else:
                    self.publish()
                    answer.set_result(result)
