"""Adds to a frame what only the simulator knows."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import Figure, Frame
from gladiator_engine.fights.framing import listed_slots
from gladiator_engine.fights.poses import fuse_of, pose_of, zoom_of
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.rules import CAUSES, EFFECTS
from gladiator_engine.game.species import mob_kind
from gladiator_engine.sim.state import NOBODY, PLAYER, Terrain, World

MOST_CHANGED_BLOCKS = 4096  # in a frame

_BLAZE, _GHAST, _SKELETON = map(mob_kind, ("blaze", "ghast", "skeleton"))


def with_detail(frame: Frame, world: World) -> Frame:
    slots = listed_slots(raw(world)["seen"])
    own = raw(world)  # reading a field by name is many times faster than as an attribute
    creatures, using, known = own["creatures"], own["client"]["using"], own["player"]
    player = _marked(frame.player, world, creatures[PLAYER])
    if using != NOBODY:
        held = ITEMS[known["inventory"][using]["thing"]].name
        player = replace(player, marks=(*player.marks, "drawing" if held == "bow" else "blocking"))
    return replace(
        frame,
        player=player,
        mobs=tuple(
            _marked(mob, world, creatures[slot + 1]) for mob, slot in zip(frame.mobs, slots, strict=True)
        ),
        fires=tuple(
            {*frame.fires, *((x, z) for x, _, z, _, _ in own["fires"][: own["fire_count"]].tolist())}
        ),
        last_hurt_by=CAUSES[known["last_cause"]] if known["damage"].any() else None,
        changed_blocks=_changed_blocks(own["terrain"]),
        darkness=int(own["darkness"]),
        eye=float(own["client"]["body"]["eye"]),
        zoom=float(zoom_of(world)),
    )


def _changed_blocks(terrain: Terrain) -> tuple[tuple[int, int, int, int], ...]:
    first, end = terrain.changed_from, terrain.changed_to
    if first >= end:
        return ()
    cells = raw(terrain.cells)
    changed = first + np.flatnonzero(cells[first:end] != raw(terrain.first_cells)[first:end])
    changed = changed[:MOST_CHANGED_BLOCKS]
    y, z, x = np.unravel_index(changed, (terrain.ny, terrain.nz, terrain.nx))
    columns = x + terrain.x0, y + terrain.y0, z + terrain.z0, cells[changed]
    return tuple(zip(*(column.tolist() for column in columns), strict=True))


def _marked(figure: Figure, world: World, own: Any) -> Figure:
    yaw, stride, swing, fallen, hurt = map(float, pose_of(world, own))
    held = ITEMS[own["weapon"]].name
    figure = replace(figure, yaw=yaw, stride=stride, swing=swing, fallen=fallen, hurt=bool(hurt), held=held)
    if figure.life <= 0:
        return replace(figure, marks=("baby",)) if own["baby"] else figure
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
    fuse = float(fuse_of(own))
    return replace(figure, marks=(*effects, *(name for name, holds in states.items() if holds)), fuse=fuse)
