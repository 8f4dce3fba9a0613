"""The loop of every worker: take a turn, publish a snapshot, obey commands."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.live.pacing import FASTEST_TO_PLAY
from gladiator_engine.live.replay import Replay
from gladiator_engine.live.replay_player import ReplayPlayer
from gladiator_engine.live.sides import Sides
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.python_agents.errors import AgentError

T = TypeVar("T")

IDLE_SECONDS = 0.5
NO_REPLAY = "That works only in a replay. Press r to open one."


class _Stopped(Exception):
    pass


class BaseWorker:
    """`work` runs in one thread. Other threads may read `snapshot`, and call `ask` and `stop`."""

    snapshot: RunSnapshot

    def __init__(self, speed: float, paused: bool) -> None:
        self.speed, self.paused, self.greedy = speed, paused, False
        self._run_was_paused = paused  # when the greedy fights began
        self.compiled = 0.0
        self._ready = self._stopping = False
        self._commands: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._listener: Callable[[RunSnapshot], None] = lambda snapshot: None
        self._published_at = 0.0
        self._player: ReplayPlayer | None = None
        self._sides = Sides()

    def work(self, on_snapshot: Callable[[RunSnapshot], None] = lambda snapshot: None) -> None:
        """Go on until stopped. Whatever happens, all that can be saved is saved."""
        self._listener = on_snapshot
        try:
            with suppress(_Stopped):
                self._prepare()
                self._ready = True
                self.publish()
                while not self._stopping:
                    self._obey(wait=min(self._turn(), self._play_replay()))
        finally:
            self.close()
        self.publish()

    def stop(self) -> None:
        """Safe in a signal handler too."""
        if not self._stopping:
            self._stopping = True
            self._commands.put((lambda: None, Future()))

    def ask(self, command: Callable[..., T], *arguments: Any) -> Future[T]:
        """Have `command`, one of this worker's methods, called between two turns."""
        answer: Future[T] = Future()
        self._commands.put((partial(command, *arguments), answer))
        return answer

    # Commands. While a replay is open, the first three act on that.

    def toggle_pause(self) -> None:
        if self._player:
            self._player.toggle_pause()
        else:
            self.paused = not self.paused

    def shift_speed(self, shift: Callable[[float], float]) -> None:
        if self._player:
            self._player.speed = min(shift(self._player.speed), FASTEST_TO_PLAY)
        else:
            self.speed = shift(self.speed)

    def step(self, direction: int = 1) -> None:
        """Pause, and play one decision. Only a replay can go back."""
        if self._player:
            self._player.step(direction)
        elif direction < 0:
            raise GladiatorError(NO_REPLAY)
        else:
            if self._ready:
                self._step()
            self.paused = True

    def toggle_greedy(self) -> None:
        if self.greedy:
            self.paused = self._run_was_paused
        else:
            self._run_was_paused, self.paused = self.paused, False
        self.greedy, self._player = not self.greedy, None

    def replay(self, replay: Replay | None) -> None:
        self._player = ReplayPlayer(replay) if replay else None

    def switch_side(self) -> None:
        """Have the panels show the next player."""
        if self._player or not (series := self._shown_series()):
            raise GladiatorError("A replay shows the fight from one side.")
        self._sides.switch(series)

    def seek(self, index: int, relative: bool = False) -> None:
        if not self._player:
            raise GladiatorError(NO_REPLAY)
        self._player.seek(index + relative * self._player.index)

    # What each kind of worker does in its own way

    def _shown_series(self) -> Series | None:
        """The one that the frames are of, unless they are a replay's."""
        return None

    def _step(self) -> None:
        """Play one decision."""

    def close(self) -> None:
        """Save, and let go of files and games. It may be called again."""

    def _prepare(self) -> None:
        """Do what is slow, before the first turn."""

    def _turn(self) -> float:
        """Do a moment's work, publish what changed, and return the seconds until there is more."""
        return IDLE_SECONDS

    def _describe(self) -> RunSnapshot:
        raise NotImplementedError

    def publish(self, at_most_every: float = 0.0) -> None:
        if (now := time.monotonic()) - self._published_at >= at_most_every:
            self._published_at, self.snapshot = now, self._with_replay(self._describe())
            self._listener(self.snapshot)

    def _with_replay(self, snapshot: RunSnapshot) -> RunSnapshot:
        if not (player := self._player):
            return snapshot
        policy = player.policy_over(snapshot.policy)
        frame, decisions = player.frame, player.decisions
        snapshot = replace(snapshot, other_side=None, side=0)
        return replace(
            snapshot, policy=policy, frame=frame, decisions=decisions, demo=False, position=player.position
        )

    def _play_replay(self) -> float:
        if not self._player or self._player.paused:
            return IDLE_SECONDS
        wait = self._player.play()
        if self._player.position != self.snapshot.position:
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
                except AgentError:
                    raise  # the agent cannot go on, whether a key or the clock had it act
                except GladiatorError as refusal:
                    answer.set_exception(refusal)
                else:
                    self.publish()
                    answer.set_result(result)
