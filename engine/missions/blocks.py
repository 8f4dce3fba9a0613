"""What each block is like. One that is not named here is a plain cube as hard as stone."""

import math
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import TypeVar

from engine.game.stage import CUBE, Block, Box

T = TypeVar("T")

BURNING = ("fire", "lava", "flowing_lava")

# Bits for the sides on which a fence, wall or pane joins a neighbour.
JOINS_WEST, JOINS_EAST, JOINS_NORTH, JOINS_SOUTH = 1, 2, 4, 8

# Keys are patterns of names, and the first that matches counts.
_HEIGHTS = {
    "air fire *lava *water sapling tallgrass deadbush *_flower brown_mushroom red_mushroom *torch "
    "wheat *_sign *rail lever *_plate *_button reeds *_stem nether_wart tripwire* carrots potatoes "
    "redstone_wire beetroots end_gateway piston_extension "
    "double_plant *_banner structure_void snow_layer web vine ladder *portal": 0.0,
    "carpet": 0.0625,
    "waterlily": 0.09375,
    "*_repeater *_comparator": 0.125,
    "*trapdoor": 0.1875,
    "daylight_detector* flower_pot": 0.375,
    "stone_slab* wooden_slab purpur_slab cake skull": 0.5,
    "bed": 0.5625,
    "enchanting_table": 0.75,
    "end_portal_frame": 0.8125,
    "*chest soul_sand brewing_stand": 0.875,
    "farmland grass_path": 0.9375,
}
_RESISTANCES = {
    "bedrock barrier *command_block structure_block end_portal_frame": 3_600_000.0,
    "obsidian anvil enchanting_table": 1200.0,
    "ender_chest": 600.0,
    "*lava *water": 100.0,
    "end_stone dragon_egg": 9.0,
    "mob_spawner iron_trapdoor": 5.0,
    "*hardened_clay": 4.2,
    "*dispenser dropper *furnace": 3.5,
    "nether_brick_fence": 6.0,
    "planks *_ore lapis_block *fence *_gate *wooden_slab trapdoor beacon oak_stairs spruce_stairs "
    "birch_stairs jungle_stairs acacia_stairs dark_oak_stairs": 3.0,
    "*chest crafting_table": 2.5,
    "log* bone_block": 2.0,
    "bookshelf": 1.5,
    "*pumpkin melon_block nether_wart_block": 1.0,
    "wool *sandstone* quartz_* noteblock end_bricks": 0.8,
    "monster_egg": 0.75,
    "grass* gravel clay sponge mycelium farmland": 0.6,
    "dirt *sand *ice hay_block magma *piston": 0.5,
    "netherrack": 0.4,
    "glowstone *glass* sea_lantern *redstone_lamp": 0.3,
    "leaves* snow *_mushroom_block bed": 0.2,
    "carpet": 0.1,
}
_DIG_TICKS = {
    "bedrock barrier *command_block structure_block end_portal_frame": math.inf,
    "obsidian": 5000.0,
    "iron_* diamond_block emerald_block redstone_block coal_block anvil mob_spawner": 500.0,
    "*_ore gold_block lapis_block end_stone": 300.0,
    "*cobblestone* brick_* nether_brick* *stone_slab* stone_stairs": 200.0,
    "*hardened_clay": 125.0,
    "*sandstone* quartz_*": 80.0,
    "planks log* *fence *_gate *wooden_slab oak_stairs spruce_stairs birch_stairs jungle_stairs "
    "acacia_stairs dark_oak_stairs": 60.0,
    "netherrack": 40.0,
    "wool": 24.0,
    "grass* gravel clay sponge mycelium farmland": 18.0,
    "dirt *sand *ice hay_block": 15.0,
    "glowstone *glass* sea_lantern *redstone_lamp": 9.0,
    "leaves* carpet": 6.0,
}
_GLOWS = {
    "glowstone fire *lava sea_lantern lit_pumpkin lit_redstone_lamp beacon": 15,
    "torch end_rod": 14,
    "lit_furnace": 13,
    "lit_redstone_ore": 9,
    "redstone_torch ender_chest": 7,
}
_SEE_THROUGH = "*glass barrier *ice leaves* mob_spawner beacon slime"
_SIDES = {"WEST": (0, 0, 0.5, 1), "EAST": (0.5, 0, 1, 1), "NORTH": (0, 0, 1, 0.5), "SOUTH": (0, 0.5, 1, 1)}

# Blocks that act on a fighter in a way that the simulator lacks.
_UNSIMULATED = {
    "*water": "swimming",
    "ladder vine": "climbing",
    "web soul_sand": "slowing blocks",
    "cactus magma": "blocks that hurt on contact, other than fire and lava",
    "slime": "bouncing",
    "tnt": "TNT",
    "*portal end_gateway": "portals",
    "*_door": "doors",
}


def matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def missing_mechanic(name: str) -> str | None:
    return _look_up(_UNSIMULATED, name, None)


def joining_family(name: str) -> str | None:
    """Blocks of one family join each other, and any of them joins a full block."""
    families = {
        "nether_brick_fence": "nether",
        "*fence": "fence",
        "*_wall": "wall",
        "*_pane iron_bars": "pane",
    }
    return _look_up(families, name, None)


@cache
def make_block(name: str, variant: str = "", face: str = "", joins: int = 0) -> Block:
    boxes = _boxes(name, variant, face, joins)
    return Block(
        name,
        boxes,
        resistance=_look_up(_RESISTANCES, name, 6.0 if boxes else 0.0),
        opaque=boxes == (CUBE,) and not matches(name, _SEE_THROUGH),
        glow=_look_up(_GLOWS, name, 0),
        slipperiness=0.98 if matches(name, "ice *_ice") else 0.6,
        dig_ticks=_look_up(_DIG_TICKS, name, Block.dig_ticks),
    )


def _boxes(name: str, variant: str, face: str, joins: int) -> tuple[Box, ...]:
    if family := joining_family(name):
        return _joined(
            {"pane": 0.0625, "wall": 0.25}.get(family, 0.125), 1 if family == "pane" else 1.5, joins
        )
    if name.endswith("_gate"):
        return _joined(
            0.125, 1.5, JOINS_NORTH | JOINS_SOUTH if face in ("WEST", "EAST") else JOINS_WEST | JOINS_EAST
        )
    if name.endswith("_stairs"):
        x1, z1, x2, z2 = _SIDES.get(face, _SIDES["NORTH"])
        whole, step = (0.5, 0.0) if variant == "top" else (0.0, 0.5)
        return (0, whole, 0, 1, whole + 0.5, 1), (x1, step, z1, x2, step + 0.5, z2)
    height = _look_up(_HEIGHTS, name, 1.0)
    bottom = 1 - height if variant == "top" and matches(name, "*slab* *trapdoor") else 0
    return ((0, bottom, 0, 1, bottom + height, 1),) if height else ()


def _joined(half_width: float, height: float, joins: int) -> tuple[Box, ...]:
    low, high = 0.5 - half_width, 0.5 + half_width
    along_x = (0 if joins & JOINS_WEST else low, 0, low, 1 if joins & JOINS_EAST else high, height, high)
    along_z = (low, 0, 0 if joins & JOINS_NORTH else low, high, height, 1 if joins & JOINS_SOUTH else high)
    if not joins & (JOINS_NORTH | JOINS_SOUTH):
        return (along_x,)
    return (along_x, along_z) if joins & (JOINS_WEST | JOINS_EAST) else (along_z,)


def _look_up(table: Mapping[str, T], name: str, otherwise: T) -> T:
    return next((value for patterns, value in table.items() if matches(name, patterns)), otherwise)
