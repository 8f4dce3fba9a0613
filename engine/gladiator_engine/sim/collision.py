"""Moves a body's box through the blocks."""

import math

from gladiator_engine.compiled.angles import clamped
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.sim.rays import Vector
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.surroundings import feel_surroundings
from gladiator_engine.sim.terrain import block_at, holds_body

STEP_HEIGHT = 0.6
_X, _Y, _Z = range(3)
_FASTEST = 64.0  # blocks a tick; beyond anything in a fight, and it bounds the work of one move
_SKIN = 1e-7  # boxes that only touch, give or take rounding, do not overlap


@inlined
def move(terrain: Terrain, body: Creature) -> None:
    """Move by the body's velocity, and zero the parts of it that are blocked."""
    room, half = terrain.room, body.half_width
    x, y, z = body.x + body.vx, body.y + body.vy, body.z + body.vz
    inside = holds_body(room, body, body.x, body.y, body.z)
    if inside and holds_body(room, body, x, max(y, room.y0), z):  # only the floor can be in its way
        body.x, body.z, body.in_room, body.hit_wall = x, z, True, False
        if y < room.y0:
            body.y, body.vy, body.on_ground = room.y0, 0.0, True
        else:
            body.y, body.on_ground = y, False
    elif inside and room.walled:
        body.x = min(max(x, room.x0 + half), room.x1 - half)
        body.y = min(max(y, room.y0), room.y1 - body.height)
        body.z = min(max(z, room.z0 + half), room.z1 - half)
        body.in_room = True
        _stop(body, body.x != x, body.y != y, body.z != z)
    else:
        _move_among_blocks(terrain, body)


@inlined
def step_height(body: Creature) -> float:
    return 1.0 if body.traits.steps_high else STEP_HEIGHT


@inlined
def _stop(body: Creature, x_blocked: bool, y_blocked: bool, z_blocked: bool) -> None:
    body.on_ground = y_blocked & (body.vy < 0)
    body.hit_wall = x_blocked | z_blocked
    body.vx = 0.0 if x_blocked else body.vx
    body.vy = 0.0 if y_blocked else body.vy
    body.vz = 0.0 if z_blocked else body.vz


@rare
def _move_among_blocks(terrain: Terrain, body: Creature) -> None:
    body.vx = clamped(body.vx, _FASTEST)
    body.vy = clamped(body.vy, _FASTEST)
    body.vz = clamped(body.vz, _FASTEST)
    webbed = body.in_web
    if webbed:
        body.vx, body.vy, body.vz = 0.25 * body.vx, 0.05 * body.vy, 0.25 * body.vz
    wanted_x, wanted_z = body.vx, body.vz
    if body.sneaking and body.on_ground:
        wanted_x = _short_of_edge(terrain, body, wanted_x, 0.0)[0]
        wanted_z = _short_of_edge(terrain, body, 0.0, wanted_z)[1]
        wanted_x, wanted_z = _short_of_edge(terrain, body, wanted_x, wanted_z)
    dx, dy, dz = slide(terrain, body, (wanted_x, body.vy, wanted_z))
    y_blocked = dy != body.vy
    if (dx != wanted_x or dz != wanted_z) and (body.on_ground or (y_blocked and body.vy < 0)):
        over_x, rise, over_z = slide(terrain, body, (wanted_x, step_height(body), wanted_z))
        if over_x * over_x + over_z * over_z > dx * dx + dz * dz:
            drop = clip(terrain, body, (body.x + over_x, body.y + rise, body.z + over_z), _Y, -rise)
            dx, dy, dz, y_blocked = over_x, rise + drop, over_z, True
    body.x, body.y, body.z = body.x + dx, body.y + dy, body.z + dz
    if y_blocked and abs(body.y - math.floor(body.y + 0.5)) < _SKIN:  # rounding must not sink it into a floor
        body.y = math.floor(body.y + 0.5)
    body.in_room = holds_body(terrain.room, body, body.x, body.y, body.z)
    _stop(body, dx != wanted_x, y_blocked, dz != wanted_z)
    if terrain.has_surroundings:
        for _ in range(feel_surroundings(terrain, body)):
            body.vx, body.vz = 0.4 * body.vx, 0.4 * body.vz
    if webbed:
        body.vx = body.vy = body.vz = 0.0


