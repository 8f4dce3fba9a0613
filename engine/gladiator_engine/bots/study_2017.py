"""Mistakes in the zombie study's script, which `gladiator-2017` repeats. No other bot should want them."""

from gladiator_engine.bots.measures.registry import measure
from gladiator_engine.bots.senses import flat_distance, health_band, whole_blocks
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.observation import Observation


@measure(*(blocks + 0.5 for blocks in range(10)), labels=tuple(map(str, range(11))))
def distance_or_zero(memory: Memory, seen: Observation) -> float:
    """As `distance`, but 0 while there is no target."""
    return 0.0 if memory.target == NOBODY else flat_distance(seen, memory.target)


@kernel
def further(memory: Memory, seen: Observation) -> float:
    """Each block by which `distance_or_zero` has grown; rounded, and within 10."""
    earlier = 0.0 if memory.earlier_target_id == 0 else memory.earlier_distance
    return whole_blocks(distance_or_zero(memory, seen)) - whole_blocks(earlier)


@kernel
def late_injury(memory: Memory, seen: Observation) -> float:
    """As `injury`, a decision late."""
    return health_band(memory.earlier_life) if memory.earlier_taken > 0 else 0


REWARDS = (further, late_injury)
