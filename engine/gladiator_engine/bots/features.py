"""A feature is a measure (see `measures/`) cut into bins, and the bins make a table's state."""

from gladiator_engine.bots import study_2017  # noqa: F401  (it adds a measure)
from gladiator_engine.bots.measures.registry import MEASURES
from gladiator_engine.bots.state import Binning, Memory
from gladiator_engine.compiled.jit import call_at, inlined, switch
from gladiator_engine.game.observation import Observation

__all__ = ["MEASURES", "bin_of", "function_number", "value_of"]

_PLAIN = list(dict.fromkeys(one.function for one in MEASURES.values() if one.side is None))
_SIDED = list(dict.fromkeys(one.function for one in MEASURES.values() if one.side is not None))
_FIRST_SIDED = len(_PLAIN)
_plain, _sided = switch(_PLAIN), switch(_SIDED)


def function_number(measure: str) -> int:
    return (_PLAIN + _SIDED).index(MEASURES[measure].function)


@inlined
def value_of(binning: Binning, memory: Memory, seen: Observation) -> float:
    if binning.function < 0:
        return call_at(-binning.function, memory, seen)
    if binning.function < _FIRST_SIDED:
        return _plain(binning.function, memory, seen)
    return _sided(binning.function - _FIRST_SIDED, memory, seen, binning.side)


@inlined
def bin_of(binning: Binning, memory: Memory, seen: Observation) -> int:
    value, index = value_of(binning, memory, seen), 0
    for edge in range(binning.edge_count):
        index += value > binning.up_to[edge]
    return index
