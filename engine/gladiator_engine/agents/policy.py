"""A bot together with what it has learned."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import Layout, layout_of
from gladiator_engine.bots.state import Cell


@dataclass
class Policy:
    bot: Bot
    cells: NDArray[Any]  # of Cell.dtype: every table's values and visits, end to end
    # Of an agent in Python, whose cells only mirror its values
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)  # its `state`
    code: Any = None  # the `Agent` itself, which no file holds

    @classmethod
    def untrained(cls, bot: Bot, code: Any = None) -> Self:
        return cls(bot, np.zeros(layout_of(bot).size, Cell.dtype), code=code)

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
        return type(self)(self.bot, self.cells.view(np.uint64).copy().view(Cell.dtype), self.arrays)

    def _table(self, index: int) -> NDArray[Any]:
        table = self.layout.tables[index]
        return self.cells[table.offset : table.end].reshape(table.states, len(table.actions))
