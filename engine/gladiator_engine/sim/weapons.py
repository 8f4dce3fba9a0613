"""The player's sword and bow, as the server judges them."""

import math

import numpy as np

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.enchantments import (
    BANE_OF_ARTHROPODS,
    FIRE_ASPECT,
    FLAME,
    INFINITY,
    KNOCKBACK,
    POWER,
    PUNCH,
    SHARPNESS,
    SMITE,
    SWEEPING,
)
from gladiator_engine.game.items import SWORD
from gladiator_engine.game.observation import FLYING_ARROW
from gladiator_engine.game.rules import BLINDNESS, HASTE, MINING_FATIGUE, SLOWNESS
from gladiator_engine.game.species import SPECIES
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import SWING, answer_with_thorns, hurt, knock_back
from gladiator_engine.sim.effects import add_effect, melee_damage, speed_of
from gladiator_engine.sim.hazards import ignite
from gladiator_engine.sim.inventory import arrow_slot, held_level, item_in, use_arrow, wear_item
from gladiator_engine.sim.launching import hand_of, inherit_velocity, look_of, throw
from gladiator_engine.sim.rays import can_see, single, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.tracking import send_knock

_ARTHROPODS = np.array([one.behaviour in ("spider", "silverfish", "endermite") for one in SPECIES])
FULL_DRAW = 20
STRONG = 0.9  # of the charge
SLOWING = 0.6  # of an attacker, by a hit that knocks harder


@kernel
def charge_of(world: World, player: Player) -> float:
    if not world.rules.attacks_charge:
        return 1.0
    body = world.creatures[player.index]
    pace = (1 + 0.1 * level_of(body, HASTE)) * max(0.0, 1 - 0.1 * level_of(body, MINING_FATIGUE))
    return min(1.0, single((player.swing_ticks + 0.5) * pace / world.items[player.wielded].charge_ticks))


@kernel
def damage_factor(charge: float) -> float:
    return np.float64(np.float32(0.2) + np.float32(charge) * np.float32(charge) * np.float32(0.8))


@kernel
def strike(world: World, player: Player, victim: Creature) -> None:
    body, rules = world.creatures[player.index], world.rules
    if victim.id == 0 or squared_distance(body, victim) >= (36 if can_see(world, body, victim) else 9):
        return
    charge = charge_of(world, player)
    amount = single(melee_damage(world, body, player.wielded) * damage_factor(charge))
    amount *= 1.5 if charge > STRONG and _is_critical(world, body) else 1.0
    amount += _bonus_against(world, body, victim) * charge
    health, vx, vy, vz = victim.health, victim.vx, victim.vy, victim.vz
    if amount == 0 or not hurt(world, victim, amount, SWING, player.index, body.x, body.z):
        return
    item = item_in(world, player, player.slot)
    sweeps = charge > STRONG and rules.attacks_charge and item.use == SWORD and not body.sprinting
    knocks = extra_knocks(world, player, body.sprinting)
    if knocks > 0:
        _knock_further(world, player, victim, 0.5 * knocks)
    if sweeps and body.on_ground and 0.6 * math.sqrt(player.drift) < speed_of(body):
        level = held_level(world, body, SWEEPING)
        _sweep(world, player, victim, 1 + amount * level / (level + 1))
    if victim.is_player and victim.knocked:  # it is told at once, and the server forgets the knock
        send_knock(world, world.players[victim.index])
        victim.vx, victim.vy, victim.vz = vx, vy, vz
    if victim.is_player:
        answer_with_thorns(world, victim, player.index)
    bane = held_level(world, body, BANE_OF_ARTHROPODS)
    for _ in range(rules.bane_draws if bane > 0 and _ARTHROPODS[victim.kind] else 0):
        add_effect(victim, SLOWNESS, 20 + below(world.chance, 10 * bane), 4)
    if held_level(world, body, FIRE_ASPECT) > 0:
        ignite(victim, 80 * held_level(world, body, FIRE_ASPECT))
    player.dealt_in_melee += int(10 * (health - victim.health if rules.attacks_charge else amount) + 0.5)
    wear_item(world, player, player.slot, item.hit_wear)
    player.exhaustion += rules.combat_exhaustion


@kernel
def _is_critical(world: World, body: Creature) -> bool:
    hindered = body.in_water or body.on_ladder or level_of(body, BLINDNESS) > 0
    return body.fall > 0 and not (
        body.on_ground or hindered or (body.sprinting and world.rules.attacks_charge)
    )


@kernel
def _bonus_against(world: World, body: Creature, victim: Creature) -> float:
    sharpness = held_level(world, body, SHARPNESS)
    bonus = world.rules.sharpness_base + world.rules.sharpness_gain * sharpness if sharpness else 0.0
    bonus += 2.5 * held_level(world, body, SMITE) if victim.traits.undead else 0.0
    return bonus + (2.5 * held_level(world, body, BANE_OF_ARTHROPODS) if _ARTHROPODS[victim.kind] else 0.0)


@kernel
def extra_knocks(world: World, player: Player, sprinting: bool) -> int:
    sprint_hit = sprinting and charge_of(world, player) > STRONG
    return held_level(world, world.creatures[player.index], KNOCKBACK) + sprint_hit


@kernel
def _knock_further(world: World, player: Player, victim: Creature, strength: float) -> None:
    body = world.creatures[player.index]
    if world.rules.sprint_hit_adds:
        victim.vx = victim.vx + strength * body.facing_x
        victim.vy = victim.vy + 0.1
        victim.vz = victim.vz + strength * body.facing_z
    else:
        knock_back(world, victim, strength, body.facing_x, body.facing_z)
    body.vx, body.vz = SLOWING * body.vx, SLOWING * body.vz
    body.sprinting = player.client.body.sprinting = False


@kernel
def _sweep(world: World, player: Player, victim: Creature, amount: float) -> None:
    body = world.creatures[player.index]
    for index in range(world.creature_count):
        other = world.creatures[index]
        reach = victim.half_width + 1 + other.half_width
        beside = max(abs(other.x - victim.x), abs(other.z - victim.z)) < reach
        level = -0.25 - other.height < other.y - victim.y < victim.height + 0.25
        third = other.id != 0 and index != victim.index and index != player.index
        if third and beside and level and squared_distance(body, other) < 9:
            knock_back(world, other, 0.4, body.facing_x, body.facing_z)
            hurt(world, other, amount, SWING, player.index, body.x, body.z)


@kernel
def shoot_arrow(world: World, player: Player) -> None:
    body = world.creatures[player.index]
    power, quiver = min(1.0, player.use_ticks * (player.use_ticks + 40) / 1200), arrow_slot(world, player)
    if power < 0.1 or (quiver == NOBODY and not body.creative):
        return
    arrow = throw(world, FLYING_ARROW, body, hand_of(world, body), look_of(body), 3 * power, 1.0)
    levels = player.inventory[player.using].enchantments
    arrow.strength = 2.5 + 0.5 * levels[POWER] if levels[POWER] else 2.0
    arrow.critical, arrow.amplifier, arrow.burning = (
        player.use_ticks >= FULL_DRAW,
        levels[PUNCH],
        levels[FLAME] > 0,
    )
    arrow.endless = body.creative or levels[INFINITY] > 0
    inherit_velocity(world, arrow, body)
    if not arrow.endless:
        use_arrow(player, quiver)
    wear_item(world, player, player.using, 1)
