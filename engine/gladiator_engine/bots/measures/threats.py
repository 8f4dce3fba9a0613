"""Measures of the mobs besides the target, and of projectiles."""

import math

from gladiator_engine.bots.measures.registry import measure
from gladiator_engine.bots.senses import FAR, bearing_of, flat_distance, is_threat, next_mob
from gladiator_engine.bots.spacing import widest_gap
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.angles import sin_cos
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.observation import Observation

_BERTH = 2.0  # blocks; a projectile that passes further off is no threat


@measure(0, 1, 2, 4)
def mobs_alive(memory: Memory, seen: Observation) -> float:
    """How many living mobs there are."""
    alive = 0
    for slot in range(seen.mob_slots):
        alive += is_threat(seen.mobs[slot])
    return alive


@measure(2.5, 4, 7)
def next_distance(memory: Memory, seen: Observation) -> float:
    """Blocks to the nearest living mob besides the target."""
    return flat_distance(seen, next_mob(memory, seen))


@measure(-110, -35, 35, 110)
def next_bearing(memory: Memory, seen: Observation) -> float:
    """Degrees from the view to that mob; positive to the right."""
    slot = next_mob(memory, seen)
    return 0.0 if slot == NOBODY else bearing_of(seen, seen.mobs[slot].x, seen.mobs[slot].z)


@measure(-0.15, 0.1, 0.5, sides={"crowd_ahead": 0, "crowd_right": 1})
def crowd(memory: Memory, seen: Observation, side: int) -> float:
    """The sum of 1 / distance over the mobs besides the target, each as far as it lies that way."""
    sin, cos = sin_cos(seen.yaw + 90 * side)
    total = 0.0
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        if is_threat(mob) and slot != memory.target:
            dx, dz = mob.x - seen.x, mob.z - seen.z
            total += (dz * cos - dx * sin) / (dx * dx + dz * dz + 0.1)
    return total


@measure(100, 180)
def gap(memory: Memory, seen: Observation) -> float:
    """Degrees of the widest angle round the player without a living mob or a near wall."""
    return widest_gap(seen)[0]


@measure(-150, -100, 0, 100, 150)
def gap_bearing(memory: Memory, seen: Observation) -> float:
    """Degrees from the view to the middle of that angle; positive to the right."""
    return widest_gap(seen)[1]


@measure(3, 8, 100, labels=("≤3", "≤8", "far", "none"))
def incoming(memory: Memory, seen: Observation) -> float:
    """Blocks to the nearest projectile whose course passes within 2 of the player."""
    return _nearest_incoming(seen)[0]


@measure(-0.01, 0.01, labels=("left", "none", "right"))
def incoming_side(memory: Memory, seen: Observation) -> float:
    """Blocks by which that projectile will pass to the right of the player."""
    return _nearest_incoming(seen)[1]


@kernel
def _nearest_incoming(seen: Observation) -> tuple[float, float]:
    nearest, side = FAR, 0.0
    for index in range(seen.projectile_count):
        shot = seen.projectiles[index]
        dx, dz = shot.x - seen.x, shot.z - seen.z
        ticks = -(dx * shot.vx + dz * shot.vz) / (shot.vx * shot.vx + shot.vz * shot.vz + 1e-9)
        miss_x, miss_z = dx + shot.vx * ticks, dz + shot.vz * ticks
        distance = math.sqrt(dx * dx + dz * dz)
        if ticks > 0 and miss_x * miss_x + miss_z * miss_z < _BERTH * _BERTH and distance < nearest:
            sin, cos = sin_cos(seen.yaw)
            nearest, side = distance, -miss_x * cos - miss_z * sin
    return nearest, side
