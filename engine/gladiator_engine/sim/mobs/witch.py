"""The witch, which throws potions and drinks them."""

import math

from gladiator_engine.compiled.chance import uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.food import HARMING, HEALING
from gladiator_engine.game.observation import THROWN_POTION
from gladiator_engine.game.rules import FIRE_RESISTANCE, POISONED, SLOWNESS, SPEED, WEAKNESS
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import heal
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.launching import hand_of, throw
from gladiator_engine.sim.mobs.goals import is_free
from gladiator_engine.sim.mobs.ranged import shot_is_due, update_shooting_goal
from gladiator_engine.sim.mobs.targeting import choose_target
from gladiator_engine.sim.mobs.wandering import flee, wander
from gladiator_engine.sim.rays import squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

_DRINKING_TICKS = 33


@rare
def witch(world: World, mob: Creature) -> None:
    _drink(world, mob)
    choose_target(world, mob, True)
    # Its goals have one rank, so each is finished before another starts.
    if update_shooting_goal(mob, is_free(mob)) and shot_is_due(world, mob, 10.0, 60) and mob.drinking == 0:
        _throw_potion(world, mob, world.creatures[mob.last_target])
    wander(world, mob, 120)
    flee(world, mob, is_free(mob), False)


@inlined
def _drink(world: World, mob: Creature) -> None:
    chance = world.chance
    if mob.drinking > 0:
        mob.drinking -= 1
        if mob.drinking == 0 and mob.drink == HEALING:
            heal(mob, 4.0)
        elif mob.drinking == 0:
            add_effect(mob, mob.drink, 3600, 1)
    else:
        scorched = mob.fire > 0 or (world.rules.witch_remembers_fire and mob.age - mob.burnt_at <= 40)
        lagging = mob.target != NOBODY and squared_distance(mob, world.creatures[mob.target]) > 11**2
        if scorched and not level_of(mob, FIRE_RESISTANCE) and uniform(chance) < 0.15:
            mob.drinking, mob.drink = _DRINKING_TICKS, FIRE_RESISTANCE
        elif mob.health < mob.traits.health and uniform(chance) < 0.05:
            mob.drinking, mob.drink = _DRINKING_TICKS, HEALING
        elif lagging and not level_of(mob, SPEED) and uniform(chance) < world.rules.witch_speed_chance:
            mob.drinking, mob.drink = _DRINKING_TICKS, SPEED
    mob.speed_bonus = -mob.traits.speed if mob.drinking else 0.0


@kernel
def _throw_potion(world: World, mob: Creature, target: Creature) -> None:
    dx, dz = target.x + target.vx - mob.x, target.z + target.vz - mob.z
    flat = math.sqrt(dx * dx + dz * dz)
    aim = (dx, target.y + target.eye - 1.1 - mob.y + 0.2 * flat, dz)
    shot = throw(world, THROWN_POTION, mob, hand_of(world, mob), aim, 0.75, 8.0)
    if flat >= 8 and not level_of(target, SLOWNESS):
        shot.potion = SLOWNESS
    elif target.health >= 8 and not level_of(target, POISONED):
        shot.potion = POISONED
    elif flat <= 3 and not level_of(target, WEAKNESS) and uniform(world.chance) < 0.25:
        shot.potion = WEAKNESS
    else:
        shot.potion = HARMING
