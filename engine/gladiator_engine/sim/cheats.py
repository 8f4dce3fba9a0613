"""What chat commands do to a simulator between ticks. `player` is an index of `World.players`."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array, overwrite
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.enchantments import ENCHANTMENTS, enchantment_id, suits
from gladiator_engine.game.food import HARMING, HEALING
from gladiator_engine.game.items import ITEMS, OTHER_ITEM, SLOTS
from gladiator_engine.game.rules import EFFECTS
from gladiator_engine.game.stage import AIR, FIRE_BLOCK, Block
from gladiator_engine.sim.building import write_block
from gladiator_engine.sim.damage import forget
from gladiator_engine.sim.dropping import PICKUP_DELAY, drop_loot, drop_stack, throw_down
from gladiator_engine.sim.effects import add_effect, heal_or_harm, remove_effect
from gladiator_engine.sim.fires import light_fire
from gladiator_engine.sim.inventory import take
from gladiator_engine.sim.item_tables import new_stack, placed_block
from gladiator_engine.sim.rays import Vector
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.items import Stack
from gladiator_engine.sim.terrain import block_id, set_block

Cell = tuple[int, int, int]
GAME_MODES = ("survival", "creative", "adventure")
MOST_FILLED = 32_768
_INSTANT = {"instant_health": HEALING, "instant_damage": HARMING}
_HIGHEST_EFFECT = 256
ANY_BLOCK = -1
_wrapping = np.errstate(over="ignore")  # as random numbers are meant to, when Python runs their kernels


class Items(NamedTuple):
    name: str
    quantity: int
    wear: int


def make_stack(
    game: Simulator,
    name: str,
    count: int = 1,
    enchantments: Mapping[str, int] | None = None,
    block: Block | None = None,
) -> Stack:
    """Any name will do for an item that is only carried. `block` is what it places, if the stage has none."""
    stack = new_stack(name, count, enchantments or {})
    if stack.kind == OTHER_ITEM:
        if name not in game.labels:
            game.labels.append(name)
        stack.label = game.labels.index(name)
        stack.block = (
            block_index(game, block) if block else placed_block([one.name for one in game.palette], name)
        )
    return stack


def describe(game: Simulator, stack: Stack) -> Items:
    name = game.labels[stack.label] if stack.label else ITEMS[stack.kind].name
    return Items(name, int(stack.count), int(stack.wear))


def give(game: Simulator, player: int, stack: Stack, slot: int | None = None) -> int:
    """Into that slot, or else wherever it fits. Returns how many did."""
    owner = game.players[player]
    if slot is None:
        return int(take(game.world, owner, stack))
    if not 0 <= slot < SLOTS:
        raise GladiatorError(f"There is no slot {slot}.")
    overwrite(owner.inventory[slot], stack if stack.count > 0 else Stack.new())
    owner.inventory_changed = True
    if owner.using == slot:
        owner.using = owner.client.using = NOBODY
    return int(stack.count)


def enchant(game: Simulator, player: int, name: str | int, level: int = 1) -> None:
    """The held item, within the limits of /enchant."""
    owner, index = game.players[player], enchantment_id(name)
    stack, wanted = owner.inventory[owner.slot], ENCHANTMENTS[index]
    if wanted.name == "sweeping" and not game.world.rules.attacks_charge:
        raise GladiatorError("Minecraft 1.8 has no sweeping.")
    if not 1 <= level <= wanted.top_level:
        raise GladiatorError(f"The level of {wanted.name} must be from 1 to {wanted.top_level}, not {level}.")
    if not suits(wanted, ITEMS[stack.kind]):
        raise GladiatorError(f"{wanted.name} does not suit the held item, {describe(game, stack).name}.")
    for other, present in zip(ENCHANTMENTS, stack.enchantments, strict=True):
        if present and (other == wanted or (wanted.family and other.family == wanted.family)):
            raise GladiatorError(f"{wanted.name} cannot be added to an item with {other.name}.")
    stack.enchantments[index], owner.inventory_changed = level, True


@_wrapping
def give_effect(game: Simulator, creature: Creature, name: str, ticks: int, level: int = 1) -> None:
    """0 ticks take it away."""
    if name not in (*EFFECTS, *_INSTANT):
        raise unknown("effect", name, (*EFFECTS, *_INSTANT))
    if not 1 <= level <= _HIGHEST_EFFECT:
        raise GladiatorError(f"The level of an effect must be from 1 to {_HIGHEST_EFFECT}, not {level}.")
    if name in _INSTANT:
        heal_or_harm(game.world, creature, _INSTANT[name], level, 1.0, NOBODY)
    elif ticks > 0:
        add_effect(creature, EFFECTS.index(name), ticks, level)
    else:
        remove_effect(creature, EFFECTS.index(name))


def clear_effects(creature: Creature) -> None:
    for effect in range(len(EFFECTS)):
        remove_effect(creature, effect)


def set_game_mode(game: Simulator, player: int, mode: str) -> None:
    if mode not in GAME_MODES:
        raise unknown("game mode", mode, GAME_MODES)
    body, client = game.creatures[player], game.players[player].client
    body.creative = client.body.creative = mode == "creative"
    client.may_dig = mode != "adventure"
    if body.creative:
        body.fire = min(0, body.fire)
        forget(game.world, body)


def drop_item(
    game: Simulator, stack: Stack, at: Vector, velocity: Vector = (0, 0, 0), delay: int = PICKUP_DELAY
) -> None:
    if not drop_stack(game.world, stack, at, velocity, delay):
        raise GladiatorError(f"At most {len(game.world.dropped)} stacks can lie on the ground.")


@_wrapping
def discard_held_item(game: Simulator, player: int) -> None:
    throw_down(game.world, game.players[player])


@_wrapping
def kill(game: Simulator, creature: Creature) -> None:
    if game.world.drops and creature.health > 0:
        drop_loot(game.world, creature, NOBODY)
    creature.health = 0.0
    forget(game.world, creature)


def pickups_since(game: Simulator, count: int) -> list[tuple[int, Items]]:
    """Who picked up what, since `World.pickup_count` was `count`."""
    ring, now = game.world.pickups, int(game.world.pickup_count)
    latest = (ring[number % len(ring)] for number in range(max(count, now - len(ring)), now))
    return [(int(one.player), describe(game, one.stack)) for one in latest]


def block_index(game: Simulator, block: Block) -> int:
    """Its place in `game.palette`, which it joins if it is new."""
    if block not in game.palette:
        if len(game.palette) == len(game.world.terrain.blocks):
            raise GladiatorError(f"A world holds at most {len(game.palette)} kinds of block.")
        write_block(game.world.terrain.blocks[len(game.palette)], block, game.world.rules)
        game.palette.append(block)
    return game.palette.index(block)


@entry
def fill_cells(
    worlds: Array[World], x1: int, y1: int, z1: int, x2: int, y2: int, z2: int, block: int, old: int
) -> int:
    world, changed = worlds[0], 0
    for y in range(y1, y2 + 1):
        for z in range(z1, z2 + 1):
            for x in range(x1, x2 + 1):
                present = block_id(world.terrain, x, y, z)
                if present != block and (old == ANY_BLOCK or present == old):
                    changed += set_block(world.terrain, x, y, z, AIR if block == FIRE_BLOCK else block)
                    if block == FIRE_BLOCK:
                        light_fire(world, x, y, z)
    return changed
