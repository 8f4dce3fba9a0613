"""Quick ways for Python to read and copy the simulator's records."""

from typing import Any

import numpy as np

from gladiator_engine.compiled.records import raw
from gladiator_engine.sim.state.creatures import Creature

EFFECT_FIELDS = ("affected", "effect_ticks", "effect_levels", "absorption")


def by_name(records: Any) -> Any:
    """The same memory, to be read by name: many times faster than by attribute."""
    return records.view(np.dtype((np.void, records.dtype)))


def numbers(record: Any, *names: str) -> list[float]:
    return [float(record[name]) for name in names]


def copy_fields(target: Creature, source: Creature, names: tuple[str, ...]) -> None:
    for name in names:
        raw(target)[name] = raw(source)[name]
