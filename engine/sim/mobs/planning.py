"""Plans a mob's path. Across an empty room the search's answer is known, so it is skipped."""

import math

from engine.compiled.jit import inlined, kernel
from engine.sim.mobs.footing import OPEN, cells_across, footing, is_plain_room, room_holds_cells
from engine.sim.mobs.search import Cell, search_path
from engine.sim.state import MAX_WAYPOINTS, Creature, Place, World


@inlined
def walk_to_creature(world: World, mob: Creature, target: Creature, pace: float) -> bool:
    corner = mob.half_width if world.rules.greedy_paths else 0.0
    goal = (math.floor(target.x - corner + 1e-9), math.floor(target.y), math.floor(target.z - corner + 1e-9))
    return walk_to(world, mob, goal, pace)


@kernel
def walk_to(world: World, mob: Creature, goal: Cell, pace: float) -> bool:
    """Returns whether there is a path. If not, the mob keeps the one that it had."""
    if not (mob.on_ground or mob.in_lava):
        return False
    terrain, route, greedy = world.terrain, mob.route, world.rules.greedy_paths
    corner = mob.half_width - 1e-9 if greedy else 0.0
    start = (math.floor(mob.x - corner), math.floor(mob.y + 0.5), math.floor(mob.z - corner))
    over_room = room_holds_cells(terrain, goal[0], goal[2], cells_across(mob)) and goal[1] == start[1]
    if mob.in_room and is_plain_room(terrain, start[1]) and (terrain.room.walled or over_room):
        count = _cross_room(world, mob, start, goal)
    else:
        count = search_path(world, mob, start, goal if greedy else _floor_under(world, mob, goal))
    if count == 1:
        if not (greedy and start == goal):
            return False
        _put(route.waypoints[0], start[0], start[1], start[2])
    route.index, route.length, route.pace, route.ticks = 0, count, pace, 0
    route.checked_x, route.checked_z = mob.x, mob.z
    return True


@kernel
def _floor_under(world: World, mob: Creature, cell: Cell) -> Cell:
    x, y, z = cell
    while y > 0 and footing(world.terrain, mob, x, y, z, 1) == OPEN:
        y -= 1
    return x, y, z


@inlined
def _cross_room(world: World, mob: Creature, start: Cell, goal: Cell) -> int:
    """Shortens the longer axis first. Away from walls only the ends matter: the rest would be skipped."""
    terrain, room, waypoints, across = (
        world.terrain,
        world.terrain.room,
        mob.route.waypoints,
        cells_across(mob),
    )
    x, y, z = start
    last_x = max(int(room.x0), min(int(room.x1) - across, goal[0]))
    last_z = max(int(room.z0), min(int(room.z1) - across, goal[2]))
    steps, reach = abs(last_x - x) + abs(last_z - z), mob.traits.follow_range
    most = MAX_WAYPOINTS - 1
    if not world.rules.greedy_paths:
        most = min(most, math.ceil(reach) - 1)
    elif (goal[0] - x) ** 2 + (goal[2] - z) ** 2 >= (reach + 1) ** 2:
        most = 0
    if min(steps, most) <= 0:
        return 1
    _put(waypoints[0], x, y, z)
    if steps <= most and room_holds_cells(
        terrain, math.floor(mob.x) - across, math.floor(mob.z) - across, 2 * across + 1
    ):
        _put(waypoints[1], last_x, y, last_z)
        return 2
    for index in range(1, min(steps, most) + 1):
        if abs(last_x - x) > abs(last_z - z):
            x += 1 if last_x > x else -1
        else:
            z += 1 if last_z > z else -1
        _put(waypoints[index], x, y, z)
    return min(steps, most) + 1


@inlined
def _put(waypoint: Place, x: int, y: int, z: int) -> None:
    waypoint.x, waypoint.y, waypoint.z = x, y, z
