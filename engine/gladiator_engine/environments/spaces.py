"""A bot's observations and actions as Gymnasium spaces, for the environments and for Python agents."""

import ctypes
import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gladiator_engine.bots import vectors
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.bots.state import AT_DECISIONS, INPUTS
from gladiator_engine.compiled.records import raw
from gladiator_engine.environments import full
from gladiator_engine.environments.pixels import Pixels
from gladiator_engine.environments.raw import raw_observation, raw_space
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.outside import set_up_outside
from gladiator_engine.fights.step import Match

OBSERVATIONS = ("vector", "full", "state", "raw", "pixels")
ACTIONS = ("discrete", "continuous")

PICTURE_SIZE = 64, 64

_VECTORS = {"vector": vectors.NAMES, "full": full.NAMES}
_ENDING = struct.Struct("d??")  # how a `Report` begins


class BotSpaces:
    def __init__(
        self, bot: Bot, observation: str, actions: str = "discrete", picture_size: Any = None
    ) -> None:
        if observation not in OBSERVATIONS:
            raise unknown("observation", str(observation), OBSERVATIONS)
        if actions not in ACTIONS:
            raise unknown("kind of actions", str(actions), ACTIONS)
        self.observation, self.continuous = observation, actions == "continuous"
        if self.continuous and bot.timing.action_lag:
            raise GladiatorError("Continuous actions cannot go with timing.action_lag. Set that to false.")
        if bot.timing.reaction and observation not in ("vector", "state"):
            raise GladiatorError('timing.reaction is for the observations "vector" and "state". Set it to 0.')
        if picture_size is not None and observation != "pixels":
            raise GladiatorError('picture_size is for observation="pixels". Add that, or leave it out.')
        tables = layout_of(bot).tables
        self.observation_names = _VECTORS.get(observation, vectors.NAMES)
        self.action_names = INPUTS if self.continuous else {table.name: table.actions for table in tables}
        self.reward_names = tuple(bot.reward)
        self.sizes = [len(table.actions) for table in tables]
        ordered = any(one.after for table in bot.tables.values() for one in table.actions.values())
        self.masked = ordered and not self.continuous
        self._mask_tables = np.repeat(np.arange(len(tables)), self.sizes)
        self._mask_bits = np.concatenate([np.arange(size) for size in self.sizes])

        self.observations: spaces.Space[Any]
        self.pixels: Pixels | None = None
        self._states: int | slice  # which tables' states are observed
        if observation in _VECTORS:
            self.observations = spaces.Box(-1, 1, (len(self.observation_names),), np.float32)
        elif observation == "pixels":
            self.pixels = Pixels(PICTURE_SIZE if picture_size is None else picture_size)
            self.observations = spaces.Box(0, 255, self.pixels.shape, np.uint8)
        elif observation == "raw":
            self.observations = raw_space()
        elif len({table.features for table in tables}) == 1:
            self.observations, self._states = spaces.Discrete(tables[0].states), 0
        else:
            self.observations = spaces.MultiDiscrete([table.states for table in tables])
            self._states = slice(len(tables))

        self.actions: spaces.Space[Any] = spaces.Discrete(self.sizes[0])
        if self.continuous:
            self.actions = spaces.Box(-1, 1, (len(INPUTS),), np.float32)
        elif len(tables) > 1:
            self.actions = (_MaskedMultiDiscrete if self.masked else spaces.MultiDiscrete)(self.sizes)

    def connect(self, match: Match, game: Game) -> "AgentPort":
        """Call it again after `set_up_fighter` or `Game.set_scenario`. A fight may be under way."""
        self.set_up(match)
        return AgentPort(self, match, game)

    def set_up(self, match: Match, room_for_full: bool = False) -> None:
        """Have the match gather what these observations need, and no more."""
        fighter, width = match.fighter, len(_VECTORS.get(self.observation, ()))
        width = width if room_for_full else min(width, vectors.WIDTH)
        set_up_outside(match.outside, fighter, width=width, continuous=self.continuous)
        if width or self.observation == "raw":  # which need a history, though not that of every tick
            fighter.tracking = max(fighter.tracking, AT_DECISIONS)
        fighter.reads_grid |= self.observation in ("full", "raw")

    def batch_of_actions(self, count: int) -> spaces.Space[Any]:
        batch = batch_space(self.actions, count)
        if self.masked and isinstance(batch, spaces.Box):
            return _MaskedBox(batch.low, batch.high, dtype=np.int64)
        return _MaskedMultiDiscrete(self.sizes * count) if self.masked else batch

    def observed(self, vectors: NDArray[Any], reports: NDArray[Any]) -> NDArray[Any] | None:
        """A view with a row for each world, if the step itself writes this kind of observation."""
        if self.observation == "state":
            return reports["states"][:, self._states]
        return vectors if self.observation == "vector" else None

    def masks(self, reports: NDArray[Any]) -> NDArray[np.int8]:
        """For each world, its tables' masks end to end."""
        return (reports["allowed"][:, self._mask_tables] >> self._mask_bits & 1).astype(np.int8)  # type: ignore[no-any-return]

    def refusal(self, action: Any) -> GladiatorError:
        needs = f"Each table needs a whole number below its size: {self.sizes}"
        if self.continuous:
            needs = f"It needs {len(INPUTS)} finite numbers: {', '.join(INPUTS)}"
        return GladiatorError(f"{action!r} is not an action. {needs}.")


