"""The player's sword and bow, as the server judges them."""

import math

import numpy as np

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.items import SWORD
from gladiator_engine.game.observation import FLYING_ARROW
from gladiator_engine.game.rules import BLINDNESS, HASTE, MINING_FATIGUE
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import SWING, hurt, knock_back
from gladiator_engine.sim.effects import melee_damage, speed_of
from gladiator_engine.sim.inventory import arrow_slot, item_in, use_up, wear_item
from gladiator_engine.sim.launching import hand_of, look_of, throw
from gladiator_engine.sim.rays import can_see, single, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.tracking import send_knock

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
    strong = charge > STRONG
    critical = (
        strong and body.fall > 0 and not body.on_ground and not (body.sprinting and rules.attacks_charge)
    )
    amount *= 1.5 if critical and level_of(body, BLINDNESS) == 0 else 1.0
    health, vx, vy, vz = victim.health, victim.vx, victim.vy, victim.vz
    if amount == 0 or not hurt(world, victim, amount, SWING, player.index, body.x, body.z):
        return
    use = item_in(world, player, player.slot).use
    if strong and body.sprinting:
        _sprint_knock(world, player, victim)
    elif (
        strong
        and rules.attacks_charge
        and use == SWORD
        and body.on_ground
        and 0.6 * math.sqrt(player.drift) < speed_of(body)
    ):
        _sweep(world, player, victim)
    if victim.is_player and victim.knocked:  # it is told at once, and the server forgets the knock
        send_knock(world, world.players[victim.index])
        victim.vx, victim.vy, victim.vz = vx, vy, vz
    player.dealt_in_melee += int(10 * (health - victim.health if rules.attacks_charge else amount) + 0.5)
    wear_item(world, player, player.slot, item_in(world, player, player.slot).hit_wear)
    player.exhaustion += rules.combat_exhaustion


@kernel
def _sprint_knock(world: World, player: Player, victim: Creature) -> None:
    body = world.creatures[player.index]
    if world.rules.sprint_hit_adds:
        victim.vx = victim.vx + 0.5 * body.facing_x
        victim.vy = victim.vy + 0.1
        victim.vz = victim.vz + 0.5 * body.facing_z
    else:
        knock_back(world, victim, 0.5, body.facing_x, body.facing_z)
    body.vx, body.vz = SLOWING * body.vx, SLOWING * body.vz
    body.sprinting = player.client.body.sprinting = False


@kernel
def _sweep(world: World, player: Player, victim: Creature) -> None:
    body = world.creatures[player.index]
    for index in range(world.creature_count):
        other = world.creatures[index]
        reach = victim.half_width + 1 + other.half_width
        beside = max(abs(other.x - victim.x), abs(other.z - victim.z)) < reach
        level = -0.25 - other.height < other.y - victim.y < victim.height + 0.25
        third = other.id != 0 and index != victim.index and index != player.index
        if third and beside and level and squared_distance(body, other) < 9:
            knock_back(world, other, 0.4, body.facing_x, body.facing_z)
            hurt(world, other, 1.0, SWING, player.index, body.x, body.z)


@kernel
def shoot_arrow(world: World, player: Player) -> None:
    body = world.creatures[player.index]
    power, quiver = min(1.0, player.use_ticks * (player.use_ticks + 40) / 1200), arrow_slot(world, player)
    if power < 0.1 or quiver == NOBODY:
        return
    arrow = throw(world, FLYING_ARROW, body, hand_of(world, body), look_of(body), 3 * power, 1.0)
    arrow.strength, arrow.critical = 2.0, player.use_ticks >= FULL_DRAW
    if world.rules.arrows_inherit_velocity:
        arrow.vx, arrow.vz = arrow.vx + body.vx, arrow.vz + body.vz
        arrow.vy += 0.0 if body.on_ground else body.vy
    use_up(player, quiver)
    wear_item(world, player, player.using, 1)
