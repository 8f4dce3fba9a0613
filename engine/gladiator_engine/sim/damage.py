"""Taking a hit, in order: difficulty, resistance, shield, hurt timer, armour, health, knockback."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game import rules
from gladiator_engine.game.items import AXE, SHIELD, SWORD
from gladiator_engine.game.species import mob_kind
from gladiator_engine.sim.inventory import absorb_with_armour, item_in, wear_item
from gladiator_engine.sim.rays import single
from gladiator_engine.sim.state import NOBODY, PLAYER, Creature, World

# A kind of harm is its cause, as the log records it, plus these properties.
_CAUSE = 15
_SCALED = 16  # by difficulty
_PIERCING = 32  # armour does nothing
_FIERY = 64
_MAGIC = 128
_BLOCKABLE = 256  # comes from somewhere, so a shield can face it

BITE = rules.BITE | _SCALED | _BLOCKABLE
SWING = rules.BITE | _BLOCKABLE
ARROW = rules.ARROW | _BLOCKABLE
BLAST = rules.BLAST | _SCALED | _BLOCKABLE
FIREBALL = rules.FIRE | _FIERY | _BLOCKABLE
FLAMES = rules.FIRE | _FIERY
BURNING = rules.FIRE | _FIERY | _PIERCING
POISON = rules.POISON | _MAGIC | _PIERCING
POTION = rules.POTION | _MAGIC | _PIERCING
STARVING = rules.HUNGER | _PIERCING
FALL = rules.FALL | _PIERCING
CRUSH = rules.CRUSH | _PIERCING

_WITCH, _WOLF, _PIGMAN = mob_kind("witch"), mob_kind("wolf"), mob_kind("zombie_pigman")
_SHIELD_DELAY = 5


@kernel
def suffer(world: World, victim: Creature, amount: float, harm: int) -> bool:
    """Harm that has no attacker."""
    return hurt(world, victim, amount, harm, NOBODY, victim.x, victim.z)


@kernel
def hurt(world: World, victim: Creature, amount: float, harm: int, attacker: int, x: float, z: float) -> bool:
    """Returns whether the hit, which comes from x, z, landed."""
    is_player = victim.index == PLAYER
    if is_player and harm & _SCALED:
        amount = scaled_by_difficulty(world, amount)
    if victim.kind == _PIGMAN and attacker == PLAYER:
        enrage(world, victim)
    if victim.kind == _WOLF and attacker > PLAYER:
        amount = (amount + 1) / 2
    victim.lonely_ticks = 0
    if victim.health <= 0 or (harm & _FIERY and victim.affected >> rules.FIRE_RESISTANCE & 1):
        return False
    if is_player and amount <= 0:  # to a mob even that is a full hit
        return False
    if is_player and harm & _BLOCKABLE and _shield_stops(world, amount, harm, attacker, x, z):
        return False
    full = victim.hurt_timer * 2 <= victim.hurt_limit
    if not full and amount <= victim.last_hit:
        return False
    new_damage = amount if full else amount - victim.last_hit
    victim.last_hit = amount
    _lose_health(
        world, victim, single(_after_defences(world, victim, new_damage, harm, attacker)), harm, attacker
    )
    if attacker != NOBODY and attacker != victim.index:
        victim.attacker, victim.attacked_at, victim.answered = attacker, victim.age, False
    if full:
        victim.hurt_timer, victim.knocked = victim.hurt_limit, True
        if attacker != NOBODY:
            source = world.creatures[attacker]
            knock_back(world, victim, 0.4, victim.x - source.x, victim.z - source.z)
    return True


@kernel
def scaled_by_difficulty(world: World, amount: float) -> float:
    if world.difficulty == rules.EASY:
        return min(amount, amount / 2 + 1) if world.rules.easy_never_hurts_more else amount / 2 + 1
    return amount * world.difficulty / 2


@kernel
def after_plain_armour(amount: float, points: float, toughness: float) -> float:
    """The formula of 1.11.2, which Malmo leaves to mobs."""
    return amount * (1 - min(20.0, max(points / 5, points - amount / (2 + toughness / 4))) / 25)


@kernel
def _after_defences(world: World, victim: Creature, amount: float, harm: int, attacker: int) -> float:
    if harm & _PIERCING:
        if victim.kind == _WITCH and harm & _MAGIC:
            return 0.0 if attacker == victim.index else 0.15 * amount
        return amount
    if victim.index != PLAYER:
        if world.rules.big_hits_pierce_armour:
            return after_plain_armour(amount, victim.traits.armour, victim.toughness)
        return amount * (1 - min(25.0, victim.traits.armour) / 25)
    player = world.player
    player.exhaustion += world.rules.combat_exhaustion
    if player.using != NOBODY and item_in(world, player.using).use == SWORD:
        amount = (amount + 1) / 2
    return absorb_with_armour(world, amount)


@kernel
def _lose_health(world: World, victim: Creature, amount: float, harm: int, attacker: int) -> None:
    before, player = victim.health, world.player
    victim.health = max(0.0, single(before - amount))
    if harm & _FIERY:
        victim.burnt_at = victim.age
    if victim.index == PLAYER:
        player.damage[harm & _CAUSE] += before - victim.health
        player.last_cause = harm & _CAUSE
    elif attacker == PLAYER:
        player.damage_dealt += before - victim.health
        player.kills += victim.health <= 0
    if victim.health <= 0:
        forget(world, victim)


@kernel
def forget(world: World, gone: Creature) -> None:
    """No mob goes on chasing the dead, or a slot that another mob may take."""
    for index in range(1, world.creature_count):
        mob = world.creatures[index]
        mob.target = NOBODY if mob.target == gone.index else mob.target
        mob.foe = NOBODY if mob.foe == gone.index else mob.foe
        mob.quarry = NOBODY if mob.quarry == gone.index else mob.quarry
        mob.attacker = NOBODY if mob.attacker == gone.index else mob.attacker


@kernel
def _shield_stops(world: World, amount: float, harm: int, attacker: int, x: float, z: float) -> bool:
    player, body = world.player, world.creatures[PLAYER]
    if (
        player.using == NOBODY
        or item_in(world, player.using).use != SHIELD
        or player.use_ticks < _SHIELD_DELAY
    ):
        return False
    if (x - body.x) * body.facing_x + (z - body.z) * body.facing_z <= 0:
        return False
    if amount >= 3:
        wear_item(world, player.using, 1 + int(amount))
    if harm == BITE:
        mob = world.creatures[attacker]
        knock_back(world, mob, 0.5, mob.x - body.x, mob.z - body.z)
        if world.things[mob.weapon].use == AXE:
            player.shield_ready_at, player.using, world.client.using = world.tick + 100, NOBODY, NOBODY
    return True


@kernel
def knock_back(world: World, victim: Creature, strength: float, dx: float, dz: float) -> None:
    if victim.knockback_resistance > 0 and uniform(world.chance) < victim.knockback_resistance:
        return
    while dx * dx + dz * dz < 1e-4:
        dx, dz = uniform(world.chance) - uniform(world.chance), uniform(world.chance) - uniform(world.chance)
    scale = single(strength) / single(math.sqrt(dx * dx + dz * dz))
    victim.vx, victim.vz = victim.vx / 2 + dx * scale, victim.vz / 2 + dz * scale
    if victim.on_ground or world.rules.knockback_lifts_in_air:
        victim.vy = min(0.4, victim.vy / 2 + strength)
    victim.knocked = True


@inlined
def heal(creature: Creature, amount: float) -> None:
    if creature.health > 0:
        creature.health = min(creature.traits.health, single(creature.health + amount))


@kernel
def enrage(world: World, pigman: Creature) -> None:
    pigman.anger = 400 + below(world.chance, 400)
