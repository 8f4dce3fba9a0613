"""The blocks round the player, as ObservationFromGrid reports them: `Observation.grid`, and how to read it.

A number holds a column of cells, four bits each, from the lowest up. A column keeps its place in the array
while the player walks about, so that a step brings in only one row.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.observation import GRID_DEPTH, GRID_RANGE, GRID_SIDE, Observation
from gladiator_engine.game.stage import Block

CELLS = {"air": 0, "solid": 1, "lava": 2, "fire": 4, "water": 8}
SOLID, LAVA, FIRE, WATER = 1, 2, 4, 8
CELL_BITS, LEVELS = 4, 2 * GRID_DEPTH + 1

GROUNDS = ("wall", "step", "fire", "hole", "water")  # what a walker may come to
WALL, STEP, BURNING, HOLE, WET, FLOOR = range(len(GROUNDS) + 1)

# What a walker comes to is told by the highest cell that is not air, from the lowest level up to its head.
# That is the highest of those 16 bits, since each kind of cell has one.
_BY_HIGHEST_BIT = [what for solid in (FLOOR, FLOOR, STEP, WALL) for what in (solid, BURNING, BURNING, WET)]
_GROUND_OF = np.repeat(np.array([HOLE, *_BY_HIGHEST_BIT], np.uint8), [1, *(1 << bit for bit in range(16))])


def cell_of(block: Block) -> int:
    """It goes by the name alone, as Malmo does not say which way up a trapdoor is."""
    if block.is_obstacle and not block.name.endswith("trapdoor"):
        return SOLID
    return CELLS.get(block.name.removeprefix("flowing_"), 0)


@inlined
def column_index(x: int, z: int) -> int:
    return (z & GRID_SIDE - 1) * GRID_SIDE + (x & GRID_SIDE - 1)


def column_indexes(cell_x: int, cell_z: int) -> NDArray[Any]:
    """Of the columns round that cell, by z and x, which is Malmo's order."""
    span: Any = np.arange(-GRID_RANGE, GRID_RANGE + 1)
    return np.asarray(column_index(cell_x + span, cell_z + span[:, None]))


@inlined
def in_grid(seen: Observation, x: int, z: int) -> bool:
    return max(abs(x - seen.cell_x), abs(z - seen.cell_z)) <= GRID_RANGE


@inlined
def ground_at(seen: Observation, x: int, z: int) -> int:
    """What the player would come to there, which must be in the grid. A drop of one block is still floor."""
    return int(_GROUND_OF[seen.grid[column_index(x, z)] & 0xFFFF])


@kernel
def is_clear(seen: Observation, start: tuple[float, float, float], end: tuple[float, float, float]) -> bool:
    """Whether no solid cell lies between two points. What is beyond the grid is taken to be air."""
    x, y, z = math.floor(start[0]), math.floor(start[1]), math.floor(start[2])
    step_x, next_x, across_x = _crossings(start[0], end[0])
    step_y, next_y, across_y = _crossings(start[1], end[1])
    step_z, next_z, across_z = _crossings(start[2], end[2])
    while min(next_x, next_y, next_z) < 1:
        if next_x <= min(next_y, next_z):
            x, next_x = x + step_x, next_x + across_x
        elif next_z <= next_y:
            z, next_z = z + step_z, next_z + across_z
        else:
            y, next_y = y + step_y, next_y + across_y
        level = y - seen.cell_y + GRID_DEPTH
        if not (in_grid(seen, x, z) and 0 <= level < LEVELS):
            break
        if seen.grid[column_index(x, z)] >> CELL_BITS * level & SOLID:
            return False
    return True


@inlined
def _crossings(start: float, end: float) -> tuple[int, float, float]:
    """On one axis: the direction, and the shares of the way up to the first cell edge and between edges."""
    if abs(end - start) < 1e-9:
        return 0, math.inf, 0.0
    across, inside = 1 / abs(end - start), start - math.floor(start)
    return (1, (1 - inside) * across, across) if end > start else (-1, inside * across, across)
