"""From the `[vary]` table and the mission's stage to a `Variety` that every fight can be drawn from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.drawing import CELLS_ACROSS, GAP
from gladiator_engine.fights.scenario import Lineup, Opponent
from gladiator_engine.fights.variety import FightVariety, Rectangle, Variety, least_of, most_of
from gladiator_engine.game.items import ARMOUR, ARROWS, BOOTS_SLOT, BOW, HELMET_SLOT, ITEMS, SWORD, item_id
from gladiator_engine.game.layout import ARROWS_SLOT, BLOCKS, BOW_SLOT, SWORD_SLOT
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import CUBE, FIRE_BLOCK, Landscape, Placement, PlayerStart, Stage
from gladiator_engine.missions.choices import MAX_SIZE, fights_of
from gladiator_engine.missions.opponents import Opponents
from gladiator_engine.missions.terrain import cell_slices, with_blocks
from gladiator_engine.sim.rooms import find_room

MAX_OWN_CELLS = 1 << 18  # since each of many worlds has a copy
_MARGIN = 2
_SLOTS = {
    "sword": (SWORD, (SWORD_SLOT,)),
    "bow": (BOW, (BOW_SLOT,)),
    "arrows": (ARROWS, (ARROWS_SLOT,)),
    "armour": (ARMOUR, tuple(range(BOOTS_SLOT, HELMET_SLOT + 1))),
}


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
        raise GladiatorError("[vary] needs a level floor of whole blocks, not ice, under the player's start.")
    area, floor, roof = (room["x0"], room["z0"], room["x1"], room["z1"]), room["y0"], room["y1"]
    fires = np.argwhere(stage.landscape.cells == FIRE_BLOCK)[:, (2, 0, 1)] + stage.landscape.origin
    kept = [_around(at, 1) for at in (*drawn, *(item.at for item in stage.items))]
    kept += [(x, z, x + 1, z + 1) for x, y, z in fires.tolist() if y == floor]
    kept += [] if start else [_around(player.start, 0.5 + opponents.scatter) for player in stage.players]
    kept = [one for one in kept if _overlap(one, area)]
    possible = (*fights, *fights_of(opponents, [((), {})], None, False))  # an environment may order any mob
    changes_blocks = any(fight.changes_blocks for fight in possible)
    landscape, blocks = with_blocks(stage.landscape, *BLOCKS) if changes_blocks else (stage.landscape, (0, 0))
    variety = Variety(fights, area, floor, roof, tuple(kept), start, *blocks)
    for fight in fights:
        _check_room(variety, fight, stage)
    if changes_blocks:
        landscape = _cut_down(landscape, variety)
    players = tuple(_fullest(player, fights) for player in stage.players)
    varied = replace(stage, players=players, landscape=landscape, rebuilt=changes_blocks)
    return replace(varied, most_arrows=max(most_of(fight.arrows) for fight in possible)), variety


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
    room = cell_slices((x0, variety.floor - 1, z0), (x1 - 1, variety.roof - 1, z1 - 1), landscape.origin)
    drawn[room] = True
    box = tuple(slice(max(0, axis.min() - _MARGIN), axis.max() + _MARGIN + 1) for axis in drawn.nonzero())
    if landscape.cells[box].size > MAX_OWN_CELLS:
        raise GladiatorError(
            f"A room can vary only if the mission's drawing is within {MAX_OWN_CELLS:,} blocks."
        )
    origin = left + int(box[2].start), bottom + int(box[0].start), back + int(box[1].start)
    return replace(
        landscape, origin=origin, cells=landscape.cells[box].copy(), light=landscape.light[box].copy()
    )


def _fullest(player: PlayerStart, fights: Sequence[FightVariety]) -> PlayerStart:
    """What some fights vary and others do not stays as the mission has it."""
    inventory = dict(player.inventory)
    for key, (use, slots) in _SLOTS.items():
        choices = [getattr(fight, key) for fight in fights]
        for slot, (name, _) in player.inventory.items() if any(choices) else ():
            if (ITEMS[item_id(name)].use == use) != (slot in slots):
                where = f"slot {slots[0]}" if len(slots) == 1 else f"slots {slots[0]} to {slots[-1]}"
                raise GladiatorError(
                    f"{key} is drawn into {where}, but the mission has {name} in slot {slot}. Move it."
                )
        if all(choices) and (most := max(map(most_of, choices))) and key != "armour":
            name = {"sword": ITEMS[most].name, "bow": "bow", "arrows": "arrow"}[key]
            inventory[slots[0]] = name, most if key == "arrows" else 1
    return replace(player, inventory=inventory)
