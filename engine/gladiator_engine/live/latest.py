"""The latest fights of a run whose agent is not at hand, as its writer saves them."""

from pathlib import Path

from gladiator_engine.fights.frames import Frame
from gladiator_engine.live.decisions import Decisions, decisions_up_to
from gladiator_engine.live.pacing import END_PAUSE_TICKS, TickClock
from gladiator_engine.live.replay import Replay
from gladiator_engine.live.replay_files import load_replay
from gladiator_engine.runs import replays

KEPT = 8


class LatestFights:
    """Plays the latest again and again, and moves on to a newer one when it ends."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / replays.FOLDER / replays.LATEST
        self.replays: tuple[Replay, ...] = ()  # the latest first
        self.frame: Frame | None = None
        self.decisions: Decisions = ()
        self._playing: Replay | None = None
        self._index, self._clock, self._stamp = 0, TickClock(), 0

    def look(self) -> None:
        if self._path.exists() and (stamp := self._path.stat().st_mtime_ns) != self._stamp:
            self._stamp, replay = stamp, load_replay(self._path)[0]
            self.replays = (replay, *(one for one in self.replays if one.fight != replay.fight))[:KEPT]

    def play(self, speed: float) -> float:
        """Play what is due, and return the seconds to wait."""
        if ticks := self._clock.due(speed):
            self._move(ticks)
            self._clock.spend(ticks + END_PAUSE_TICKS * bool(self.frame and self.frame.outcome))
        return self._clock.wait(speed)

    def step(self) -> None:
        self._move(self._playing.bot.timing.ticks if self._playing else 1)

    def _move(self, ticks: int) -> None:
        if not self._playing or self._index == len(self._playing.frames) - 1:
            self._playing, self._index, self.decisions = next(iter(self.replays), None), -1, ()
        if self._playing:
            frames = self._playing.frames
            self._index = min(self._index + ticks, len(frames) - 1)
            self.frame = frames[self._index]
            self.decisions = decisions_up_to(self.frame, self.decisions, frames.decision)
