"""Measures of line of sight, of cover and of the floor, from the grid of blocks round the player."""

import math

import numpy as np

from gladiator_engine.bots.measures.registry import NO_YES, each_side, measure
from gladiator_engine.bots.senses import FAR, is_threat
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.angles import sin_cos, wrapped
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.grid import FLOOR, ground_at, in_grid, is_clear
from gladiator_engine.game.observation import GRID_RANGE, Observation
from gladiator_engine.game.rules import PLAYER_EYE
from gladiator_engine.game.species import SPECIES

_EYES = np.array([species.eye for species in SPECIES])
_DIRECTIONS = 16
_STRIDE = 0.5  # blocks


@measure(labels=NO_YES, grid=True)
def in_sight(memory: Memory, seen: Observation) -> float:
    """Whether no block within 7 cells lies between the player's eyes and the target's."""
    return memory.target != NOBODY and can_see(seen, memory.target, seen.x, seen.z)


@measure(0, 1, 2, grid=True)
def mobs_in_sight(memory: Memory, seen: Observation) -> float:
    """How many living mobs are in sight."""
    count = 0
    for slot in range(seen.mob_slots):
        count += is_threat(seen.mobs[slot]) and can_see(seen, slot, seen.x, seen.z)
    return count


@measure(0, 2, 6, grid=True)
def cover_distance(memory: Memory, seen: Observation) -> float:
    """Blocks of level floor, in a straight line, to the nearest place that is out of the target's sight."""
    return _nearest_cover(memory, seen)[0]


@measure(-135, -45, 45, 135, grid=True)
def cover_bearing(memory: Memory, seen: Observation) -> float:
    """Degrees from the view to that place; positive to the right."""
    return _nearest_cover(memory, seen)[1]


@measure(1, 2.5, 5, sides=each_side("floor"), grid=True)
@rare
def floor_that_way(memory: Memory, seen: Observation, side: int) -> float:
    """Blocks of level floor in exactly that direction, up to 6, before a wall, lava, water or a drop."""
    (sin, cos), distance = sin_cos(seen.yaw + 90 * side), 0.0
    while distance < GRID_RANGE - 1:
        x, z = (
            math.floor(seen.x - sin * (distance + _STRIDE)),
            math.floor(seen.z + cos * (distance + _STRIDE)),
        )
        if not in_grid(seen, x, z) or ground_at(seen, x, z) != FLOOR:
            break
        distance += _STRIDE
    return distance


@inlined
def can_see(seen: Observation, slot: int, x: float, z: float) -> bool:
    """Whether the player, standing there, and that mob could see each other."""
    mob = seen.mobs[slot]
    return is_clear(seen, (x, seen.y + PLAYER_EYE, z), (mob.x, mob.y + _EYES[mob.kind], mob.z))


@kernel
def _nearest_cover(memory: Memory, seen: Observation) -> tuple[float, float]:
    if memory.target == NOBODY or not can_see(seen, memory.target, seen.x, seen.z):
        return 0.0, 0.0
    nearest, bearing = FAR, 0.0
    for direction in range(_DIRECTIONS):
        turn, distance = direction * 360 / _DIRECTIONS, _STRIDE
        sin, cos = sin_cos(seen.yaw + turn)
        while distance < min(nearest, GRID_RANGE - _STRIDE):
            x, z = seen.x - sin * distance, seen.z + cos * distance
            cell_x, cell_z = math.floor(x), math.floor(z)
            if not in_grid(seen, cell_x, cell_z) or ground_at(seen, cell_x, cell_z) != FLOOR:
                break
            if not can_see(seen, memory.target, x, z):
                nearest, bearing = distance, wrapped(turn)
            distance += _STRIDE
    return nearest, bearing
