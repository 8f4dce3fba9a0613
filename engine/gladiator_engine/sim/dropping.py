"""Puts items on the ground: what the dead leave, and what a player throws down."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.enchantments import LOOTING
from gladiator_engine.game.items import NO_ITEM, SLOTS
from gladiator_engine.sim.creatures import is_player
from gladiator_engine.sim.inventory import fill, held_level, use_up
from gladiator_engine.sim.launching import look_of
from gladiator_engine.sim.rays import Vector
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.items import DropTraits, Stack
from gladiator_engine.sim.state.players import Player

PICKUP_DELAY = 10
_THROWN_DELAY = 40


@rare
def drop_stack(world: World, stack: Stack, at: Vector, velocity: Vector, delay: int) -> bool:
    """Returns whether the world had room for it."""
    if world.dropped_count == len(world.dropped):
        return False
    item = world.dropped[world.dropped_count]
    world.dropped_count, world.last_id = world.dropped_count + 1, world.last_id + 1
    overwrite(item.stack, stack)
    item.id, item.age, item.delay, item.health, item.on_ground = world.last_id, 0, delay, 5, False
    (item.x, item.y, item.z), (item.vx, item.vy, item.vz) = at, velocity
    return True


@kernel
def throw_down(world: World, player: Player) -> None:
    """One of the held items."""
    body, stack, chance = world.creatures[player.index], world.spare_stack, world.chance
    overwrite(stack, player.inventory[player.slot])
    stack.count = 1
    (x, y, z), angle, spread = look_of(body), math.tau * uniform(chance), 0.02 * uniform(chance)
    rise = 0.1 + 0.1 * (uniform(chance) - uniform(chance))
    velocity = (0.3 * x + spread * math.cos(angle), 0.3 * y + rise, 0.3 * z + spread * math.sin(angle))
    at = (body.x, body.y + body.eye - 0.3, body.z)
    if stack.kind != NO_ITEM and drop_stack(world, stack, at, velocity, _THROWN_DELAY):
        use_up(player, player.slot)


@rare
def drop_loot(world: World, dead: Creature, killer: int) -> None:
    if dead.is_player:
        _scatter_inventory(world, world.players[dead.index])
        return
    if dead.baby and dead.traits.animal:
        return
    looting = held_level(world, world.creatures[killer], LOOTING) if killer != NOBODY else 0
    lately = is_player(world, dead.attacker) and dead.age - dead.attacked_at <= 100
    by_player, stack = lately or is_player(world, killer), world.spare_stack
    for drop in world.loot[dead.kind].drops:
        if drop.choices > 0 and (by_player or not drop.needs_player):
            for _ in range(1 + below(world.chance, drop.most_draws)):
                kind, count = drop.kinds[below(world.chance, drop.choices)], _count_of(world, drop, looting)
                size = 1 if world.rules.drops_singly else 64
                for first in range(0, count, size):
                    fill(stack, world.items[kind].cooked if dead.fire > 0 else kind, min(size, count - first))
                    _drop_at_feet(world, dead, stack)
    if by_player and dead.weapon != NO_ITEM and uniform(world.chance) < 0.085 + 0.01 * looting:
        fill(stack, dead.weapon, 1)
        durability = world.items[dead.weapon].durability
        most = max(1, durability - 25)
        stack.wear = min(most, durability - below(world.chance, 1 + below(world.chance, most)))
        _drop_at_feet(world, dead, stack)


@kernel
def _count_of(world: World, drop: DropTraits, looting: int) -> int:
    chance, old, span = world.chance, world.rules.drops_singly, drop.most - drop.least + 1
    if drop.chance < 1:
        return int(uniform(chance) < drop.chance + 0.01 * looting)
    if old and drop.widens:
        return drop.least + below(chance, span + looting)
    more = below(chance, looting + 1) if old else int(looting * uniform(chance) + 0.5)
    return drop.least + below(chance, span) + more


@kernel
def _drop_at_feet(world: World, mob: Creature, stack: Stack) -> None:
    velocity = (0.2 * uniform(world.chance) - 0.1, 0.2, 0.2 * uniform(world.chance) - 0.1)
    drop_stack(world, stack, (mob.x, mob.y, mob.z), velocity, PICKUP_DELAY)


@kernel
def _scatter_inventory(world: World, player: Player) -> None:
    body = world.creatures[player.index]
    for slot in range(SLOTS):
        if player.inventory[slot].kind != NO_ITEM:
            speed, angle = 0.5 * uniform(world.chance), math.tau * uniform(world.chance)
            at, velocity = (
                (body.x, body.y + body.eye - 0.3, body.z),
                (speed * math.sin(angle), 0.2, speed * math.cos(angle)),
            )
            drop_stack(world, player.inventory[slot], at, velocity, _THROWN_DELAY)
            fill(player.inventory[slot], NO_ITEM, 0)
    player.using, player.client.using, player.inventory_changed = NOBODY, NOBODY, True
