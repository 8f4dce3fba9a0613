"""Gives the player, by chat, the items that a mission's XML cannot."""

import re

from gladiator_engine.game.enchantments import ENCHANTMENTS, enchantment_id
from gladiator_engine.game.items import HOTBAR_SLOTS
from gladiator_engine.game.stage import PlayerStart

_SLOTS = (
    *(f"hotbar.{slot}" for slot in range(HOTBAR_SLOTS)),
    *(f"inventory.{slot}" for slot in range(3 * HOTBAR_SLOTS)),
    *(f"armor.{part}" for part in ("feet", "legs", "chest", "head")),
    "weapon.offhand",
)


def game_item(name: str) -> tuple[str, int, list[str]]:
    """The game's own name for an item, its data value and its tags."""
    if name != "splash_potion" and (potion := re.fullmatch(r"(splash_)?(\w+)_potion", name)):
        return f"{potion[1] or ''}potion", 0, [f'Potion:"minecraft:{potion[2]}"']
    return ("golden_apple", 1, []) if name == "enchanted_golden_apple" else (name, 0, [])


def equip(player: PlayerStart) -> list[str]:
    """For each slot that the TOML file names."""
    commands = []
    for slot, levels in player.enchantments.items():
        (name, count), numbers = player.inventory[slot], map(enchantment_id, levels)
        name, data, tags = game_item(name)
        listed = (
            f"{{id:{ENCHANTMENTS[one].number},lvl:{level}}}"
            for one, level in zip(numbers, levels.values(), strict=True)
        )
        tags += [f"ench:[{','.join(listed)}]"] * bool(levels)
        command = f"chat /replaceitem entity @p slot.{_SLOTS[slot]} {name} {count} {data}"
        commands.append(f"{command} {{{','.join(tags)}}}" if tags else command)
    return commands
