"""What a witch's splash potion does where it breaks."""

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.rules import POISONED
from gladiator_engine.sim.damage import POTION, heal, hurt
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.rays import length
from gladiator_engine.sim.state import Projectile, World

HARMING, HEALING = -1, -2  # any other potion is one of `rules.EFFECTS`
_RADIUS = 4


@kernel
def splash(world: World, potion: Projectile, thrower: int, struck: int) -> None:
    for index in range(world.creature_count):
        victim = world.creatures[index]
        distance = length(victim.x - potion.x, victim.y - potion.y, victim.z - potion.z)
        if victim.health <= 0 or distance >= _RADIUS or not -2 - victim.height < victim.y - potion.y < 2.25:
            continue
        strength = 1.0 if index == struck else 1 - distance / _RADIUS
        if potion.potion != HARMING:
            full = world.rules.poison_ticks if potion.potion == POISONED else world.rules.hindrance_ticks
            if int(strength * full + 0.5) > 20:
                add_effect(victim, potion.potion, int(strength * full + 0.5), 1)
        elif victim.traits.undead:
            heal(victim, int(4 * strength + 0.5))
        else:
            hurt(world, victim, int(6 * strength + 0.5), POTION, thrower, potion.x, potion.z)
