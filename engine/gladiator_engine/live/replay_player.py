"""Plays a replay: at any speed, forwards and back."""

from copy import copy
from dataclasses import dataclass

from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.live.decisions import Decisions, decisions_up_to
from gladiator_engine.live.pacing import TickClock
from gladiator_engine.live.replay import Replay, SimulatedFrames, decisions_made


@dataclass(frozen=True)
class ReplayPosition:
    replay: Replay
    index: int  # of the frame
    speed: float
    paused: bool
    problem: str = ""  # why it stopped before its end


class ReplayPlayer:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.speed, self.paused = replay, 1.0, False
        self.decisions: Decisions = ()
        self._frames, self._last = copy(replay.frames), len(replay.frames) - 1
        self._clock = TickClock()
        self._policy: Policy | None = None
        self._go_to(0)

    @property
    def position(self) -> ReplayPosition:
        return ReplayPosition(self.replay, self.index, self.speed, self.paused, self._problem)

    @property
    def series(self) -> Series | None:
        """At this frame, with every player's side, unless the replay has only frames."""
        return self._frames.series if isinstance(self._frames, SimulatedFrames) else None

    def policy_over(self, now: Policy) -> Policy:
        """Today's tables, with the settings of then."""
        if self._policy is None or self._policy.cells is not now.cells:
            self._policy = Policy(self.replay.bot, now.cells)
        return self._policy

    def play(self) -> float:
        """Show what is due, and return the seconds to wait."""
        if ticks := self._clock.due(self.speed):
            self._clock.spend(ticks)
            try:
                self._go_to(self.index + ticks)
            except GladiatorError as damage:
                self._problem = str(damage)
            self.paused = self.index == self._last or bool(self._problem)
        return self._clock.wait(self.speed)

    def toggle_pause(self) -> None:
        if self.paused and self.index == self._last:
            self._go_to(0)
        self.paused, self._clock = not self.paused, TickClock()

    def seek(self, index: int) -> None:
        self.paused = True
        self._go_to(index)

    def step(self, direction: int) -> None:
        """To the tick at which the next decision was made, or the last one before this tick."""
        if direction > 0:
            wanted = decisions_made(self.frame) + 1
            self.seek(self.index + 1)
        else:
            self.seek(self.index - 1)
            wanted = decisions_made(self.frame)
            self.seek(self.index - self.replay.bot.timing.ticks - 1)
        while decisions_made(self.frame) < wanted and self.index < self._last:
            self.seek(self.index + 1)

    def _go_to(self, index: int) -> None:
        """If a frame is damaged, nothing changes."""
        frame = self._frames[index := max(0, min(self._last, index))]
        self.decisions = decisions_up_to(frame, self.decisions, self._frames.decision)
        self.index, self.frame, self._problem = index, frame, ""
