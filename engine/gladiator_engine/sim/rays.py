"""Segments against boxes and blocks. Positions along a segment run from 0 at its start to 1 at its end."""

import math

import numpy as np

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import block_at, holds_point

Vector = tuple[float, float, float]
NO_HIT = 2.0
_HORIZON = 256  # blocks; the game loads no more, and a teleport must not make sight take for ever


@inlined
def _slab(start: float, along: float, low: float, high: float) -> tuple[float, float]:
    if along == 0:
        return (-math.inf, math.inf) if low <= start <= high else (math.inf, -math.inf)
    first, second = (low - start) / along, (high - start) / along
    return min(first, second), max(first, second)


@kernel
def span_in_box(start: Vector, along: Vector, low: Vector, high: Vector) -> tuple[float, float]:
    """Where the endless line enters and leaves the box. If it misses, the first is the greater."""
    x_in, x_out = _slab(start[0], along[0], low[0], high[0])
    y_in, y_out = _slab(start[1], along[1], low[1], high[1])
    z_in, z_out = _slab(start[2], along[2], low[2], high[2])
    return max(x_in, y_in, z_in), min(x_out, y_out, z_out)


@inlined
def span_in_body(
    start: Vector, along: Vector, feet: Vector, half: float, height: float, margin: float
) -> tuple[float, float]:
    x, y, z = feet
    half += margin
    if abs(x - start[0]) > half + abs(along[0]) or abs(z - start[2]) > half + abs(along[2]):
        return math.inf, -math.inf
    return span_in_box(
        start, along, (x - half, y - margin, z - half), (x + half, y + height + margin, z + half)
    )


@kernel
def first_block(terrain: Terrain, start: Vector, along: Vector) -> float:
    """Where the segment first meets a block, or NO_HIT. To end on a block's face is not to meet it."""
    room = terrain.room
    if holds_point(room, start[0], start[1], start[2]):
        if holds_point(room, start[0] + along[0], start[1] + along[1], start[2] + along[2]):
            return NO_HIT
        if room.walled:
            leaves = span_in_box(start, along, (room.x0, room.y0, room.z0), (room.x1, room.y1, room.z1))[1]
            return leaves if leaves < 1 else NO_HIT
    return _walk_cells(terrain, start, along)


@rare
def _walk_cells(terrain: Terrain, start: Vector, along: Vector) -> float:
    x, y, z = math.floor(start[0]), math.floor(start[1]), math.floor(start[2])
    while True:
        block, nearest = block_at(terrain, x, y, z), NO_HIT
        for box in range(0, 6 * block.box_count, 6):
            edges = block.boxes
            low = (x + edges[box], y + edges[box + 1], z + edges[box + 2])
            high = (x + edges[box + 3], y + min(1.0, edges[box + 4]), z + edges[box + 5])
            enters, leaves = span_in_box(start, along, low, high)
            if enters <= leaves and leaves > 0 and enters < 1:
                nearest = min(nearest, max(0.0, enters))
        x_out = cell_exit(start[0], along[0], x)
        y_out = cell_exit(start[1], along[1], y)
        z_out = cell_exit(start[2], along[2], z)
        if nearest != NO_HIT or not min(x_out, y_out, z_out) < 1:
            return nearest
        if x_out <= y_out and x_out <= z_out:
            x += 1 if along[0] > 0 else -1
        elif y_out <= z_out:
            y += 1 if along[1] > 0 else -1
        else:
            z += 1 if along[2] > 0 else -1


@inlined
def cell_exit(start: float, along: float, cell: int) -> float:
    return math.inf if along == 0 else (cell + (along > 0) - start) / along


@inlined
def can_see(world: World, one: Creature, other: Creature) -> bool:
    return (one.in_room and other.in_room) or _clear_between(world, one, other)


@rare
def _clear_between(world: World, one: Creature, other: Creature) -> bool:
    along = (other.x - one.x, other.y + other.eye - one.y - one.eye, other.z - one.z)
    if max(abs(along[0]), abs(along[1]), abs(along[2])) > _HORIZON:
        return False
    return first_block(world.terrain, (one.x, one.y + one.eye, one.z), along) == NO_HIT


@inlined
def squared_distance(one: Creature, other: Creature) -> float:
    return squared_length(other.x - one.x, other.y - one.y, other.z - one.z)


@inlined
def single(value: float) -> float:
    """Rounded to 32 bits, as the game keeps health, damage, widths and the factors of movement.

    A sliver of health takes one more hit, and bodies that push each other magnify any rounding.
    """
    return np.float64(np.float32(value))


@inlined
def squared_length(x: float, y: float, z: float) -> float:
    return x * x + y * y + z * z


@inlined
def length(x: float, y: float, z: float) -> float:
    return math.sqrt(x * x + y * y + z * z)
