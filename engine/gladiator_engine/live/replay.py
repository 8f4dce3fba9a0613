"""A finished fight that can be shown again, and the recorder that keeps a few of a run's."""

from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from gladiator_engine.agents.explaining import decision_at
from gladiator_engine.bots.definition import Bot
from gladiator_engine.fights.frames import Decision, Frame
from gladiator_engine.fights.recording import RecordedFight, recorded_fight
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import DEATH, OUTCOMES

RECENT = 8
MOST_RECORDED_BYTES = 8 << 20
_DECODER = msgspec.msgpack.Decoder(Frame)


class SimulatedFrames:
    """A simulator fight, played again from its seed and its actions. Going back starts it afresh."""

    def __init__(self, recording: RecordedFight, ticks: int) -> None:
        self._recording, self._ticks = recording, ticks
        self.series: Series | None = None  # at the frame last read

    def __len__(self) -> int:
        return self._ticks

    def __getitem__(self, index: int) -> Frame:
        if not self.series or self.series.game.seen.tick > index + 1:
            self.series = self._recording.series()
        self.series.advance(ticks=index + 1 - self.series.game.seen.tick, fights=1)
        frame = self.series.frame()
        assert frame
        return frame

    def decision(self, number: int) -> Decision | None:
        """One that was made by the time of the frame last read."""
        assert self.series
        return decision_at(self.series.agent.policy, self.series.fighter, number - 1, number)


class PackedFrames:
    """Frames as they were seen, in Minecraft or by whoever saved a file."""

    def __init__(self, packed: Sequence[bytes | msgspec.Raw]) -> None:
        self._packed = packed

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: int) -> Frame:
        return _DECODER.decode(self._packed[index])

    def decision(self, number: int) -> Decision | None:
        frame = self[bisect_left(self, number, hi=len(self) - 1, key=decisions_made)]
        return frame.decision if decisions_made(frame) == number else None


@dataclass(frozen=True, eq=False)
class Replay:
    reason: str  # why it was kept
    fight: int
    mob: str
    outcome: str
    kills: int
    health: float
    ticks: int
    bot: Bot
    frames: SimulatedFrames | PackedFrames  # read a `copy` of them, which is then one thread's own


class ReplayRecorder:
    """Keeps the last death, the best fight, and the most recent ones."""

    def __init__(self) -> None:
        self._death: Replay | None = None
        self._best: Replay | None = None
        self._best_score = -np.inf
        self._recent: deque[Replay] = deque(maxlen=RECENT)
        self._packed: deque[bytes] = deque()
        self._size = self._tick = 0

    @property
    def replays(self) -> tuple[Replay, ...]:
        return tuple(one for one in (self._death, self._best, *self._recent) if one)

    def add_frame(self, frame: Frame) -> None:
        """Of Minecraft, which cannot play a fight again. Of a very long fight, the end is kept."""
        if frame.tick < self._tick:  # the fight before was broken off
            self._take_frames()
        elif frame.tick == self._tick and self._packed:
            self._size -= len(self._packed.pop())
        self._packed.append(msgspec.msgpack.encode(frame))
        self._size, self._tick = self._size + len(self._packed[-1]), frame.tick
        while self._size > MOST_RECORDED_BYTES:
            self._size -= len(self._packed.popleft())

    def add_fights(self, results: Results, series: Series) -> None:
        """Those that the series has just ended. Only the last of them counts as recent."""
        if last := self._replay_of("recent", results, len(results) - 1, series):
            self._recent.appendleft(last)

        def kept(reason: str, index: int) -> Replay | None:
            if index == len(results) - 1:
                return last and replace(last, reason=reason)
            return self._replay_of(reason, results, index, series)

        if len(deaths := np.flatnonzero(results["outcome"] == DEATH)):
            self._death = kept("last death", int(deaths[-1])) or self._death
        # The most kills, then the most health left, then the quickest.
        scores = (
            results["kills"] * 1e11 + np.round(results["health"] * 10.0) * np.float64(1e7) - results["ticks"]
        )
        index = int(scores.argmax())
        if scores[index] > self._best_score and (best := kept("best fight", index)):
            self._best, self._best_score = best, scores[index]

    def _replay_of(self, reason: str, results: Results, index: int, series: Series) -> Replay | None:
        fight, mob, outcome, kills, health, ticks = (
            results[name][index].item() for name in ("fight", "mob", "outcome", "kills", "health", "ticks")
        )
        frames: SimulatedFrames | PackedFrames = self._take_frames()
        if isinstance(series.game, SimulatedGame) and (recording := recorded_fight(series, results, index)):
            frames = SimulatedFrames(recording, ticks)
        ending = OUTCOMES[outcome], kills, health, ticks
        return (
            Replay(reason, fight, series.mob_keys[mob], *ending, series.agent.bot, frames) if frames else None
        )

    def _take_frames(self) -> PackedFrames:
        frames = PackedFrames(list(self._packed))
        self._packed.clear()
        self._size = self._tick = 0
        return frames


def decisions_made(frame: Frame) -> int:
    return frame.decision.number if frame.decision else 0
