"""Charts in Braille dots, of which a character holds two across and four down."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.live.history import Floats
from gladiator_tui.monitor.drawing.axes import share_across, value_axis, value_label, x_labels
from gladiator_tui.monitor.drawing.scene import BRAILLE, DOT_BITS
from gladiator_tui.monitor.drawing.text import Line, Span

_BITS = np.array(DOT_BITS)
_BLANK, _FULL = ord(" "), BRAILLE + 0xFF

Places = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Trace:
    """Every one of a trace's `points` counts, so peaks survive. Where they crowd, they become a band."""

    x: Floats
    y: Floats
    ink: str
    style: Literal["line", "area", "dotted", "dashed", "level", "points", "band"] = "line"


def chart(
    traces: Sequence[Trace],
    span: tuple[float, float],
    marks: Sequence[tuple[float, str]],
    width: int,
    height: int,
    *,
    logarithmic: bool = False,
    shares: tuple[float, ...] = (),
) -> list[Line]:
    """Later traces cover earlier ones. A mark is an upright line at some x, with one character on top.

    With `shares`, the values are in per cent, and those shares stay in view.
    """
    first, last, rows = span[0], max(span[1], span[0] + 1), height - (height >= 6)
    values = np.concatenate([trace.y[(trace.x >= first) & (trace.x <= last)] for trace in traces])
    if width < 12 or rows < 1 or not len(values):
        return []
    low, high, ticks = value_axis(
        min([float(values.min()), *shares]), max([float(values.max()), *shares]), rows
    )

    def dot_row(y: Floats) -> Places:
        return np.clip((high - y) / (high - low) * 4 * rows, 0, 4 * rows - 1).astype(np.intp)

    labels = {row: value_label(tick) for row, tick in ticks.items()}
    if shares:
        labels = {row: value_label(100 * tick) + "%" for row, tick in ticks.items() if tick < 1.001}
    gutter = max([3, *map(len, labels.values())]) + 1
    columns = width - gutter
    codes, inks = np.full((rows, columns), _BLANK, np.uint32), np.zeros((rows, columns), np.intp)
    palette = ["chance/60"]

    def paint(where: NDArray[np.bool_], code: NDArray[np.int64] | int, ink: str) -> None:
        np.copyto(codes, code, "unsafe", where)
        inks[where] = len(palette)
        palette.append(ink)

    for trace in traces:
        x, y = _points(
            trace, share_across(trace.x, first, last, logarithmic) * (2 * columns - 1), 2 * columns
        )
        crowded = trace.style == "band" or (trace.style == "points" and len(x) > 24 * columns)
        dots = _dots("band" if crowded else trace.style, x, dot_row(y), rows, columns)
        if trace.style == "area":
            paint(np.maximum.accumulate(dots > 0) & (codes == _BLANK), _FULL, f"{trace.ink}/20")
        paint(dots > 0, BRAILLE + dots, "line" if crowded else trace.ink)
    for fight, glyph in marks:
        if first <= fight <= last:
            column = int(share_across(np.array(fight), first, last, logarithmic) * (columns - 0.5))
            beside_line = inks[:, column] != len(palette) - 1
            codes[beside_line, column], inks[beside_line, column] = ord("┊"), 0
            if glyph:
                codes[0, column], inks[0, column] = ord(glyph), -1
    palette.append("bold chance")

    lines = []
    for row, changes in enumerate(np.diff(inks) != 0):
        text, label = codes[row].tobytes().decode("utf-32-le"), labels.get(row, "")
        runs = pairwise([0, *(changes.nonzero()[0] + 1).tolist(), columns])
        line = [Span(label.rjust(gutter - 1), "dim"), Span("┤" if label else "│", "line")]
        lines.append(line + [Span(text[start:end], palette[inks[row, start]]) for start, end in runs])
    return [*lines, [Span(" " * gutter + x_labels(first, last, columns, logarithmic), "dim")]][:height]


def _points(trace: Trace, x: Floats, dots_across: int) -> tuple[Places, Floats]:
    """Of a line, one point for each column of dots: the mean of those that fall into it."""
    columns = np.round(x).astype(np.intp)
    inside = (columns >= 0) & (columns < dots_across)
    if trace.style in ("points", "band"):
        return columns[inside], trace.y[inside]
    across = np.arange(max(0, columns[0]), min(dots_across, columns[-1] + 1))
    counts = np.bincount(columns[inside], minlength=dots_across)[across]
    totals = np.bincount(columns[inside], trace.y[inside], dots_across)[across]
    return across, np.where(counts > 1, totals / np.maximum(counts, 1), np.interp(across, x, trace.y))


def _dots(style: str, across: Places, down: Places, rows: int, columns: int) -> NDArray[np.int64]:
    """Each character's Braille bits."""
    on = np.zeros((4 * rows, 2 * columns), bool)
    if style in ("line", "area") and len(across):
        before, heights = np.append(down[0], down[:-1]), np.arange(4 * rows)[:, None]
        on[:, across] = (np.minimum(before + 1, down) <= heights) & (heights <= np.maximum(before - 1, down))
    else:
        kept = {"dotted": across % 2 == 0, "dashed": across % 6 < 4, "level": across % 4 < 3}.get(
            style, slice(None)
        )
        on[down[kept], across[kept]] = True
    if style == "band":
        on = np.maximum.accumulate(on) & np.maximum.accumulate(on[::-1])[::-1]
    bits: NDArray[np.int64] = (
        on.reshape(rows, 4, columns, 2).swapaxes(1, 2).reshape(rows, columns, 8) @ _BITS.ravel()
    )
    return bits