class AgentPort:
    """One match, as its agent sees it while the match is waiting or once the fight is over."""

    observation: Callable[[], Any]  # a fresh copy
    write_action: Callable[[Any], None]
    ending: Callable[[], tuple[float, bool, bool]]  # the reward, terminated and truncated

    def __init__(self, spaces: BotSpaces, match: Match, game: Game) -> None:
        outside = match.outside
        self._spaces, self._sizes = spaces, spaces.sizes
        self._actions, self._inputs = raw(outside.actions).data, raw(outside.inputs)
        self.observation = _observer(spaces, match, game)
        self.write_action = self._write_inputs if spaces.continuous else self._write_choices
        self.ending = partial(_ENDING.unpack_from, raw(outside.report).view(np.uint8).data)

    def _write_choices(self, action: Any) -> None:
        kind = type(action)
        if kind is np.ndarray:  # the usual kinds are taken the quickest way
            taken = self._took(action.ravel().tolist())
        else:
            taken = self._took(action if kind is tuple or kind is list else (action,))
        if not (taken or self._took(self._as_array(action).tolist())):
            raise self._spaces.refusal(action)

    def _took(self, numbers: Any) -> bool:
        if len(numbers) != len(self._sizes):
            return False
        for table, number in enumerate(numbers):
            if not (isinstance(number, int) and 0 <= number < self._sizes[table]):
                return False
            self._actions[table] = number
        return True

    def _write_inputs(self, action: Any) -> None:
        numbers = self._as_array(action)
        if len(numbers) != len(INPUTS) or not are_finite(numbers):
            raise self._spaces.refusal(action)
        self._inputs[:], self._actions[0] = numbers, 0

    def _as_array(self, action: Any) -> NDArray[Any]:
        try:
            return np.asarray(action).ravel()
        except ValueError:
            raise self._spaces.refusal(action) from None


def are_finite(numbers: NDArray[Any]) -> bool:
    return numbers.dtype.kind in "fiub" and np.count_nonzero(np.isfinite(numbers)) == numbers.size


def _observer(spaces: BotSpaces, match: Match, game: Game) -> Callable[[], Any]:
    if spaces.pixels:
        return spaces.pixels.observer(match.fighter.memory, game)
    observed = spaces.observed(raw(match.outside.vector)[None], raw(match.outside.report))
    if observed is not None:
        return partial(observed.__getitem__, 0) if observed.ndim == 1 else observed[0].copy
    if spaces.observation == "raw":
        return partial(raw_observation, match.fighter.memory, game.seen)
    write, matches, seen = full.write_full_of_one.prepare(), _array_of(match), _array_of(game.seen)

    def observe() -> Any:
        out = np.empty(full.WIDTH, np.float32)
        write(matches, seen, out)
        return out

    return observe


def _array_of(record: Any) -> Any:
    """An array of that very record."""
    content = (ctypes.c_char * record.itemsize).from_address(np.frombuffer(record, np.uint8).ctypes.data)
    vars(content)["owner"] = record
    return np.frombuffer(content, record.dtype)


class _MaskedMultiDiscrete(spaces.MultiDiscrete):
    """Its `sample` also takes the masks end to end, as `info["action_mask"]` has them."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray):
            mask = tuple(np.split(mask.astype(np.int8).ravel(), np.cumsum(self.nvec)[:-1]))
        return super().sample(mask, probability)


class _MaskedBox(spaces.Box):
    """The same for a batch of those, which Gymnasium makes a Box."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None:
            return super().sample(mask, probability)
        flat = _MaskedMultiDiscrete(self.high.astype(int).ravel() + 1, seed=self.np_random)
        return flat.sample(mask).reshape(self.shape)
