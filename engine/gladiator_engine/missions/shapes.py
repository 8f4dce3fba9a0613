"""The cells that a mission's flat world and drawing commands fill."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from gladiator_engine.game.stage import WORLD_HEIGHT
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.names import BLOCKS

Cell = tuple[int, int, int]
_FEATURES = (
    "village",
    "mineshaft",
    "stronghold",
    "oceanmonument",
    "dungeon",
    "decoration",
    "lake",
    "lava_lake",
)
_TEMPLE_BIOMES = ("2", "6", "12", "17", "21", "22", "30")
CLASSIC_FLAT = ("bedrock", "dirt", "dirt", "grass")


class Material(NamedTuple):
    name: str
    variant: str = ""
    colour: str = ""
    face: str = ""
    joins: int = 0


class Cuboid(NamedTuple):
    low: Cell
    high: Cell  # included
    material: Material
    node: Node


def flat_layers(generator: str) -> tuple[str, ...] | None:
    """Block names from the bottom up, or None if the game would not understand the string either."""
    parts = generator.split(";")
    version, text = (parts[0], parts[1]) if len(parts) > 1 else ("0", parts[0])
    if version not in ("0", "1", "2", "3"):
        return None
    layer = (
        r"(?:(\d{1,9})\*)?(?:minecraft:)?(\w{1,40})(?::\d+)?"
        if version == "3"
        else r"(?:(\d{1,9})x)?(\d{1,9})(?::\d+)?"
    )
    layers: list[str] = []
    for entry in text.removesuffix(",").split(","):
        if not (found := re.fullmatch(layer, entry, re.ASCII)):
            return None
        name = BLOCKS[int(found[2])] if found[2].isdigit() and int(found[2]) < len(BLOCKS) else found[2]
        if name not in BLOCKS:
            return None
        layers += [name] * min(int(found[1] or 1), WORLD_HEIGHT - len(layers))
    return tuple(layers)


def generated_features(generator: str) -> list[str]:
    """Those that would build something. The feature biome_1 is a temple or a hut, which few biomes have."""
    biome, features, *_ = *generator.split(";")[2:], "", ""
    building = (*_FEATURES, "biome_1") if biome in _TEMPLE_BIOMES else _FEATURES
    return [name for name in building if name in re.split("[,(]", features.lower())]


def cuboids(node: Node) -> Iterator[Cuboid]:
    """A drawing command as cuboids. An item or an entity has none."""
    if node.tag in ("DrawItem", "DrawEntity"):
        return
    material = Material(
        node.attrib["type"], node.get("variant", ""), node.get("colour", ""), node.get("face", "")
    )
    if node.tag == "DrawCuboid":
        (x1, x2), (y1, y2), (z1, z2) = map(sorted, zip(_cell(node, "1"), _cell(node, "2"), strict=True))
        yield Cuboid((x1, y1, z1), (x2, y2, z2), material, node)
    elif node.tag == "DrawLine":
        yield from _line(node, material)
    elif node.tag == "DrawSphere":
        yield from _sphere(node, material)
    else:
        yield Cuboid(_cell(node), _cell(node), material, node)


def _line(node: Node, material: Material) -> Iterator[Cuboid]:
    start, end = _cell(node, "1"), _cell(node, "2")
    steps = max(1, *(abs(b - a) for a, b in zip(start, end, strict=True)))
    on_steps = material._replace(name=node.get("steptype", material.name))
    before = start
    for step in range(steps + 1):
        x, y, z = (math.floor(a + step * (b - a) / steps + 0.5) for a, b in zip(start, end, strict=True))
        used = material if y == before[1] else on_steps
        yield Cuboid((x, y, z), (x, y, z), used, node)
        if x != before[0] and z != before[2]:  # Malmo leaves no diagonal gaps
            yield Cuboid((x, y, before[2]), (x, y, before[2]), used, node)
        before = x, y, z


def _sphere(node: Node, material: Material) -> Iterator[Cuboid]:
    (x, y, z), radius = _cell(node), node.whole("radius")
    for dy in range(-radius, radius + 1):
        disc = math.isqrt(radius**2 - dy**2)
        for dz in range(-disc, disc + 1):
            dx = math.isqrt(radius**2 - dy**2 - dz**2)
            yield Cuboid((x - dx, y + dy, z + dz), (x + dx, y + dy, z + dz), material, node)


def _cell(node: Node, suffix: str = "") -> Cell:
    return node.whole(f"x{suffix}"), node.whole(f"y{suffix}"), node.whole(f"z{suffix}")
