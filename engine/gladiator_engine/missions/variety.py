"""From the `[vary]` table and the mission's stage to a `Variety` that every fight can be drawn from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.drawing import CELLS_ACROSS, GAP
from gladiator_engine.fights.scenario import MAX_LINEUPS, Lineup, Opponent
from gladiator_engine.fights.variety import Choice, FightVariety, Rectangle, Variety, least_of, most_of
from gladiator_engine.game.items import ARMOUR, ARROWS, BOOTS_SLOT, BOW, HELMET_SLOT, ITEMS, SWORD, item_id
from gladiator_engine.game.layout import ARROWS_SLOT, BLOCKS, BOW_SLOT, SWORD_SLOT
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import CUBE, Landscape, Placement, Seat, Stage
from gladiator_engine.missions.choices import KEYS, MAX_SIZE, read_choices
from gladiator_engine.missions.opponents import Opponents, parse_groups
from gladiator_engine.missions.terrain import cell_slices, with_blocks
from gladiator_engine.sim.rooms import find_room

MAX_OWN_CELLS = 1 << 18  # since each of many worlds has a copy
_MARGIN = 2
_DEFAULTS: dict[str, Choice] = dict.fromkeys(KEYS, ()) | {
    "distance": ((6, 16),),
    "pillar_width": ((1, 2),),
    "wall_length": ((5, 13),),
    "wall_height": ((3, 3),),
    "lava_width": ((2, 3),),
    "armour_pieces": ((4, 4),),
}
_DETAIL_OF = {
    "pillar_width": "pillars",
    "wall_length": "walls",
    "wall_height": "walls",
    "lava_width": "lava",
    "armour_pieces": "armour",
}
_SLOTS = {
    "sword": (SWORD, (SWORD_SLOT,)),
    "bow": (BOW, (BOW_SLOT,)),
    "arrows": (ARROWS, (ARROWS_SLOT,)),
    "armour": (ARMOUR, tuple(range(BOOTS_SLOT, HELMET_SLOT + 1))),
}

Group = tuple[int, ...]


def listed_fights(opponents: Opponents) -> list[tuple[Group, dict[str, Choice]]]:
    """The kinds of mob in each of `[[vary.fights]]`, with its own choices."""
    tables: Any = (opponents.vary or {}).get("fights", [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise GladiatorError("Begin each of the fights with [[vary.fights]].")
    if tables and opponents.mobs is not None:
        raise GladiatorError("Both mobs and [[vary.fights]] say who is fought. Keep one.")
    fights = []
    for number, table in enumerate(tables, 1):
        try:
            choices, mobs = read_choices(table, "mobs"), table.get("mobs")
            if not (isinstance(mobs, str | list) and all(isinstance(entry, str) for entry in mobs)):
                raise GladiatorError('It needs mobs, such as mobs = "zombie+skeleton".')
            fights += [(group, choices) for group in parse_groups(mobs)]
        except GladiatorError as error:
            raise GladiatorError(f"In number {number} of [[vary.fights]]: {error}") from None
    if len(fights) > MAX_LINEUPS:
        raise GladiatorError(f"[[vary.fights]] may come to {MAX_LINEUPS} fights in turn, not {len(fights)}.")
    return fights


def fights_of(
    opponents: Opponents, listed: Sequence[tuple[Group, dict[str, Choice]]], count: int | None, armed: bool
) -> tuple[FightVariety, ...]:
    """A fight's own choices go before those of `[vary]`, and the command line's before both."""
    table = opponents.vary or {}
    for key in ("places", "spread", "keep_away"):
        if getattr(opponents, key):
            raise GladiatorError(f"With [vary], its distance says where the mobs start. Remove {key}.")
    usual = read_choices(table, "start", "fights")
    for own in [own for _, own in listed_fights(opponents)] + [usual]:
        everywhere = [usual, *(one for _, one in listed_fights(opponents))] if own is usual else [usual, own]
        for detail in own.keys() & _DETAIL_OF:
            if not any(_DETAIL_OF[detail] in one for one in everywhere):
                raise GladiatorError(f"{detail} does nothing without {_DETAIL_OF[detail]}.")
    if opponents.count != 1 and usual.keys() & {"count", "total"}:
        raise GladiatorError("The number of mobs is given both in [vary] and above it. Keep one.")
    if opponents.armed and any(
        "armed" in one for one in (usual, *(own for _, own in listed_fights(opponents)))
    ):
        raise GladiatorError("armed is given both in [vary] and above it. Keep one.")
    fights = []
    for kinds, own in listed:
        choices = dict(_DEFAULTS)
        asked = {} if count is None else {"count": ((count, count),)}
        for layer in ({"count": ((opponents.count,) * 2,)}, usual, own, asked):
            if layer.keys() & {"count", "total"}:
                choices |= {"count": (), "total": ()}
            choices |= layer
        if not kinds:
            choices |= {"count": (), "total": ()}
        fights.append(FightVariety(kinds, **choices | ({"armed": ((1, 1),)} if armed else {})))
    return tuple(fights)


def most_mobs(fight: FightVariety) -> int:
    return most_of(fight.total) + most_of(fight.count) * len(fight.kinds)


def largest_lineup(fight: FightVariety, stage: Stage) -> Lineup:
    """With every kind that may come. Their places are drawn for each fight."""
    kinds = islice(cycle(fight.kinds), max(most_mobs(fight), len(fight.kinds)))
    return tuple(Opponent(kind, (stage.start,)) for kind in kinds)


def with_variety(
    stage: Stage, opponents: Opponents, fights: tuple[FightVariety, ...], drawn: Sequence[Placement]
) -> tuple[Stage, Variety]:
    """The stage has the fullest equipment of any fight. Whatever stands at the `drawn` places stays there."""
    start = (opponents.vary or {}).get("start", False)
    if not isinstance(start, bool):
        raise GladiatorError(f"start takes true or false, not {start!r}.")
    if start and (opponents.scatter or opponents.swap_places is not None):
        raise GladiatorError("start = true draws the players' places, so remove scatter and swap_places.")
    room = find_room(stage.landscape, stage.start)
    if "y0" not in room:
        raise GladiatorError("[vary] needs a level floor of whole blocks under the player's start.")
    area, floor, roof = (room["x0"], room["z0"], room["x1"], room["z1"]), room["y0"], room["y1"]
    kept = [_around(at, 1) for at in (*drawn, *(item.at for item in stage.items))]
    kept += [] if start else [_around(seat.start, 0.5 + opponents.scatter) for seat in stage.seats]
    kept = [one for one in kept if _overlap(one, area)]
    changes_blocks = any(fight.changes_blocks for fight in fights)
    landscape, blocks = with_blocks(stage.landscape, *BLOCKS) if changes_blocks else (stage.landscape, (0, 0))
    variety = Variety(fights, area, floor, roof, tuple(kept), start, *blocks)
    for fight in fights:
        _check_room(variety, fight, stage)
    if changes_blocks:
        landscape = _cut_down(landscape, variety)
    first, *others = (_fullest(seat, fights) for seat in stage.seats)
    varied = replace(stage, **vars(first), others=tuple(others), landscape=landscape, rebuilt=changes_blocks)
    return replace(varied, most_arrows=max(most_of(fight.arrows) for fight in fights)), variety


def _around(at: Placement, reach: float) -> Rectangle:
    return (
        math.floor(at.x - reach),
        math.floor(at.z - reach),
        math.ceil(at.x + reach),
        math.ceil(at.z + reach),
    )


def _overlap(one: Rectangle, other: Rectangle) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _check_room(variety: Variety, fight: FightVariety, stage: Stage) -> None:
    (x0, z0, x1, z1), height = variety.area, variety.roof - variety.floor
    width, depth = x1 - x0, z1 - z0
    if most_of(fight.size) > min(width, depth) or max(width, depth) > MAX_SIZE:
        limit = f"size goes up to {most_of(fight.size)}" if max(width, depth) <= MAX_SIZE else ""
        raise GladiatorError(
            f"The empty room round the player's start is {width} by {depth}, and "
            f"{limit or f'[vary] takes one of at most {MAX_SIZE} by {MAX_SIZE}'}."
        )
    if fight.size:
        width = depth = least_of(fight.size)
        left, top = (x0 + x1 - width) // 2, (z0 + z1 - depth) // 2
        for one in variety.kept:
            x, z = (one[0] + one[2]) / 2, (one[1] + one[3]) / 2
            if not (left <= max(x0, one[0]) and min(x1, one[2]) <= left + width) or not (
                top <= max(z0, one[1]) and min(z1, one[3]) <= top + depth
            ):
                raise GladiatorError(
                    f"A room of size {width} would shut out what the mission puts near x = {x:g}, z = {z:g}. "
                    "Raise size, or move that towards the middle. For a player, start = true will do."
                )
    _check_fit(variety, fight, stage, width, depth)
    for species in (SPECIES[kind] for kind in fight.kinds):
        if species.height > height:
            raise GladiatorError(f"A {species.key} does not fit in a room that is {height} high.")
    if most_of(fight.lava):
        below = cell_slices(
            (x0, variety.floor - 2, z0), (x1 - 1, variety.floor - 2, z1 - 1), stage.landscape.origin
        )
        under = stage.landscape.cells[below]
        if not under.size or any(stage.landscape.palette[one].boxes != (CUBE,) for one in np.unique(under)):
            raise GladiatorError("lava lies in the floor, so it needs solid blocks under the floor.")


def _check_fit(variety: Variety, fight: FightVariety, stage: Stage, width: int, depth: int) -> None:
    """In the fight's smallest room."""
    room = f"a room of {width} by {depth}"
    across = max((CELLS_ACROSS[kind] for kind in fight.kinds), default=1)
    if 2 * most_mobs(fight) * across**2 > width * depth or across > min(width, depth):
        raise GladiatorError(f"{most_mobs(fight)} of those mobs would fill more than half of {room}.")
    furthest = math.hypot(width - 1, depth - 1)
    if (least := max(low for low, _ in fight.distance)) > furthest:
        raise GladiatorError(f"Nobody can start at a distance of {least} in {room}. Lower distance.")
    for number, key in ((fight.pillars, "pillar_width"), (fight.lava, "lava_width")):
        if most_of(number) and least_of(getattr(fight, key)) + 2 * GAP > min(width, depth):
            raise GladiatorError(f"{key} leaves no way round in {room}.")


