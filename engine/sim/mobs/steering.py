"""Follows a path, and turns the wish to go somewhere into the inputs of the next step."""

import math

from engine.compiled.chance import uniform
from engine.compiled.jit import inlined, kernel
from engine.sim.collision import STEP_HEIGHT
from engine.sim.effects import speed_of
from engine.sim.mobs.footing import cells_across, corridor_is_clear
from engine.sim.mobs.goals import STAND, STRAFE, WALK, drop_path, has_path, steer_at
from engine.sim.movement import turn_towards
from engine.sim.rays import squared_length
from engine.sim.state import Creature, World
from engine.sim.terrain import block_at

_PATIENCE = 100  # ticks in which it must get 1.5 blocks further


@inlined
def follow_path(world: World, mob: Creature) -> None:
    route = mob.route
    if not has_path(mob):
        return
    route.ticks += 1
    waypoint = route.waypoints[route.index]
    if mob.on_ground or mob.in_lava:
        if _has_reached(world, mob, route.index):
            route.index += 1
            if world.rules.reaches_waypoint_within_width and route.index == route.length - 1:
                route.index += _has_reached(world, mob, route.index)  # two may be that near at once
        if route.index < route.length - 1 or route.ticks > _PATIENCE:
            _cut_corners(world, mob)
    elif mob.y > waypoint.y and math.floor(mob.x) == waypoint.x and math.floor(mob.z) == waypoint.z:
        route.index += 1
    if has_path(mob):
        waypoint, centre = route.waypoints[route.index], cells_across(mob) / 2
        y = float(waypoint.y)
        if not mob.in_room or y > mob.y + STEP_HEIGHT:
            y += block_at(world.terrain, waypoint.x, waypoint.y - 1, waypoint.z).top - 1
        steer_at(mob, waypoint.x + centre, y, waypoint.z + centre, route.pace)


@inlined
def _has_reached(world: World, mob: Creature, index: int) -> bool:
    waypoint, width = mob.route.waypoints[index], 2 * mob.half_width
    dx, dy, dz = waypoint.x + 0.5 - mob.x, waypoint.y - mob.y, waypoint.z + 0.5 - mob.z
    if world.rules.reaches_waypoint_within_width:
        wider = (cells_across(mob) - 1) / 2
        return squared_length(dx + wider, waypoint.y - math.floor(mob.y + 0.5), dz + wider) < width * width
    return max(abs(dx), abs(dz)) < (width / 2 if width > 0.75 else 0.75 - width / 2) and abs(dy) < 1


@kernel
def _cut_corners(world: World, mob: Creature) -> None:
    route, y, centre = mob.route, math.floor(mob.y + 0.5), cells_across(mob) / 2
    furthest = route.index
    while furthest + 1 < route.length and route.waypoints[furthest].y == y == route.waypoints[furthest + 1].y:
        furthest += 1
    for index in range(furthest, route.index, -1):
        x, z = route.waypoints[index].x + centre, route.waypoints[index].z + centre
        if corridor_is_clear(world.terrain, mob, y, x, z, not world.rules.greedy_paths):
            route.index = index + _has_reached(world, mob, index) * world.rules.reaches_waypoint_within_width
            break
    if route.ticks > _PATIENCE:
        if (mob.x - route.checked_x) ** 2 + (mob.z - route.checked_z) ** 2 < 1.5**2:
            drop_path(mob)
        route.ticks, route.checked_x, route.checked_z = 0, mob.x, mob.z


@inlined
def steer(world: World, mob: Creature) -> None:
    """A walking mob's speed is both its gain and its forward input, so it counts twice."""
    mob.jumping = mob.in_lava and uniform(world.chance) < 0.8
    dx, dz = mob.steer_x - mob.x, mob.steer_z - mob.z
    if mob.steering == WALK and dx * dx + dz * dz >= 2.5e-7:
        turn_towards(mob, dx, dz, world.turn_sin, world.turn_cos)
        mob.forward = mob.gain = mob.steer_pace * speed_of(mob)
        mob.jumping |= mob.steer_y - mob.y > STEP_HEIGHT and dx * dx + dz * dz < max(1.0, 2 * mob.half_width)
    elif mob.steering != STRAFE:
        mob.forward = 0.0
    mob.steering = STAND
