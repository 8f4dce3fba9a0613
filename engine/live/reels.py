"""A finished fight as a sequence of frames, any of which can be looked up at once."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import msgspec

from engine.fights.frames import Frame
from engine.fights.simulated import Recording, replayer

MOST_FILMED_BYTES = 8 << 20
_DECODER = msgspec.msgpack.Decoder(Frame)


class Reel(Protocol):
    def __len__(self) -> int: ...

    def reader(self) -> Callable[[int], Frame]:
        """A function from an index to its frame, for the use of one thread."""


@dataclass(frozen=True)
class Rerun:
    """A simulator fight, played again from its seed and its actions. Going back starts it afresh."""

    recording: Recording
    ticks: int

    def __len__(self) -> int:
        return self.ticks

    def reader(self) -> Callable[[int], Frame]:
        series = replayer(self.recording)

        def read(index: int) -> Frame:
            nonlocal series
            if series.seen.tick > index + 1:
                series = replayer(self.recording)
            series.advance(ticks=index + 1 - series.seen.tick, fights=1)
            frame = series.frame()
            assert frame
            return frame

        return read


@dataclass(frozen=True)
class Film:
    """Frames as they were seen, packed."""

    packed: Sequence[bytes | msgspec.Raw]

    def __len__(self) -> int:
        return len(self.packed)

    def reader(self) -> Callable[[int], Frame]:
        return lambda index: _DECODER.decode(self.packed[index])


class Camera:
    """Films a game that cannot be played again. Of a very long fight it keeps the end."""

    def __init__(self) -> None:
        self._packed: deque[bytes] = deque()
        self._size, self._tick = 0, 0

    def shoot(self, frame: Frame) -> None:
        if frame.tick < self._tick:  # the fight before was broken off
            self.cut()
        if frame.tick > self._tick:
            self._packed.append(msgspec.msgpack.encode(frame))
            self._size, self._tick = self._size + len(self._packed[-1]), frame.tick
        while self._size > MOST_FILMED_BYTES:
            self._size -= len(self._packed.popleft())

    def cut(self) -> Film:
        film = Film(list(self._packed))
        self._packed.clear()
        self._size = self._tick = 0
        return film
