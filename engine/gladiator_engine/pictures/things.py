"""The shapes of items, projectiles and flames. An item is gripped at its origin, and points up."""

from gladiator_engine.pictures.shapes import Box, Shape
from gladiator_engine.pictures.textures import FLAMES, Texture

_WOOD = 0x80602E
_MATERIALS = {
    "wooden": 0xB08E58,
    "golden": 0xF6D63E,
    "stone": 0x909090,
    "iron": 0xC0D0E4,
    "diamond": 0x5CE8DC,
}
_BURNING = Texture("patches", 0xF06010, 0xFFD040)

ARM: Shape = (Box((4, 14, 4), (0, -8, 0), 0xD8A078),)
FLAME: Shape = (Box((16, 16, 16), (0, 0, 0), FLAMES, glows=True),)
PROJECTILE_SHAPES: dict[str, Shape] = {
    "arrow": (
        Box((0.8, 0.8, 11), (0, -0.4, -3), _WOOD),
        Box((1.5, 1.5, 2), (0, -0.75, 3), 0xB8B8BC),
        Box((3, 0.4, 3), (0, -0.2, -7.5), 0xF0F0F0),
        Box((0.4, 3, 3), (0, -1.5, -7.5), 0xF0F0F0),
    ),
    "fireball": (Box((14, 14, 14), (0, 1, 0), _BURNING, glows=True),),
    "small_fireball": (Box((5, 5, 5), (0, 0, 0), _BURNING, glows=True),),
    "potion": (Box((4, 4, 4), (0, 0, 0), 0xB040C8), Box((1.6, 2.5, 1.6), (0, 4, 0), 0xD2ECF2)),
}
PLAIN_PROJECTILE: Shape = (Box((4, 4, 4), (0, 0, 0), 0xE8E8E8),)


def item_shape(name: str) -> Shape:
    material, _, tool = name.rpartition("_")
    colour, handle = _MATERIALS.get(material, 0xA08060), Box((1, 13, 1), (0, -2, 0), _WOOD)
    shapes: dict[str, Shape] = {
        "air": (),
        "sword": (
            Box((1, 4, 1), (0, -2, 0), _WOOD),
            Box((1.2, 1, 5), (0, 2, 0), 0x54422A),
            Box((0.6, 10, 2), (0, 3, 0), colour),
            Box((0.6, 1.2, 1), (0, 13, 0), colour),
        ),
        "axe": (handle, Box((1.2, 4, 4), (0, 7, 1.8), colour)),
        "pickaxe": (handle, Box((1.2, 1.5, 10), (0, 9, 0), colour)),
        "shovel": (handle, Box((1.2, 4, 3), (0, 9, 0), colour)),
        "hoe": (handle, Box((1.2, 1.5, 4), (0, 9.6, 1.5), colour)),
        "arrow": (handle, Box((1.5, 2, 1.5), (0, 11, 0), 0xB8B8BC)),
        "bow": (
            Box((1, 5, 1.2), (0, -2.5, 0), _WOOD),
            Box((1, 7, 1), (0, 2.2, 0), _WOOD, pitch=-30),
            Box((1, 7, 1), (0, -2.2, 0), _WOOD, limb=True, pitch=30),
            Box((0.3, 16, 0.3), (0, -8, -3.4), 0xE8E8E8),
        ),
        "shield": (Box((1, 14, 10), (0, -5, 0), Texture("tile", 0x9C7A44, 0xB8B8BC)),),
    }
    return shapes.get(tool, (Box((4, 4, 4), (0, 0, 0), colour),))
