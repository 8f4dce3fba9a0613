"""Keeps `Observation.grid` up to date, reading only the cells that have come into it."""

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.grid import CELL_BITS, LEVELS, column_index
from gladiator_engine.game.observation import GRID_DEPTH, GRID_RANGE, Observation
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import OUTSIDE, block_id, cell_index

Area = tuple[int, int, int, int]  # its westmost, northmost, eastmost and southmost cells

_ALL_LEVELS = (1 << CELL_BITS * LEVELS) - 1


@rare
def move_grid(seen: Observation, terrain: Terrain, cell: tuple[int, int, int], blocks_changed: bool) -> None:
    """From round the cell in `seen` to round this one."""
    x, y, z = cell
    dx, dy, dz = x - seen.cell_x, y - seen.cell_y, z - seen.cell_z
    whole = west, north, east, south = x - GRID_RANGE, z - GRID_RANGE, x + GRID_RANGE, z + GRID_RANGE
    if blocks_changed or max(abs(dx), abs(dy), abs(dz)) > 1:
        _read_columns(seen, terrain, whole, y)
        return
    if dy != 0:
        _push_level(seen, terrain, whole, y + dy * GRID_DEPTH, dy > 0)
    if dx != 0:
        _read_columns(seen, terrain, (x + dx * GRID_RANGE, north, x + dx * GRID_RANGE, south), y)
    if dz != 0:
        _read_columns(seen, terrain, (west, z + dz * GRID_RANGE, east, z + dz * GRID_RANGE), y)


@inlined
def _read_columns(seen: Observation, terrain: Terrain, area: Area, middle: int) -> None:
    for y in range(middle - GRID_DEPTH, middle + GRID_DEPTH + 1):
        _push_level(seen, terrain, area, y, True)


@kernel
def _push_level(seen: Observation, terrain: Terrain, area: Area, y: int, on_top: bool) -> None:
    """Add that level to one end of each column, which loses the level at its other end."""
    west, north, east, south = area
    first, last = cell_index(terrain, west, y, north), cell_index(terrain, east, y, south)
    in_cells = terrain.editable or last < terrain.changed_from or first >= terrain.changed_to
    in_cells = in_cells and first != OUTSIDE and last != OUTSIDE  # then one check does for the whole area
    cells, blocks, row = terrain.cells, terrain.blocks, first - west
    for z in range(north, south + 1):
        for x in range(west, east + 1):
            new = blocks[cells[row + x] if in_cells else block_id(terrain, x, y, z)].seen_as
            column = seen.grid[column_index(x, z)]
            if on_top:
                seen.grid[column_index(x, z)] = column >> CELL_BITS | new << CELL_BITS * (LEVELS - 1)
            else:
                seen.grid[column_index(x, z)] = column << CELL_BITS & _ALL_LEVELS | new
        row += terrain.nx
