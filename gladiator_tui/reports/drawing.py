"""Charts as SVG or PNG, drawn by Matplotlib."""

import io
import logging
import math
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator

from gladiator_tui.reports.charts import (
    PUBLISHED,
    Band,
    Chart,
    Dots,
    Level,
    Line,
    Mark,
    Subplot,
    UprightLines,
)
from gladiator_tui.terminal import harmless

# Okabe and Ito's colours, which stay apart for colour-blind readers, then two of Paul Tol's.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933")
_INK, _FAINT = "#1d2330", "#e3e6ec"
_WIDTH = 11.0  # inches
_DOTS_AN_INCH = 160
_NOTES_ACROSS = 2
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gladiator",  # so that the same chart gives the same text
    "text.parse_math": False,  # users' names may hold dollar signs
    "font.size": 9.5,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa1ae",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": _FAINT,
    "legend.frameon": False,
}

logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it remarks on building its font cache


def image_of(chart: Chart, kind: str, heading: str = "") -> bytes:
    """`kind` is png or svg. With a heading, it stands alone: that and the caption are written below it."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # in an SVG, the viewer's fonts draw the text
        figure, content = _figure_of(chart), io.BytesIO()
        if heading:
            lines = textwrap.wrap(harmless(f"{heading}. {chart.caption}"), 150)
            figure.set_figheight(figure.get_figheight() + 0.2 * len(lines))
            figure.supxlabel("\n".join(lines), x=0.005, ha="left", fontsize="medium")
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(content, format=kind, dpi=_DOTS_AN_INCH, metadata=metadata)
    return content.getvalue()


def _figure_of(chart: Chart) -> Figure:
    columns = max(1, min(chart.columns, len(chart.panels)))
    rows = math.ceil(len(chart.panels) / columns)
    labels = {mark.label for panel in chart.panels for mark in panel.marks} - {""}
    across = max(1, min(len(labels), 130 // (8 + max(map(len, labels), default=0))))
    height = rows * min(3.4, max(2.2, 8.4 / columns)) + 0.25 * math.ceil(len(labels) / across)
    figure = Figure((_WIDTH, height), layout="constrained")
    legend: dict[str, dict[type, Artist]] = {}
    for place, panel in enumerate(chart.panels, 1):
        axes = figure.add_subplot(rows, columns, place)
        for mark in panel.marks:
            artist = _draw(axes, mark)
            if mark.label:
                legend.setdefault(harmless(mark.label), {}).setdefault(type(mark), artist)
        _label_axes(axes, panel)
    if legend:
        handles: Any = [tuple(artists.values()) for artists in legend.values()]
        figure.legend(handles, list(legend), loc="outside upper left", ncols=across)
    return figure


def _colour(number: int) -> str:
    return _INK if number == PUBLISHED else PALETTE[number % len(PALETTE)]


def _draw(axes: Axes, mark: Mark) -> Any:
    colour = _colour(mark.colour)
    if isinstance(mark, Line):
        style = "--" if mark.dashed else ("-", "-.", ":")[max(0, mark.colour) // len(PALETTE) % 3]
        lone = "o" if np.size(mark.x) == 1 else ""
        return axes.plot(mark.x, mark.y, style, color=colour, lw=1.4, marker=lone)[0]
    if isinstance(mark, Band):
        return axes.fill_between(mark.x, mark.low, mark.high, color=colour, alpha=mark.shade, lw=0)
    if isinstance(mark, Dots):
        if mark.colour == PUBLISHED:
            return axes.plot(mark.x, mark.y, "D", color=colour, ms=4.5, zorder=5)[0]
        if mark.crosses:
            return axes.plot(mark.x, mark.y, "x", color=colour, ms=4.5, mew=1)[0]
        few = np.size(mark.x) <= 50
        return axes.plot(
            mark.x, mark.y, "o", color=colour, ms=4.5 if few else 3, alpha=0.6 if few else 0.3, mew=0
        )[0]
    if isinstance(mark, Level):
        if mark.band:
            axes.axhspan(*mark.band, color=colour, alpha=0.2, lw=0)
        return axes.axhline(mark.y, color=colour, lw=1.4, ls="--" if mark.colour == PUBLISHED else "-")
    if isinstance(mark, UprightLines):
        return axes.vlines(mark.x, 0, 1, transform=axes.get_xaxis_transform(), color=colour, lw=0.8, ls=":")
    y = np.asarray(mark.y, np.float64)
    reach = np.abs(np.asarray([mark.low, mark.high], np.float64) - y)
    axes.errorbar(mark.x, y, reach, fmt="none", ecolor=colour, lw=1.4, capsize=2.5)
    return axes.plot(mark.x, y, "o", color=colour, ms=4.5)[0]


def _label_axes(axes: Axes, panel: Subplot) -> None:
    axes.set(title=harmless(panel.title), xlabel=harmless(panel.x_label), ylabel=harmless(panel.y_label))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if panel.y_range:
        low, high = panel.y_range
        margin = 0.05 * (high - low or 1)
        left_by_notes = 1 - 0.13 * math.ceil(len(panel.notes) / _NOTES_ACROSS)  # as a share of the height
        axes.set_ylim(low - margin, low + (high + margin - low) / left_by_notes)
    if panel.notes:
        keys = [Patch(color=_colour(colour), label=text) for text, colour in panel.notes]
        tight: Any = {"handlelength": 0.7, "handletextpad": 0.4, "columnspacing": 1, "borderaxespad": 0}
        axes.legend(handles=keys, loc="upper right", ncols=_NOTES_ACROSS, fontsize=8.5, **tight)
    if panel.x_ticks:
        slanted: Any = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        names = [harmless(name) for name in panel.x_ticks]
        axes.set_xticks(range(len(names)), names, **slanted if sum(map(len, names)) > 30 else {})
        axes.set_xlim(-0.6, len(names) - 0.4)
    elif panel.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    else:
        low, high = axes.get_xlim()
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=high - low > 2))
        if high >= 10_000:
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
