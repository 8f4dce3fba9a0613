"""Draws the layout of a varied fight: its room, its equipment, and who stands where.

Pillars, walls and pools keep two blocks apart, and none reaches across the room. So nobody is sealed off.
"""

import math
from typing import Annotated

from gladiator_engine.compiled.chance import LAYOUT_STREAM, Chance, below, reseed
from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import Array, Int16, Record, overwrite
from gladiator_engine.fights.variety import MAX_OPTIONS
from gladiator_engine.game.controls import Spawn
from gladiator_engine.game.items import HELMET_SLOT, NO_ITEM, item_id
from gladiator_engine.game.layout import ARROWS_SLOT, BOW_SLOT, SWORD_SLOT, FightLayout, Patch
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.species import PLAYER_KIND, SPECIES

GAP = 2  # cells, which a spider needs
CELLS_ACROSS = tuple(math.ceil(species.width) for species in SPECIES)
_TRIES = 24
_BOW, _ARROW = item_id("bow"), item_id("arrow")
_IN_A_BLOCK, _CROWDED = 1e9, 1e3  # how bad a place is, beside the blocks by which it is too near or far


class ChoiceRow(Record):
    count: Int16
    lows: Annotated[Array[Int16], MAX_OPTIONS]
    highs: Annotated[Array[Int16], MAX_OPTIONS]


class FightRow(Record):
    """A `FightVariety`."""

    kind_count: int
    kinds: Annotated[Array[Int16], MAX_MOBS]
    count: ChoiceRow
    total: ChoiceRow
    armed: ChoiceRow
    distance: ChoiceRow
    room_size: ChoiceRow
    pillars: ChoiceRow
    pillar_width: ChoiceRow
    walls: ChoiceRow
    wall_length: ChoiceRow
    wall_height: ChoiceRow
    lava: ChoiceRow
    lava_width: ChoiceRow
    sword: ChoiceRow
    bow: ChoiceRow
    arrows: ChoiceRow
    armour: ChoiceRow
    armour_pieces: ChoiceRow


class Drawing(Record):
    """A `Variety`, and the layout of the present fight."""

    drawer: int  # the addresses of `draw_layout` and `build_layout`, which only varied missions compile
    builder: int
    seed: int
    fight: int
    chance: Chance
    area: Patch  # its block is that of the walls
    lava_block: int
    fights: Array[FightRow]
    ordered: Array[FightRow]  # one, for a fight whose opponents have been ordered
    kept: Array[Patch]
    layouts: Array[FightLayout]  # one, or none if nothing varies


@entry
def draw_layout(drawing: Drawing, fight: FightRow) -> float:
    chance, layout = drawing.chance, drawing.layouts[0]
    reseed(chance, drawing.seed, drawing.fight, LAYOUT_STREAM)
    _draw_lineup(chance, fight, layout)
    _draw_equipment(chance, fight, layout)
    _draw_size(drawing, fight, layout)
    _draw_obstacles(drawing, fight, layout)
    option = below(chance, fight.distance.count)
    near, far = fight.distance.lows[option] - 0.5, fight.distance.highs[option] + 0.5
    if layout.moves_players:
        for index in range(layout.player_count):
            layout.players[index].kind = PLAYER_KIND
            _place(drawing, layout.players[index], index, 0, near, far)
        _take_turns(chance, layout)
    for index in range(layout.mob_count):
        _place(drawing, layout.mobs[index], layout.player_count, index, near, far)
    return 0.0


@kernel
def _between(chance: Chance, low: int, high: int) -> int:
    return low + below(chance, high - low + 1)


@kernel
def _draw(chance: Chance, choice: ChoiceRow) -> int:
    option = below(chance, choice.count)
    return _between(chance, choice.lows[option], choice.highs[option])


@kernel
def _draw_lineup(chance: Chance, fight: FightRow, layout: FightLayout) -> None:
    count = 0
    while count == 0 and fight.kind_count > 0:
        for _ in range(_draw(chance, fight.total)):
            layout.mobs[count].kind, count = fight.kinds[below(chance, fight.kind_count)], count + 1
        for index in range(fight.kind_count):
            for _ in range(_draw(chance, fight.count)):
                layout.mobs[count].kind, count = fight.kinds[index], count + 1
    layout.mob_count, armed = count, _draw(chance, fight.armed) == 1
    for index in range(count):
        layout.mobs[index].armed = armed


