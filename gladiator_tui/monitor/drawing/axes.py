"""Round numbers for a chart's axes."""

import math

import numpy as np

from gladiator_engine.live.history import Floats
from gladiator_tui.monitor.drawing.text import count, significant

_LEAST_RANGE = 0.2  # of the largest value, so that a flat curve looks flat
_SPILL = 0.4  # of a row; a label stands for its middle, and values may lie that far beyond


def value_axis(least: float, most: float, rows: int) -> tuple[float, float, dict[int, float]]:
    """The values at the lower and the upper edge, and those to label, by row. They lie evenly apart."""
    size = max(abs(least), abs(most))
    if size < 1e-6:
        least, most = 0, 1
    elif most - least < _LEAST_RANGE * size:
        least = most - _LEAST_RANGE * size
    if rows == 1:
        return least, most, {0: most}
    finest, power = (most - least) / (rows - 1), 10.0 ** math.floor(math.log10((most - least) / rows))
    steps = [lead * power * 10**more for more in range(4) for lead in (1, 2, 2.5, 5)]
    gaps = range(max(1 + (rows > 4), (rows + 7) // 8), min(rows, max(4, rows // 2 + 1)))  # in rows
    for unit, gap in sorted((round(step / gap / power, 9) * power, gap) for step in steps for gap in gaps):
        bottom = math.floor(least / unit + _SPILL)
        labelled = [row for row in range(rows) if (bottom + row) % gap == 0]
        if unit > finest / 2 and bottom + rows - 1 + _SPILL >= most / unit and len(labelled) > 1:
            break
    ticks = {rows - 1 - row: (bottom + row) * unit for row in labelled}
    return (bottom - 0.5) * unit, (bottom + rows - 0.5) * unit, ticks


def value_label(value: float) -> str:
    size = abs(value)
    if size < 9999.5:
        text = significant(round(size, 12), 4)
    else:
        text = (
            f"{size / 1e3:.3g}k" if size < 999_500 else f"{size / 1e6:.3g}M" if size < 9.9e8 else count(size)
        )
    return "−" * (value < 0 and text != "0") + text


def share_across(fights: Floats, first: float, last: float, logarithmic: bool) -> Floats:
    """From 0 at the left edge to 1 at the right."""
    if logarithmic:
        return np.log(np.maximum(fights, 0.5) / first) / math.log(last / first)
    return (fights - first) / (last - first)


def x_labels(first: float, last: float, columns: int, logarithmic: bool = False) -> str:
    if logarithmic and last >= 10 * first:
        low, high = math.log10(first), math.log10(last)
        fights = [10**power for power in _multiples(math.ceil((high - low) * 6 / columns), low, high)]
    else:
        fights = _multiples(max(1, _step(last - first, max(2, columns // 10))), first, last)
    text = ""
    for fight, share in zip(fights, share_across(np.array(fights), first, last, logarithmic), strict=True):
        size = fight if logarithmic else last
        unit, suffix = (1e6, "M") if size >= 1e6 else (1e3, "k")
        label = f"{fight:,.0f}" if last - first < last / 2 or size < 1e4 else f"{fight / unit:g}{suffix}"
        start = max(0, min(int(share * (columns - 0.5)) - len(label) // 2, columns - len(label)))
        if start > len(text) + 1 or not text:
            text = text.ljust(start) + label
    return text


def _step(extent: float, steps: int) -> float:
    """The least round step that covers the extent in about that many."""
    power: float = 10.0 ** math.floor(math.log10(extent / steps))
    return next(power * lead for lead in (1, 2, 5, 10) if power * lead * (steps + 0.5) >= extent)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * index for index in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]
