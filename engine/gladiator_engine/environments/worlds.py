"""Many simulated worlds, each waiting at a decision."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.setup import link_plugins
from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array, packed, repeated, rows_of, unpacked
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.detail import with_detail
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.fights.outside import set_up_outside
from gladiator_engine.fights.referee import order_opponents, set_up_referee
from gladiator_engine.fights.scenario import Scenario, lineup_key
from gladiator_engine.fights.series import MAX_SEED, UNLIMITED
from gladiator_engine.fights.simulation import SimulatedGame, Simulation, play
from gladiator_engine.fights.step import OUTSIDE, Match, new_match

DEFAULT_BOT = str(Path(__file__).with_name("neural.toml"))
MAX_WORLDS = 4096
MAX_THREADS = 64
_RESTART, _WAIT = -1, -2  # in place of a world's first action


class Worlds:
    """Write `actions`, call `step`, and read `vectors` and `reports`. Each has a row for each world."""

    def __init__(self, scenario: Scenario, bot: Bot, count: int, threads: int, *, vector: bool) -> None:
        whole = all(isinstance(number, int | np.integer) for number in (count, threads))
        if not (whole and 1 <= count <= MAX_WORLDS and 1 <= threads <= MAX_THREADS):
            raise GladiatorError(f"There may be 1 to {MAX_WORLDS} worlds, on 1 to {MAX_THREADS} threads.")
        self.scenario, self._bot, self._threads = scenario, bot, min(threads, count)
        keys = [lineup_key(lineup) for lineup in scenario.lineups]
        self.mob_keys = list(dict.fromkeys(keys))
        first = new_match(bot, scenario, steps=1, results=1)
        first[0].decider = OUTSIDE
        set_up_referee(first[0].referee, scenario, [self.mob_keys.index(key) for key in keys])
        set_up_outside(first[0].outside, first[0].fighter, vector=vector)
        simulation = SimulatedGame(scenario).simulations
        self._take(repeated(first, count), repeated(simulation, count, self._threads))

    def __getstate__(self) -> tuple[Any, ...]:
        """For `copy.deepcopy` and `pickle`. A copy starts its own threads."""
        records = packed(self.matches), packed(self.simulations)
        return self.scenario, self._bot, self.mob_keys, self._threads, *records

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.scenario, self._bot, self.mob_keys, self._threads, matches, simulations = state
        self._take(unpacked(matches), unpacked(simulations))
        link_plugins(self.matches[0].fighter, self._bot)  # all the worlds share its features and rewards

    def _take(self, matches: Array[Match], simulations: Array[Simulation]) -> None:
        self.matches, self.simulations = matches, simulations
        outside = matches[0].outside
        self.actions, self.vectors = rows_of(outside, "actions"), rows_of(outside, "vector")
        self.reports: NDArray[Any] = rows_of(outside, "report")[:, 0]
        self._step: Callable[..., None] = _step.prepare()
        # The worlds of one thread share the simulator's working space.
        edges = [math.ceil(len(matches) * thread / self._threads) for thread in range(self._threads + 1)]
        self._own, *self._others = ((matches, simulations, *share) for share in pairwise(edges))
        self._pool = ThreadPoolExecutor(self._threads, "gladiator-worlds")

    def seed(self, index: int, seed: int) -> None:
        """The seed also says which of the opponents comes first."""
        match = self.matches[index]
        match.seed, match.in_fight = seed % (MAX_SEED + 1), False
        match.fights_done = seed % len(self.scenario.lineups)

    def order(self, which: NDArray[np.bool_], scenario: Scenario) -> None:
        """Give those worlds' next fights the only lineup of a scenario that is otherwise the same."""
        if (key := lineup_key(scenario.lineups[0])) not in self.mob_keys:
            self.mob_keys.append(key)
        referees = [match.referee for match in self.matches]
        order_opponents(referees, np.flatnonzero(which).tolist(), scenario, self.mob_keys.index(key))

    def restart(self, which: NDArray[np.bool_] | bool = True) -> None:
        self.actions[:, 0] = _WAIT
        self.give_up(which)
        self.step()

    def give_up(self, which: NDArray[np.bool_] | bool) -> None:
        """In the coming step, those worlds start their next fight instead of acting."""
        np.copyto(self.actions[:, 0], _RESTART, where=which)

    def step(self) -> None:
        """The actions must be in range. A world whose fight is over ignores its own, and starts the next."""
        if not self._others:
            return self._step(*self._own)
        jobs = [self._pool.submit(self._step, *share) for share in self._others]
        self._step(*self._own)
        for job, share in zip(jobs, self._others, strict=True):
            if job.cancel():  # no thread has got to it, as in a forked process
                self._step(*share)
            else:
                job.result()

    def frame(self, index: int) -> Frame:
        match, world = self.matches[index], self.simulations[index].world
        memory, fight = match.fighter.memory, int(match.fights_done + match.in_fight)
        return with_detail(frame_of(world.seen, fight, int(memory.kills), memory.slot), world)

    def close(self) -> None:
        self._pool.shutdown()


@entry
def _step(matches: Array[Match], simulations: Array[Simulation], first: int, end: int) -> None:
    for index in range(first, end):
        match = matches[index]
        if match.outside.actions[0] == _RESTART:
            match.fights_done += match.in_fight
            match.in_fight = match.waiting = False
        if match.outside.actions[0] != _WAIT:
            play(matches, simulations, index, UNLIMITED, UNLIMITED, 1)