@kernel
def _draw_equipment(chance: Chance, fight: FightRow, layout: FightLayout) -> None:
    layout.item_count = 0
    if fight.sword.count:
        _give(layout, SWORD_SLOT, _draw(chance, fight.sword), 1)
    if fight.bow.count:
        _give(layout, BOW_SLOT, _BOW, _draw(chance, fight.bow))
    if fight.arrows.count:
        _give(layout, ARROWS_SLOT, _ARROW, _draw(chance, fight.arrows))
    if fight.armour.count:
        helmet, pieces = _draw(chance, fight.armour), _draw(chance, fight.armour_pieces)
        for piece in range(4):
            _give(layout, HELMET_SLOT - piece, helmet - piece, int(helmet != NO_ITEM and piece < pieces))


@kernel
def _give(layout: FightLayout, slot: int, kind: int, count: int) -> None:
    given, has_any = layout.items[layout.item_count], kind != NO_ITEM and count > 0
    given.slot, given.kind, given.count = slot, kind * has_any, count * has_any
    layout.item_count += 1


@kernel
def _draw_size(drawing: Drawing, fight: FightRow, layout: FightLayout) -> None:
    """A smaller room lies in the middle of the mission's."""
    chance, area, room, size = drawing.chance, drawing.area, layout.room, fight.room_size
    overwrite(room, area)
    layout.patch_count = 0
    if size.count:
        option = below(chance, size.count)
        width = _between(chance, size.lows[option], size.highs[option])
        depth = _between(chance, size.lows[option], size.highs[option])
        room.x0, room.z0 = (area.x0 + area.x1 - width) // 2, (area.z0 + area.z1 - depth) // 2
        room.x1, room.z1 = room.x0 + width, room.z0 + depth
        x0, z0 = max(area.x0, room.x0 - 1), max(area.z0, room.z0 - 1)
        x1, z1 = min(area.x1, room.x1 + 1), min(area.z1, room.z1 + 1)
        _add(layout, x0, z0, x1, room.z0)
        _add(layout, x0, room.z1, x1, z1)
        _add(layout, x0, z0, room.x0, z1)
        _add(layout, room.x1, z0, x1, z1)
    layout.side_count = layout.patch_count


@kernel
def _add(layout: FightLayout, x0: int, z0: int, x1: int, z1: int) -> None:
    """From the floor to the roof."""
    if x0 < x1 and z0 < z1:
        patch = layout.patches[layout.patch_count]
        overwrite(patch, layout.room)
        patch.x0, patch.z0, patch.x1, patch.z1 = x0, z0, x1, z1
        layout.patch_count += 1


@kernel
def _draw_obstacles(drawing: Drawing, fight: FightRow, layout: FightLayout) -> None:
    """The largest first. One that finds no room is left out."""
    chance, room = drawing.chance, layout.room
    for _ in range(_draw(chance, fight.walls)):
        length, along_x = _draw(chance, fight.wall_length), below(chance, 2) == 0
        width = min(length, room.x1 - room.x0 - GAP) if along_x else 1
        depth = 1 if along_x else min(length, room.z1 - room.z0 - GAP)
        if _find_room(drawing, width, depth, 0):
            layout.patches[layout.patch_count - 1].y1 = min(
                room.y1, room.y0 + _draw(chance, fight.wall_height)
            )
    for _ in range(_draw(chance, fight.lava)):
        if _find_room(drawing, _draw(chance, fight.lava_width), _draw(chance, fight.lava_width), GAP):
            pool = layout.patches[layout.patch_count - 1]
            pool.y0, pool.y1, pool.block = room.y0 - 1, room.y0, drawing.lava_block
    for _ in range(_draw(chance, fight.pillars)):
        width = _draw(chance, fight.pillar_width)
        _find_room(drawing, width, width, GAP)


