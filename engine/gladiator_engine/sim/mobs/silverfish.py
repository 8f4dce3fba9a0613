"""The silverfish, which hides in stone, and the endermite, which does not last."""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.game.stage import AIR
from gladiator_engine.sim.mobs.goals import IDLE, has_path
from gladiator_engine.sim.mobs.melee import melee
from gladiator_engine.sim.mobs.targeting import choose_target
from gladiator_engine.sim.mobs.wandering import wander
from gladiator_engine.sim.spawning import add_mob, remove
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.terrain import block_at, block_id, set_block

_LIFESPAN = 2400
_NEIGHBOURS = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))


@rare
def endermite(world: World, mob: Creature) -> None:
    choose_target(world, mob, True)
    melee(world, mob, 1.0)
    wander(world, mob, 120)
    if mob.age >= _LIFESPAN and not mob.persistent:
        remove(world, mob)


@rare
def silverfish(world: World, mob: Creature) -> None:
    choose_target(world, mob, True)
    if world.terrain.eggs > 0 and mob.attacker != NOBODY and mob.age == mob.attacked_at + 20:
        _free_hidden(world, mob)
    melee(world, mob, 1.0)
    idle = mob.checks and mob.goal == IDLE and mob.target == NOBODY and not has_path(mob)
    if idle and world.mob_griefing and below(world.chance, 10) == 0:
        dx, dy, dz = _NEIGHBOURS[below(world.chance, 6)]
        x, y, z = math.floor(mob.x) + dx, math.floor(mob.y + 0.5) + dy, math.floor(mob.z) + dz
        if block_at(world.terrain, x, y, z).infestable:
            set_block(world.terrain, x, y, z, world.terrain.egg)
            remove(world, mob)
    if mob.target == NOBODY:
        wander(world, mob, 10)


@kernel
def _free_hidden(world: World, mob: Creature) -> None:
    for y in range(math.floor(mob.y) - 5, math.floor(mob.y) + 6):
        for z in range(math.floor(mob.z) - 10, math.floor(mob.z) + 11):
            for x in range(math.floor(mob.x) - 10, math.floor(mob.x) + 11):
                if block_id(world.terrain, x, y, z) == world.terrain.egg and set_block(
                    world.terrain, x, y, z, AIR
                ):
                    add_mob(world, mob.kind, (x + 0.5, y, z + 0.5), 0.0)
                    if below(world.chance, 2) == 0:
                        return
