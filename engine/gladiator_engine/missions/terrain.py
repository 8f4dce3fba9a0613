"""Drawing a mission's world into a box of cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.stage import CUBE, MAX_CELLS, WORLD_HEIGHT, Block, Landscape
from gladiator_engine.missions import blocks
from gladiator_engine.missions.light import light_of
from gladiator_engine.missions.shapes import Cell, Cuboid, Material

MAX_PALETTE = 256
MAX_PAINTED_CELLS = 1 << 31
START_MARGIN = 32
DRAWING_MARGIN = 4


class TooMuchDrawing(Exception):
    pass


@dataclass(frozen=True)
class DrawnTerrain:
    landscape: Landscape
    materials: tuple[Material, ...]  # for each entry of the palette
    cropped_at: int | None  # blocks from the start, if part of the drawing did not fit


class _Palette(dict[Material, int]):
    def __missing__(self, material: Material) -> int:
        if len(self) == MAX_PALETTE:
            raise TooMuchDrawing(f"The world has more than {MAX_PALETTE} kinds of block.")
        self[material] = len(self)
        return self[material]

    def blocks(self) -> tuple[Block, ...]:
        return tuple(blocks.make_block(one.name, one.variant, one.face, one.joins) for one in self)


def draw_terrain(
    flat: Sequence[str], shapes: Sequence[Cuboid], start: Cell, carried: Sequence[str] = ()
) -> DrawnTerrain:
    """The `carried` blocks join the palette, so that they can be placed."""
    palette = _Palette({Material("air"): 0, Material("fire"): 1})
    layers = np.zeros(WORLD_HEIGHT, np.uint8)
    layers[: len(flat)] = [palette[Material(name)] for name in flat]
    shapes = [shape for shape in shapes if shape.high[1] >= 0 and shape.low[1] < WORLD_HEIGHT]
    # Air drawn above the ground can only erase other shapes, so it needs no room of its own.
    solid = [shape for shape in shapes if shape.material.name != "air" or shape.low[1] < len(flat)]
    low, high, cropped_at = _choose_box(solid, start, len(flat))
    cells = np.empty([high[axis] - low[axis] + 1 for axis in (1, 2, 0)], np.uint8)
    cells[:] = layers[low[1] : high[1] + 1, None, None]
    painted = 0
    for shape in shapes:
        part = cells[cell_slices(shape.low, shape.high, low)]
        if (painted := painted + part.size) > MAX_PAINTED_CELLS:
            raise TooMuchDrawing(f"The drawing sets more than {MAX_PAINTED_CELLS:,} blocks.")
        if part.size:
            part[:] = 0 if shape.material.name == "air" else palette[shape.material]
    if cropped_at is not None:  # so that nobody walks off into a world that is not the mission's
        for side in (cells[:, 0], cells[:, -1], cells[:, :, 0], cells[:, :, -1]):
            side[:] = palette[Material("barrier")]
    _join_fences(cells, palette)
    for name in carried:
        palette[Material(name)]
    made = palette.blocks()
    open_above = not any(made[index].opaque for index in layers[high[1] + 1 :])
    return DrawnTerrain(
        Landscape(made, layers, low, cells, light_of(cells, made, open_above)), tuple(palette), cropped_at
    )


def with_blocks(landscape: Landscape, *names: str) -> tuple[Landscape, tuple[int, ...]]:
    """In its palette, and their places there."""
    wanted = [blocks.make_block(name) for name in names]
    palette = (*landscape.palette, *(block for block in wanted if block not in landscape.palette))
    if len(palette) >= MAX_PALETTE:
        raise GladiatorError("The world has too many kinds of block for its room to vary.")
    return replace(landscape, palette=palette), tuple(map(palette.index, wanted))


def cell_slices(low: Cell, high: Cell, origin: Cell) -> tuple[slice, ...]:
    """The part of a box of cells from `low` to `high`, both included."""
    return tuple(
        slice(max(0, low[axis] - origin[axis]), max(0, high[axis] - origin[axis] + 1)) for axis in (1, 2, 0)
    )


def palette_index(landscape: Landscape, x: int, y: int, z: int) -> int:
    x0, y0, z0 = landscape.origin
    height, depth, width = landscape.cells.shape
    if 0 <= x - x0 < width and 0 <= y - y0 < height and 0 <= z - z0 < depth:
        return int(landscape.cells[y - y0, z - z0, x - x0])
    return int(landscape.layers[y]) if 0 <= y < WORLD_HEIGHT else 0


def block_at(landscape: Landscape, x: int, y: int, z: int) -> Block:
    return landscape.palette[palette_index(landscape, x, y, z)]


def _choose_box(shapes: Sequence[Cuboid], start: Cell, ground: int) -> tuple[Cell, Cell, int | None]:
    corners = np.array([start, *(corner for shape in shapes for corner in (shape.low, shape.high))])
    least, most, middle = corners.min(axis=0), corners.max(axis=0), np.array(start)
    if abs(start[1] - ground) <= START_MARGIN:
        least[1] = min(least[1], ground)
    for margin, around_start in ((DRAWING_MARGIN, START_MARGIN), (1, 8)):
        reach = np.array([around_start, margin, around_start])
        low, high = np.minimum(least - margin, middle - reach), np.maximum(most + margin, middle + reach)
        low[1], high[1] = np.clip([low[1], high[1]], 0, WORLD_HEIGHT - 1)
        if math.prod((high - low + 1).tolist()) <= MAX_CELLS:
            return tuple(low.tolist()), tuple(high.tolist()), None
    bottom, top = int(low[1]), int(high[1])
    radius = (math.isqrt(MAX_CELLS // (top - bottom + 1)) - 1) // 2
    return (start[0] - radius, bottom, start[2] - radius), (start[0] + radius, top, start[2] + radius), radius


def _join_fences(cells: NDArray[np.uint8], palette: _Palette) -> None:
    materials, made = tuple(palette), palette.blocks()
    families = [blocks.joining_family(material.name) for material in materials]
    if not any(families):
        return
    around = np.pad(cells, ((0, 0), (1, 1), (1, 1)), "edge")
    for index, family in enumerate(families):
        if family is None:
            continue
        joinable = np.array([_joins(family, block) for block in made])
        y, z, x = np.nonzero(around[:, 1:-1, 1:-1] == index)
        patterns = (
            joinable[around[y, z + 1, x]] * blocks.JOINS_WEST
            + joinable[around[y, z + 1, x + 2]] * blocks.JOINS_EAST
            + joinable[around[y, z, x + 1]] * blocks.JOINS_NORTH
            + joinable[around[y, z + 2, x + 1]] * blocks.JOINS_SOUTH
        )
        for joins in np.unique(patterns).tolist():
            same = patterns == joins
            cells[y[same], z[same], x[same]] = palette[materials[index]._replace(joins=joins)]


def _joins(family: str, block: Block) -> bool:
    if family == "pane":
        return blocks.joining_family(block.name) == family or block.opaque or "glass" in block.name
    full = block.opaque and block.boxes == (CUBE,) and block.name != "glowstone"
    return full or blocks.joining_family(block.name) == family or block.name.endswith("_gate")
