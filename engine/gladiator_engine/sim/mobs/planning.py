"""Plans a mob's path: where it starts and ends, and whether it replaces the one that the mob has."""

import math

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.stage import AIR, WORLD_HEIGHT
from gladiator_engine.sim.mobs.crossing import NO_CROSSING, cross_room
from gladiator_engine.sim.mobs.footing import BLOCKED, cells_across, footing, is_plain_room, room_holds_cells
from gladiator_engine.sim.mobs.goals import Cell, cell_at, has_path, waypoint_at
from gladiator_engine.sim.mobs.search import search_path
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature, Route
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.state.workspace import Search
from gladiator_engine.sim.surroundings import top_of_water
from gladiator_engine.sim.terrain import block_at, block_id

_SKIN = 1e-9  # a box that touches a wall is not in the wall's cell


@inlined
def walk_to_creature(world: World, mob: Creature, target: Creature, pace: float) -> bool:
    return walk_to(world, mob, target.x, target.y, target.z, pace)


@inlined
def walk_to_cell(world: World, mob: Creature, cell: Cell, pace: float) -> bool:
    return walk_to(world, mob, cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5, pace)


@rare
def walk_to(world: World, mob: Creature, x: float, y: float, z: float, pace: float) -> bool:
    """Returns whether there is a path. If not, the mob keeps the one that it had."""
    route = mob.route
    if mob.traits.climbs:  # which heads for this cell whenever it has no path
        mob.roaming, mob.roam_x, mob.roam_y, mob.roam_z = True, math.floor(x), math.floor(y), math.floor(z)
    if not (mob.on_ground or mob.in_lava or mob.in_water):
        return False
    if world.rules.greedy_paths:
        corner, level, planned = mob.half_width - _SKIN, math.floor(mob.y + 0.5), False
        start = (math.floor(mob.x - corner), level, math.floor(mob.z - corner))
        goal = (math.floor(x - corner), math.floor(y), math.floor(z - corner))
    else:
        start = _free_start(world.terrain, mob)
        goal = _on_the_ground(world.terrain, (math.floor(x), math.floor(y), math.floor(z)))
        planned = has_path(mob) and goal == cell_at(route.goal)
        route.goal.x, route.goal.y, route.goal.z = goal
    if mob.in_water:
        start = (start[0], top_of_water(world.terrain, mob), start[2])
    if not (planned or _plan(world, mob, start, goal)):
        return False
    route.pace, route.ticks, route.checked_x, route.checked_z = pace, 0, mob.x, mob.z
    return True


@inlined
def _plan(world: World, mob: Creature, start: Cell, goal: Cell) -> bool:
    route, search = mob.route, world.search[0]
    count = cells = NO_CROSSING
    if mob.in_room and is_plain_room(world.terrain, start[1]):
        count, cells = cross_room(world, mob, start, goal)
    if count == NO_CROSSING:
        count = cells = search_path(world, mob, start, goal, goal)
    if count == 1 and not (world.rules.greedy_paths and start == goal):
        return False
    if not _is_same_path(route, search, count, cells):  # which keeps its progress, even if it is finished
        route.index, route.length, route.cells = 0, count, cells
        route.start.x, route.start.y, route.start.z = start
        for index in range(count):
            offset, found = route.waypoints[index], search.waypoints[index]
            offset.x, offset.y, offset.z = found.x - start[0], found.y - start[1], found.z - start[2]
    return True


@inlined
def _is_same_path(route: Route, search: Search, count: int, cells: int) -> bool:
    if route.length == 0 or route.cells != cells:
        return False
    for index in range(count - 1 if count == route.length else 1):  # either may have only its ends
        if waypoint_at(route, index) != cell_at(search.waypoints[index]):
            return False
    return waypoint_at(route, route.length - 1) == cell_at(search.waypoints[count - 1])


@inlined
def _on_the_ground(terrain: Terrain, cell: Cell) -> Cell:
    """A goal in the air sinks, and one in a block rises."""
    x, y, z = cell
    room = terrain.room
    if room_holds_cells(terrain, x, z, 1) and room.y0 <= y < room.y1:
        return x, int(room.y0), z
    while 0 < y < WORLD_HEIGHT and block_id(terrain, x, y, z) == AIR == block_id(terrain, x, y - 1, z):
        y -= 1
    return x, level_above_blocks(terrain, x, y, z), z


@kernel
def level_above_blocks(terrain: Terrain, x: int, y: int, z: int) -> int:
    while block_at(terrain, x, y, z).obstacle:
        y += 1
    return y


@inlined
def _free_start(terrain: Terrain, mob: Creature) -> Cell:
    x, y, z = math.floor(mob.x), math.floor(mob.y + 0.5), math.floor(mob.z)
    if mob.in_room and room_holds_cells(terrain, x, z, cells_across(mob)):
        return x, y, z
    return _free_corner(terrain, mob, (x, y, z))


@rare
def _free_corner(terrain: Terrain, mob: Creature, middle: Cell) -> Cell:
    """If its own cell has no room for it, one under a corner of its box, in the order of the game's hash."""
    y, across, best, first = middle[1], cells_across(mob), middle, 16
    if footing(terrain, mob, middle[0], y, middle[2], across) == BLOCKED:
        for side_x in (-mob.half_width, mob.half_width):
            for side_z in (-mob.half_width, mob.half_width):
                x, z = math.floor(mob.x + side_x + _SKIN), math.floor(mob.z + side_z + _SKIN)
                code = ((y + 31 * z) * 31 + x) & 0xFFFFFFFF
                turn = (code ^ code >> 16) & 15
                if turn < first and footing(terrain, mob, x, y, z, across) != BLOCKED:
                    best, first = (x, y, z), turn
    return best
