"""The ground that a fight takes place on, seen from above, and where it lies in a panel."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.game.stage import Stage
from gladiator_engine.missions.terrain import block_at

OUTSIDE, FLOOR, PIT, STEP, WATER, LAVA, WALL = range(7)
_COLOURS = ("ground", "raised", "ground", "line", "you/35", "fire/60", "faint")
_REACH = 48  # blocks from the start that are looked at
_MOST_SHOWN = 44  # blocks; in a larger room the view follows the player
_GRID = 5  # the floor has a dot every 1, 2 or 4 blocks, and at least so many pixels apart

Cell = tuple[str, str, str]  # a character, its ink, and the colour behind it


class RoomMap:
    """All that can be walked to from the start."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        start_x, y, start_z = (math.floor(axis) for axis in (stage.start.x, stage.start.y, stage.start.z))
        kinds, frontier = {(start_x, start_z): FLOOR}, [(start_x, start_z)]
        for x, z in frontier:
            for place in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)):
                if place not in kinds and max(abs(place[0] - start_x), abs(place[1] - start_z)) <= _REACH:
                    kinds[place] = self._kind_at(place[0], y, place[1])
                    if kinds[place] != WALL:
                        frontier.append(place)
        xs, zs = np.array(list(kinds)).T
        self.left, self.top = int(xs.min()), int(zs.min())
        self.kinds = np.full((zs.max() - self.top + 1, xs.max() - self.left + 1), WALL)
        self.kinds[zs - self.top, xs - self.left] = list(kinds.values())

    def _kind_at(self, x: int, y: int, z: int) -> int:
        below, feet, head = (block_at(self.stage.landscape, x, y + up, z) for up in (-1, 0, 1))
        if head.is_obstacle or any(box[4] > 1 for box in feet.boxes):
            return WALL
        if feet.is_obstacle:
            return STEP
        liquids = feet.name + below.name
        return LAVA if "lava" in liquids else WATER if "water" in liquids else FLOOR if below.boxes else PIT

    def view(self, x: float, z: float, columns: int, rows: int) -> "View":
        """The whole room if it is small, or else the part round the player."""
        depth, width = self.kinds.shape
        middle_x, middle_z = self.left + width / 2, self.top + depth / 2
        if width > _MOST_SHOWN:
            width, middle_x = 34, 8.0 * round(x / 8)
        if depth > _MOST_SHOWN:
            depth, middle_z = 34, 8.0 * round(z / 8)
        # The outer walls take one pixel each, however large a block is.
        across, down = columns - 2, 2 * rows - (4 if rows > 16 else 2)
        scale = max(0.1, min(across / max(1, width - 2), down / max(1, depth - 2)))
        return View(self, middle_x - columns / 2 / scale, middle_z - rows / scale, scale, columns, rows)


@dataclass(frozen=True)
class View:
    """A character is one pixel wide and two high, which makes pixels square."""

    room: RoomMap
    left: float
    top: float
    scale: float  # pixels a block
    columns: int
    rows: int

    def place(self, x: float, z: float) -> tuple[float, float]:
        """The column and the row."""
        return (x - self.left) * self.scale, (z - self.top) * self.scale / 2

    def within_room(self) -> "View":
        """Moved so as to show as little as it can of what lies beyond the walls."""

        def start(wanted: float, shown: float, first: int, length: int) -> float:
            if length > _MOST_SHOWN:
                return wanted
            if shown > length:
                return first + (length - shown) / 2
            return min(max(wanted, first), first + length - shown)

        room, (depth, width) = self.room, self.room.kinds.shape
        left = start(self.left, self.columns / self.scale, room.left, width)
        return replace(self, left=left, top=start(self.top, 2 * self.rows / self.scale, room.top, depth))

    def ground(self) -> list[list[Cell]]:
        pixels = self._pixels().tolist()
        rows = [
            list(map(_cell, upper, lower)) for upper, lower in zip(pixels[::2], pixels[1::2], strict=True)
        ]
        grid = next((blocks for blocks in (1, 2) if blocks * self.scale >= _GRID), 4)
        right, bottom = self.left + self.columns / self.scale, self.top + 2 * self.rows / self.scale
        for x in range(math.ceil(self.left / grid) * grid, math.ceil(right), grid):
            for z in range(math.ceil(self.top / grid) * grid, math.ceil(bottom), grid):
                column, row = map(int, self.place(x, z))
                if row < self.rows and column < self.columns and rows[row][column] == _cell(FLOOR, FLOOR):
                    rows[row][column] = ("·", "line", "raised")
        return rows

    def _pixels(self) -> NDArray[np.int64]:
        room, (depth, width) = self.room, self.room.kinds.shape
        xs = self.left - room.left + (np.arange(self.columns) + 0.5) / self.scale
        zs = self.top - room.top + (np.arange(2 * self.rows) + 0.5) / self.scale
        pixels: NDArray[np.int64] = room.kinds[
            np.ix_(np.clip(zs, 0, depth - 1).astype(int), np.clip(xs, 0, width - 1).astype(int))
        ]
        if self.scale < 1:  # a pillar might fall between two pixels
            for z, x in np.argwhere(room.kinds[1:-1, 1:-1] == WALL) + 1.5:
                column, row = self.place(room.left + x, room.top + z)
                if 0 <= row < self.rows and 0 <= column < self.columns:
                    pixels[int(2 * row), int(column)] = WALL
        is_open = np.pad(pixels != WALL, 1)
        beside_open = np.lib.stride_tricks.sliding_window_view(is_open, (3, 3)).any(axis=(2, 3))
        pixels[~beside_open] = OUTSIDE
        return pixels


def _cell(upper: int, lower: int) -> Cell:
    if upper == lower:
        glyph = {WALL: "█", LAVA: "≈", WATER: "~", PIT: "░", STEP: "▒"}.get(upper, " ")
        return glyph, {WALL: "faint", LAVA: "fire", WATER: "you"}.get(upper, "line"), _COLOURS[upper]
    return "▀" if upper > lower else "▄", _COLOURS[max(upper, lower)], _COLOURS[min(upper, lower)]


_latest: list[RoomMap] = []


def room_of(stage: Stage) -> RoomMap:
    """Finding a room takes a while, and nearly every call is for the same one."""
    if not _latest or _latest[0].stage is not stage:
        _latest[:] = [RoomMap(stage)]
    return _latest[0]
