"""Blocks and light: looking them up, changing them, and putting them back for the next fight."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.compiled.records import raw
from gladiator_engine.game.grid import LAVA, WATER
from gladiator_engine.game.stage import AIR, FIRE_BLOCK, WORLD_HEIGHT
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.terrain import BlockTraits, Room, Terrain

OUTSIDE = -1
FULL_LIGHT = 15
BRIGHT = 12
_UNCHANGED, _AIR, _FIRE, _EGG = range(4)  # in `Terrain.overlay`


@inlined
def cell_index(terrain: Terrain, x: int, y: int, z: int) -> int:
    x, y, z = x - terrain.x0, y - terrain.y0, z - terrain.z0
    if 0 <= x < terrain.nx and 0 <= y < terrain.ny and 0 <= z < terrain.nz:
        return (y * terrain.nz + z) * terrain.nx + x
    return OUTSIDE


@kernel
def block_id(terrain: Terrain, x: int, y: int, z: int) -> int:
    index = cell_index(terrain, x, y, z)
    if index >= 0:
        return block_in(terrain, index)
    return terrain.layers[y] if 0 <= y < WORLD_HEIGHT else AIR


@inlined
def block_in(terrain: Terrain, index: int) -> int:
    if not terrain.editable and terrain.changed_from <= index < terrain.changed_to:
        change = terrain.overlay[index >> 2] >> 2 * (index & 3) & 3
        if change != _UNCHANGED:
            return AIR if change == _AIR else FIRE_BLOCK if change == _FIRE else terrain.egg
    return terrain.cells[index]


@inlined
def block_at(terrain: Terrain, x: int, y: int, z: int) -> BlockTraits:
    return terrain.blocks[block_id(terrain, x, y, z)]


@kernel
def set_block(terrain: Terrain, x: int, y: int, z: int, block: int) -> bool:
    """Returns whether it could. Blocks outside the mission's box cannot change; see also `Terrain`."""
    index = cell_index(terrain, x, y, z)
    change = _AIR if block == AIR else _FIRE if block == FIRE_BLOCK else _EGG
    if index == OUTSIDE or (change == _EGG and block != terrain.egg and not terrain.editable):
        return False
    before = block_in(terrain, index)
    old, new, room = terrain.blocks[before], terrain.blocks[block], terrain.room
    terrain.hazards += int(new.fire or new.lava) - int(old.fire or old.lava)
    terrain.eggs += int(block == terrain.egg) - int(before == terrain.egg)
    if terrain.editable:
        terrain.cells[index] = block
    else:
        shift = 2 * (index & 3)
        terrain.overlay[index >> 2] = terrain.overlay[index >> 2] & (255 ^ 3 << shift) | change << shift
    terrain.has_lava |= new.lava
    terrain.has_fire |= new.fire
    terrain.has_surroundings |= new.acts_on_bodies
    terrain.hazard_top = max(terrain.hazard_top, y) if new.fire or new.lava else terrain.hazard_top
    terrain.changed_from = min(terrain.changed_from, index)
    terrain.changed_to = max(terrain.changed_to, index + 1)
    terrain.changes += 1
    if old.full != new.full or old.box_count != new.box_count or new.acts_on_bodies or new.lava:
        room.walled = False
        if room.x0 <= x < room.x1 and room.z0 <= z < room.z1 and room.y0 - 1 <= y < room.y1:
            room.x1 = room.x0 - 1
    return True


def changed_cells(terrain: Terrain) -> tuple[NDArray[Any], NDArray[Any]]:
    """The indexes of the cells that differ from the mission's, and their blocks."""
    indexes = np.arange(terrain.changed_from, terrain.changed_to)
    first = now = raw(terrain.cells)[indexes]
    if terrain.editable:
        first = raw(terrain.first_cells)[indexes]
    else:
        changes = raw(terrain.overlay)[indexes >> 2] >> 2 * (indexes & 3) & 3
        now = np.choose(changes, (first, AIR, FIRE_BLOCK, terrain.egg))
    return indexes[now != first], now[now != first]


