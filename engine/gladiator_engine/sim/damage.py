"""Taking a hit, in order: difficulty, resistance, shield, hurt timer, armour, health, knockback."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game import rules
from gladiator_engine.game.enchantments import THORNY
from gladiator_engine.game.items import AXE, BOOTS_SLOT, HELMET_SLOT, SHIELD, SWORD
from gladiator_engine.sim.creatures import is_player, level_of
from gladiator_engine.sim.dropping import drop_loot
from gladiator_engine.sim.inventory import held_by, item_in, wear_armour, wear_item
from gladiator_engine.sim.mobs.teleporting import teleport_at_random
from gladiator_engine.sim.rays import single
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player

# A kind of harm is its cause, as the log records it, plus these properties.
_CAUSE = 15
_SCALED = 16  # by difficulty
_PIERCING = 32  # armour does nothing
_FIERY = 64
_MAGIC = 128
_BLOCKABLE = 256  # comes from somewhere, so a shield can face it
_ABSOLUTE = 512  # nothing lessens it

BITE = rules.BITE | _SCALED | _BLOCKABLE
SWING = rules.BLOW | _BLOCKABLE
ARROW = rules.ARROW | _BLOCKABLE
BLAST = rules.BLAST | _SCALED | _BLOCKABLE
FIREBALL = rules.FIRE | _FIERY | _BLOCKABLE
FLAMES = rules.FIRE | _FIERY
BURNING = rules.FIRE | _FIERY | _PIERCING
POISON = rules.POISON | _MAGIC | _PIERCING
POTION = rules.POTION | _MAGIC | _PIERCING
STARVING = rules.HUNGER | _PIERCING | _ABSOLUTE
WITHERING = rules.WITHERING | _PIERCING
VOID = rules.FALL | _PIERCING | _ABSOLUTE
DROWNING = rules.DROWNING | _PIERCING
CACTUS = rules.THORNS
THORNS = rules.THORNS | _MAGIC | _BLOCKABLE
FALL = rules.FALL | _PIERCING
CRUSH = rules.CRUSH | _PIERCING

_SHIELD_DELAY = 5
# For each kind of protection, in the order of `ENCHANTMENTS`
_PROTECTION = (1, 2, 3, 2, 2)
_OLD_PROTECTION = (0.75, 1.25, 2.5, 1.5, 1.5)


@rare
def hurt_by_world(world: World, victim: Creature, amount: float, harm: int) -> bool:
    """Harm that has no attacker."""
    return hurt(world, victim, amount, harm, NOBODY, victim.x, victim.z)


@rare
def hurt(world: World, victim: Creature, amount: float, harm: int, attacker: int, x: float, z: float) -> bool:
    """Returns whether the hit, which comes from x, z, landed."""
    if victim.traits.teleports and victim.health > 0:
        if harm == ARROW or harm == FIREBALL or (harm == POTION and attacker != NOBODY):
            return teleport_at_random(world, victim, 64)
        if harm & _PIERCING and below(world.chance, 10) != 0:
            teleport_at_random(world, victim, 1)
    if victim.creative and harm != VOID:
        return False
    if victim.is_player and harm & _SCALED:
        amount = scaled_by_difficulty(world, amount)
    if victim.traits.gets_angry and is_player(world, attacker):
        make_angry(world, victim)
    if victim.traits.resists_mobs and attacker >= len(world.players):
        amount = (amount + 1) / 2
    victim.despawn_ticks = 0
    if victim.health <= 0 or (harm & _FIERY and victim.affected >> rules.FIRE_RESISTANCE & 1):
        return False
    if victim.is_player and amount <= 0:  # to a mob even that is a full hit
        return False
    blocked = (
        victim.is_player
        and harm & _BLOCKABLE != 0
        and _shield_stops(world, victim, amount, harm, attacker, x, z)
    )
    amount = 0.0 if blocked else amount
    full = victim.hurt_timer * 2 <= victim.hurt_limit
    if not full and amount <= victim.last_hit:
        return False
    new_damage = amount if full else amount - victim.last_hit
    victim.last_hit = amount
    if not blocked:
        new_damage = _after_magic(
            world, victim, _after_armour(world, victim, new_damage, harm), harm, attacker
        )
        _lose_health(world, victim, single(new_damage), harm, attacker)
    if attacker != NOBODY and attacker != victim.index:
        victim.attacker, victim.attacked_at, victim.retaliated = attacker, victim.age, False
    if full:
        victim.hurt_timer, victim.knocked = (
            victim.hurt_limit,
            victim.knocked or not (blocked or harm == DROWNING),
        )
        if attacker != NOBODY:
            source = world.creatures[attacker]
            knock_back(world, victim, 0.4, victim.x - source.x, victim.z - source.z)
    return not blocked


@kernel
def scaled_by_difficulty(world: World, amount: float) -> float:
    if world.difficulty == rules.EASY:
        return min(amount, amount / 2 + 1) if world.rules.easy_never_hurts_more else amount / 2 + 1
    return amount * world.difficulty / 2


@kernel
def after_plain_armour(amount: float, points: float, toughness: float) -> float:
    """The formula of 1.11.2, which Malmo leaves to mobs alone."""
    return amount * (1 - min(20.0, max(points / 5, points - amount / (2 + toughness / 4))) / 25)


@kernel
def _after_armour(world: World, victim: Creature, amount: float, harm: int) -> float:
    if harm & _PIERCING:
        return amount
    points, toughness, flat = victim.traits.armour, victim.toughness, not world.rules.big_hits_pierce_armour
    if victim.is_player:
        player = world.players[victim.index]
        if world.rules.swords_block and is_blocking(world, player):
            amount = (amount + 1) / 2
        points, toughness = wear_armour(world, player, amount)
        flat = flat or not world.plain_armour
    return amount * (1 - min(25.0, points) / 25) if flat else after_plain_armour(amount, points, toughness)


@kernel
def _after_magic(world: World, victim: Creature, amount: float, harm: int, attacker: int) -> float:
    if harm & _ABSOLUTE:
        return amount
    amount *= max(0.0, 1 - level_of(victim, rules.RESISTANCE) / 5)
    if victim.is_player:
        amount *= 1 - _protection(world, world.players[victim.index], harm) / 25
    if victim.traits.resists_magic and harm & _MAGIC:
        return 0.0 if attacker == victim.index else 0.15 * amount
    return amount


@kernel
def _protection(world: World, player: Player, harm: int) -> int:
    """The points that the enchantments of its armour give against that harm."""
    flying = harm == ARROW or harm == FIREBALL
    applies, points = (True, harm & _FIERY != 0, harm == FALL, harm == BLAST, flying), 0
    for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
        for enchantment in range(len(applies)):
            level = player.inventory[slot].enchantments[enchantment]
            if level > 0 and applies[enchantment] and world.rules.protection_varies:
                points += int(_OLD_PROTECTION[enchantment] * (6 + level * level) / 3)
            elif level > 0 and applies[enchantment]:
                points += _PROTECTION[enchantment] * level
    if points > 0 and world.rules.protection_varies:
        points = min(25, points)
        points = (points + 1) // 2 + below(world.chance, points // 2 + 1)
    return min(20, points)


@rare
def answer_with_thorns(world: World, wearer: Creature, attacker: int) -> None:
    """After a blow or an arrow has landed on a player."""
    player, thorny = world.players[wearer.index], 0
    for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
        thorny += player.inventory[slot].enchantments[THORNY] > 0
    for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
        level = player.inventory[slot].enchantments[THORNY]
        if level > 0:
            pricks = attacker != NOBODY and uniform(world.chance) < 0.15 * level
            if pricks:
                amount = level - 10 if level > 10 else 1 + below(world.chance, 4)
                hurt(world, world.creatures[attacker], amount, THORNS, wearer.index, wearer.x, wearer.z)
            piece = 0 if world.rules.thorns_wear_first_piece else below(world.chance, thorny)
            for worn in range(BOOTS_SLOT, HELMET_SLOT + 1):
                if player.inventory[worn].enchantments[THORNY] > 0:
                    wear_item(world, player, worn, (3 if pricks else 1) if piece == 0 else 0)
                    piece -= 1


@kernel
def _lose_health(world: World, victim: Creature, amount: float, harm: int, attacker: int) -> None:
    before, absorbed = victim.health, min(amount, victim.absorption)
    amount, victim.absorption = amount - absorbed, victim.absorption - absorbed
    victim.health = max(0.0, single(before - amount))
    if harm & _FIERY:
        victim.burnt_at = victim.age
    if victim.is_player:
        player = world.players[victim.index]
        player.damage[harm & _CAUSE] += before - victim.health
        player.last_cause = harm & _CAUSE
        player.exhaustion += world.rules.combat_exhaustion if amount > 0 and not harm & _PIERCING else 0.0
    if is_player(world, attacker) and attacker != victim.index:
        player = world.players[attacker]
        player.damage_dealt += before - victim.health
        player.kills += victim.health <= 0
    if victim.health <= 0:
        if world.drops:
            drop_loot(world, victim, attacker)
        forget(world, victim)


@rare
def forget(world: World, gone: Creature) -> None:
    """No mob goes on chasing the dead, or a slot that another mob may take."""
    for index in range(len(world.players), world.creature_count):
        mob = world.creatures[index]
        mob.target = NOBODY if mob.target == gone.index else mob.target
        mob.revenge_target = NOBODY if mob.revenge_target == gone.index else mob.revenge_target
        mob.last_target = NOBODY if mob.last_target == gone.index else mob.last_target
        mob.attacker = NOBODY if mob.attacker == gone.index else mob.attacker


@kernel
def is_blocking(world: World, player: Player) -> bool:
    if player.using == NOBODY:
        return False
    use = item_in(world, player, player.using).use
    return use == SWORD or (use == SHIELD and player.use_ticks >= _SHIELD_DELAY)


@kernel
def _shield_stops(
    world: World, body: Creature, amount: float, harm: int, attacker: int, x: float, z: float
) -> bool:
    player = world.players[body.index]
    if world.rules.swords_block or not is_blocking(world, player):
        return False
    if (x - body.x) * body.facing_x + (z - body.z) * body.facing_z <= 0:
        return False
    if amount >= 3:
        wear_item(world, player, player.using, 1 + int(amount))
    if harm == BITE or harm == SWING:
        other = world.creatures[attacker]
        knock_back(world, other, 0.5, other.x - body.x, other.z - body.z)
        if world.items[held_by(world, other)].use == AXE:
            player.shield_ready_at, player.using, player.client.using = world.tick + 100, NOBODY, NOBODY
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
    victim.knocked, victim.pushed = victim.knocked or not victim.is_player, True


@inlined
def heal(creature: Creature, amount: float) -> None:
    if creature.health > 0:
        creature.health = min(creature.traits.health, single(creature.health + amount))


@kernel
def make_angry(world: World, mob: Creature) -> None:
    mob.anger = 400 + below(world.chance, 400)