@kernel
def _find_room(drawing: Drawing, width: int, depth: int, margin: int) -> bool:
    """For one more patch. With no `margin` to the room's sides, one of its ends may touch a side."""
    chance, layout = drawing.chance, drawing.layouts[0]
    room = layout.room
    spare_x, spare_z = room.x1 - room.x0 - width, room.z1 - room.z0 - depth
    margin_x, margin_z = (margin if width > 1 else GAP), (margin if depth > 1 else GAP)
    for _ in range(_TRIES if spare_x >= 2 * margin_x and spare_z >= 2 * margin_z else 0):
        dx, dz = (
            _between(chance, margin_x, spare_x - margin_x),
            _between(chance, margin_z, spare_z - margin_z),
        )
        leaves_a_crack = dx == 1 or dz == 1 or spare_x - dx == 1 or spare_z - dz == 1
        x, z = room.x0 + dx, room.z0 + dz
        around = (x - GAP, z - GAP, x + width + GAP, z + depth + GAP)
        if not (
            leaves_a_crack or _meets_an_obstacle(layout, around, 0) or _meets_what_is_kept(drawing, around)
        ):
            _add(layout, x, z, x + width, z + depth)
            return True
    return False


@kernel
def _meets(patch: Patch, cells: tuple[int, int, int, int], margin: int) -> bool:
    x0, z0, x1, z1 = cells
    return (
        (patch.x0 - margin < x1)
        & (x0 < patch.x1 + margin)
        & (patch.z0 - margin < z1)
        & (z0 < patch.z1 + margin)
    )


@kernel
def _meets_an_obstacle(layout: FightLayout, cells: tuple[int, int, int, int], lava_margin: int) -> bool:
    for index in range(layout.side_count, layout.patch_count):
        patch = layout.patches[index]
        if _meets(patch, cells, lava_margin * (patch.y0 < layout.room.y0)):
            return True
    return False


@kernel
def _meets_what_is_kept(drawing: Drawing, cells: tuple[int, int, int, int]) -> bool:
    for patch in drawing.kept:  # noqa: SIM110  (a kernel cannot have a generator)
        if _meets(patch, cells, 0):
            return True
    return False


@kernel
def _place(drawing: Drawing, body: Spawn, players: int, mobs: int, near: float, far: float) -> None:
    """After that many players and mobs. If no place is as it should be, it takes the least bad."""
    chance, layout, across = drawing.chance, drawing.layouts[0], CELLS_ACROSS[body.kind]
    room = layout.room
    columns, rows = room.x1 - room.x0 - across + 1, room.z1 - room.z0 - across + 1
    cells, best, least, tried = columns * rows, 0, math.inf, 0
    cell = 0
    while least > 0 and (tried < _TRIES + cells or least >= _IN_A_BLOCK):
        if tried == _TRIES + cells:  # a ghast, among pillars
            layout.patch_count, tried = layout.patch_count - 1, _TRIES
        cell, tried = below(chance, cells) if tried < _TRIES else (cell + 1) % cells, tried + 1
        x, z = room.x0 + cell % columns, room.z0 + cell // columns
        fault = _fault(drawing, (x, z, x + across, z + across), players, mobs, near, far)
        if fault < least:
            best, least = cell, fault
    body.x, body.z = room.x0 + best % columns + across / 2, room.z0 + best // columns + across / 2
    body.y, body.yaw = room.y0, float(below(chance, 360) - 180)


@kernel
def _fault(
    drawing: Drawing, cells: tuple[int, int, int, int], players: int, mobs: int, near: float, far: float
) -> float:
    layout, half = drawing.layouts[0], (cells[2] - cells[0]) / 2
    if _meets_an_obstacle(layout, cells, 1):
        return _IN_A_BLOCK
    x, z, nearest = cells[0] + half, cells[1] + half, math.inf
    for index in range(players):
        dx, dz = layout.players[index].x - x, layout.players[index].z - z
        nearest = min(nearest, math.sqrt(dx * dx + dz * dz))
    fault = max(0.0, near - nearest, nearest - far) if players else 0.0
    for index in range(mobs):
        mob = layout.mobs[index]
        if max(abs(mob.x - x), abs(mob.z - z)) < half + CELLS_ACROSS[mob.kind] / 2:
            return fault + _CROWDED
    return fault + _CROWDED * _meets_what_is_kept(drawing, cells)


@kernel
def _take_turns(chance: Chance, layout: FightLayout) -> None:
    """The first to be placed is more often near a wall, so the players then draw for the places."""
    for index in range(1, layout.player_count):
        one, other = layout.players[index], layout.players[below(chance, index + 1)]
        one.x, one.z, other.x, other.z = other.x, other.z, one.x, one.z
