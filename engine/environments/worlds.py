"""Many simulated worlds, each waiting at a decision."""

import math
import mmap
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.bots.policy import Policy
from engine.compiled.records import raw
from engine.errors import GladiatorError
from engine.fights.frames import Frame
from engine.fights.framing import frame_of
from engine.fights.scenario import Scenario
from engine.fights.series import MAX_SEED
from engine.fights.simulated import SimulatedSeries
from engine.fights.stepping import BATCH, CLAIMS, RESTART, WAIT, Report, Seat, work
from engine.fights.vectors import WIDTH
from engine.sim.detail import with_detail

DEFAULT_BOT = str(Path(__file__).with_name("neural.toml"))
MAX_WORLDS = 4096
MAX_THREADS = 64
_PAGE = 4096
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000)  # named from Python 3.13 on


class Worlds:
    """Write `actions`, call `step`, and read `vectors` and `reports`. Each has a row for each world."""

    def __init__(self, scenario: Scenario, policy: Policy, count: int, threads: int, *, states: bool) -> None:
        """Without `states`, the reports' states are all 0, which is quicker."""
        whole = all(isinstance(number, int | np.integer) for number in (count, threads))
        if not (whole and 1 <= count <= MAX_WORLDS and 1 <= threads <= MAX_THREADS):
            raise GladiatorError(f"There may be 1 to {MAX_WORLDS} worlds, on 1 to {MAX_THREADS} threads.")
        model = SimulatedSeries(scenario, policy, 0, learning=False)
        if not states:
            agent = model.fighter.agent
            agent.feature_count = raw(agent.tables)["feature_count"][:] = 0
        self.scenario, self.mob_keys = scenario, model.mob_keys
        first = np.zeros(1, Seat.dtype)
        first["match"] = raw(model.match)
        self.seats = _seats_from([_used_pages(first)] * count)
        self.actions = np.zeros((count, len(policy.layout.tables)), np.int64)
        self.vectors = np.zeros((count, WIDTH), np.float32)
        self.reports: NDArray[Any] = np.zeros(count, Report.dtype)
        self._cards, self._threads = model.cards, min(threads, count)
        self._start()

    def __getstate__(self) -> dict[str, Any]:
        """For `copy.deepcopy` and `pickle`. A copy starts its own threads."""
        kept = ("scenario", "mob_keys", "actions", "vectors", "reports", "_cards", "_threads")
        pages = [_used_pages(self.seats[index : index + 1]) for index in range(len(self.seats))]
        return {name: getattr(self, name) for name in kept} | {"seats": pages}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, seats=_seats_from(state["seats"]))
        self._start()

    def _start(self) -> None:
        self._work: Callable[..., None] = work.prepare()
        signals = np.zeros(CLAIMS + math.ceil(len(self.seats) / BATCH), np.int64)
        self._arrays: Any = (
            self.seats,
            self._cards,
            self.actions.ravel(),
            self.vectors.ravel(),
            self.reports,
            signals,
        )
        self._helpers = [
            _Helper(partial(self._work, *self._arrays, index, self._threads))
            for index in range(1, self._threads)
        ]
        self.close = weakref.finalize(self, _dismiss, self._helpers)

    def seed(self, index: int, seed: int) -> None:
        """The seed also says which of the opponents comes first."""
        fighter = self.seats[index].match.fighter
        fighter.seed, fighter.in_fight = seed % (MAX_SEED + 1), False
        fighter.fights_done = seed % len(self.scenario.lineups)

    def restart(self, which: NDArray[np.bool_] | bool = True) -> None:
        self.actions[:, 0] = np.where(which, RESTART, WAIT)
        self.step()

    def step(self) -> None:
        """The actions must be in range. A world whose fight is over ignores its own, and starts the next."""
        for helper in self._helpers:
            if not helper.bell.is_set():
                helper.bell.set()
        self._work(*self._arrays, 0, self._threads)

    def frame(self, index: int) -> Frame:
        match = self.seats[index].match
        fighter, memory = match.fighter, match.fighter.agent.memory
        frame = frame_of(
            match.world.seen, int(fighter.fights_done + fighter.in_fight), int(memory.kills), memory.slot
        )
        return with_detail(frame, match.world)


class _Helper(threading.Thread):
    """No step depends on it: what it does not take, the caller's thread does."""

    def __init__(self, help_out: Callable[[], None]) -> None:
        super().__init__(daemon=True, name="gladiator-worlds")
        self.bell, self.dismissed, self._help_out = threading.Event(), False, help_out
        self.start()

    def run(self) -> None:
        while not self.dismissed:
            self.bell.wait()
            self._help_out()
            self.bell.clear()


def _dismiss(helpers: list[_Helper]) -> None:
    for helper in helpers:
        helper.dismissed = True
        helper.bell.set()
    for helper in helpers:
        if helper is not threading.current_thread():
            helper.join()


def _used_pages(seat: NDArray[Any]) -> dict[int, bytes]:
    """The parts of a world that are not zero, by their offsets."""
    memory = np.frombuffer(seat.view(np.dtype((np.void, seat.itemsize))), np.uint8)
    starts = np.arange(0, len(memory), _PAGE)
    used = starts[np.maximum.reduceat(memory, starts) > 0].tolist()
    return {start: memory[start : start + _PAGE].tobytes() for start in used}


def _seats_from(worlds: list[dict[int, bytes]]) -> Any:
    """A world has room for the largest mission. Memory that is never written to costs nothing."""
    size = Seat.dtype.itemsize
    try:
        memory = _blank_memory(len(worlds) * size)
    except OSError:
        raise GladiatorError(f"The system will not set aside memory for {len(worlds):,} worlds.") from None
    for index, pages in enumerate(worlds):
        for start, page in pages.items():
            memory[index * size + start : index * size + start + len(page)] = page
    return np.frombuffer(memory, Seat.dtype).view(Seat.attribute_dtype)


def _blank_memory(size: int) -> mmap.mmap:
    """Private, or a forked process would fight in its parent's worlds."""
    if sys.platform != "linux":
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | _NO_RESERVE)  # it may exceed the machine's memory
    with suppress(OSError):
        memory.madvise(mmap.MADV_NOHUGEPAGE)  # huge pages would fill the gaps
    return memory
