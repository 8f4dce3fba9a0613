"""Follows a path, and turns the wish to go somewhere into the inputs of the next step."""

import math

from gladiator_engine.compiled.chance import uniform
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.sim.collision import STEP_HEIGHT, step_height
from gladiator_engine.sim.effects import speed_of
from gladiator_engine.sim.mobs.footing import (
    cells_across,
    corridor_is_clear,
    floor_height,
    is_in_bare_room,
    wall_is_ahead,
)
from gladiator_engine.sim.mobs.goals import (
    JUMP,
    STAND,
    STRAFE,
    WALK,
    cell_at,
    drop_path,
    has_path,
    steer_at,
    waypoint_at,
)
from gladiator_engine.sim.movement import turn_towards
from gladiator_engine.sim.rays import length, squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.surroundings import top_of_water

_PROGRESS_TICKS = 100  # ticks in which it must get 1.5 blocks further
_TICKS_PER_BLOCK = 60  # that a waypoint may take, at a speed of 1


@inlined
def follow_path(world: World, mob: Creature) -> None:
    route = mob.route
    if not has_path(mob):
        return
    route.ticks += 1
    level, across = math.floor(mob.y + 0.5), cells_across(mob)
    centre = across // 2
    if mob.on_ground or mob.in_lava or mob.in_water:
        level = top_of_water(world.terrain, mob) if mob.in_water else level
        _pass_waypoints(world, mob, level)
        if route.index < route.length - 1:
            _cut_corners(world, mob, level)
        if route.ticks > _PROGRESS_TICKS:
            _check_progress(mob)
        if world.rules.waypoints_time_out and has_path(mob):
            _time_waypoint(mob, level)
    else:
        x, y, z = waypoint_at(route, route.index)
        over = math.floor(mob.x) == x + centre and math.floor(mob.z) == z + centre
        if over and level > y:
            route.index += 1
    if has_path(mob):
        x, y, z = waypoint_at(route, route.index)
        height, middle = float(y), across / 2
        if height > mob.y + STEP_HEIGHT and not world.rules.jumps_to_higher_cells:  # only a jump needs it
            height = floor_height(world.terrain, x + centre, y, z + centre)
        steer_at(mob, x + middle, height, z + middle, route.pace)


@inlined
def _pass_waypoints(world: World, mob: Creature, level: int) -> None:
    route, width, middle = mob.route, 2 * mob.half_width, cells_across(mob) / 2
    if world.rules.reaches_waypoint_within_width:
        for index in range(route.index, route.length):
            x, y, z = waypoint_at(route, index)
            if y != level:
                break
            if (x + middle - mob.x) ** 2 + (z + middle - mob.z) ** 2 < width * width:
                route.index = index + 1
    else:
        x, y, z = waypoint_at(route, route.index)
        gap = max(abs(x + 0.5 - mob.x), abs(z + 0.5 - mob.z))
        if gap < max(mob.half_width, 0.75 - mob.half_width) and abs(y - mob.y) < 1:
            route.index += 1


@rare
def _cut_corners(world: World, mob: Creature, level: int) -> None:
    route, middle = mob.route, cells_across(mob) / 2
    end = route.index
    while end < route.length and waypoint_at(route, end)[1] == level:
        end += 1
    if is_in_bare_room(world.terrain, mob, level):  # a quick first pass, as most fail this way
        while end - 1 > route.index:
            x, _, z = waypoint_at(route, end - 1)
            if not wall_is_ahead(world, mob, x + middle - mob.x, z + middle - mob.z):
                break
            end -= 1
    for index in range(end - 1, route.index, -1):
        x, _, z = waypoint_at(route, index)
        if corridor_is_clear(world, mob, level, x + middle, z + middle):
            route.index = index
            break


@rare
def _check_progress(mob: Creature) -> None:
    route = mob.route
    if (mob.x - route.checked_x) ** 2 + (mob.z - route.checked_z) ** 2 < 1.5**2:
        drop_path(mob)
    route.ticks, route.checked_x, route.checked_z = 0, mob.x, mob.z


@inlined
def _time_waypoint(mob: Creature, level: int) -> None:
    """Each new waypoint sets the limit, but the time spent runs on from all the earlier ones."""
    route = mob.route
    (x, y, z), timed = waypoint_at(route, route.index), route.timed
    if (x, y, z) == cell_at(timed):
        route.time_spent += mob.age - route.timed_at
    else:
        timed.x, timed.y, timed.z = x, y, z
        distance = length(x - mob.x, y - level, z - mob.z)
        route.time_limit = _TICKS_PER_BLOCK * distance / mob.gain if mob.gain > 0 else 0.0
    route.timed_at = mob.age
    if 0 < route.time_limit < route.time_spent:
        timed.y, route.time_spent, route.time_limit = 0, 0, 0.0
        drop_path(mob)


@inlined
def steer(world: World, mob: Creature) -> None:
    """A walking mob's speed is both its gain and its forward input, so it counts twice."""
    mob.jumping = (mob.in_lava | mob.in_water) and uniform(world.chance) < 0.8
    wish, mob.steering = mob.steering, STAND
    dx, dy, dz = mob.steer_x - mob.x, mob.steer_y - mob.y, mob.steer_z - mob.z
    if wish == WALK and squared_length(dx, dy, dz) >= 2.5e-7:
        turn_towards(mob, dx, dz, world.turn_sin, world.turn_cos)
        mob.forward = mob.gain = mob.steer_pace * speed_of(mob)
        if dy > 0:
            _jump_if_near(world, mob, dx * dx + dz * dz)
    elif wish == JUMP:  # it keeps going until it lands
        mob.forward = mob.gain = mob.steer_pace * speed_of(mob)
        mob.steering = STAND if mob.on_ground else JUMP
    elif wish != STRAFE:
        mob.forward = 0.0


@rare
def _jump_if_near(world: World, mob: Creature, squared: float) -> None:
    if world.rules.jumps_to_higher_cells:
        mob.jumping |= mob.steer_y > math.floor(mob.y + 0.5) and squared < 1
    elif mob.steer_y - mob.y > step_height(mob) and squared < max(1.0, 2 * mob.half_width):
        mob.jumping, mob.steering = True, JUMP
