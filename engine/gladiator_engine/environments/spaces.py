"""A bot's observations and actions as Gymnasium spaces."""

import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.bots.vectors import NAMES
from gladiator_engine.compiled.records import raw
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.outside import set_up_outside
from gladiator_engine.fights.step import Match

OBSERVATIONS = ("vector", "state")
ACTIONS = ("discrete",)

_ENDING = struct.Struct("d??")  # how a `Report` begins


class BotSpaces:
    def __init__(self, bot: Bot, observation: str, actions: str = "discrete") -> None:
        if actions not in ACTIONS:
            raise unknown("kind of actions", str(actions), ACTIONS)
        if observation not in OBSERVATIONS:
            raise unknown("observation", str(observation), OBSERVATIONS)
        tables = layout_of(bot).tables
        self.observation = observation
        self.action_names = {table.name: table.actions for table in tables}
        self.sizes = [len(table.actions) for table in tables]
        self.masked = any(one.after for table in bot.tables.values() for one in table.actions.values())
        self._mask_tables = np.repeat(np.arange(len(tables)), self.sizes)
        self._mask_bits = np.concatenate([np.arange(size) for size in self.sizes])

        self.observations: spaces.Space[Any]
        self._states: int | slice  # which tables' states are observed
        if observation == "vector":
            self.observations = spaces.Box(-1, 1, (len(NAMES),), np.float32)
        elif len({table.features for table in tables}) == 1:
            self.observations, self._states = spaces.Discrete(tables[0].states), 0
        else:
            self.observations = spaces.MultiDiscrete([table.states for table in tables])
            self._states = slice(len(tables))

        self.actions: spaces.Space[Any] = spaces.Discrete(self.sizes[0])
        if len(tables) > 1:
            self.actions = (_MaskedMultiDiscrete if self.masked else spaces.MultiDiscrete)(self.sizes)

    def connect(self, match: Match, game: Game) -> "AgentPort":
        """Call it again after `set_up_fighter` or `Game.set_scenario`. A fight may be under way."""
        set_up_outside(match.outside, match.fighter, vector=self.observation == "vector")
        return AgentPort(self, match)

    def batch_of_actions(self, count: int) -> spaces.Space[Any]:
        batch = batch_space(self.actions, count)
        if self.masked and isinstance(batch, spaces.Box):
            return _MaskedBox(batch.low, batch.high, dtype=np.int64)
        return _MaskedMultiDiscrete(self.sizes * count) if self.masked else batch

    def observed(self, vectors: NDArray[Any], reports: NDArray[Any]) -> NDArray[Any]:
        """A view with a row for each world."""
        return vectors if self.observation == "vector" else reports["states"][:, self._states]

    def masks(self, reports: NDArray[Any]) -> NDArray[np.int8]:
        """For each world, its tables' masks end to end."""
        return (reports["allowed"][:, self._mask_tables] >> self._mask_bits & 1).astype(np.int8)  # type: ignore[no-any-return]

    def write_action(self, action: Any, row: NDArray[Any]) -> None:
        numbers = np.asarray(action).ravel().tolist()
        if len(numbers) != len(self.sizes):
            raise self.refusal(action)
        for table, number in enumerate(numbers):
            if not (isinstance(number, int) and 0 <= number < self.sizes[table]):
                raise self.refusal(action)
            row[table] = number

    def refusal(self, action: Any) -> GladiatorError:
        return GladiatorError(
            f"{action!r} is not an action. Each table needs a whole number below its size: {self.sizes}."
        )


class AgentPort:
    """One match, as its agent sees it while the match is waiting or once the fight is over."""

    observation: Callable[[], Any]  # a fresh copy
    ending: Callable[[], tuple[float, bool, bool]]  # the reward, terminated and truncated

    def __init__(self, spaces: BotSpaces, match: Match) -> None:
        reports = raw(match.outside.report)
        observed = spaces.observed(raw(match.outside.vector)[None], reports)
        self.observation = partial(observed.__getitem__, 0) if observed.ndim == 1 else observed[0].copy
        self.ending = partial(_ENDING.unpack_from, reports.view(np.uint8).data)
        self._spaces, self._sizes, self._actions = spaces, spaces.sizes, raw(match.outside.actions).data

    def write_action(self, action: Any) -> None:
        numbers = action if type(action) in (tuple, list) else (action,) if type(action) is int else None
        if numbers is not None and len(numbers) == len(self._sizes):
            for table, number in enumerate(numbers):
                if type(number) is not int or not 0 <= number < self._sizes[table]:
                    break
                self._actions[table] = number
            else:
                return
        self._spaces.write_action(action, self._actions)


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
