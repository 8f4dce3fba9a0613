"""Adds to a frame what only the simulator knows."""

from typing import Any

from msgspec.structs import replace

from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import Figure, Frame
from gladiator_engine.fights.framing import listed_slots
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.rules import CAUSES, EFFECTS
from gladiator_engine.game.species import mob_kind
from gladiator_engine.sim.mobs.creeper import FUSE_TICKS
from gladiator_engine.sim.state import NOBODY, PLAYER, World

_BLAZE, _CREEPER, _GHAST, _SKELETON = map(mob_kind, ("blaze", "creeper", "ghast", "skeleton"))


def with_detail(frame: Frame, world: World) -> Frame:
    slots = listed_slots(raw(world)["seen"])
    own = raw(world)  # reading a field by name is many times faster than as an attribute
    creatures, using, known = own["creatures"], own["client"]["using"], own["player"]
    player = _marked(frame.player, creatures[PLAYER])
    if using != NOBODY:
        held = ITEMS[known["inventory"][using]["thing"]].name
        player = replace(player, marks=(*player.marks, "drawing" if held == "bow" else "blocking"))
    return replace(
        frame,
        player=player,
        mobs=tuple(_marked(mob, creatures[slot + 1]) for mob, slot in zip(frame.mobs, slots, strict=True)),
        fires=tuple(
            {*frame.fires, *((x, z) for x, _, z, _, _ in own["fires"][: own["fire_count"]].tolist())}
        ),
        last_hurt_by=CAUSES[known["last_cause"]] if known["damage"].any() else None,
    )


def _marked(figure: Figure, own: Any) -> Figure:
    if figure.life <= 0:
        return figure
    kind, affected = own["kind"], int(own["affected"])
    states = {
        "burning": own["fire"] > 0,
        "baby": own["baby"],
        "calm": own["index"] != PLAYER and own["target"] == NOBODY,
        "drawing": kind == _SKELETON and own["stage"] > 0,
        "drinking": own["drinking"] > 0,
        "charging": (kind == _BLAZE and own["stage"] > 0) or (kind == _GHAST and own["timer"] > 10),
    }
    effects = (name for effect, name in enumerate(EFFECTS) if affected >> effect & 1)
    fuse = int(own["fuse"]) / FUSE_TICKS if kind == _CREEPER else 0.0
    return replace(figure, marks=(*effects, *(name for name, holds in states.items() if holds)), fuse=fuse)
