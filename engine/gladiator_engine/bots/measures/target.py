"""Measures of the mob that the bot is after."""

import math

import numpy as np

from gladiator_engine.bots.measures.registry import NO_YES, measure
from gladiator_engine.bots.senses import FAR, bearing_of, flat_distance
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.bots.tracking import COMMAND_DELAY, offset_ahead
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.rules import PLAYER_EYE, TICKS_PER_SECOND
from gladiator_engine.game.species import MOB_KEYS, STUDY_MOBS, study_mob_like

_BLOCKS = ("≤-5", *map(str, range(-4, 5)), "≥5")
_STUDY_MOB_LIKE = np.array([study_mob_like(kind) for kind in range(len(MOB_KEYS))])


@measure(labels=STUDY_MOBS)
def mob(memory: Memory, seen: Observation) -> float:
    """The target's kind, which outlasts it until another is seen. A newer mob counts as one of the twelve."""
    return int(_STUDY_MOB_LIKE[memory.target_kind])


@measure(labels=MOB_KEYS)
def any_mob(memory: Memory, seen: Observation) -> float:
    """As `mob`, with a bin for every kind that there is."""
    return memory.target_kind


@measure(0, 5, 10, 15)
def target_health(memory: Memory, seen: Observation) -> float:
    """The target's health; 0 without one."""
    return 0.0 if memory.target == NOBODY else seen.mobs[memory.target].life


@measure(labels=NO_YES)
def landed_hit(memory: Memory, seen: Observation) -> float:
    """Whether a mob has lost health since the last decision."""
    return memory.dealt > 0


@measure(3, 6, 9, tracked=True)
def since_hit(memory: Memory, seen: Observation) -> float:
    """Ticks since the target lost health. It is protected for 10."""
    return FAR if memory.target == NOBODY else seen.tick - memory.history.mobs[memory.target].hurt_at


@measure(1.5, 2.5, 3.5, 6, 12)
def distance(memory: Memory, seen: Observation) -> float:
    """Blocks to the target, along the ground."""
    return flat_distance(seen, memory.target)


@measure(2, 4, 20)
def eye_distance(memory: Memory, seen: Observation) -> float:
    """Blocks from the eye to the target's mid-height."""
    if memory.target == NOBODY:
        return FAR
    mob = seen.mobs[memory.target]
    dx, dy, dz = mob.x - seen.x, mob.y + memory.target_height / 2 - seen.y - PLAYER_EYE, mob.z - seen.z
    return math.sqrt(dx * dx + dy * dy + dz * dz)


@measure(1.5, 2, 2.5, 3, 3.5, 4.5, 7, tracked=True)
def reach(memory: Memory, seen: Observation) -> float:
    """Blocks from the eye to the target's box when a click sent now would land. A sword reaches 3."""
    if memory.target == NOBODY:
        return FAR
    dx, dy, dz = offset_ahead(memory, seen, COMMAND_DELAY)
    flat = math.sqrt(dx * dx + dz * dz)
    across = max(0.0, flat - memory.history.target_half_width * flat / max(abs(dx), abs(dz), 1e-9))
    up = max(0.0, dy - PLAYER_EYE, PLAYER_EYE - dy - memory.target_height)
    return math.sqrt(across * across + up * up)


@measure(-2, 0.5, 3, tracked=True)
def closing_speed(memory: Memory, seen: Observation) -> float:
    """Blocks a second by which the distance to the target shrinks."""
    if memory.target == NOBODY:
        return 0.0
    dx, _, dz = offset_ahead(memory, seen, 1.0)
    return (flat_distance(seen, memory.target) - math.sqrt(dx * dx + dz * dz)) * TICKS_PER_SECOND


@measure(-1, 1, 3, tracked=True)
def approach_speed(memory: Memory, seen: Observation) -> float:
    """Blocks a second at which the target itself comes on."""
    return 0.0 if memory.target == NOBODY else memory.history.mobs[memory.target].approach * TICKS_PER_SECOND


@measure(-45, -15, -5, 5, 15, 45)
def bearing(memory: Memory, seen: Observation) -> float:
    """Degrees from the view to the target; positive to the right."""
    if memory.target == NOBODY:
        return 0.0
    return bearing_of(seen, seen.mobs[memory.target].x, seen.mobs[memory.target].z)


@measure(-0.5, 0.5, 2)
def elevation(memory: Memory, seen: Observation) -> float:
    """Blocks by which the target's feet are above the player's."""
    return 0.0 if memory.target == NOBODY else seen.mobs[memory.target].y - seen.y


@measure(*range(-5, 5), labels=_BLOCKS, sides={"blocks_east": 0, "blocks_south": 1})
def blocks_away(memory: Memory, seen: Observation, south: int) -> float:
    """How many cells that way from the player's the target's is."""
    if memory.target == NOBODY:
        return FAR
    mob = seen.mobs[memory.target]
    return math.floor(mob.z) - math.floor(seen.z) if south else math.floor(mob.x) - math.floor(seen.x)


@measure(0, 10, 20, tracked=True)
def fuse(memory: Memory, seen: Observation) -> float:
    """An estimate of the target's fuse, if it is a creeper. It explodes at 30."""
    return 0.0 if memory.target == NOBODY else memory.history.mobs[memory.target].fuse
