"""How blocks look. All textures are made here, from a pattern and two colours."""

import zlib
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.game.stage import CUBE, Block, Box
from gladiator_engine.missions.blocks import matches
from gladiator_engine.pictures.scene import BLURS, CLEAR, TEXELS

Grid = NDArray[Any]

_DOWN, _ACROSS = np.mgrid[:TEXELS, :TEXELS]
_GRAIN, _SPOTS = (np.random.default_rng(seed).random((TEXELS, TEXELS)) for seed in (1, 2))
_PATCHES = _SPOTS[_DOWN // 2, _ACROSS // 2]
_RIM = (_DOWN % 15 == 0) | (_ACROSS % 15 == 0)


def _courses(height: int, length: int) -> Grid:
    joints: Grid = (_DOWN % height == height - 1) | ((_ACROSS + _DOWN // height * length // 2) % length == 0)
    return joints


# Where the second colour goes.
_PATTERNS: dict[str, Grid] = {
    "plain": _DOWN < 0,
    "specks": _SPOTS < 0.2,
    "patches": _PATCHES < 0.3,
    "lumps": _SPOTS[_DOWN // 4, _ACROSS // 4] < 0.3,
    "streaks": _SPOTS[_DOWN, _ACROSS // 4] < 0.3,
    "bark": _SPOTS[_DOWN // 6, _ACROSS] < 0.35,
    "tile": _RIM,
    "slabs": _courses(8, 16),
    "bricks": _courses(4, 8),
    "planks": _courses(4, 16),
    "cobbles": ((_DOWN + _ACROSS // 5 * 2) % 5 == 0) | ((_ACROSS + _DOWN // 5 * 3) % 6 == 0),
    "turf": 2 + 3 * _SPOTS[0, _ACROSS] > _DOWN,
    "pane": _RIM | ((_DOWN + _ACROSS == 8) & (abs(_DOWN - 4) < 2)),
    "bars": (_ACROSS % 4 == 1) | (_DOWN % 8 == 3),
    "blades": 4 + 18 * _SPOTS[1, _ACROSS] < _DOWN,
    "flames": 1 + 3 * abs(_ACROSS % 5 - 2) + 5 * _SPOTS[2, _ACROSS // 2] < _DOWN,
}


class Texture(NamedTuple):
    pattern: str
    colour: int
    second: int = 0


FLAMES = Texture("flames", CLEAR, 0xFF7A14)
_TOPS = {
    "grass": Texture("specks", 0x6CA846, 0x5A953A),
    "mycelium": Texture("specks", 0x73646C, 0x8A7B86),
    "fire": Texture("plain", CLEAR),
}
# Keys are patterns of names, and the first that matches counts. Any other block gets a colour from its name.
_SIDES = {
    "fire": FLAMES,
    "*lava magma": Texture("patches", 0xE2560E, 0xFBA52A),
    "*water": Texture("streaks", 0x2A5CD0, 0x4578E0),
    "grass": Texture("turf", 0x866043, 0x6CA846),
    "dirt farmland grass_path mycelium": Texture("specks", 0x866043, 0x6B4A32),
    "stone monster_egg": Texture("streaks", 0x868686, 0x747474),
    "stonebrick stone_brick_stairs": Texture("slabs", 0x8C8C8E, 0x606064),
    "mossy_cobblestone": Texture("cobbles", 0x808080, 0x4A6E3C),
    "cobblestone* stone_stairs *furnace dispenser dropper": Texture("cobbles", 0x8A8A8A, 0x5C5C5C),
    "*stone_slab* anvil cauldron hopper": Texture("tile", 0xA4A4A4, 0x808080),
    "bedrock": Texture("lumps", 0x6E6E6E, 0x525252),
    "gravel clay": Texture("specks", 0x8F8886, 0x6A6462),
    "soul_sand": Texture("patches", 0x584234, 0x3C2C22),
    "sand end_stone sponge": Texture("specks", 0xDDD2A2, 0xCBBE8A),
    "red_sandstone* *hardened_clay": Texture("specks", 0xA6603E, 0x985636),
    "*sandstone* end_bricks": Texture("slabs", 0xDCD0A0, 0xBDAE7A),
    "*nether_brick*": Texture("bricks", 0x48242A, 0x261216),
    "brick_*": Texture("bricks", 0xA2523E, 0xB4A8A0),
    "netherrack nether_wart_block": Texture("patches", 0x7E3836, 0x5E2424),
    "obsidian coal_block ender_chest": Texture("lumps", 0x2E2840, 0x3C3258),
    "glowstone *redstone_lamp lit_pumpkin": Texture("lumps", 0xF6DC98, 0xE2BC72),
    "sea_lantern beacon": Texture("tile", 0xDCEEE8, 0xA6C8C0),
    "prismarine": Texture("cobbles", 0x64A698, 0x477E74),
    "*glass*": Texture("pane", CLEAR, 0xD2ECF2),
    "iron_bars mob_spawner web": Texture("bars", CLEAR, 0x8E9296),
    "ladder *rail": Texture("bars", CLEAR, 0x8E6E3C),
    "*ice": Texture("streaks", 0x94B8F6, 0xB8D2FA),
    "snow* wool carpet": Texture("specks", 0xEEF0F2, 0xDCE0E4),
    "quartz_block quartz_stairs iron_* bone_block": Texture("tile", 0xDCDAD6, 0xC4C2BE),
    "gold_block hay_block": Texture("tile", 0xF6D63E, 0xD6A420),
    "diamond_block": Texture("tile", 0x70E0DA, 0x3CB8B4),
    "emerald_block slime melon_block": Texture("tile", 0x56D078, 0x32A054),
    "lapis_block": Texture("tile", 0x2848A8, 0x1C3280),
    "redstone_block tnt bed": Texture("tile", 0xC42818, 0x8C180C),
    "pumpkin": Texture("bark", 0xDC861E, 0xB46412),
    "coal_ore": Texture("patches", 0x868686, 0x2A2A2A),
    "diamond_ore": Texture("patches", 0x868686, 0x70E0DA),
    "gold_ore": Texture("patches", 0x868686, 0xF6D63E),
    "emerald_ore": Texture("patches", 0x868686, 0x32C060),
    "lapis_ore": Texture("patches", 0x868686, 0x2848A8),
    "*redstone_ore": Texture("patches", 0x868686, 0xC42818),
    "*_ore": Texture("patches", 0x868686, 0xD2AC90),
    "log*": Texture("bark", 0x6E5634, 0x4E3C22),
    "leaves* cactus vine waterlily": Texture("specks", 0x3E8430, 0x285C1E),
    "planks *fence *_gate *wooden* *_stairs *door *chest bookshelf crafting_table *_sign": Texture(
        "planks", 0xB08E58, 0x7E6238
    ),
    "*torch": Texture("plain", 0xFFC850),
    "red_flower red_mushroom nether_wart": Texture("blades", CLEAR, 0xD23428),
    "yellow_flower wheat deadbush": Texture("blades", CLEAR, 0xDCC43C),
    "tallgrass double_plant sapling reeds carrots potatoes beetroots": Texture("blades", CLEAR, 0x5A9C3A),
}
_CROSS: tuple[Box, ...] = ((0, 0, 0.5, 1, 1, 0.501), (0.5, 0, 0, 0.501, 1, 1))
# Those that do not look like their boxes for collisions.
_BOXES: dict[str, tuple[Box, ...]] = {
    "air barrier structure_void": (),
    "*lava *water *portal": (CUBE,),
    "fire": (*_CROSS, (0.05, 0, 0.05, 0.95, 1, 0.95)),
    "*torch": ((0.44, 0, 0.44, 0.56, 0.62, 0.56),),
    "snow_layer *rail *_plate redstone_wire": ((0, 0, 0, 1, 0.07, 1),),
    "lever *_button tripwire*": ((0.35, 0, 0.35, 0.65, 0.15, 0.65),),
}


@cache
def textures_of(name: str) -> tuple[Texture, Texture]:
    """Of a block's sides, and of its top."""
    colour = colour_of_name(name) >> 1 & 0x7F7F7F | 0x404040
    listed = (texture for patterns, texture in _SIDES.items() if matches(name, patterns))
    side = next(listed, Texture("tile", colour, colour - 0x181818))
    return side, _TOPS.get(name, side)


def boxes_of(block: Block) -> tuple[Box, ...]:
    # A fence stops a jump from higher up than it reaches.
    own = tuple((x0, y0, z0, x1, min(y1, 1), z1) for x0, y0, z0, x1, y1, z1 in block.boxes) or _CROSS
    return next((boxes for patterns, boxes in _BOXES.items() if matches(block.name, patterns)), own)


def colour_of_name(name: str) -> int:
    return zlib.crc32(name.encode()) & 0xFFFFFF


@cache
def texels_of(texture: Texture) -> Grid:
    colours = np.where(_PATTERNS[texture.pattern], texture.second, texture.colour)
    if texture == FLAMES:
        colours[np.roll(colours, 4, axis=0) == colours.max()] |= 0xC000
        colours[:4] = np.where(_PATTERNS["flames"][:4], texture.second, CLEAR)
    return finished(colours, grain=0.1 * (texture.pattern == "plain"))


def finished(colours: Grid, grain: float = 0.0) -> Grid:
    """A square of colours, at each of the BLURS. Grain on large surfaces would double the size of a GIF."""
    shifts = np.array([16, 8, 0])
    rgb = (colours[..., None] >> shifts & 255) * (1 - grain * _GRAIN[..., None])
    shown = (colours != CLEAR)[..., None]
    blurs = []
    for size in (1, 2, 4, TEXELS)[:BLURS]:
        mean = _pooled(rgb * shown, size) / np.maximum(1, _pooled(shown, size))
        blurs.append(np.where(shown[..., 0], (mean.astype(np.int32) << shifts).sum(axis=2), CLEAR))
    return np.array(blurs, np.int32)


def _pooled(values: Grid, size: int) -> Grid:
    sums: Grid = values.reshape(TEXELS // size, size, TEXELS // size, size, -1).sum(axis=(1, 3))
    return sums.repeat(size, axis=0).repeat(size, axis=1)
