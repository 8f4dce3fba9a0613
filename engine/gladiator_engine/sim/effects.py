"""Potion effects."""

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.food import HEALING, NO_EFFECT
from gladiator_engine.game.rules import (
    ABSORPTION,
    EFFECTS,
    HEALTH_BOOST,
    HUNGRY,
    POISONED,
    REGENERATION,
    SATURATION,
    SLOWNESS,
    SPEED,
    STRENGTH,
    WEAKNESS,
    WITHER,
)
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import POISON, POTION, WITHERING, heal, hurt, hurt_by_world
from gladiator_engine.sim.hunger import feed
from gladiator_engine.sim.rays import single
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature

_EFFECT_COUNT = len(EFFECTS)
_LONGEST = 2**31 - 1


@kernel
def add_effect(creature: Creature, effect: int, ticks: int, level: int) -> None:
    if creature.traits.undead and (effect == POISONED or effect == REGENERATION):
        return
    if creature.traits.climbs and effect == POISONED:
        return
    present = level_of(creature, effect)
    if level > present or (level == present and ticks > creature.effect_ticks[effect]):
        creature.effect_ticks[effect], creature.effect_levels[effect] = min(ticks, _LONGEST), level
        creature.affected |= 1 << effect
        creature.traits.health += 4 * (level - present) if effect == HEALTH_BOOST else 0
    if effect == ABSORPTION:
        creature.absorption = 4 * level_of(creature, ABSORPTION)


@kernel
def remove_effect(creature: Creature, effect: int) -> None:
    if effect == HEALTH_BOOST:
        creature.traits.health -= 4 * level_of(creature, HEALTH_BOOST)
        creature.health = min(creature.health, creature.traits.health)
    elif effect == ABSORPTION:
        creature.absorption = 0.0
    creature.affected &= ~(1 << effect)


@rare
def run_effects(world: World, creature: Creature) -> None:
    for effect in range(_EFFECT_COUNT):
        if creature.affected >> effect == 0:
            break
        if creature.affected >> effect & 1:
            left, doublings = creature.effect_ticks[effect], min(8, creature.effect_levels[effect] - 1)
            if effect == POISONED and left % max(1, 25 >> doublings) == 0 and creature.health > 1:
                hurt_by_world(world, creature, 1.0, POISON)
            elif effect == REGENERATION and left % max(1, 50 >> doublings) == 0:
                heal(creature, 1.0)
            elif effect == WITHER and left % max(1, 40 >> doublings) == 0:
                hurt_by_world(world, creature, 1.0, WITHERING)
            elif effect == HUNGRY and creature.is_player:
                tiring = world.rules.hunger_exhaustion * creature.effect_levels[effect]
                world.players[creature.index].exhaustion += single(tiring)
            elif effect == SATURATION and creature.is_player:
                level = creature.effect_levels[effect]
                feed(world.players[creature.index], level, 2.0 * level)
            creature.effect_ticks[effect] = left - 1
            if left <= 1:
                remove_effect(creature, effect)


@inlined
def speed_of(creature: Creature) -> float:
    return (creature.traits.speed + creature.speed_bonus) * (
        _speed_factor(creature) if creature.affected else 1.0
    )


@rare
def _speed_factor(creature: Creature) -> float:
    return (1 + 0.2 * level_of(creature, SPEED)) * max(0.0, 1 - 0.15 * level_of(creature, SLOWNESS))


@kernel
def melee_damage(world: World, creature: Creature, weapon: int) -> float:
    """A weapon adds what it deals beyond a bare hand's 1."""
    rules, strength = world.rules, level_of(creature, STRENGTH)
    damage = creature.traits.melee + world.items[weapon].damage - 1
    damage += rules.strength_gain * strength - rules.weakness_loss * level_of(creature, WEAKNESS)
    return max(0.0, damage * (1 + rules.strength_share * strength))


@kernel
def heal_or_harm(
    world: World, creature: Creature, potion: int, level: int, share: float, thrower: int
) -> None:
    """The potions that take no time. For the undead the two swap."""
    if potion == NO_EFFECT:
        return
    size = share * (1 << min(20, level - 1))
    if (potion == HEALING) != creature.traits.undead:
        heal(creature, int(4 * size + 0.5))
    else:
        hurt(world, creature, int(6 * size + 0.5), POTION, thrower, creature.x, creature.z)
