"""Measures of walls and fire."""

import math

from gladiator_engine.bots.measures.registry import each_side, measure
from gladiator_engine.bots.senses import FAR, bearing_of, clearance_on
from gladiator_engine.bots.spacing import wall_distance_to
from gladiator_engine.bots.state import Memory
from gladiator_engine.compiled.angles import sin_cos
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.observation import EAST, FIRE_RANGE, NORTH, SOUTH, WEST, Observation

_COMPASS = {"free_south": 4 + SOUTH, "free_west": 4 + WEST, "free_north": 4 + NORTH, "free_east": 4 + EAST}
_FIRE_ROW = 2 * FIRE_RANGE + 1


@measure(labels=("wall", "air"), sides=each_side("free") | _COMPASS)
def free_cells(memory: Memory, seen: Observation, side: int) -> float:
    """Free cells that way, at most 8, along the nearest compass direction."""
    return clearance_on(seen, side) if side < 4 else seen.clearance[side - 4]


@measure(1, 2.5, 5, sides=each_side("room"))
def room(memory: Memory, seen: Observation, side: int) -> float:
    """Blocks to a wall in exactly that direction, taking the room to be a rectangle."""
    sin, cos = sin_cos(seen.yaw + 90 * side)
    across = wall_distance_to(seen, WEST if sin > 0 else EAST)
    along = wall_distance_to(seen, SOUTH if cos > 0 else NORTH)
    return min(across / max(abs(sin), 1e-9), along / max(abs(cos), 1e-9))


@measure(0, 2, 5, sides={"wall_distance": 0, "corner_distance": 1})
def edge_distance(memory: Memory, seen: Observation, corner: int) -> float:
    """Free cells to the nearest wall; or to the further of the nearest corner's two walls."""
    across = min(seen.clearance[WEST], seen.clearance[EAST])
    along = min(seen.clearance[SOUTH], seen.clearance[NORTH])
    return max(across, along) if corner else min(across, along)


@measure(1, 2, 5)
def fire_distance(memory: Memory, seen: Observation) -> float:
    """Blocks to the middle of the nearest fire or lava within 3 cells."""
    return _nearest_fire(seen)[0]


@measure(-135, -45, 45, 135)
def fire_bearing(memory: Memory, seen: Observation) -> float:
    """Degrees from the view to that fire; positive to the right."""
    return _nearest_fire(seen)[1]


@kernel
def _nearest_fire(seen: Observation) -> tuple[float, float]:
    nearest, bearing = FAR, 0.0
    for bit in range(_FIRE_ROW * _FIRE_ROW if seen.fires else 0):
        if seen.fires >> bit & 1:
            x = seen.cell_x - FIRE_RANGE + bit % _FIRE_ROW + 0.5
            z = seen.cell_z - FIRE_RANGE + bit // _FIRE_ROW + 0.5
            distance = math.sqrt((x - seen.x) ** 2 + (z - seen.z) ** 2)
            if distance < nearest:
                nearest, bearing = distance, bearing_of(seen, x, z)
    return nearest, bearing
