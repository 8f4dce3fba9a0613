"""How many ticks to play, and when."""

import math
import time

from gladiator_engine.game.rules import TICKS_PER_SECOND

SPEEDS = (0.25, 1.0, 4.0, 16.0, 64.0, 256.0, math.inf)  # multiples of real time
FASTEST_TO_FOLLOW = 8.0
FASTEST_TO_PLAY = SPEEDS[-2]  # of a replay or a demo, for which flat out would mean nothing
END_PAUSE_TICKS = 10  # ticks for which the end of a fight stays in view
_FRAME_SECONDS = 1 / TICKS_PER_SECOND
_MOST_LAG = 0.25  # seconds; a longer stall is not made up for


def faster(speed: float) -> float:
    return next((step for step in SPEEDS if step > speed), speed)


def slower(speed: float) -> float:
    return next((step for step in reversed(SPEEDS) if step < speed), speed)


class TickClock:
    """Hands out ticks at a multiple of real time, in at most twenty lots a second."""

    def __init__(self) -> None:
        self._owed = 1.0
        self._read_at = time.monotonic()

    def due(self, speed: float) -> int:
        now, rate = time.monotonic(), speed * TICKS_PER_SECOND
        self._owed = min(self._owed + (now - self._read_at) * rate, max(1.5, _MOST_LAG * rate))
        self._read_at = now
        return max(0, int(self._owed))

    def spend(self, ticks: float) -> None:
        self._owed -= ticks

    def wait(self, speed: float) -> float:
        """Seconds from now until the next lot is due."""
        rate = speed * TICKS_PER_SECOND
        lot = max(1, round(rate * _FRAME_SECONDS))
        return max(0.0, (lot - self._owed) / rate - (time.monotonic() - self._read_at))


class SliceSize:
    """Learns how many ticks fit into a slice of time."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.ticks = 200

    def took(self, ticks: float, seconds: float) -> None:
        if ticks >= self.ticks / 2 or seconds > self.seconds:  # a few ticks cost mostly overhead
            fitting = ticks * self.seconds / max(seconds, 1e-6)
            self.ticks = max(1, int(min(max(fitting, self.ticks / 4), 2 * self.ticks)))


class Rate:
    """Ticks a second, over about the last second."""

    def __init__(self) -> None:
        self.value = 0.0
        self._ticks, self._since = 0, time.monotonic()

    def count(self, ticks: int) -> None:
        self._ticks += ticks
        if (elapsed := time.monotonic() - self._since) >= 1:
            self.value = self._ticks / elapsed
            self._ticks, self._since = 0, time.monotonic()
