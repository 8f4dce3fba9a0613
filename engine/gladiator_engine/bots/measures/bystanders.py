"""Measures of the nearest living bystander, for a bot that guards or spares it."""

from gladiator_engine.bots.measures.registry import measure
from gladiator_engine.bots.senses import bearing_of, flat_distance, nearest_bystander, nearest_threat_to
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.jit import rare
from gladiator_engine.game.observation import Observation


@measure(2, 4, 8)
@rare
def bystander_distance(memory: Memory, seen: Observation) -> float:
    """Blocks along the ground to the nearest living bystander."""
    return flat_distance(seen, nearest_bystander(memory, seen))


@measure(-110, -20, 20, 110)
@rare
def bystander_bearing(memory: Memory, seen: Observation) -> float:
    """Degrees from the view to it; positive to the right."""
    slot = nearest_bystander(memory, seen)
    return 0.0 if slot == NOBODY else bearing_of(seen, seen.mobs[slot].x, seen.mobs[slot].z)


@measure(2, 4, 8)
@rare
def bystander_margin(memory: Memory, seen: Observation) -> float:
    """Blocks from it to the opponent that is nearest to it."""
    return nearest_threat_to(seen, nearest_bystander(memory, seen))[1]
