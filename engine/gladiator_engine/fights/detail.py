"""Adds to a frame what only the simulator knows."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import BuiltRoom, Figure, Frame
from gladiator_engine.fights.framing import listed_slots
from gladiator_engine.fights.poses import fuse_of, pose_of, zoom_of
from gladiator_engine.game.items import BOW, ITEMS, SHIELD, SWORD
from gladiator_engine.game.rules import CAUSES, EFFECTS
from gladiator_engine.game.species import SPECIES
from gladiator_engine.missions.blocks import make_block
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import changed_cells

MOST_CHANGED_BLOCKS = 4096  # in a frame
_BEDROCK_RESISTANCE = make_block("bedrock").resistance
_MARK_OF_USE = {BOW: "drawing", SWORD: "blocking", SHIELD: "blocking"}


def with_detail(frame: Frame, world: World, viewer: int = 0) -> Frame:
    """`viewer` is the player whose observation made the frame."""
    own = raw(world)  # reading a field by name is many times faster than as an attribute
    creatures, players = world.creatures, raw(world.players)
    known = players[viewer]
    slots = listed_slots(known["seen"])
    return replace(
        frame,
        player=_marked(frame.player, world, creatures[viewer]),
        mobs=tuple(
            _marked(mob, world, creatures[slot + (slot >= viewer)])
            for mob, slot in zip(frame.mobs, slots, strict=True)
        ),
        fires=tuple({*frame.fires, *((x, z) for x, z, *_ in own["fires"][: own["fire_count"]].tolist())}),
        last_hurt_by=CAUSES[known["last_cause"]] if known["damage"].any() else None,
        changed_blocks=_changed_blocks(own["terrain"], frame.room),
        darkness=int(own["darkness"]),
        eye=float(known["client"]["body"]["eye"]),
        zoom=float(zoom_of(world, known)),
    )


def _changed_blocks(terrain: Terrain, room: BuiltRoom | None) -> tuple[tuple[int, int, int, int], ...]:
    if terrain.changed_from >= terrain.changed_to:
        return ()
    changed, blocks = changed_cells(terrain)
    if room:  # whose blocks no fight makes
        built = raw(terrain.blocks)["lava"] | (raw(terrain.blocks)["resistance"] >= _BEDROCK_RESISTANCE)
        changed, blocks = changed[~built[blocks]], blocks[~built[blocks]]
    changed, blocks = changed[:MOST_CHANGED_BLOCKS], blocks[:MOST_CHANGED_BLOCKS]
    y, z, x = np.unravel_index(changed, (terrain.ny, terrain.nz, terrain.nx))
    columns = x + terrain.x0, y + terrain.y0, z + terrain.z0, blocks
    return tuple(zip(*(column.tolist() for column in columns), strict=True))


def _hands_of(world: World, own: Any) -> tuple[str, str]:
    """The item that a creature holds, and the mark for what a player is doing with one, if anything."""
    if not own["is_player"]:
        return ITEMS[own["weapon"]].name, ""
    player = raw(world.players)[own["index"]]
    kinds, slot, using = player["inventory"]["kind"], player["client"]["slot"], player["client"]["using"]
    doing = "" if using == NOBODY else _MARK_OF_USE.get(ITEMS[kinds[using]].use, "drinking")
    return ITEMS[kinds[slot]].name, doing


def _marked(figure: Figure, world: World, own: Any) -> Figure:
    yaw, stride, swing, fallen, hurt = map(float, pose_of(world, own))
    held, doing = _hands_of(world, own)
    figure = replace(figure, yaw=yaw, stride=stride, swing=swing, fallen=fallen, hurt=bool(hurt), held=held)
    if figure.life <= 0:
        return replace(figure, marks=("baby",)) if own["baby"] else figure
    behaviour = (
        None if own["is_player"] else SPECIES[own["kind"]].behaviour
    )  # which gives `stage` its meaning
    affected = int(own["affected"])
    states = {
        "burning": own["fire"] > 0,
        "baby": own["baby"],
        "calm": not own["is_player"] and own["target"] == NOBODY,
        "drawing": behaviour == "skeleton" and own["stage"] > 0,
        "drinking": own["drinking"] > 0,
        "charging": (behaviour == "blaze" and own["stage"] > 0)
        or (behaviour == "ghast" and own["timer"] > 10),
    }
    states |= {doing: True} if doing else {}
    effects = (name for effect, name in enumerate(EFFECTS) if affected >> effect & 1)
    fuse = float(fuse_of(own))
    return replace(
        figure, marks=(*figure.marks, *effects, *(name for name, holds in states.items() if holds)), fuse=fuse
    )
