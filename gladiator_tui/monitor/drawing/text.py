"""Lines of text in pieces, each with its ink. No piece is ever read as markup."""

import math
import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size


class Span(NamedTuple):
    text: str
    ink: str = ""  # see `themes.style_of`
    action: str = ""  # what a click on it runs
    pixels: bytes = b""  # in place of the ink, two colours for each character: see `pixels.py`


Line = list[Span]


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def fit(text: str, width: int) -> str:
    """Padded or shortened to exactly that width."""
    if width <= 0:
        return ""
    return set_cell_size(text, width - 1) + "…" if cell_len(text) > width else set_cell_size(text, width)


def padded(line: Line, width: int) -> Line:
    """Likewise, for a whole line."""
    kept: Line = []
    for span in line:
        if (length := cell_len(span.text)) > width:
            return [*kept, span._replace(text=fit(span.text, width))]
        kept.append(span)
        width -= length
    return [*kept, Span(" " * width)]


def spread(left: Line, right: Line, width: int) -> Line:
    """One at each edge. The right one is left out if there is no room for both."""
    gap = width - width_of(left) - width_of(right)
    return [*left, Span(" " * gap), *right] if gap > 0 else left


def as_many_as_fit(pieces: Iterable[Line], width: int, between: str = "  ") -> Line:
    line: Line = []
    for piece in pieces:
        longer = [*line, Span(between, "faint"), *piece] if line else piece
        if width_of(longer) <= width:
            line = longer
    return line


def flowed(pieces: Iterable[Line], width: int, between: str = "  ") -> list[Line]:
    lines: list[Line] = []
    for piece in pieces:
        if lines and width_of(lines[-1]) + len(between) + width_of(piece) <= width:
            lines[-1] = [*lines[-1], Span(between), *piece]
        else:
            lines.append(piece)
    return lines


def paragraph(text: str, width: int, ink: str = "dim") -> list[Line]:
    return [[Span(line, ink)] for line in textwrap.wrap(text, max(1, width))]


def notice(text: str, width: int, height: int) -> list[Line]:
    """In the middle of a panel that has nothing else to show."""
    lines = textwrap.wrap(text, max(1, min(width, 56)))
    return [*[[]] * ((height - len(lines)) // 2), *([Span(line.center(width), "dim")] for line in lines)]


def bar(share: float, width: int, ink: str) -> Span:
    return Span(("▇" * round(min(1.0, share) * width) or "▏" * (share > 0 and width > 0)).ljust(width), ink)


def signed_bar(value: float, low: float, high: float, width: int, ink: str) -> Line:
    """From zero, placed so that all from `low` to `high` fit. If all are negative, the highest is longest."""
    if high < 0:
        return [bar(high / value, width, ink)]
    low = min(low, 0)
    below = round(width * -low / (high - low)) if low < 0 else 0
    below = max(low < 0, min(below, width - (high > 0)))
    if value >= 0:
        return [Span(" " * below), bar(value / (high or 1), width - below, ink)]
    return [Span(("▇" * round(value / low * below) or "▕").rjust(below).ljust(width), ink)]


def gauge(share: float, width: int, ink: str) -> Line:
    """A thin bar on a track, so that several can lie one above the other."""
    whole, half = divmod(math.ceil(min(1.0, max(0.0, share)) * width * 2), 2)
    return [Span("━" * whole + "╸" * half, ink), Span("─" * (width - whole - half), "line")]


def number(value: float, signed: bool = False) -> str:
    """In six characters at most. Only 0, or a rounding error's distance from it, reads 0.0."""
    if (size := abs(value)) < 1e-12:
        return "0.0"
    text = significant(size, 1) if size < 0.095 else f"{size:.1f}" if size < 99.95 else count(size)
    return ("−" if value < 0 else "+" * signed) + text


def significant(value: float, digits: int) -> str:
    """To that many digits, with as short an exponent as can be: 0.004, 1.9e-5."""
    if 0 < abs(value) < 0.00095:
        return re.sub(r"\.?0*e-0*", "e-", f"{value:.{digits - 1}e}")
    return f"{value:.{digits}g}"


def precise(value: float, width: int) -> str:
    """Exactly, if it fits. Otherwise rounded to fit, and marked so."""
    exact = repr(value).removesuffix(".0").replace("e-0", "e-")
    texts = (exact, *("≈" + significant(value, digits) for digits in range(width, 0, -1)))
    return next((text for text in texts if len(text) <= width), texts[-1])


def count(value: float) -> str:
    """In four characters: 1234, 12k, 1.2M."""
    if value < 9999.5:
        return f"{value:.0f}"
    for suffix in "kMGT":
        value /= 1000
        if value < 999.5:
            return f"{value:.1f}{suffix}" if value < 9.95 else f"{value:.0f}{suffix}"
    return f"{value * 1e12:.0e}"


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def words(key: str) -> str:
    return key.replace("_", " ")


def ago(seconds: float) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return f"{max(0, int(seconds))} s ago"
