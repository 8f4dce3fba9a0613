"""Measures of the mobs besides the target, and of projectiles."""

import math

from engine.bots.measures.registry import each_side, measure
from engine.bots.measures.surroundings import room
from engine.bots.senses import FAR, bearing_of, flat_distance, next_mob
from engine.bots.state import NOBODY, Memory
from engine.compiled.angles import sin_cos
from engine.compiled.jit import kernel
from engine.game.observation import Observation

_BERTH = 2.0  # blocks; a mob or a projectile that is further than this from a line is not in its way


@measure(0, 1, 2, 4)
def mobs_alive(memory: Memory, seen: Observation) -> float:
    """How many living mobs there are."""
    alive = 0
    for slot in range(seen.mob_slots):
        alive += seen.mobs[slot].id != 0 and seen.mobs[slot].life > 0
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


@measure(1, 2.5, 5, sides=each_side("escape"))
def escape(memory: Memory, seen: Observation, side: int) -> float:
    """Blocks that the player can go that way, up to a wall or within 2 of any mob but the target."""
    sin, cos = sin_cos(seen.yaw + 90 * side)
    free = room(memory, seen, side)
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        dx, dz = mob.x - seen.x, mob.z - seen.z
        ahead, aside = dz * cos - dx * sin, dx * cos + dz * sin
        if mob.id != 0 and mob.life > 0 and slot != memory.target and ahead > 0 and abs(aside) < _BERTH:
            free = min(free, ahead - math.sqrt(_BERTH * _BERTH - aside * aside))
    return free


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
