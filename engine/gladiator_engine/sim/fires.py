"""Fires on the floor: lighting them, and their burning out."""

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.stage import AIR, FIRE_BLOCK
from gladiator_engine.sim.state import MAX_FIRES, World
from gladiator_engine.sim.terrain import block_at, block_id, set_block

_RANDOM_UPDATE_ODDS = 4096 // 3  # each tick the game updates 3 of every 4,096 blocks
_OLDEST = 3


@kernel
def light_fire(world: World, x: int, y: int, z: int) -> None:
    """In an empty cell on a block that can hold it."""
    terrain = world.terrain
    if (
        world.fire_count < MAX_FIRES
        and block_id(terrain, x, y, z) == AIR
        and block_at(terrain, x, y - 1, z).holds_fire
        and set_block(terrain, x, y, z, FIRE_BLOCK)
    ):
        start_ageing(world, x, y, z)


@kernel
def start_ageing(world: World, x: int, y: int, z: int) -> None:
    if not block_at(world.terrain, x, y - 1, z).feeds_fire:
        fire = world.fires[world.fire_count]
        fire.x, fire.y, fire.z, fire.age, fire.due = x, y, z, 0, world.tick + 30 + below(world.chance, 10)
        world.fire_count += 1


@rare
def age_fires(world: World) -> None:
    at_random = below(world.chance, _RANDOM_UPDATE_ODDS)
    for index in range(world.fire_count - 1, -1, -1):
        fire = world.fires[index]
        if fire.due <= world.tick or index == at_random:
            burning = block_id(world.terrain, fire.x, fire.y, fire.z) == FIRE_BLOCK
            if burning and fire.age <= _OLDEST:
                fire.age += below(world.chance, 3) == 0
                fire.due = fire.due if fire.due > world.tick else world.tick + 30 + below(world.chance, 10)
            else:
                if burning:
                    set_block(world.terrain, fire.x, fire.y, fire.z, AIR)
                world.fire_count -= 1
                overwrite(world.fires[index], world.fires[world.fire_count])
