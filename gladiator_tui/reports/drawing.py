"""Charts as SVG, drawn by Matplotlib."""

import io
import logging
import math
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator

from gladiator_tui.reports.charts import PUBLISHED, Band, Chart, Dots, Level, Line, Mark, Moments, Panel
from gladiator_tui.terminal import harmless

# Okabe and Ito's colours, which stay apart for colour-blind readers, then two of Paul Tol's.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#999933")
_INK, _FAINT = "#1d2330", "#e3e6ec"
_WIDTH = 11.0  # inches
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


def svg_of(chart: Chart) -> str:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        text = io.StringIO()
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure_of(chart).savefig(text, format="svg", metadata=metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]


def figure_of(chart: Chart) -> Figure:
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
        _dress(axes, panel)
    if legend:
        handles: Any = [tuple(artists.values()) for artists in legend.values()]
        figure.legend(handles, list(legend), loc="outside upper left", ncols=across)
    return figure


def _draw(axes: Axes, mark: Mark) -> Any:
    colour = _INK if mark.colour == PUBLISHED else PALETTE[mark.colour % len(PALETTE)]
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
    if isinstance(mark, Moments):
        return axes.vlines(mark.x, 0, 1, transform=axes.get_xaxis_transform(), color=colour, lw=0.8, ls=":")
    y = np.asarray(mark.y, np.float64)
    reach = np.abs(np.asarray([mark.low, mark.high], np.float64) - y)
    axes.errorbar(mark.x, y, reach, fmt="none", ecolor=colour, lw=1.4, capsize=2.5)
    return axes.plot(mark.x, y, "o", color=colour, ms=4.5)[0]


def _dress(axes: Axes, panel: Panel) -> None:
    axes.set(title=harmless(panel.title), xlabel=harmless(panel.x_label), ylabel=harmless(panel.y_label))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if panel.y_range:
        low, high = panel.y_range
        margin = 0.05 * (high - low or 1)
        axes.set_ylim(low - margin, high + margin)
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
