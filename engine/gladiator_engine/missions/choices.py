"""Reads the `[vary]` table. A key has a value, a range such as "3-8", or a list to draw from."""

import re
from typing import Any

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.variety import MAX_OPTIONS, Choice
from gladiator_engine.game.items import ITEMS, NO_ITEM, item_id
from gladiator_engine.game.layout import MAX_PILLARS, MAX_POOLS, MAX_WALLS
from gladiator_engine.game.observation import MAX_MOBS

MAX_SIZE = 96
LIMITS = {
    "count": (0, MAX_MOBS),
    "total": (1, MAX_MOBS),
    "distance": (2, 2 * MAX_SIZE),
    "size": (7, MAX_SIZE),
    "pillars": (0, MAX_PILLARS),
    "pillar_width": (1, 8),
    "walls": (0, MAX_WALLS),
    "wall_length": (2, MAX_SIZE),
    "wall_height": (1, 32),
    "lava": (0, MAX_POOLS),
    "lava_width": (1, 16),
    "arrows": (0, 64),
    "armour_pieces": (0, 4),
}
_SWITCHES = ("armed", "bow")
_MADE_OF = {"sword": "_sword", "armour": "_helmet"}
KEYS = (*LIMITS, *_SWITCHES, *_MADE_OF)
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:(?:-|\N{EN DASH}|\.\.|to)\s*(\d{1,9})\s*)?", re.ASCII)


def read_choices(table: dict[str, Any], *others: str) -> dict[str, Choice]:
    """`others` are further keys that the table may have."""
    for key in table.keys() - {*KEYS, *others}:
        raise unknown("key", key, (*KEYS, *others))
    if "count" in table and "total" in table:
        raise GladiatorError("Give either count (of each kind of mob) or total (of all kinds), not both.")
    return {key: _choice(key, value) for key, value in table.items() if key in KEYS}


def _choice(key: str, value: Any) -> Choice:
    options = value if isinstance(value, list) else [value]
    if not 1 <= len(options) <= MAX_OPTIONS:
        raise GladiatorError(f"{key} needs 1 to {MAX_OPTIONS} choices, not {len(options)}.")
    if key in LIMITS:
        return tuple(_range(key, option) for option in options)
    numbers = (_switch(key, option) if key in _SWITCHES else _item(key, option) for option in options)
    return tuple((number, number) for number in numbers)


def _range(key: str, option: Any) -> tuple[int, int]:
    least, most = LIMITS[key]
    is_whole = isinstance(option, float) and option.is_integer()
    found = _RANGE.fullmatch(str(int(option) if is_whole else option))
    low, high = (int(found[1]), int(found[2] or found[1])) if found else (-1, -1)
    if not least <= low <= high <= most:
        raise GladiatorError(
            f"{key} takes whole numbers from {least} to {most}, or a rising range such as "
            f'"{least}-{min(most, least + 4)}". It has {option!r}.'
        )
    return low, high


def _switch(key: str, option: Any) -> int:
    if (text := str(option).strip().casefold()) not in ("true", "false"):
        raise GladiatorError(f"{key} takes true, false or a list of them. It has {option!r}.")
    return int(text == "true")


def _item(key: str, option: Any) -> int:
    ending = _MADE_OF[key]
    items = {
        item.name.removesuffix(ending): item_id(item.name) for item in ITEMS if item.name.endswith(ending)
    }
    items["none"] = NO_ITEM
    if (name := str(option).strip().casefold().removesuffix("_sword" * (key == "sword"))) not in items:
        raise unknown(key, str(option), items)
    return items[name]
