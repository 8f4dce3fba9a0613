"""Finds the empty box around the player's start, within which the simulator takes short cuts."""

import math
from typing import Any

import numpy as np

from gladiator_engine.game.stage import CUBE, Landscape, Placement

_LEAST_HEIGHT = 2
_NO_ROOM = {"x1": -1.0}


def find_room(landscape: Landscape, start: Placement) -> dict[str, Any]:
    """The fields of `state.Room`."""
    palette, cells = landscape.palette, landscape.cells
    empty = np.array([not (one.boxes or one.acts_on_bodies or "lava" in one.name) for one in palette])[cells]
    full = np.array([block.boxes == (CUBE,) for block in palette])[cells]
    plain = np.array([block.slipperiness == 0.6 for block in palette])[cells] & full
    x, y, z = (
        math.floor(at) - origin
        for at, origin in zip((start.x, start.y, start.z), landscape.origin, strict=True)
    )
    if not all(0 < at < size - 1 for at, size in zip((y, z, x), cells.shape, strict=True)):
        return _NO_ROOM
    while y > 1 and empty[y - 1, z, x]:
        y -= 1
    floor = plain[y - 1] & empty[y : y + _LEAST_HEIGHT].all(axis=0)
    if not floor[z, x]:
        return _NO_ROOM
    z0, z1, x0, x1 = _grow(floor, z, x)
    top = y
    while top < len(cells) - 1 and empty[top, z0:z1, x0:x1].all():
        top += 1
    sides = (
        np.s_[y:top, z0 - 1, x0:x1],
        np.s_[y:top, z1, x0:x1],
        np.s_[y:top, z0:z1, x0 - 1],
        np.s_[y:top, z0:z1, x1],
    )
    left, bottom, back = landscape.origin
    return {
        "x0": left + x0,
        "x1": left + x1,
        "y0": bottom + y,
        "y1": bottom + top,
        "z0": back + z0,
        "z1": back + z1,
        "walled": all(full[side].all() for side in (*sides, np.s_[top, z0:z1, x0:x1])),
        "sunless": (landscape.light[y:top, z0:z1, x0:x1] >> 4 < 15).all(),
    }


def _grow(floor: Any, z: int, x: int) -> tuple[int, int, int, int]:
    """A rectangle of floor around a cell, grown on each side in turn; it keeps off the array's rim."""
    z0, z1, x0, x1, area = z, z + 1, x, x + 1, 0
    while area != (area := (z1 - z0) * (x1 - x0)):
        z0 -= z0 > 1 and bool(floor[z0 - 1, x0:x1].all())
        z1 += z1 < floor.shape[0] - 1 and bool(floor[z1, x0:x1].all())
        x0 -= x0 > 1 and bool(floor[z0:z1, x0 - 1].all())
        x1 += x1 < floor.shape[1] - 1 and bool(floor[z0:z1, x1].all())
    return z0, z1, x0, x1
