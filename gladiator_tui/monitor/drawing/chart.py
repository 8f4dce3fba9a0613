"""Charts in Braille dots, of which a character holds two across and four down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.live.history import Floats
from gladiator_tui.monitor.drawing.scene import BRAILLE, DOT_BITS
from gladiator_tui.monitor.drawing.text import Line, Span, count

_GUTTER = 6
_BITS = np.array(DOT_BITS)


@dataclass(frozen=True, eq=False)
class Trace:
    x: Floats
    y: Floats
    ink: str
    style: Literal["line", "area", "dotted", "dashed", "points"] = "line"


def chart(
    traces: Sequence[Trace],
    span: tuple[float, float],
    marks: Sequence[tuple[float, str]],
    width: int,
    height: int,
) -> list[Line]:
    """Later traces cover earlier ones. A mark is an upright line at some x, with one character on top."""
    columns, rows = width - _GUTTER, height - (height >= 6)
    if columns < 4 or rows < 1:
        return []
    first, last = span[0], max(span[1], span[0] + 1)
    placed = [(trace, (trace.x - first) / (last - first) * (2 * columns - 1)) for trace in traces]
    points = [(trace, *_points(trace, x, 2 * columns)) for trace, x in placed]
    values = np.concatenate([[0.0], *(y for _, _, y in points)])
    ticks = _round_numbers(float(values.min()), float(values.max()), max(1, min(6, rows // 3)))
    low, high = ticks[0], ticks[-1]

    def dot_row(y: Floats) -> NDArray[np.intp]:
        return np.round((high - y) / (high - low) * (4 * rows - 1)).astype(np.intp)

    codes, inks = np.full((rows, columns), ord(" "), np.uint32), np.zeros((rows, columns), np.intp)
    for x, glyph in marks:
        if first <= x <= last:
            column = int((x - first) / (last - first) * (columns - 0.5))
            codes[:, column], inks[:, column] = ord("┊"), len(traces)
            codes[0, column] = ord(glyph)
    for index, (trace, across, y) in enumerate(points):
        dots = _dots(trace, across, dot_row(y), rows, columns)
        if trace.style != "points":
            inks[(dots > 0)] = index
        drawn = (dots > 0) & ((inks == index) | (inks == 0))
        codes[drawn], inks[drawn] = BRAILLE + dots[drawn], index
        if trace.style == "area":
            beneath = np.maximum.accumulate(drawn) & ~drawn & (codes == ord(" "))
            codes[beneath], inks[beneath] = BRAILLE + 0xFF, len(traces) + 1

    palette = [*(trace.ink for trace in traces), "chance", f"{traces[-1].ink}/18"]
    labels = dict(zip((dot_row(np.array(ticks)) // 4).tolist(), map(_label, ticks), strict=True))
    lines = []
    for row in range(rows):
        text, edges = codes[row].tobytes().decode("utf-32-le"), np.flatnonzero(np.diff(inks[row])) + 1
        axis = [
            Span(labels.get(row, "").rjust(_GUTTER - 1), "dim"),
            Span("┤" if row in labels else "│", "line"),
        ]
        runs = pairwise([0, *edges.tolist(), columns])
        lines.append([*axis, *(Span(text[start:end], palette[inks[row, start]]) for start, end in runs)])
    return [*lines, _x_labels(first, last, columns)][:height]


def _points(trace: Trace, x: Floats, dots_across: int) -> tuple[NDArray[np.intp], Floats]:
    """Every point of a scatter, so that peaks survive. Of a line, one point for each column of dots."""
    columns = np.round(x).astype(np.intp)
    inside = (columns >= 0) & (columns < dots_across)
    if trace.style == "points":
        return columns[inside], trace.y[inside]
    across = np.arange(max(0, columns[0]), min(dots_across, columns[-1] + 1))
    counts = np.bincount(columns[inside], minlength=dots_across)[across]
    totals = np.bincount(columns[inside], trace.y[inside], dots_across)[across]
    return across, np.where(counts > 1, totals / np.maximum(counts, 1), np.interp(across, x, trace.y))


def _dots(
    trace: Trace, across: NDArray[np.intp], down: NDArray[np.intp], rows: int, columns: int
) -> NDArray[np.int64]:
    """Each character's Braille bits."""
    on = np.zeros((4 * rows, 2 * columns), bool)
    if trace.style in ("line", "area") and len(across):
        before, heights = np.append(down[0], down[:-1]), np.arange(4 * rows)[:, None]
        on[:, across] = (np.minimum(before + 1, down) <= heights) & (heights <= np.maximum(before - 1, down))
    else:
        kept = {"dotted": across % 2 == 0, "dashed": across % 6 < 4}.get(trace.style, slice(None))
        on[down[kept], across[kept]] = True
    bits: NDArray[np.int64] = np.einsum("rdca,da->rc", on.reshape(rows, 4, columns, 2), _BITS)
    return bits


def _round_numbers(low: float, high: float, steps: int) -> list[float]:
    """About that many steps, which cover low to high."""
    high = high if high - low > 1e-6 else low + 1
    power = 10 ** math.floor(math.log10((high - low) / steps))
    step = next(power * lead for lead in (1, 2, 2.5, 5, 10) if power * lead * (steps + 0.5) >= high - low)
    return [step * index for index in range(math.floor(low / step + 1e-6), math.ceil(high / step - 1e-6) + 1)]


def _label(value: float) -> str:
    size = abs(value)
    if size < 9999.5:
        text = f"{size:.4g}"
    else:
        text = (
            f"{size / 1000:g}k"
            if size < 100_000
            else f"{size / 1e6:g}M"
            if 1e6 <= size < 1e8
            else count(size)
        )
    return "−" * (value < 0) + text


def _x_labels(first: float, last: float, columns: int) -> Line:
    text = " " * _GUTTER
    for fight in _round_numbers(first, last, max(1, columns // 14)):
        label = f"{fight:,.0f}" if last - first < last / 4 or last < 1e4 else _label(fight)
        start = _GUTTER + int((fight - first) / (last - first) * (columns - 0.5)) - len(label) // 2
        start = min(start, _GUTTER + columns - len(label))
        if first <= fight <= last and fight == int(fight) and (start > len(text) or not text.strip()):
            text = text.ljust(start) + label
    return [Span(text, "dim")]
