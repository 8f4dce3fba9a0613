"""A bot together with what it has learned."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.network import Network
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import FeatureLayout, Layout, layout_of
from gladiator_engine.bots.state import Cell


@dataclass
class Policy:
    bot: Bot
    cells: NDArray[Any]  # of Cell.dtype: every table's values and visits, end to end
    # Of an agent in Python, whose cells only mirror its values
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)  # its `state`
    code: Any = None  # the `Agent` itself, which no file holds
    network: Network | None = None  # which decides in place of the tables

    @classmethod
    def untrained(cls, bot: Bot, code: Any = None) -> Self:
        cells = np.zeros(layout_of(bot).size, Cell.dtype)
        if value := _initial_value(bot):
            cells["value"] = value
        policy = cls(bot, cells, code=code)
        policy._write_script()
        return policy

    def retune(self, bot: Bot) -> None:
        """Take a bot whose tables mean the same."""
        earlier, self.bot, self.layout = self.bot, bot, layout_of(bot)
        self.restart_untried(earlier)
        self._write_script()

    def restart_untried(self, earlier: Bot) -> None:
        """Actions that still have another bot's initial value get that of this one."""
        if (old := _initial_value(earlier)) != (new := _initial_value(self.bot)):
            self.cells["value"][(self.cells["visits"] == 0) & (self.cells["value"] == old)] = new

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.bot)

    def values(self, table: int) -> NDArray[np.float32]:
        """A view of one table's Q-values, indexed [state, action]."""
        return self._table(table)["value"]

    def visits(self, table: int) -> NDArray[np.uint32]:
        """How often each of those values has been updated."""
        return self._table(table)["visits"]

    def copy(self) -> Self:
        # NumPy copies records field by field, and plain numbers far faster.
        cells = self.cells.view(np.uint64).copy().view(Cell.dtype)
        return type(self)(self.bot, cells, self.arrays, network=self.network)

    def _write_script(self) -> None:
        """Where its `when` holds, an action is worth more than any later one with another `when`."""
        for index, table in enumerate(self.bot.tables.values()):
            conditions, shape = [action.when for action in table.actions.values()], self.layout.tables[index]
            if self.bot.agent or not any(conditions):
                continue
            values = np.zeros((*shape.bin_counts, len(conditions)), np.float32)
            for action, when in enumerate(conditions):
                bins = [_bins_in(self.layout.features[feature], when or {}) for feature in shape.features]
                values[np.ix_(*bins, [action])] = len(conditions) - conditions.index(when)
            self.values(index)[:] = values.reshape(shape.states, -1)

    def _table(self, index: int) -> NDArray[Any]:
        table = self.layout.tables[index]
        return self.cells[table.offset : table.end].reshape(table.states, len(table.actions))


def _bins_in(feature: FeatureLayout, when: dict[str, str | tuple[str, ...]]) -> list[int]:
    labels = [label.casefold() for label in feature.labels]
    wanted = when.get(feature.name, labels)
    return [
        at for at, label in enumerate(labels) if label in ([wanted] if isinstance(wanted, str) else wanted)
    ]


def _initial_value(bot: Bot) -> np.float32:
    """Shared tables add up to one estimate, so each starts with a part of it."""
    return np.float32(bot.learner.initial_value / (len(bot.tables) if bot.learner.shared else 1))
