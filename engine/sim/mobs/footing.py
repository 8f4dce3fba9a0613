"""Where a mob can stand, and whether it can walk straight from where it is to a point."""

import math

from engine.compiled.jit import inlined, kernel
from engine.sim.rays import cell_exit
from engine.sim.state import Creature, Terrain, World
from engine.sim.terrain import block_at

BLOCKED, OPEN, WALKABLE, NEAR_FIRE, IN_FIRE = range(5)  # OPEN has no floor


@inlined
def cells_across(mob: Creature) -> int:
    return int(2 * mob.half_width + 1)


@inlined
def is_plain_room(terrain: Terrain, y: int) -> bool:
    """Whether that level of the room is a floor with nothing to avoid."""
    return y == terrain.room.y0 and terrain.hazards == 0


@inlined
def room_holds_cells(terrain: Terrain, x: int, z: int, across: int) -> bool:
    room = terrain.room
    return (x >= room.x0) & (x + across <= room.x1) & (z >= room.z0) & (z + across <= room.z1)


@kernel
def floor_height(terrain: Terrain, x: int, y: int, z: int) -> float:
    """Of the block under a cell. To the game, air is as high as a full block."""
    floor = block_at(terrain, x, y - 1, z)
    return y - 1 + (min(1.0, floor.top) if floor.box_count else 1.0)


@kernel
def footing(terrain: Terrain, mob: Creature, x: int, y: int, z: int, across: int) -> int:
    """What a square of cells, with its low corner at x, z, is like to stand in."""
    found = OPEN
    for cell_z in range(z, z + across):
        for cell_x in range(x, x + across):
            for cell_y in range(y, y + int(mob.height + 1)):
                block = block_at(terrain, cell_x, cell_y, cell_z)
                if block.obstacle or block.lava:
                    return BLOCKED
                found = IN_FIRE if block.fire else found
            floor = block_at(terrain, cell_x, y - 1, cell_z)
            if floor.top > 1:
                return BLOCKED
            found = max(found, WALKABLE) if floor.obstacle else found
    if found == WALKABLE and terrain.hazards > 0:
        for cell_z in range(z - 1, z + across + 1):
            for cell_x in range(x - 1, x + across + 1):
                found = NEAR_FIRE if block_at(terrain, cell_x, y, cell_z).fire else found
    return found


@kernel
def corridor_is_clear(world: World, mob: Creature, y: int, to_x: float, to_z: float) -> bool:
    terrain, dx, dz, across = world.terrain, to_x - mob.x, to_z - mob.z, cells_across(mob)
    x, z, last_x, last_z = math.floor(mob.x), math.floor(mob.z), math.floor(to_x), math.floor(to_z)
    if dx * dx + dz * dz < 1e-8 or not _safe_ahead(world, mob, (x, y, z), across + 2, dx, dz):
        return False
    offset, span = across // 2, 2 * across - 1 if world.rules.corridors_need_margin else across
    if is_plain_room(terrain, y) and room_holds_cells(terrain, x - offset, z - offset, span):
        if room_holds_cells(terrain, last_x - offset, last_z - offset, span):
            return True
    for _ in range(abs(last_x - x) + abs(last_z - z)):
        if cell_exit(mob.x, dx, x) < cell_exit(mob.z, dz, z):
            x += 1 if dx > 0 else -1
        else:
            z += 1 if dz > 0 else -1
        if not _safe_ahead(world, mob, (x, y, z), across, dx, dz):
            return False
    return True


@kernel
def _safe_ahead(
    world: World, mob: Creature, cell: tuple[int, int, int], side: int, dx: float, dz: float
) -> bool:
    """Whether the cells of a square around a cell can be walked on, leaving out those behind the mob.

    With a margin, each of them must be the low corner of a free square of the same size.
    """
    terrain, margin = world.terrain, world.rules.corridors_need_margin
    x, y, z, area = cell[0] - side // 2, cell[1], cell[2] - side // 2, side if margin else 1
    plain = is_plain_room(terrain, y)
    if plain and room_holds_cells(terrain, x, z, side + area - 1):
        return True
    for cell_z in range(z + side - 1, z - 1, -1):
        for cell_x in range(x + side - 1, x - 1, -1):
            if (cell_x + 0.5 - mob.x) * dx + (cell_z + 0.5 - mob.z) * dz < 0:
                continue
            if plain and room_holds_cells(terrain, cell_x, cell_z, area):
                continue
            if plain and terrain.room.walled and mob.in_room:
                return False
            found = footing(terrain, mob, cell_x, y, cell_z, area)
            if found < WALKABLE or (margin and found > WALKABLE):
                return False
    return True
