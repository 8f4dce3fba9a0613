"""The wolf, which leaves the player alone until it is hit or called, and hunts livestock and skeletons."""

from gladiator_engine.compiled.jit import rare
from gladiator_engine.sim.creatures import mob_slots
from gladiator_engine.sim.mobs.melee import leap, melee
from gladiator_engine.sim.mobs.targeting import (
    HUNTING,
    LIVESTOCK,
    SKELETONS,
    UNCONCERNED,
    choose_target,
    hunt,
)
from gladiator_engine.sim.mobs.wandering import wander
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature


@rare
def wolf(world: World, mob: Creature) -> None:
    choose_target(world, mob, False)
    if mob.checks and world.has_prey:
        after_skeleton = mob.targeting == HUNTING and not world.creatures[mob.target].traits.livestock
        if mob.targeting == UNCONCERNED or after_skeleton:
            hunt(world, mob, LIVESTOCK)
    if mob.checks and mob.targeting == UNCONCERNED and mob_slots(world) > 1:
        hunt(world, mob, SKELETONS)
    leap(world, mob)
    melee(world, mob, 1.0)
    wander(world, mob, 120)
