"""One step of a living body, and the pushing between bodies."""

import math

import numpy as np

from gladiator_engine.compiled.angles import clamped, exact_yaw_towards, sin_cos
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.rules import JUMP_BOOST, LEVITATION
from gladiator_engine.sim.collision import fits, move
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.rays import single
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.terrain import block_at, touches_liquid

JUMP_SPEED = 0.42
RESTING_FALL = 0.98 * -0.08  # the vertical velocity of a body that stands
_AIR_FRICTION = float(np.float32(0.91))
_GROUND_FRICTION = float(np.float32(0.6) * np.float32(0.91))
_WATER_FRICTION = float(np.float32(0.8))
_GRIP = 0.16277136  # divided by the cube of the friction, which makes about 1 on most floors
_CLIMBING_SPEED = 0.15


@inlined
def face(body: Creature, yaw: float) -> None:
    sin, cos = sin_cos(yaw)
    body.yaw, body.facing_x, body.facing_z = yaw, -sin, cos


@inlined
def turn_towards(body: Creature, dx: float, dz: float, limit_sin: float, limit_cos: float) -> None:
    """By no more than the limit. Working without angles takes a fifth off the whole tick."""
    scale = 1 / math.sqrt(max(1e-18, dx * dx + dz * dz))
    x, z = body.facing_x, body.facing_z
    if (x * dx + z * dz) * scale > limit_cos:
        body.facing_x, body.facing_z = dx * scale, dz * scale
    else:
        sin = math.copysign(limit_sin, x * dz - z * dx)
        body.facing_x, body.facing_z = x * limit_cos - z * sin, z * limit_cos + x * sin


def yaw_of(body: Creature) -> float:
    return exact_yaw_towards(body.facing_x, body.facing_z)


@inlined
def drop_tiny_velocity(world: World, body: Creature) -> None:
    least = world.rules.least_velocity
    body.vx = 0.0 if abs(body.vx) < least else body.vx
    body.vy = 0.0 if abs(body.vy) < least else body.vy
    body.vz = 0.0 if abs(body.vz) < least else body.vz


@inlined
def step(world: World, body: Creature) -> None:
    """Jump, speed up by the inputs, move, then fall and slow down."""
    if body.jumping:
        _try_jump(body)
    else:
        body.jump_delay = 0
    body.forward, body.sideways = _times(body.forward, 0.98), _times(body.sideways, 0.98)
    hindered = body.in_water | body.in_lava | body.on_ladder | (not body.in_room)
    if hindered | body.traits.climbs | body.traits.flies | (body.affected >> LEVITATION & 1 != 0):
        _travel_anyhow(world, body)
    else:
        friction, gain = _traction(body, _GROUND_FRICTION)
        _accelerate(body, gain)
        _move_and_slow(world, body, friction)
        _fall(body, body.on_ladder)


@rare
def _travel_anyhow(world: World, body: Creature) -> None:
    """Also through a liquid or the air, up a ladder or a wall, and over any floor."""
    swims, y = body.in_water, body.y
    if swims | body.in_lava:
        friction, gain = _WATER_FRICTION if swims else 0.5, 0.02
    elif body.on_ground and not body.in_room:
        friction, gain = _traction(body, _friction_under(world, body))
    else:
        friction, gain = _traction(body, _GROUND_FRICTION)
    _accelerate(body, gain)
    climbing = is_climbing(body)
    if climbing | (body.on_ladder & (not swims)):
        body.vx, body.vz = clamped(body.vx, _CLIMBING_SPEED), clamped(body.vz, _CLIMBING_SPEED)
        body.vy, body.fall = max(body.vy, 0.0 if body.sneaking else -_CLIMBING_SPEED), 0.0
    _move_and_slow(world, body, friction)
    if body.traits.flies:
        body.vy *= friction
    elif swims | body.in_lava:
        _sink(world, body, friction, y)
    elif body.affected >> LEVITATION & 1:
        body.vy = 0.98 * (0.8 * body.vy + 0.01 * body.effect_levels[LEVITATION])
    else:
        _fall(body, climbing | body.on_ladder)


