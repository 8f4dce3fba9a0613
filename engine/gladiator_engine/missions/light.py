"""Light, spread from the sky and from glowing blocks as the game spreads it."""

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.game.stage import Block

FULL_LIGHT = 15


def light_of(cells: NDArray[np.uint8], palette: tuple[Block, ...], open_above: bool) -> NDArray[np.uint8]:
    """16 times the light from the sky, plus that from blocks."""
    clear = np.array([not block.opaque for block in palette])[cells]
    shades = np.array([block.opaque or "_slab" in block.name or "_stairs" in block.name for block in palette])
    under_sky = ~np.logical_or.accumulate(shades[cells][::-1])[::-1] & open_above
    sky = _flood(under_sky * np.int8(FULL_LIGHT), clear)
    glow = _flood(np.array([block.glow for block in palette], np.int8)[cells], clear)
    return np.asarray(16 * sky.astype(np.uint8) + glow, np.uint8)


def brightest_neighbour(values: NDArray[np.int8]) -> NDArray[np.int8]:
    """For each cell, the greatest value among itself and the six that touch it."""
    result = values.copy()
    for axis in range(3):
        source, target = np.moveaxis(values, axis, 0), np.moveaxis(result, axis, 0)
        np.maximum(target[1:], source[:-1], out=target[1:])
        np.maximum(target[:-1], source[1:], out=target[:-1])
    return result


def _flood(light: NDArray[np.int8], clear: NDArray[np.bool_]) -> NDArray[np.int8]:
    for _ in range(FULL_LIGHT):
        spread = np.maximum(light, (brightest_neighbour(light) - np.int8(1)) * clear)
        if np.array_equal(spread, light):
            break
        light = spread
    return light
