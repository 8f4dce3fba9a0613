"""Writes a `Variety` into the records that compiled code draws from."""

from dataclasses import asdict
from typing import Any

from gladiator_engine.compiled.records import Array, assign, attach, overwrite, raw
from gladiator_engine.fights.drawing import Drawing, FightRow, draw_layout
from gladiator_engine.fights.variety import FightVariety, Variety
from gladiator_engine.game.layout import FightLayout, Patch
from gladiator_engine.game.stage import Stage
from gladiator_engine.sim.layouts import build_layout


def set_up_drawing(drawing: Drawing, variety: Variety | None, stage: Stage) -> None:
    attach(drawing, "layouts", FightLayout.many(1 if variety else 0))
    if variety is None:
        return
    kept = Patch.many(len(variety.kept))
    for patch, (x0, z0, x1, z1) in zip((drawing.area, *kept), (variety.area, *variety.kept), strict=True):
        assign(patch, x0=x0, z0=z0, x1=x1, z1=z1, y0=variety.floor, y1=variety.roof, block=variety.wall_block)
    attach(drawing, "kept", kept, shared=True)
    attach(drawing, "fights", _rows_of(variety.fights), shared=True)
    attach(drawing, "ordered", FightRow.many(1))
    drawing.lava_block, layout = variety.lava_block, drawing.layouts[0]
    assign(layout, moves_players=variety.start, player_count=len(stage.players))
    for spawn, player in zip(layout.players, stage.players, strict=False):
        assign(spawn, x=player.start.x, y=player.start.y, z=player.start.z, yaw=player.start.yaw)
    assign(drawing, **_addresses())


def link_drawings(drawings: Any) -> None:
    """An array of them, which may have come from another process."""
    for name, address in _addresses().items() if drawings[0]["drawer"] else ():
        drawings[name] = address


def _addresses() -> dict[str, int]:
    return {"drawer": draw_layout.address(), "builder": build_layout.address()}


def order_fight(drawings: list[Drawing], variety: Variety) -> None:
    """Its first fight."""
    row = _rows_of(variety.fights[:1])[0]
    for drawing in drawings:
        overwrite(drawing.ordered[0], row)


def _rows_of(fights: tuple[FightVariety, ...]) -> Array[FightRow]:
    rows = FightRow.many(len(fights))
    for row, fight in zip(raw(rows), fights, strict=True):
        choices = asdict(fight)
        assign(row, kind_count=len(fight.kinds), kinds=choices.pop("kinds"))
        choices["room_size"] = choices.pop("size")  # NumPy has taken that name
        for name, choice in choices.items():
            lows, highs = [low for low, _ in choice], [high for _, high in choice]
            assign(row[name], count=len(choice), lows=lows, highs=highs)
    return rows
