"""Reads the `[vary]` table. A key has a value, a range such as "3-8", or a list to draw from."""

import re
from collections.abc import Sequence
from typing import Any

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.scenario import MAX_LINEUPS
from gladiator_engine.fights.variety import MAX_OPTIONS, Choice, FightVariety
from gladiator_engine.game.items import ITEMS, NO_ITEM, item_id
from gladiator_engine.game.layout import MAX_PILLARS, MAX_POOLS, MAX_WALLS
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.missions.opponents import Opponents, parse_groups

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

_DEFAULTS: dict[str, Choice] = dict.fromkeys(KEYS, ()) | {
    "distance": ((6, 16),),
    "pillar_width": ((1, 2),),
    "wall_length": ((5, 13),),
    "wall_height": ((3, 3),),
    "lava_width": ((2, 3),),
    "armour_pieces": ((4, 4),),
}
_NO_MOBS: dict[str, Choice] = {"count": (), "total": ()}
_DETAIL_OF = {
    "pillar_width": "pillars",
    "wall_length": "walls",
    "wall_height": "walls",
    "lava_width": "lava",
    "armour_pieces": "armour",
}

Group = tuple[int, ...]  # kinds of mob that come together
Listed = Sequence[tuple[Group, dict[str, Choice]]]  # each with its own choices


def listed_fights(opponents: Opponents) -> Listed:
    """Those of `[[vary.fights]]`."""
    tables: Any = (opponents.vary or {}).get("fights", [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise GladiatorError("Begin each of the fights with [[vary.fights]].")
    if tables and opponents.mobs is not None:
        raise GladiatorError("Both mobs and [[vary.fights]] say who is fought. Keep one.")
    fights = []
    for number, table in enumerate(tables, 1):
        try:
            choices, mobs = _read_choices(table, "mobs"), table.get("mobs")
            if not (isinstance(mobs, str | list) and all(isinstance(entry, str) for entry in mobs)):
                raise GladiatorError('It needs mobs, such as mobs = "zombie+skeleton".')
            fights += [(group, choices) for group in parse_groups(mobs)]
        except GladiatorError as error:
            raise GladiatorError(f"In number {number} of [[vary.fights]]: {error}") from None
    if len(fights) > MAX_LINEUPS:
        raise GladiatorError(f"[[vary.fights]] may come to {MAX_LINEUPS} fights in turn, not {len(fights)}.")
    return fights


def fights_of(
    opponents: Opponents, listed: Listed, count: int | None, armed: bool
) -> tuple[FightVariety, ...]:
    """A fight's own choices go before those of `[vary]`, and the command line's before both."""
    usual = _read_choices(opponents.vary or {}, "start", "fights")
    _check_all_are_used(opponents, usual, [own for _, own in listed_fights(opponents)])
    asked = ({} if count is None else {"count": ((count, count),)}) | ({"armed": ((1, 1),)} if armed else {})
    fights = []
    for kinds, own in listed:
        choices = _DEFAULTS | {"count": ((opponents.count, opponents.count),)}
        for layer in (usual, own, asked, {} if kinds else _NO_MOBS):
            choices |= (_NO_MOBS if layer.keys() & _NO_MOBS else {}) | layer
        fights.append(FightVariety(kinds, **choices))
    return tuple(fights)


def _check_all_are_used(
    opponents: Opponents, usual: dict[str, Choice], owns: list[dict[str, Choice]]
) -> None:
    for key in ("places", "spread", "keep_away"):
        if getattr(opponents, key):
            raise GladiatorError(f"With [vary], its distance says where the mobs start. Remove {key}.")
    anywhere = set(usual).union(*owns)
    for keys, in_force in ((usual, anywhere), *((own, {*usual, *own}) for own in owns)):
        for detail in keys.keys() & _DETAIL_OF:
            if _DETAIL_OF[detail] not in in_force:
                raise GladiatorError(f"{detail} does nothing without {_DETAIL_OF[detail]}.")
    if opponents.count != 1 and usual.keys() & _NO_MOBS:
        raise GladiatorError("The number of mobs is given both in [vary] and above it. Keep one.")
    if opponents.armed and "armed" in anywhere:
        raise GladiatorError("armed is given both in [vary] and above it. Keep one.")


def _read_choices(table: dict[str, Any], *others: str) -> dict[str, Choice]:
    """`others` are further keys that the table may have."""
    for key in table.keys() - {*KEYS, *others}:
        if key in Opponents.__struct_fields__:
            raise GladiatorError(f"{key} belongs above the line that says [vary].")
        if key == "start":
            raise GladiatorError("start is the same for all fights. Put it straight below [vary].")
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