def _cut_down(landscape: Landscape, variety: Variety) -> Landscape:
    """To the room and all that the mission draws. Beyond them the flat world goes on as before."""
    (left, bottom, back), (x0, z0, x1, z1) = landscape.origin, variety.area
    drawn = landscape.cells != landscape.layers[bottom : bottom + len(landscape.cells), None, None]
    drawn[cell_slices((x0, variety.floor - 1, z0), (x1 - 1, variety.roof - 1, z1 - 1), landscape.origin)] = (
        True
    )
    box = tuple(slice(max(0, axis.min() - _MARGIN), axis.max() + _MARGIN + 1) for axis in drawn.nonzero())
    if landscape.cells[box].size > MAX_OWN_CELLS:
        raise GladiatorError(
            f"A room can vary only if the mission's drawing is within {MAX_OWN_CELLS:,} blocks."
        )
    origin = left + int(box[2].start), bottom + int(box[0].start), back + int(box[1].start)
    return replace(
        landscape, origin=origin, cells=landscape.cells[box].copy(), light=landscape.light[box].copy()
    )


def _fullest(seat: Seat, fights: Sequence[FightVariety]) -> Seat:
    """What some fights vary and others do not stays as the mission has it."""
    inventory = dict(seat.inventory)
    for key, (use, slots) in _SLOTS.items():
        choices = [getattr(fight, key) for fight in fights]
        for slot, (name, _) in seat.inventory.items() if any(choices) else ():
            if (ITEMS[item_id(name)].use == use) != (slot in slots):
                raise GladiatorError(
                    f"{key} varies in slot {' and '.join(map(str, slots))} alone, but the mission has {name} "
                    f"in slot {slot}. Move or remove it."
                )
        if all(choices) and (most := max(map(most_of, choices))) and key != "armour":
            name = {"sword": ITEMS[most].name, "bow": "bow", "arrows": "arrow"}[key]
            inventory[slots[0]] = name, most if key == "arrows" else 1
    return replace(seat, inventory=inventory)
