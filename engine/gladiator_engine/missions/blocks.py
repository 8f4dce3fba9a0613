"""What each block is like. One that is not named here is a plain cube as hard as stone."""

import math
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import TypeVar

from gladiator_engine.game.stage import CUBE, Block, Box

T = TypeVar("T")

BURNING = ("fire", "lava", "flowing_lava")

# Bits for the sides on which a fence, wall or pane joins a neighbour.
JOINS_WEST, JOINS_EAST, JOINS_NORTH, JOINS_SOUTH = 1, 2, 4, 8

# Keys are patterns of names, and the first that matches counts.
_HEIGHTS = {
    "air fire *lava *water sapling tallgrass deadbush yellow_flower red_flower *_mushroom *torch "
    "wheat *_sign *rail lever *_plate *_button reeds *_stem nether_wart tripwire* carrots potatoes "
    "redstone_wire beetroots end_gateway piston_extension "
    "double_plant *_banner structure_void snow_layer web vine *portal": 0.0,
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
_WOODEN_STAIRS = "oak_stairs spruce_stairs birch_stairs jungle_stairs acacia_stairs dark_oak_stairs"
# Hardness, resistance to blasts, and whether it needs a tool, without which digging is slower.
_STRENGTHS = {
    "bedrock barrier *command_block structure_block end_portal* end_gateway": (math.inf, 3_600_000, True),
    "portal piston_extension": (math.inf, 0, True),
    "obsidian": (50, 1200, True),
    "anvil enchanting_table": (5, 1200, True),
    "ender_chest": (22.5, 600, True),
    "*lava *water": (100, 100, False),
    "end_stone": (3, 9, True),
    "dragon_egg": (3, 9, False),
    "iron_block iron_bars diamond_block emerald_block redstone_block coal_block": (5, 6, True),
    "gold_block": (3, 6, True),
    "*cobblestone* brick_* *nether_brick* *stone_slab* stone_stairs purpur*_slab": (2, 6, True),
    "jukebox": (2, 6, False),
    "mob_spawner iron_door iron_trapdoor": (5, 5, True),
    "hopper": (3, 4.8, True),
    "*hardened_clay": (1.25, 4.2, True),
    "web": (4, 4, True),
    "dispenser dropper *furnace": (3.5, 3.5, True),
    "*_ore lapis_block observer": (3, 3, True),
    "*_door trapdoor beacon": (3, 3, False),
    f"planks *fence *_gate *wooden_slab {_WOODEN_STAIRS}": (2, 3, False),
    "cocoa": (0.2, 3, False),
    "*chest crafting_table": (2.5, 2.5, False),
    "bone_block cauldron *shulker_box": (2, 2, True),
    "log*": (2, 2, False),
    "bookshelf": (1.5, 1.5, False),
    "*pumpkin melon_block nether_wart_block skull *_sign *_banner": (1, 1, False),
    "*sandstone* quartz_* end_bricks": (0.8, 0.8, True),
    "wool noteblock": (0.8, 0.8, False),
    "monster_egg": (0.75, 0.75, False),
    "*rail": (0.7, 0.7, False),
    "grass_path": (0.65, 0.65, False),
    "grass gravel clay sponge mycelium farmland": (0.6, 0.6, False),
    "magma brewing_stand stone_pressure_plate *_weighted_*": (0.5, 0.5, True),
    "dirt *sand *ice hay_block *piston piston_head cake lever *_button *_plate": (0.5, 0.5, False),
    "netherrack": (0.4, 0.4, True),
    "cactus ladder chorus_*": (0.4, 0.4, False),
    "glowstone *glass* sea_lantern *redstone_lamp": (0.3, 0.3, False),
    "snow": (0.2, 0.2, True),
    "leaves* *_mushroom_block bed vine daylight_detector*": (0.2, 0.2, False),
    "snow_layer": (0.1, 0.1, True),
    "carpet": (0.1, 0.1, False),
    "tnt slime waterlily flower_pot end_rod *_repeater *_comparator": (0, 0, False),
}
_STONE, _PLANT = (1.5, 6, True), (0, 0, False)
_GLOWS = {
    "glowstone fire *lava sea_lantern lit_pumpkin lit_redstone_lamp beacon end_portal end_gateway": 15,
    "torch end_rod": 14,
    "lit_furnace": 13,
    "portal": 11,
    "lit_redstone_ore powered_comparator": 9,
    "redstone_torch ender_chest": 7,
    "magma": 3,
    "brown_mushroom brewing_stand end_portal_frame dragon_egg": 1,
}
_SLIPPERINESS = {"*ice": 0.98, "slime": 0.8}
# These collide as cubes here, but let light by.
_SEE_THROUGH = (
    "*glass barrier ice frosted_ice leaves* mob_spawner beacon slime anvil cauldron hopper dragon_egg "
    "*_door piston_head chorus_* cocoa end_rod *shulker_box"
)
_SIDES = {"WEST": (0, 0, 0.5, 1), "EAST": (0.5, 0, 1, 1), "NORTH": (0, 0, 1, 0.5), "SOUTH": (0, 0.5, 1, 1)}
_LADDERS = {  # by the way that it faces, which is away from its wall
    "NORTH": (0, 0, 13 / 16, 1, 1, 1),
    "SOUTH": (0, 0, 0, 1, 1, 3 / 16),
    "WEST": (13 / 16, 0, 0, 1, 1, 1),
    "EAST": (0, 0, 0, 3 / 16, 1, 1),
}

# Blocks that act on a fighter in a way that the simulator lacks.
_UNSIMULATED = {
    "magma": "heat from magma",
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
    hardness, resistance, needs_tool = _look_up(_STRENGTHS, name, _STONE if boxes else _PLANT)
    return Block(
        name,
        boxes,
        resistance=resistance,
        opaque=name == "soul_sand" or (boxes == (CUBE,) and not matches(name, _SEE_THROUGH)),
        glow=_look_up(_GLOWS, name, 0),
        slipperiness=_look_up(_SLIPPERINESS, name, Block.slipperiness),
        dig_ticks=hardness * (100 if needs_tool else 30),
    )


def _boxes(name: str, variant: str, face: str, joins: int) -> tuple[Box, ...]:
    if family := joining_family(name):
        return _joined(
            {"pane": 0.0625, "wall": 0.25}.get(family, 0.125), 1 if family == "pane" else 1.5, joins
        )
    if name == "ladder":
        return (_LADDERS.get(face, _LADDERS["NORTH"]),)
    if name == "cactus":
        return ((1 / 16, 0, 1 / 16, 15 / 16, 15 / 16, 15 / 16),)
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
