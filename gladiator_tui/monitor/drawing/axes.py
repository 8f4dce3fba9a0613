"""Round numbers for a chart's axes."""

import math

from gladiator_tui.monitor.drawing.text import count, significant

_LEAST_RANGE = 0.2  # of the largest value, so that a flat curve looks flat


def value_axis(least: float, most: float, rows: int) -> tuple[float, float, list[float]]:
    """The lowest and highest values in view, and those to label."""
    size = max(abs(least), abs(most))
    if size < 1e-6:
        least, most = 0, 1
    elif most - least < _LEAST_RANGE * size:
        least = most - _LEAST_RANGE * size
    fine = _step(most - least, 5)
    low, high = fine * math.floor(least / fine + 1e-6), fine * math.ceil(most / fine - 1e-6)
    ticks = _multiples(_step(high - low, max(1, min(8, rows // 2))), low, high)
    return low, high, ticks if len(ticks) > 1 + (rows < 6) else [low, high]


def value_label(value: float) -> str:
    size = abs(value)
    if size < 9999.5:
        text = significant(round(size, 12), 4)
    else:
        text = (
            f"{size / 1e3:.3g}k" if size < 999_500 else f"{size / 1e6:.3g}M" if size < 9.9e8 else count(size)
        )
    return "−" * (value < 0 and text != "0") + text


def x_labels(first: float, last: float, columns: int) -> str:
    text = ""
    for fight in _multiples(max(1, _step(last - first, max(2, columns // 10))), first, last):
        unit, suffix = (1e6, "M") if last >= 1e6 else (1e3, "k")
        label = f"{fight:,.0f}" if last - first < last / 2 or last < 1e4 else f"{fight / unit:g}{suffix}"
        start = int((fight - first) / (last - first) * (columns - 0.5)) - len(label) // 2
        start = max(0, min(start, columns - len(label)))
        if start > len(text) + 1 or not text:
            text = text.ljust(start) + label
    return text


def _step(extent: float, steps: int) -> float:
    """The least round step that covers the extent in about that many."""
    power: float = 10.0 ** math.floor(math.log10(extent / steps))
    return next(power * lead for lead in (1, 2, 5, 10) if power * lead * (steps + 0.5) >= extent)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * index for index in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]