@kernel
def slide(terrain: Terrain, body: Creature, wanted: Vector) -> Vector:
    stands = wanted[1] < -2 * _SKIN and _is_on_full_block(terrain, body)
    dy = 0.0 if stands else clip(terrain, body, (body.x, body.y, body.z), _Y, wanted[1])
    dx = clip(terrain, body, (body.x, body.y + dy, body.z), _X, wanted[0])
    dz = clip(terrain, body, (body.x + dx, body.y + dy, body.z), _Z, wanted[2])
    return dx, dy, dz


@inlined
def _is_on_full_block(terrain: Terrain, body: Creature) -> bool:
    y = math.floor(body.y)
    return body.y == y and block_at(terrain, math.floor(body.x), y - 1, math.floor(body.z)).full


@kernel
def _short_of_edge(terrain: Terrain, body: Creature, dx: float, dz: float) -> tuple[float, float]:
    while (dx != 0 or dz != 0) and fits(terrain, body, (body.x + dx, body.y - STEP_HEIGHT, body.z + dz)):
        dx = math.copysign(max(0.0, abs(dx) - 0.05), dx)
        dz = math.copysign(max(0.0, abs(dz) - 0.05), dz)
    return dx, dz


@kernel
def fits(terrain: Terrain, body: Creature, feet: Vector) -> bool:
    """Whether the body, put there, would overlap no block."""
    if holds_body(terrain.room, body, feet[0], feet[1], feet[2]):
        return True
    return not _sweep(terrain, body, feet, _Y, 0.0)[1]


@kernel
def clip(terrain: Terrain, body: Creature, feet: Vector, axis: int, distance: float) -> float:
    """How much of a move along one axis is free. Blocks that the body is already in do not hold it."""
    return 0.0 if distance == 0 else _sweep(terrain, body, feet, axis, distance)[0]


@kernel
def _sweep(terrain: Terrain, body: Creature, feet: Vector, axis: int, distance: float) -> tuple[float, bool]:
    """The free part of the move, and whether the body starts inside a block."""
    half, inside = body.half_width, False
    low = (feet[0] - half, feet[1], feet[2] - half)
    high = (feet[0] + half, feet[1] + body.height, feet[2] + half)
    back, ahead = min(0.0, distance), max(0.0, distance)
    x0, x1 = low[0] + back * (axis == _X) + _SKIN, high[0] + ahead * (axis == _X) - _SKIN
    y0, y1 = low[1] + back * (axis == _Y) + _SKIN, high[1] + ahead * (axis == _Y) - _SKIN
    z0, z1 = low[2] + back * (axis == _Z) + _SKIN, high[2] + ahead * (axis == _Z) - _SKIN
    for y in range(math.floor(y0 - 0.5), math.floor(y1) + 1):  # a fence reaches into the cell above
        for z in range(math.floor(z0), math.floor(z1) + 1):
            for x in range(math.floor(x0), math.floor(x1) + 1):
                block = block_at(terrain, x, y, z)
                if block.box_count == 0 or y + block.top <= y0:
                    continue
                for box in range(0, 6 * block.box_count, 6):
                    edges = block.boxes
                    near = (x + edges[box], y + edges[box + 1], z + edges[box + 2])
                    far = (x + edges[box + 3], y + edges[box + 4], z + edges[box + 5])
                    if (
                        (near[0] < x1)
                        & (far[0] > x0)
                        & (near[1] < y1)
                        & (far[1] > y0)
                        & (near[2] < z1)
                        & (far[2] > z0)
                    ):
                        if near[axis] >= high[axis] - _SKIN:
                            distance = min(distance, max(0.0, near[axis] - high[axis]))
                        elif far[axis] <= low[axis] + _SKIN:
                            distance = max(distance, min(0.0, far[axis] - low[axis]))
                        else:
                            inside = True
    return distance, inside
