"""What a chart shows, as plain data. drawing.py turns it into a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

PUBLISHED = -1  # the colour of figures from elsewhere. Others are places in the palette.


@dataclass(frozen=True)
class Line:
    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: int = 0
    dashed: bool = False


@dataclass(frozen=True)
class Band:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    label: str = ""
    colour: int = 0
    shade: float = 0.2


@dataclass(frozen=True)
class Dots:
    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: int = 0
    crosses: bool = False


@dataclass(frozen=True)
class ErrorBars:
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike
    high: ArrayLike
    label: str = ""
    colour: int = 0


@dataclass(frozen=True)
class Level:
    """A line across the whole panel, such as a mean."""

    y: float
    label: str = ""
    colour: int = 0
    band: tuple[float, float] | None = None


@dataclass(frozen=True)
class UprightLines:
    """Upright lines, where something happened."""

    x: ArrayLike
    label: str = ""
    colour: int = PUBLISHED


Mark = Line | Band | Dots | ErrorBars | Level | UprightLines


@dataclass(frozen=True)
class Subplot:
    title: str
    marks: Sequence[Mark]
    x_label: str = ""
    y_label: str = ""
    x_ticks: Sequence[str] = ()  # the names of categories at 0, 1, 2 and so on
    log_x: bool = False
    y_range: tuple[float, float] | None = None
    notes: Sequence[tuple[str, int]] = ()  # a few words each, with their colour, above the marks


@dataclass(frozen=True)
class Chart:
    """A grid of panels with one legend, which is made from the marks' labels."""

    panels: Sequence[Subplot]
    columns: int = 1
    caption: str = ""


def seed_band(x: ArrayLike, curves: ArrayLike, label: str = "", colour: int = 0) -> list[Mark]:
    """The mean of `curves[seed, point]` in a band from the 5th to the 95th percentile. NaN is a gap."""
    values = np.asarray(curves, np.float64)
    low, high = np.nanpercentile(values, (5, 95), axis=0)
    return [Band(x, low, high, label, colour), Line(x, np.nanmean(values, axis=0), label, colour)]
