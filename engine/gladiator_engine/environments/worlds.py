"""Many simulated worlds, each waiting at a decision."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.setup import link_plugins
from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array, packed, raw, repeated, rows_of, unpacked
from gladiator_engine.environments.full import WIDTH as FULL_WIDTH
from gladiator_engine.environments.full import write_full_of_many
from gladiator_engine.environments.pixels import Pixels
from gladiator_engine.environments.prefetching import prefetch_match, prefetch_world
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.built import built_room
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.layouts import link_drawings
from gladiator_engine.fights.referee import order_opponents, order_start, set_up_referee
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import MAX_SEED, UNLIMITED
from gladiator_engine.fights.simulation import SimulatedGame, Simulation, play
from gladiator_engine.fights.step import OUTSIDE, Match, new_match
from gladiator_engine.game.stage import Placement

DEFAULT_BOT = str(Path(__file__).with_name("neural.toml"))
MAX_WORLDS = 4096
MAX_THREADS = 64
RESTART, WAIT = -1, -2  # in place of a world's first action


class Worlds:
    """Write `actions` and `inputs`, call `step`, and read the other arrays. Each has a row for each world."""

    players = 1  # in each world, that the user plays

    def __init__(self, scenario: Scenario, bot: Bot, spaces: BotSpaces, count: int, threads: int) -> None:
        whole = all(isinstance(number, int | np.integer) for number in (count, threads))
        if not (whole and 1 <= count <= MAX_WORLDS and 1 <= threads <= MAX_THREADS):
            raise GladiatorError(f"There may be 1 to {MAX_WORLDS} worlds, on 1 to {MAX_THREADS} threads.")
        self.scenario, self._bot, self._threads = scenario, bot, min(threads, count)
        keys = scenario.keys
        self.mob_keys = list(dict.fromkeys(keys))
        first = new_match(bot, scenario, steps=1, results=1)
        first[0].decider = OUTSIDE
        set_up_referee(first[0].referee, scenario, [self.mob_keys.index(key) for key in keys])
        set_up_played(first[0], spaces)
        self._build(first, count)

    def _build(self, first: Array[Match], count: int) -> None:
        self._take(repeated(first, count), self._new_simulations(count))

    def _new_simulations(self, count: int) -> Array[Simulation]:
        """The worlds of one thread share the simulator's working space."""
        groups = tuple(end - first for first, end in thread_shares(count, self._threads))
        return repeated(SimulatedGame(self.scenario).simulations, count, groups)

    def __getstate__(self) -> tuple[Any, ...]:
        """For `copy.deepcopy` and `pickle`. A copy starts its own threads."""
        records = packed(self.matches), packed(self.simulations)
        return self.scenario, self._bot, self.mob_keys, self._threads, *records

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.scenario, self._bot, self.mob_keys, self._threads, matches, simulations = state
        self._take(unpacked(matches), unpacked(simulations))
        link_plugins(self.matches[0].fighter, self._bot)  # all the worlds share its features and rewards

    def _take_matches(self, matches: Array[Match]) -> None:
        self.matches, outside, fighter = matches, matches[0].outside, matches[0].fighter
        self.roles = [matches]
        self.actions, self.inputs = rows_of(outside, "actions"), rows_of(outside, "inputs")
        self.vectors = rows_of(outside, "vector")
        self.reports: NDArray[Any] = rows_of(outside, "report")[:, 0]
        self.reward_parts: NDArray[Any] = rows_of(fighter, "steps")["parts"][:, 0, : len(fighter.rewards)]

    def _take(self, matches: Array[Match], simulations: Array[Simulation]) -> None:
        self._take_matches(matches)
        self.simulations = simulations
        link_drawings(raw(matches)["referee"]["drawing"])
        self._step = self._stepper()
        self._shares = thread_shares(len(matches), self._threads)
        self._pool = ThreadPoolExecutor(self._threads, "gladiator-worlds")

    def _stepper(self) -> Callable[..., None]:
        return _step.prepare()

    def seed(self, index: int, seed: int) -> None:
        """The seed also says which of the opponents comes first."""
        for match in (matches[index] for matches in self.roles):
            match.seed, match.in_fight = seed % (MAX_SEED + 1), False
            match.fights_done = seed % len(self.scenario.lineups)

    def match(self, index: int) -> Match:
        """Of that row."""
        role, world = divmod(index, len(self.matches))
        return self.roles[role][world]

    def game(self, index: int) -> Game:
        """To look at, not to play."""
        return _OneWorld(self.scenario, raw(self.simulations)[index : index + 1])

    def order(self, which: NDArray[np.bool_], scenario: Scenario | None, start: Placement | None) -> None:
        """Give those worlds' next fights the only lineup of a like scenario, and a place for the player."""
        indexes = np.flatnonzero(which).tolist()
        if scenario:
            if (key := scenario.keys[0]) not in self.mob_keys:
                self.mob_keys.append(key)
            for matches in self.roles:
                order_opponents(
                    [match.referee for match in matches], indexes, scenario, self.mob_keys.index(key)
                )
        if start:
            for index in indexes:
                order_start(self.matches[index].referee, start)

    def restart(self, which: NDArray[np.bool_] | bool = True) -> None:
        self.actions[:, 0] = WAIT
        self.give_up(which)
        self.step()

    def give_up(self, which: NDArray[np.bool_] | bool) -> None:
        """In the coming step, those worlds start their next fight instead of acting."""
        np.copyto(self.actions[:, 0], RESTART, where=which)

    def step(self) -> None:
        """The actions must be in range. A world whose fight is over ignores its own, and starts the next."""
        if self._threads == 1:
            return self._step(self.matches, self.simulations, 0, len(self.matches), UNLIMITED)
        self._in_threads(
            lambda first, end: self._step(self.matches, self.simulations, first, end, UNLIMITED), self._shares
        )

    def step_first_by_ticks(self) -> list[Frame]:
        """The first world's part of a step, with a frame for each tick. Then call `step_the_others`."""
        own, frames = [matches[0] for matches in self.roles[: self.players]], list[Frame]()
        while not frames or (own[0].in_fight and not any(match.waiting for match in own)):
            self._step(self.matches, self.simulations, 0, 1, 1)
            frames.append(self.frame(0))
            self.actions[0, 0] = 0
        return frames

    def step_the_others(self) -> None:
        self.actions[0, 0] = WAIT
        self.step()

    def full_observations(self) -> NDArray[np.float32]:
        rows = np.empty((self.players, len(self.matches) * FULL_WIDTH), np.float32)
        write_role = write_full_of_many.prepare()

        def write(first: int, end: int) -> None:
            for role in range(self.players):
                write_role(self.roles[role], self.simulations, role, rows[role], first, end)

        self._in_threads(write, self._shares)
        return rows.reshape(-1, FULL_WIDTH)

    def pictures(self, pixels: Pixels) -> NDArray[np.uint8]:
        pictures = np.empty((len(self.matches), *pixels.shape), np.uint8)

        def draw(first: int, end: int) -> None:
            camera = pixels.camera(self.scenario.stage, first)
            pictures[first:end] = camera.pictures(self.simulations, first, end)

        # Pictures take so long that equal shares are best.
        self._in_threads(draw, thread_shares(len(pictures), self._threads, most_extra=0))
        return pictures

    def _in_threads(self, work: Callable[[int, int], None], shares: list[tuple[int, int]]) -> None:
        own, *others = shares
        jobs = [self._pool.submit(work, *share) for share in others]
        work(*own)
        for job, share in zip(jobs, others, strict=True):
            if job.cancel():  # no thread has got to it, as in a forked process
                work(*share)
            else:
                job.result()

    def frame(self, index: int) -> Frame:
        match, game = self.match(index), self.game(index)
        memory, fight = match.fighter.memory, int(match.fights_done + match.in_fight)
        frame = frame_of(game.seen, fight, int(memory.kills), memory.slot)
        return game.with_detail(replace(frame, room=built_room(match.referee)))

    def close(self) -> None:
        self._pool.shutdown()


