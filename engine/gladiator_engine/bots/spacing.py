"""How much room the walls and the mobs leave the player."""

import math

from gladiator_engine.bots.senses import bearing_of, is_threat
from gladiator_engine.compiled.angles import wrapped
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.observation import NORTH, SOUTH, WEST, Observation

_SECTORS = 32
_SECTOR = 360 / _SECTORS
_WALL_RANGE = 4.0  # blocks; a wall blocks nothing from here, and half of the circle when touched


@kernel
def wall_distance_to(seen: Observation, side: int) -> float:
    """Blocks to the wall in a compass direction."""
    within = seen.z - seen.cell_z if side == SOUTH or side == NORTH else seen.x - seen.cell_x
    return max(0.0, seen.clearance[side] + (within if side == WEST or side == NORTH else 1 - within))


@kernel
def widest_gap(seen: Observation) -> tuple[float, float]:
    """The degrees of the widest angle round the player without a mob or a near wall, and its bearing."""
    blocked = 0  # a bit for each sector, clockwise from the view
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        if is_threat(mob):
            blocked |= 1 << (math.floor(bearing_of(seen, mob.x, mob.z) / _SECTOR + 0.5) & (_SECTORS - 1))
    for side in range(4):
        nearness = 1 - wall_distance_to(seen, side) / _WALL_RANGE
        if nearness > 0:
            half = int(math.sqrt(nearness) * _SECTORS / 4)
            first = math.floor((90 * side - seen.yaw) / _SECTOR + 0.5) - half
            blocked |= ((2 << 2 * half) - 1) << (first & (_SECTORS - 1))
    blocked |= blocked >> _SECTORS
    run, widest, end = 0, 0, 0
    for sector in range(2 * _SECTORS):  # twice round, for the gap that spans the start
        run = 0 if blocked >> (sector & (_SECTORS - 1)) & 1 else run + 1
        if run > widest:
            widest, end = run, sector
    return min(360.0, (widest + 1) * _SECTOR), wrapped((end - (widest - 1) / 2) * _SECTOR)
