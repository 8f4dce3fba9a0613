"""Many simulated worlds, each waiting at a decision."""

import mmap
import threading
import weakref
from collections.abc import Callable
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
from engine.fights.stepping import RESTART, ROUNDS, SIGNALS, WAIT, Report, Seat, work
from engine.fights.vectors import WIDTH
from engine.sim.detail import with_detail

DEFAULT_BOT = str(Path(__file__).with_name("neural.toml"))
MAX_WORLDS = 4096
MAX_THREADS = 64
_PAGE = 4096


class Worlds:
    """Write `actions`, call `step`, and read `vectors` and `reports`. Each has a row for each world."""

    def __init__(self, scenario: Scenario, policy: Policy, count: int, threads: int, *, states: bool) -> None:
        """Without `states`, the reports' states are all 0, which is quicker."""
        if not (1 <= count <= MAX_WORLDS and 1 <= threads <= MAX_THREADS):
            raise GladiatorError(f"There may be 1 to {MAX_WORLDS} worlds, on 1 to {MAX_THREADS} threads.")
        model = SimulatedSeries(scenario, policy, 0, learning=False)
        if not states:
            agent = model.fighter.agent
            agent.feature_count = raw(agent.tables)["feature_count"][:] = 0
        self.scenario, self.mob_keys = scenario, model.mob_keys
        self.seats = _copies(model, count)
        self.actions = np.zeros((count, len(policy.layout.tables)), np.int64)
        self.vectors = np.zeros((count, WIDTH), np.float32)
        self.reports: NDArray[Any] = np.zeros(count, Report.dtype)
        self._work: Callable[..., int] = work.prepare()
        self._threads = min(threads, count)
        self._signals = signals = np.zeros(SIGNALS, np.int64)
        self._arrays: Any = (
            self.seats,
            model.cards,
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
        if self._helpers:
            self._ring_for_help()
        self._work(*self._arrays, 0, self._threads, 0)

    def frame(self, index: int) -> Frame:
        match = self.seats[index].match
        fighter, memory = match.fighter, match.fighter.agent.memory
        frame = frame_of(
            match.world.seen, int(fighter.fights_done + fighter.in_fight), int(memory.kills), memory.slot
        )
        return with_detail(frame, match.world)

    def _ring_for_help(self) -> None:
        if not all(helper.is_alive() for helper in self._helpers):
            raise GladiatorError(
                "These worlds' threads have gone: they were closed, or the process was forked."
            )
        for helper in self._helpers:
            helper.wanted = self._signals[ROUNDS] + 1
            helper.bell.set()


class _Helper(threading.Thread):
    def __init__(self, work_from: Callable[[int], int]) -> None:
        super().__init__(daemon=True, name="gladiator-worlds")
        self.bell, self.wanted, self.dismissed = threading.Event(), 0, False
        self._work_from = work_from
        self.start()

    def run(self) -> None:
        done = 0
        while self.bell.wait() and not self.dismissed:
            self.bell.clear()
            while done < self.wanted and not self.dismissed:
                done = self._work_from(done)
            if self.dismissed:
                return


def _dismiss(helpers: list[_Helper]) -> None:
    for helper in helpers:
        helper.dismissed = True
        helper.bell.set()
    for helper in helpers:
        if helper is not threading.current_thread():
            helper.join()


def _copies(model: SimulatedSeries, count: int) -> Any:
    """A world has room for the largest mission. Memory that is never written to costs nothing."""
    one = np.zeros(1, Seat.dtype)
    one["match"] = raw(model.match)
    source, memory = one.view(np.uint8), mmap.mmap(-1, count * Seat.dtype.itemsize)
    rows = np.frombuffer(memory, np.uint8).reshape(count, -1)
    for page in np.flatnonzero(np.maximum.reduceat(source, np.arange(0, len(source), _PAGE))):
        rows[:, page * _PAGE : (page + 1) * _PAGE] = source[page * _PAGE : (page + 1) * _PAGE]
    return np.frombuffer(memory, Seat.dtype).view(Seat.attribute_dtype)