def thread_shares(count: int, threads: int, most_extra: int = 24) -> list[tuple[int, int]]:
    """Each thread's first world, and the one after its last.

    The caller's thread takes some extra: it starts while the others are waking, and would have to be woken
    itself if it finished before them.
    """
    extra = min(count // threads // 4, most_extra)
    ends = [extra + math.ceil((count - extra) * thread / threads) for thread in range(1, threads + 1)]
    return list(pairwise([0, *ends]))


def set_up_played(match: Match, spaces: BotSpaces) -> None:
    """For a player that the user plays."""
    spaces.set_up(match)
    match.fighter.stateless = spaces.observation != "state"


class _OneWorld(SimulatedGame):
    def __init__(self, scenario: Scenario, simulations: Array[Simulation]) -> None:
        self.scenario, self.simulations, self.world = scenario, simulations, simulations[0].world
        self.seen = self.world.players[0].seen


@entry
def _step(matches: Array[Match], simulations: Array[Simulation], first: int, end: int, ticks: int) -> None:
    for index in range(first, end):
        if index + 2 < len(matches):
            prefetch_match(matches, index + 1)
            prefetch_world(simulations, index + 1)
        match = matches[index]
        if match.outside.actions[0] == RESTART:
            match.fights_done += match.in_fight
            match.in_fight = match.waiting = False
        if match.outside.actions[0] != WAIT:
            play(matches, simulations, index, ticks, UNLIMITED, 1)
