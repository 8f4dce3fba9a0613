"""Paths across the empty room. Each shape of path is searched for once, and then remembered.

The search keeps to the rectangle between a path's ends. So the shape depends only on where the goal lies
from the start, on which sides of that rectangle touch a wall, and on the mob's follow range.
"""

import math

from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.sim.mobs.footing import cells_across, corridor_is_clear
from gladiator_engine.sim.mobs.goals import Cell
from gladiator_engine.sim.mobs.search import search_path
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import MAX_WAYPOINTS, Creature, Place
from gladiator_engine.sim.state.workspace import MAX_CROSSINGS, Crossing

NO_CROSSING = 0


@inlined
def cross_room(world: World, mob: Creature, start: Cell, goal: Cell) -> tuple[int, int]:
    """Like `search_path`. Returns how many waypoints it wrote, and how many cells the whole path has.

    A mob that can walk straight to the end would skip the cells between, so then they are not written.
    """
    room, across, waypoints = world.terrain.room, cells_across(mob), world.search[0].waypoints
    x, y, z = start
    x0, x1, z0, z1 = int(room.x0), int(room.x1) - across, int(room.z0), int(room.z1) - across
    end = (max(x0, min(x1, goal[0])), y, max(z0, min(z1, goal[2])))
    walls = int(min(x, end[0]) == x0) + 2 * (max(x, end[0]) == x1)
    walls += 4 * (min(z, end[2]) == z0) + 8 * (max(z, end[2]) == z1)
    steps = abs(end[0] - x) + abs(end[2] - z)
    beyond = abs(goal[0] - end[0]) + abs(goal[1] - y) + abs(goal[2] - end[2])
    if steps + beyond >= MAX_WAYPOINTS or (not room.walled and (walls != 0 or goal[1] < y)):
        return NO_CROSSING, NO_CROSSING
    reach = mob.traits.follow_range
    key = (0 if steps + beyond + 2 < reach else 1 + math.ceil(reach * reach)) * 16 + walls
    for offset in (end[0] - x, end[2] - z, goal[0] - end[0], goal[1] - y, goal[2] - end[2]):
        key = key * 2 * MAX_WAYPOINTS + offset + MAX_WAYPOINTS
    crossing = world.search[0].crossings[key % MAX_CROSSINGS]
    if crossing.key != key:
        crossing.key = key
        _remember(world, crossing, search_path(world, mob, start, goal, end))
    _put(waypoints[0], x, y, z)
    last_x, last_z = x + crossing.dx, z + crossing.dz
    if crossing.cells > 2 and corridor_is_clear(world, mob, y, last_x + across / 2, last_z + across / 2):
        _put(waypoints[1], last_x, y, last_z)
        return 2, crossing.cells
    step_x, step_z = 1 if crossing.dx > 0 else -1, 1 if crossing.dz > 0 else -1
    for index in range(1, crossing.cells):
        along_x = crossing.along_x >> index & 1
        x, z = x + step_x * along_x, z + step_z * (1 - along_x)
        _put(waypoints[index], x, y, z)
    return crossing.cells, crossing.cells


@rare
def _remember(world: World, crossing: Crossing, cells: int) -> None:
    waypoints = world.search[0].waypoints
    crossing.cells, crossing.along_x = cells, 0
    crossing.dx = waypoints[cells - 1].x - waypoints[0].x
    crossing.dz = waypoints[cells - 1].z - waypoints[0].z
    for index in range(1, cells):
        crossing.along_x |= int(waypoints[index].x != waypoints[index - 1].x) << index


@inlined
def _put(waypoint: Place, x: int, y: int, z: int) -> None:
    waypoint.x, waypoint.y, waypoint.z = x, y, z
