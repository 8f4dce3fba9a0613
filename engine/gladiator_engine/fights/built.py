"""The stage of one varied fight, for whatever is not the simulator: the monitor, pictures and Minecraft."""

from dataclasses import replace

from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import BuiltRoom, Frame
from gladiator_engine.fights.referee import Referee
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.layout import BLOCKS, FightLayout
from gladiator_engine.game.stage import Placement, PlayerStart, Stage
from gladiator_engine.missions.light import light_of
from gladiator_engine.missions.terrain import cell_slices, with_blocks

_latest: list[tuple[Stage, BuiltRoom, Stage]] = []


def built_room(referee: Referee) -> BuiltRoom | None:
    """Of the referee's present fight, if blocks were added for it."""
    layouts = raw(referee.drawing.layouts)
    return room_in(layouts[0]) if len(layouts) and layouts["patch_count"][0] else None


def room_in(layout: FightLayout) -> BuiltRoom:
    patches, start = raw(layout.patches)[: layout.patch_count].tolist(), layout.players[0]
    floor = int(layout.room.y0)
    boxes = (
        (x0, y0, z0, x1 - 1, y1 - 1, z1 - 1, BLOCKS[y0 < floor]) for x0, z0, x1, z1, y0, y1, _ in patches
    )
    return BuiltRoom(float(start.x), float(start.z), tuple(boxes))


def stage_in(stage: Stage, frame: Frame | None) -> Stage:
    """With the blocks of the frame's fight. It is the same object for as long as that fight is asked for."""
    if frame is None or frame.room is None:
        return stage
    for before, room, after in _latest:
        if before is stage and room == frame.room:
            return after
    after = with_room(stage, frame.room)
    _latest[:] = [(stage, frame.room, after)]
    return after


def with_room(stage: Stage, room: BuiltRoom) -> Stage:
    landscape, indexes = with_blocks(stage.landscape, *BLOCKS)
    cells = landscape.cells.copy()
    for x0, y0, z0, x1, y1, z1, name in room.boxes:
        cells[cell_slices((x0, y0, z0), (x1, y1, z1), landscape.origin)] = indexes[BLOCKS.index(name)]
    above = landscape.layers[landscape.origin[1] + len(cells) :]
    light = light_of(cells, landscape.palette, not any(landscape.palette[one].opaque for one in above))
    start = replace(stage.start, x=room.x, z=room.z)
    return replace(stage, landscape=replace(landscape, cells=cells, light=light)).with_first(start=start)


def with_players(stage: Stage, layout: FightLayout) -> Stage:
    """With the players' places and equipment."""
    players = (_player_start(player, layout, role) for role, player in enumerate(stage.players))
    return replace(stage, players=tuple(players))


def _player_start(player: PlayerStart, layout: FightLayout, role: int) -> PlayerStart:
    inventory, at = dict(player.inventory), layout.players[role]
    for slot, kind, count in raw(layout.items)[: layout.item_count].tolist():
        inventory[slot] = ITEMS[kind].name, count
    inventory = {slot: stack for slot, stack in inventory.items() if stack[1]}
    return replace(
        player,
        start=Placement(*map(float, (at.x, at.y, at.z, at.yaw))) if layout.moves_players else player.start,
        inventory=inventory,
        enchantments={slot: levels for slot, levels in player.enchantments.items() if slot in inventory},
    )
