"""The agent that plays a policy's network."""

from typing import Any

import llvmlite.binding
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.agents.network import Layer
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.state import TabularLearner
from gladiator_engine.bots.definition import Bot, Timing
from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.records import Array, assign, attach, raw
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.fights.step import NETWORK, Match
from gladiator_engine.networks.deciding import decide
from gladiator_engine.networks.sums import ROW

_CACHE_LINE = 64  # bytes


class NetworkAgent(BaseAgent):
    epsilon = 0.0

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy, learning=False)
        assert policy.network
        self._network, self.learner = policy.network, TabularLearner.many(0)
        self._weights = _aligned(np.concatenate([_rows_of(layer) for layer in policy.network.layers]))
        self.retune(policy.bot)

    def retune(self, bot: Bot) -> None:
        # The environments refuse a reaction time with "full". Here the step hands over what was noticed.
        self._spaces = BotSpaces(replace(bot, timing=Timing()), self._network.observation)
        self.policy.retune(bot)

    def greedy(self) -> "NetworkAgent":
        return NetworkAgent(self.policy)

    def frozen(self) -> "NetworkAgent":
        return self.greedy()

    def connect(self, match: Match, game: Any) -> None:
        network, record = self._network, match.network
        self._spaces.set_up(match, room_for_full=True)
        match.decider = NETWORK
        assign(
            record,
            sees_full=network.observation == "full",
            tanh=network.activation == "tanh",
            sample=network.sample,
        )
        attach(record, "widths", np.array(network.widths), shared=True)
        for name, kind in (("offsets", np.int32), ("factors", np.float32), ("outputs", np.float32)):
            attach(record, name, np.zeros(max(network.widths) + ROW, kind))

    def prepare(self, matches: Array[Match], progress: Progress = lambda share: None) -> None:
        decide.prepare(progress)
        attach(matches[0].network, "weights", self._weights, shared=True)
        raw(matches)["network"]["function"] = llvmlite.binding.address_of_symbol(decide.name)


def _rows_of(layer: Layer) -> NDArray[np.float32]:
    """For each ROW outputs in turn: a row of weights for each input, and then one of biases."""
    table = np.column_stack(layer).astype(np.float32)
    padded = np.pad(table, ((0, -len(table) % ROW), (0, 0)))
    return padded.reshape(-1, ROW, table.shape[1]).transpose(0, 2, 1).ravel()


def _aligned(numbers: NDArray[np.float32]) -> NDArray[np.float32]:
    """A copy whose rows begin where the lines of the processor's cache do."""
    room = np.zeros(len(numbers) + _CACHE_LINE, np.float32)
    copy = room[-room.ctypes.data % _CACHE_LINE // room.itemsize :][: len(numbers)]
    copy[:] = numbers
    return copy
