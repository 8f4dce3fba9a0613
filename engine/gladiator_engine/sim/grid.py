"""Keeps `Observation.grid` up to date, reading only the cells that have come into it."""

from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.grid import CELL_BITS, LEVELS, column_index
from gladiator_engine.game.observation import GRID_DEPTH, GRID_RANGE, Observation
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import block_at

_ALL_LEVELS = (1 << CELL_BITS * LEVELS) - 1


@rare
def move_grid(seen: Observation, terrain: Terrain, cell: tuple[int, int, int], blocks_changed: bool) -> None:
    """From round the cell in `seen` to round this one."""
    x, y, z = cell
    dx, dy, dz = x - seen.cell_x, y - seen.cell_y, z - seen.cell_z
    afresh = blocks_changed or max(abs(dx), abs(dy), abs(dz)) > 1
    if dy != 0 and not afresh:
        _climb(seen, terrain, cell, dy)
    for row in range(-GRID_RANGE, GRID_RANGE + 1):
        first, count = dx * GRID_RANGE, abs(dx)
        if afresh or (dz != 0 and row == dz * GRID_RANGE):
            first, count = -GRID_RANGE, 2 * GRID_RANGE + 1
        for across in range(first, first + count):
            seen.grid[column_index(x + across, z + row)] = _column_at(terrain, x + across, y, z + row)


@inlined
def _column_at(terrain: Terrain, x: int, y: int, z: int) -> int:
    column = 0
    for level in range(LEVELS):
        column |= block_at(terrain, x, y - GRID_DEPTH + level, z).seen_as << CELL_BITS * level
    return column


@inlined
def _climb(seen: Observation, terrain: Terrain, cell: tuple[int, int, int], dy: int) -> None:
    for z in range(cell[2] - GRID_RANGE, cell[2] + GRID_RANGE + 1):
        for x in range(cell[0] - GRID_RANGE, cell[0] + GRID_RANGE + 1):
            column, new = seen.grid[column_index(x, z)], block_at(terrain, x, cell[1] + dy * GRID_DEPTH, z)
            if dy > 0:
                seen.grid[column_index(x, z)] = column >> CELL_BITS | new.seen_as << CELL_BITS * (LEVELS - 1)
            else:
                seen.grid[column_index(x, z)] = column << CELL_BITS & _ALL_LEVELS | new.seen_as
