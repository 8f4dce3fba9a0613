"""Pictures in half blocks: each character shows two pixels, one above the other."""

from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from gladiator_tui.monitor.drawing.text import Line, Span

_KEPT_BITS = 0xF8  # of each channel; with fewer shades, more neighbours are alike and are sent as one


def picture_lines(picture: NDArray[np.uint8]) -> list[Line]:
    """The picture is indexed [row, column, channel], and has an even number of rows."""
    colours = (picture & _KEPT_BITS) @ np.array([1 << 16, 1 << 8, 1], np.int64)
    cells = colours[::2] << 24 | colours[1::2]
    return [[Span("▀" * len(row), pixels=row.tobytes())] for row in cells]


def segments_of(pixels: bytes) -> list[Segment]:
    return [_segment(cell, len([*alike])) for cell, alike in groupby(memoryview(pixels).cast("q"))]


@lru_cache(maxsize=1 << 14)
def _segment(cell: int, length: int) -> Segment:
    return Segment("▀" * length, _style(cell))


@lru_cache(maxsize=1 << 13)
def _style(cell: int) -> Style:
    upper, lower = (Color.from_rgb(*colour.to_bytes(3)) for colour in divmod(cell, 1 << 24))
    return Style.from_color(upper, lower)