@kernel
def restore_terrain(terrain: Terrain) -> None:
    if terrain.editable:
        cells, first_cells = terrain.cells, terrain.first_cells
        for index in range(max(0, terrain.changed_from), terrain.changed_to):
            cells[index] = first_cells[index]
    else:
        for index in range(terrain.changed_from >> 2, (terrain.changed_to + 3) >> 2):
            terrain.overlay[index] = _UNCHANGED
    terrain.changed_from, terrain.changed_to = len(terrain.cells), 0
    terrain.hazards, terrain.eggs = terrain.first_hazards, terrain.first_eggs
    terrain.changes += 1
    room, first = terrain.room, terrain.first_room
    room.x1, room.walled = first.x1, first.walled


@inlined
def holds_point(room: Room, x: float, y: float, z: float) -> bool:
    return (x >= room.x0) & (x <= room.x1) & (z >= room.z0) & (z <= room.z1) & (y >= room.y0) & (y <= room.y1)


@inlined
def holds_body(room: Room, body: Creature, x: float, y: float, z: float) -> bool:
    half = body.half_width
    across = (x >= room.x0 + half) & (x <= room.x1 - half) & (z >= room.z0 + half) & (z <= room.z1 - half)
    return across & (y >= room.y0) & (y <= room.y1 - body.height)


@rare
def touches_liquid(terrain: Terrain, body: Creature, x: float, y: float, z: float) -> bool:
    """If the body were put there."""
    for cell_y in range(math.floor(y), math.ceil(y + body.height)):
        for cell_z in range(math.floor(z - body.half_width), math.ceil(z + body.half_width)):
            for cell_x in range(math.floor(x - body.half_width), math.ceil(x + body.half_width)):
                if block_at(terrain, cell_x, cell_y, cell_z).seen_as & (LAVA | WATER):
                    return True
    return False


@kernel
def packed_light(terrain: Terrain, x: int, y: int, z: int) -> int:
    index = cell_index(terrain, x, y, z)
    if index != OUTSIDE:
        return (
            _with_glow(terrain, x, y, z, terrain.light[index]) if terrain.pool_count else terrain.light[index]
        )
    return 0 if block_at(terrain, x, y, z).opaque else 16 * FULL_LIGHT


@rare
def _with_glow(terrain: Terrain, x: int, y: int, z: int, light: int) -> int:
    """Of the pools, as if no pillar or wall cast a shadow."""
    if block_at(terrain, x, y, z).opaque:
        return 0
    glow = light & 15
    for index in range(terrain.pool_count):
        pool = terrain.pools[index]
        steps = max(0, pool.x0 - x, x - pool.x1 + 1) + max(0, pool.z0 - z, z - pool.z1 + 1) + abs(y - pool.y0)
        glow = max(glow, FULL_LIGHT - steps)
    return light & 240 | glow


@kernel
def light_at(world: World, x: int, y: int, z: int) -> int:
    both = packed_light(world.terrain, x, y, z)
    return max(both & 15, (both >> 4) - world.darkness)


@kernel
def light_on(world: World, body: Creature) -> int:
    return light_at(world, math.floor(body.x), math.floor(body.y + body.eye), math.floor(body.z))


@inlined
def is_bright(world: World, body: Creature) -> bool:
    return light_on(world, body) >= BRIGHT


@rare
def set_time(world: World, time_of_day: int) -> None:
    world.time_of_day = time_of_day
    since_noon = (time_of_day - 6000) % 24000 / 24000
    sun = since_noon + ((1 - math.cos(since_noon * math.pi)) / 2 - since_noon) / 3
    world.darkness = int(11 * (1 - min(1.0, max(0.0, 2 * math.cos(sun * math.tau) + 0.5))))
