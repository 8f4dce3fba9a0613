"""The wolf, which leaves the player alone until it is hit or called, and hunts skeletons."""

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.sim.creatures import mob_slots
from gladiator_engine.sim.mobs.melee import leap, melee
from gladiator_engine.sim.mobs.targeting import HUNTING, UNCONCERNED, choose_target, within_levels
from gladiator_engine.sim.mobs.wandering import wander
from gladiator_engine.sim.rays import squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature


@rare
def wolf(world: World, mob: Creature) -> None:
    choose_target(world, mob, False)
    if mob.checks and mob.targeting == UNCONCERNED and mob_slots(world) > 1 and below(world.chance, 10) == 0:
        _hunt(world, mob)
    leap(world, mob)
    melee(world, mob, 1.0)
    wander(world, mob, 120)


@inlined
def _hunt(world: World, mob: Creature) -> None:
    nearest = mob.traits.follow_range**2
    for index in range(len(world.players), world.creature_count):
        prey = world.creatures[index]
        if (
            prey.traits.hunted_by_wolves
            and prey.health > 0
            and within_levels(mob, prey, 4.0)
            and squared_distance(mob, prey) < nearest
        ):
            nearest, mob.targeting, mob.target = squared_distance(mob, prey), HUNTING, index
