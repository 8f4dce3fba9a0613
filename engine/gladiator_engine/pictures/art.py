"""Packs shapes and textures into the arrays that the ray caster reads."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from gladiator_engine.compiled.records import assign, attach, raw
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.observation import PROJECTILES
from gladiator_engine.game.rules import PLAYER_HEIGHT, PLAYER_WIDTH
from gladiator_engine.game.species import PLAYER_KIND, SPECIES
from gladiator_engine.game.stage import CUBE, Block
from gladiator_engine.missions.blocks import matches
from gladiator_engine.pictures import shapes, things
from gladiator_engine.pictures.geometry import Vector
from gladiator_engine.pictures.scene import CLEAR, TEXELS, BlockLook, Part, Scene, Shape
from gladiator_engine.pictures.textures import (
    FLAMES,
    Grid,
    Texture,
    boxes_of,
    colour_of_name,
    finished,
    texels_of,
    textures_of,
)

_UNKNOWN_BLOCK = Block("stone")


def give_art(scene: Scene, palette: Sequence[Block]) -> None:
    all_shapes, parts, skins = _packed_shapes()
    looks, textures = BlockLook.many(256), list(skins)
    for index, block in enumerate((*palette, _UNKNOWN_BLOCK)[:256]):
        _write_look(looks[index], block, len(textures))
        textures += map(texels_of, textures_of(block.name))
    raw(looks)[index:] = raw(looks)[index]
    attach(scene, "blocks", looks)
    attach(scene, "textures", np.ravel(textures))
    attach(scene, "shapes", all_shapes)
    attach(scene, "parts", parts)


def _write_look(look: BlockLook, block: Block, texture: int) -> None:
    boxes, water = boxes_of(block), matches(block.name, "*water")
    solid = boxes == (CUBE,) and not water and textures_of(block.name)[0].colour != CLEAR
    assign(look, texture=texture, solid=solid, water=water, glows=block.glow > 10, box_count=len(boxes))
    assign(look, flows=matches(block.name, "fire *lava *water"), boxes=list(boxes) or [CUBE])


@cache
def _packed_shapes() -> tuple[Any, Any, list[Grid]]:
    """In the order that `scene.py` gives."""
    listed = [
        (
            shapes.MOBS.get(one.key) or shapes.plain(one.width, one.height, colour_of_name(one.key)),
            one.width,
            one.height,
        )
        for one in SPECIES
    ]
    listed[PLAYER_KIND] = shapes.PLAYER, PLAYER_WIDTH, PLAYER_HEIGHT
    flying = (things.PROJECTILE_SHAPES.get(key, things.PLAIN_PROJECTILE) for key in PROJECTILES)
    others = things.FLAME, *flying, *(things.item_shape(item.name) for item in ITEMS), things.ARM
    listed += [(shape, 0.0, 0.0) for shape in others]
    listed.append((shapes.ALLY, PLAYER_WIDTH, PLAYER_HEIGHT))
    packed, parts = Shape.many(len(listed)), Part.many(sum(len(shape) for shape, _, _ in listed))
    skins: dict[tuple[int | Texture, str], int] = {}
    count = 0
    for record, (shape, width, height) in zip(packed, listed, strict=True):
        assign(record, first=count, end=count + len(shape), width=width, height=height)
        for box in shape:
            joint = next(one.at for one in shape if one.head) if box.head else box.at
            _write_part(parts[count], box, joint, 2 * skins.setdefault((box.colour, box.face), len(skins)))
            count += 1
    return packed, parts, [texels for skin in skins for texels in _skin(*skin)]


def _write_part(part: Part, box: shapes.Box, joint: Vector, texture: int) -> None:
    low = np.subtract(box.at, joint) - np.multiply(box.size, (0.5, box.limb, 0.5))
    raw(part)["bounds"] = *low, *(low + box.size)
    assign(part, x=joint[0], y=joint[1], z=joint[2], texture=texture, hollow=box.colour == FLAMES)
    assign(part, **{name: value for name, value in box._asdict().items() if name in Part.__annotations__})


def _skin(colour: int | Texture, face: str) -> tuple[Grid, Grid]:
    """Of a box's sides, and of its front."""
    sides = texels_of(colour if isinstance(colour, Texture) else Texture("plain", colour))
    if not face:
        return sides, sides
    inks = np.array(
        [[CLEAR if letter == "." else shapes.INKS[letter] for letter in row] for row in face.split()]
    )
    rows, columns = (np.arange(TEXELS) * count // TEXELS for count in inks.shape)
    drawn = finished(inks[np.ix_(rows, columns)])
    return sides, np.where(drawn == CLEAR, sides, drawn)
