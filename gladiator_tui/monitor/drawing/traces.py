"""What the last few frames leave behind in the arena: the player's path, and the latest hits."""

from collections import deque
from typing import NamedTuple

from gladiator_engine.fights.frames import Figure, Frame

_PATH_FRAMES = 40
_HIT_TICKS = 14
_FLASH_TICKS = 3


class Hit(NamedTuple):
    tick: int
    x: float
    z: float
    amount: float
    on_player: bool


class Traces:
    def __init__(self) -> None:
        self.path: deque[tuple[float, float]] = deque(maxlen=_PATH_FRAMES)
        self.hits: list[Hit] = []
        self._last: Frame | None = None
        self._flashing: dict[int, int] = {}  # until which tick, by place among the player and the mobs

    def add(self, frame: Frame | None) -> None:
        last, self._last = self._last, frame
        if not (frame and last and frame.fight == last.fight and 0 <= frame.tick - last.tick < _HIT_TICKS):
            self.path.clear()
            self.hits, self._flashing = [], {}
        elif frame.tick > last.tick:
            self.path.append((last.player.x, last.player.z))
            self.hits = [hit for hit in self.hits if frame.tick - hit.tick < _HIT_TICKS]
            same_mobs = zip(last.mobs, frame.mobs, strict=True) if len(last.mobs) == len(frame.mobs) else ()
            for index, (before, now) in enumerate(((last.player, frame.player), *same_mobs)):
                if now.life < before.life:
                    self.hits.append(Hit(frame.tick, now.x, now.z, before.life - now.life, index == 0))
                    self._flashing[index] = frame.tick + _FLASH_TICKS

    def just_hurt(self, figure: Figure) -> bool:
        if not (frame := self._last):
            return False
        figures = (frame.player, *frame.mobs)
        return any(
            frame.tick < until and index < len(figures) and figures[index] is figure
            for index, until in self._flashing.items()
        )
