"""Spawner blocks, and the tests of a place that they share with natural spawning."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.rules import PEACEFUL
from gladiator_engine.sim.collision import fits
from gladiator_engine.sim.creatures import is_kin, nearest_player
from gladiator_engine.sim.movement import touches
from gladiator_engine.sim.rays import Vector, single, squared_length
from gladiator_engine.sim.spawning import add_mob, randomise_mob
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.spawning import (
    DIM_LIGHT,
    LIT_GRASS,
    LUCK,
    NOTHING,
    OPEN_SKY,
    SOLITUDE,
    Spawner,
)
from gladiator_engine.sim.terrain import (
    FULL_LIGHT,
    block_at,
    block_id,
    light_at,
    packed_light,
    touches_liquid,
)

_RANGE = 16
_CROWD = 6


@rare
def run_spawner(world: World, spawner: Spawner) -> None:
    x, y, z = spawner.x + 0.5, spawner.y + 0.5, spawner.z + 0.5
    broken = block_id(world.terrain, spawner.x, spawner.y, spawner.z) != spawner.block
    if broken or squared_to_player(world, (x, y, z)) >= _RANGE**2:
        return
    if spawner.delay > 0:
        spawner.delay -= 1
        return
    chance, done = world.chance, False
    for _ in range(4):
        if _kin_nearby(world, spawner) >= _CROWD:
            done = True
            break
        dx, dz = 4 * (uniform(chance) - uniform(chance)), 4 * (uniform(chance) - uniform(chance))
        feet = (x + dx, spawner.y + below(chance, 3) - 1.0, z + dz)
        if may_spawn(world, spawner.kind, spawner.needs, feet):
            done |= spawn(world, spawner.kind, feet) != NOBODY
    if done:
        spawner.delay = 200 + below(chance, 600)


@inlined
def _kin_nearby(world: World, spawner: Spawner) -> int:
    count = 0
    for index in range(len(world.players), world.creature_count):
        mob = world.creatures[index]
        gap = max(abs(mob.x - spawner.x - 0.5), abs(mob.z - spawner.z - 0.5)) - mob.half_width
        near = gap < 4.5 and -4 - mob.height < mob.y - spawner.y < 5
        count += mob.id != 0 and near and is_kin(mob, spawner.kind)
    return count


@kernel
def squared_to_player(world: World, at: Vector) -> float:
    player = nearest_player(world, at[0], at[1], at[2])
    return squared_length(player.x - at[0], player.y - at[1], player.z - at[2])


@rare
def spawn(world: World, kind: int, feet: Vector) -> int:
    """Returns the mob's index, or NOBODY if there is no slot for it."""
    index = add_mob(world, kind, feet, 360 * uniform(world.chance))
    if index != NOBODY:
        randomise_mob(world, world.creatures[index])
    return index


@rare
def may_spawn(world: World, kind: int, needs: int, feet: Vector) -> bool:
    traits, body, (x, y, z) = world.species[kind], world.spare[0], feet
    if (world.difficulty == PEACEFUL and not traits.animal) or not _suits(world, needs, feet):
        return False
    body.half_width, body.height, body.x, body.y, body.z = single(traits.width) / 2, traits.height, x, y, z
    for index in range(world.creature_count):
        other = world.creatures[index]
        if other.id != 0 and touches(body, other, other.x, other.y, other.z, 0.0):
            return False
    return fits(world.terrain, body, feet) and not touches_liquid(world.terrain, body, x, y, z)


@inlined
def _suits(world: World, needs: int, feet: Vector) -> bool:
    x, y, z = math.floor(feet[0]), math.floor(feet[1]), math.floor(feet[2])
    both, light = packed_light(world.terrain, x, y, z), light_at(world, x, y, z)
    if needs == NOTHING or needs == LUCK:
        return needs == NOTHING or below(world.chance, 20) == 0
    if needs == LIT_GRASS:
        return block_at(world.terrain, x, y - 1, z).grass and max(both >> 4, both & 15) > 8
    if needs == DIM_LIGHT or needs == SOLITUDE:
        return light <= 11 and (needs == DIM_LIGHT or squared_to_player(world, feet) >= 5**2)
    if needs == OPEN_SKY and both >> 4 < FULL_LIGHT:
        return False
    return both >> 4 <= below(world.chance, 32) and light <= below(world.chance, 8)
