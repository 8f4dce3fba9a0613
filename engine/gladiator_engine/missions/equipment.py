"""The `items` of the TOML file beside a mission: enchantments and potions, which Malmo's XML cannot give."""

from dataclasses import replace

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.enchantments import ENCHANTMENTS, enchantment_id, suits
from gladiator_engine.game.items import BLOCK_ITEM, ITEMS, NO_ITEM, OTHER_ITEM, item_id
from gladiator_engine.game.rules import rule_column
from gladiator_engine.game.stage import PlayerStart, Stage
from gladiator_engine.missions.names import BLOCKS
from gladiator_engine.missions.opponents import Equipment, Opponents


def with_equipment(stage: Stage, opponents: Opponents, rules: str) -> Stage:
    """Every player gets the same."""
    slots = [item.slot for item in opponents.items]
    if len(set(slots)) < len(slots):
        raise GladiatorError(f"items names slot {max(slots, key=slots.count)} twice.")
    players = stage.players
    for item in opponents.items:
        players = tuple(_equipped(player, item, rules) for player in players)
    return replace(stage, players=players, drops=opponents.drops)


def _equipped(player: PlayerStart, given: Equipment, rules: str) -> PlayerStart:
    name, count = player.inventory.get(given.slot, ("", 1))
    if given.type is not None:
        name, count = given.type.strip().casefold().removeprefix("minecraft:"), 1
        if item_id(name) == OTHER_ITEM and name in BLOCKS:
            raise GladiatorError(f"{name} is a block, which belongs in the mission's <Inventory>.")
        if item_id(name) in (NO_ITEM, OTHER_ITEM, BLOCK_ITEM):
            raise unknown("item", given.type, [item.name for item in ITEMS[OTHER_ITEM + 1 : BLOCK_ITEM]])
    if not name:
        raise GladiatorError(f"Slot {given.slot} is empty, so its entry in items needs a type.")
    item, levels = ITEMS[item_id(name)], {}
    if given.quantity is not None and given.quantity > item.stack_size:
        raise GladiatorError(f"A slot holds at most {item.stack_size} {name}, not {given.quantity}.")
    for key, level in given.enchantments.items():
        enchantment = ENCHANTMENTS[enchantment_id(key)]
        if not suits(enchantment, item):
            raise GladiatorError(f"{enchantment.name} does not suit the {name} in slot {given.slot}.")
        if enchantment.name == "sweeping" and rule_column(rules) == 0:
            raise GladiatorError(f"Minecraft {rules} has no sweeping.")
        levels[enchantment.name] = level
    return replace(
        player,
        inventory=player.inventory | {given.slot: (name, given.quantity or count)},
        enchantments=player.enchantments | {given.slot: levels},
    )