@inlined
def _traction(body: Creature, floor_friction: float) -> tuple[float, float]:
    """The friction, and what the inputs gain."""
    if body.on_ground:
        return floor_friction, _times(body.gain, _grip(floor_friction))
    return _AIR_FRICTION, 0.026 if body.sprinting else 0.02


@inlined
def _move_and_slow(world: World, body: Creature, friction: float) -> None:
    move(world.terrain, body)
    body.vx *= friction
    body.vz *= friction


@inlined
def _fall(body: Creature, climbing: bool) -> None:
    body.vy = 0.98 * ((0.2 if climbing and body.hit_wall else body.vy) - 0.08)


@inlined
def _times(one: float, other: float) -> float:
    """In 32 bits."""
    return np.float64(np.float32(one) * np.float32(other))


@inlined
def _grip(friction: float) -> float:
    return single(single(_GRIP) / _times(_times(friction, friction), friction))


@inlined
def is_climbing(body: Creature) -> bool:
    return body.traits.climbs and body.hit_wall


@inlined
def _accelerate(body: Creature, gain: float) -> None:
    squared = body.forward * body.forward + body.sideways * body.sideways
    if squared >= 1e-4:
        gain = gain / math.sqrt(squared) if squared > 1 else gain
        ahead, right = _times(gain, body.forward), _times(gain, body.sideways)
        body.vx += ahead * body.facing_x - right * body.facing_z
        body.vz += ahead * body.facing_z + right * body.facing_x


@rare
def _try_jump(body: Creature) -> None:
    body.jump_delay = max(0, body.jump_delay - 1)
    if body.in_lava or body.in_water:
        body.vy += 0.04
    elif body.on_ground and body.jump_delay == 0:
        jump(body)
        body.jump_delay = 10


@rare
def jump(body: Creature) -> None:
    body.vy = JUMP_SPEED + 0.1 * level_of(body, JUMP_BOOST)
    body.pushed = True
    if body.sprinting:
        body.vx += 0.2 * body.facing_x
        body.vz += 0.2 * body.facing_z


@inlined
def _friction_under(world: World, body: Creature) -> float:
    below = block_at(world.terrain, math.floor(body.x), math.floor(body.y) - 1, math.floor(body.z))
    return _times(_AIR_FRICTION, below.slipperiness)


@rare
def _sink(world: World, body: Creature, friction: float, last_y: float) -> None:
    body.vy = friction * body.vy - 0.02
    x, y, z = body.x + body.vx, last_y + body.vy + 0.6, body.z + body.vz
    if not body.in_water:
        y = body.y + 0.6
    if body.hit_wall and fits(world.terrain, body, (x, y, z)):
        if not (body.in_water and touches_liquid(world.terrain, body, x, y, z)):
            body.vy = 0.3  # out, over the bank


@inlined
def touches(body: Creature, other: Creature, x: float, y: float, z: float, margin: float) -> bool:
    """Whether `body` overlaps `other` standing at x, y, z, with a margin to the sides."""
    reach = body.half_width + other.half_width + margin
    if max(abs(x - body.x), abs(z - body.z)) >= reach:
        return False
    return y < body.y + body.height and body.y < y + other.height


@inlined
def push_apart(dx: float, dz: float) -> tuple[float, float]:
    """The push on a body that stands at that offset from another."""
    apart = max(abs(dx), abs(dz))
    if apart < 0.01:
        return 0.0, 0.0
    root = single(math.sqrt(apart))
    scale = single(0.05) / (root if root <= 1 else root * root)
    return dx * scale, dz * scale


@inlined
def push_neighbours(world: World, body: Creature) -> int:
    """Returns how many there are."""
    neighbours = 0
    for index in range(world.creature_count):
        other = world.creatures[index]
        if index != body.index and touches(body, other, other.x, other.y, other.z, world.rules.push_margin):
            if other.health > 0 and not is_climbing(other):
                push_x, push_z = push_apart(other.x - body.x, other.z - body.z)
                other.vx, other.vz = other.vx + push_x, other.vz + push_z
                body.vx, body.vz = body.vx - push_x, body.vz - push_z
                other.pushed = body.pushed = True
                neighbours += 1
    return neighbours
