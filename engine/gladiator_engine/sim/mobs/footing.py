"""Where a mob can stand, and whether it can walk straight from where it is to a point."""

import math

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.sim.rays import cell_exit
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import block_at

BLOCKED, OPEN, WALKABLE, NEAR_FIRE, IN_WATER, IN_FIRE = range(6)  # OPEN has no floor


@inlined
def cells_across(mob: Creature) -> int:
    return int(2 * mob.half_width + 1)


@inlined
def is_plain_room(terrain: Terrain, y: int) -> bool:
    """Whether that level of the room is a floor with nothing to avoid."""
    return y == terrain.room.y0 and terrain.hazards == 0


@inlined
def is_in_bare_room(terrain: Terrain, mob: Creature, y: int) -> bool:
    """Whether nothing but the room's walls can be in its way."""
    return mob.in_room and terrain.room.walled and is_plain_room(terrain, y)


@inlined
def room_holds_cells(terrain: Terrain, x: int, z: int, across: int) -> bool:
    room = terrain.room
    return (x >= room.x0) & (x + across <= room.x1) & (z >= room.z0) & (z + across <= room.z1)


@rare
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
                if (
                    block.obstacle
                    or block.lava
                    or (block.water and (mob.traits.hovers or mob.traits.teleports))
                ):
                    return BLOCKED
                found = IN_FIRE if block.fire else max(found, IN_WATER) if block.water else found
            floor = block_at(terrain, cell_x, y - 1, cell_z)
            if floor.top > 1 or floor.cactus:
                return BLOCKED
            found = max(found, WALKABLE) if floor.obstacle else found
    if found == WALKABLE and ((terrain.has_fire and terrain.hazards > 0) or terrain.has_surroundings):
        for cell_z in range(z - 1, z + across + 1):
            for cell_x in range(x - 1, x + across + 1):
                block = block_at(terrain, cell_x, y, cell_z)
                found = NEAR_FIRE if block.fire or block.cactus else found
    return found


@inlined
def corridor_is_clear(world: World, mob: Creature, y: int, to_x: float, to_z: float) -> bool:
    terrain, dx, dz, across = world.terrain, to_x - mob.x, to_z - mob.z, cells_across(mob)
    if dx * dx + dz * dz < 1e-8:
        return False
    if is_in_bare_room(terrain, mob, y):
        if wall_is_ahead(world, mob, dx, dz):
            return False
        if across == 1:
            return True
    elif not _safe_ahead(world, mob, (math.floor(mob.x), y, math.floor(mob.z)), across + 2, dx, dz):
        return False
    return _line_is_safe(world, mob, y, to_x, to_z)


@inlined
def wall_is_ahead(world: World, mob: Creature, dx: float, dz: float) -> bool:
    """What `_safe_ahead` finds around a mob in the walled room, worked out a wall at a time."""
    room, side = world.terrain.room, cells_across(mob) + 2
    area = side if world.rules.corridors_need_margin else 1
    any_x, wall_x = _furthest_ahead(mob.x, dx, side, room.x0, room.x1 - area)
    any_z, wall_z = _furthest_ahead(mob.z, dz, side, room.z0, room.z1 - area)
    return max(wall_x + any_z, any_x + wall_z) >= 0


@inlined
def _furthest_ahead(at: float, along: float, side: int, first: float, last: float) -> tuple[float, float]:
    """On one axis: of all the square's cells, and of those that are not between `first` and `last`."""
    low = float(math.floor(at) - side // 2)
    high = low + side - 1
    at_low, at_high = (low + 0.5 - at) * along, (high + 0.5 - at) * along
    before = max(at_low, (min(high, first - 1) + 0.5 - at) * along) if low < first else -math.inf
    after = max(at_high, (max(low, last + 1) + 0.5 - at) * along) if high > last else -math.inf
    return max(at_low, at_high), max(before, after)


@rare
def _line_is_safe(world: World, mob: Creature, y: int, to_x: float, to_z: float) -> bool:
    terrain, dx, dz, across = world.terrain, to_x - mob.x, to_z - mob.z, cells_across(mob)
    x, z, last_x, last_z = math.floor(mob.x), math.floor(mob.z), math.floor(to_x), math.floor(to_z)
    # A wide mob's line ends on the corner of four cells, so rounding can take it one cell too far.
    offset, span = across // 2, 2 * across - 1 if world.rules.corridors_need_margin else across
    if is_plain_room(terrain, y) and room_holds_cells(terrain, x - offset, z - offset, span):
        if room_holds_cells(terrain, last_x - 2 * offset, last_z - 2 * offset, span + offset):
            return True
    scale = 1 / math.sqrt(dx * dx + dz * dz)
    dx, dz, step_x, step_z = dx * scale, dz * scale, -1 if dx < 0 else 1, -1 if dz < 0 else 1
    leaves_x, leaves_z = cell_exit(mob.x, dx, x), cell_exit(mob.z, dz, z)
    while (last_x - x) * step_x > 0 or (last_z - z) * step_z > 0:
        if leaves_x < leaves_z:
            x, leaves_x = x + step_x, leaves_x + 1 / abs(dx)
        else:
            z, leaves_z = z + step_z, leaves_z + 1 / abs(dz)
        if not _safe_ahead(world, mob, (x, y, z), across, dx, dz):
            return False
    return True


@rare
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
    for cell_z in range(z, z + side):
        for cell_x in range(x, x + side):
            if (cell_x + 0.5 - mob.x) * dx + (cell_z + 0.5 - mob.z) * dz < 0:
                continue
            if plain and room_holds_cells(terrain, cell_x, cell_z, area):
                continue
            found = footing(terrain, mob, cell_x, y, cell_z, area)
            if found < WALKABLE or (margin and found > WALKABLE):
                return False
    return True
