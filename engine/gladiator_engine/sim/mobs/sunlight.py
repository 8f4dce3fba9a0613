"""Zombies and skeletons catch fire by day."""

import math

from gladiator_engine.compiled.chance import uniform
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.sim.hazards import ignite
from gladiator_engine.sim.state import Creature, World
from gladiator_engine.sim.terrain import FULL_LIGHT, light_on, packed_light


@inlined
def bask(world: World, mob: Creature) -> None:
    if world.darkness < 4 and not (mob.in_room and world.terrain.room.sunless):
        _bask(world, mob)


@kernel
def _bask(world: World, mob: Creature) -> None:
    sky = packed_light(world.terrain, math.floor(mob.x), math.floor(mob.y + mob.eye), math.floor(mob.z)) >> 4
    if sky == FULL_LIGHT and mob.traits.burns_by_day and not (mob.baby or mob.helmeted):
        light = light_on(world, mob)
        if uniform(world.chance) < (light / (60 - 3 * light) - 0.4) / 15:
            ignite(mob, 160)
