"""A replay in progress."""

from dataclasses import dataclass

from engine.bots.policy import Policy
from engine.fights.frames import Frame
from engine.live.highlights import Highlight
from engine.live.pacing import SPEEDS, Clock


@dataclass(frozen=True)
class Position:
    highlight: Highlight
    index: int  # of the frame
    speed: float
    paused: bool


class Playback:
    def __init__(self, highlight: Highlight) -> None:
        self.highlight, self.speed, self.paused = highlight, 1.0, False
        self._read, self._last = highlight.reel.reader(), len(highlight.reel) - 1
        self.index, self.frame = 0, self._read(0)
        self._clock = Clock()
        self._policy: Policy | None = None

    @property
    def position(self) -> Position:
        return Position(self.highlight, self.index, self.speed, self.paused)

    def policy_over(self, now: Policy) -> Policy:
        """Today's tables, with the settings of then."""
        if self._policy is None or self._policy.cells is not now.cells:
            self._policy = Policy(self.highlight.bot, now.cells)
        return self._policy

    def play(self) -> float:
        """Show what is due, and return the seconds to wait."""
        speed = min(self.speed, SPEEDS[-2])
        if ticks := self._clock.due(speed):
            self._clock.spend(ticks)
            self._go_to(self.index + ticks)
            self.paused = self.index == self._last
        return self._clock.wait(speed)

    def toggle_pause(self) -> None:
        if self.paused and self.index == self._last:
            self._go_to(0)
        self.paused, self._clock = not self.paused, Clock()

    def seek(self, index: int) -> None:
        self.paused = True
        self._go_to(index)

    def step(self, direction: int) -> None:
        """To the tick at which the next decision was made, or the last one before this tick."""
        if direction > 0:
            wanted = _number(self.frame) + 1
            self.seek(self.index + 1)
        else:
            self.seek(self.index - 1)
            wanted = _number(self.frame)
            self.seek(self.index - self.highlight.bot.timing.ticks - 1)
        while _number(self.frame) < wanted and self.index < self._last:
            self.seek(self.index + 1)

    def _go_to(self, index: int) -> None:
        self.index = max(0, min(self._last, index))
        self.frame = self._read(self.index)


def _number(frame: Frame) -> int:
    return frame.decision.number if frame.decision else 0
