"""Writes the tables of items and loot, and a stage's own items, into records."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from gladiator_engine.compiled.records import Array, assign, attach, overwrite
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.enchantments import HIGHEST_LEVEL, enchantment_id
from gladiator_engine.game.items import ITEMS, OTHER_ITEM, item_id
from gladiator_engine.game.loot import LOOT
from gladiator_engine.game.rules import rule_column
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import FIRE_BLOCK, Stage
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.items import (
    MAX_DROPPED,
    MAX_PICKUPS,
    DroppedItem,
    ItemTraits,
    LootTraits,
    Pickup,
    Stack,
)


def build_items(world: World, stage: Stage, rules: str, editable: bool) -> None:
    if len(stage.items) > MAX_DROPPED:
        raise GladiatorError(f"At most {MAX_DROPPED} items can lie in a world, not {len(stage.items)}.")
    first_items = DroppedItem.many(len(stage.items))
    for item, lying in zip(first_items, stage.items, strict=True):
        assign(item, x=lying.at.x, y=lying.at.y, z=lying.at.z)
        overwrite(item.stack, stack_on(stage, lying.name, lying.count))
    room = MAX_DROPPED if editable or stage.drops else len(stage.items)
    attach(world, "dropped", DroppedItem.many(room))
    attach(world, "pickups", Pickup.many(min(room, MAX_PICKUPS)))
    attach(world, "first_items", first_items, shared=True)
    attach(world, "items", _items_under(rules), shared=True)
    attach(world, "loot", _loot(), shared=True)
    world.drops = stage.drops


def item_names(stage: Stage) -> list[str]:
    carried = [name for player in stage.players for name, _ in player.inventory.values()]
    return list(dict.fromkeys([*carried, *(item.name for item in stage.items)]))


def labels_of(stage: Stage) -> list[str]:
    """The names that `Stack.label` indexes."""
    return ["", *(name for name in item_names(stage) if item_id(name) == OTHER_ITEM)]


def placed_block(blocks: Sequence[str], name: str) -> int:
    """`Stack.block` for an item, given the names in the palette."""
    return blocks.index(name) if name in blocks[FIRE_BLOCK + 1 :] and item_id(name) == OTHER_ITEM else 0


def stack_on(stage: Stage, name: str, count: int, enchantments: Mapping[str, int] | None = None) -> Stack:
    stack = new_stack(name, count, enchantments or {})
    if stack.kind == OTHER_ITEM:
        stack.label = labels_of(stage).index(name)
        stack.block = placed_block([block.name for block in stage.landscape.palette], name)
    return stack


def new_stack(name: str, count: int, enchantments: Mapping[str, int]) -> Stack:
    stack = Stack.new(kind=item_id(name), count=count)
    for enchantment, level in enchantments.items():
        if not 0 <= level <= HIGHEST_LEVEL:
            raise GladiatorError(
                f"The level of {enchantment} must be from 0 to {HIGHEST_LEVEL}, not {level}."
            )
        stack.enchantments[enchantment_id(enchantment)] = level
    return stack


@cache
def _items_under(rules: str) -> Array[ItemTraits]:
    rows, column = ItemTraits.many(len(ITEMS)), rule_column(rules)
    for index, (row, item) in enumerate(zip(rows, ITEMS, strict=True)):
        # The game stores a weapon's rate as a 32-bit difference from a bare hand's 4.
        charge_ticks = np.float32(20 / (4 + float(np.float32(item.attacks_per_second - 4))))
        alike = ("use", "durability", "armour", "toughness", "stack_size", "food", "saturation")
        assign(row, **{name: getattr(item, name) for name in alike})
        assign(row, damage=item.damage[column], charge_ticks=charge_ticks, hit_wear=item.hit_wear[column])
        cooked = item_id(f"cooked_{item.name}")
        assign(row, leaves=item_id(item.leaves), cooked=index if cooked == OTHER_ITEM else cooked)
        row.always_edible = item.name.endswith("golden_apple")
        for traits, dose in zip(row.doses, item.doses, strict=False):
            assign(
                traits,
                effect=dose.effect,
                chance=dose.chance,
                ticks=dose.ticks[column],
                level=dose.level[column],
            )
    return rows


@cache
def _loot() -> Array[LootTraits]:
    rows = LootTraits.many(len(SPECIES))
    for row, species in zip(rows, SPECIES, strict=True):
        for traits, drop in zip(row.drops, LOOT.get(species.key, ()), strict=False):
            figures = drop._asdict()
            kinds = [item_id(name) for name in figures.pop("items").split()]
            assign(traits, choices=len(kinds), kinds=kinds, **figures)
    return rows
