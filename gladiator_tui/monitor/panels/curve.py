"""One measure over the fights of a run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from gladiator_engine.live.curves import curve_of
from gladiator_engine.live.history import WIN_TICKS, RunHistory
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.studies import published_curve
from gladiator_engine.runs.headers import Change
from gladiator_tui.monitor.drawing.chart import Trace, chart
from gladiator_tui.monitor.drawing.text import Line, Span, as_many_as_fit, notice, number, words
from gladiator_tui.monitor.panels.base import Panel

MEASURE_NAMES = {
    "kills": "kills",
    "decisions": "actions",
    "reward": "reward",
    "health": "health",
    "win_ticks": "time to kill",
    "ticks": "length",
}
OVERLAY_INKS = ("you", "good", "bad")
MOST_MARKS = 60


@dataclass(frozen=True, eq=False)
class Overlay:
    name: str
    history: RunHistory


class Plot(Struct, frozen=True):
    measure: str = "kills"
    mob: str | None = None
    recent: bool = False
    overlays: tuple[Overlay, ...] = ()
    published: bool = False
    singles: bool = True  # without them, the means have the whole height


class CurvePanel(Panel):
    NAME = "curves"
    ABOUT = "The moving mean of a measure. The large curve adds the overall mean and, in grey, single fights."
    DEFAULT_CSS = "CurvePanel { padding: 0 1; }"

    def __init__(self, plot: Plot, detailed: bool = False) -> None:
        super().__init__()
        self.plot, self._detailed = plot, detailed

    def follow(self, snapshot: RunSnapshot) -> None:
        study = snapshot.setup.mission.name, snapshot.policy.bot.name
        self.show(snapshot.history, self.plot, snapshot.changes[-MOST_MARKS:], len(snapshot.changes), study)

    def draw(
        self, history: RunHistory, plot: Plot, changes: tuple[Change, ...], made: int, study: tuple[str, str]
    ) -> list[Line]:
        (width, height), curve = self.size, curve_of(history, plot.measure, plot.mob, plot.recent)
        title = MEASURE_NAMES[plot.measure] + " (s)" * plot.measure.endswith("ticks")
        title += f" · {words(plot.mob)}" if plot.mob else ""
        if curve is None:
            self.label(title)
            event = "is won" if plot.measure == WIN_TICKS else "ends"
            return notice(f"The curve begins when a fight {event}.", width, height)
        self.label(title, mean_text(curve.moving[-1]), "bold accent" if self._detailed else "bold teal")
        others = list(_laid_over(plot, history.last_fight, *study))
        ends = [history.last_fight, *(trace.x[-1] for _, trace in others if not plot.recent)]
        span = (curve.fights[0] if plot.recent else 1, max(ends))
        marks = [(change.fight, mark_of(made - len(changes) + at)) for at, change in enumerate(changes)]
        if not self._detailed:
            calm = [
                *(trace for _, trace in others),
                Trace(curve.fights, curve.moving, "teal", "line" if others else "area"),
            ]
            return chart(calm, span, marks, width, height)
        x, y = np.tile(curve.fights, 2), np.append(curve.least, curve.most)
        singles = Trace(x, y, "faint", "points" if np.array_equal(curve.least, curve.most) else "band")
        traces = [
            *[singles] * plot.singles,
            Trace(curve.fights, curve.overall, "teal", "dotted"),
            *(trace for _, trace in others),
            Trace(curve.fights, curve.moving, "accent"),
        ]
        keys = [
            [Span("⠤⠤", "accent"), Span(f" mean of {curve.window:,}", "dim")],
            *([Span("⠤⠤", trace.ink), Span(f" {name}", "dim")] for name, trace in others),
            [Span("⠄⠄", "teal"), Span(f" overall {mean_text(curve.overall[-1])}", "dim")],
            *[[Span("⠢⠌", "faint"), Span(" single fights", "dim")]] * plot.singles,
        ]
        return [
            [Span("  "), *as_many_as_fit(keys, width - 2)],
            *chart(traces, span, marks, width, height - 1),
        ]


def _laid_over(plot: Plot, last_fight: int, mission: str, bot: str) -> Iterator[tuple[str, Trace]]:
    for overlay, ink in zip(plot.overlays, OVERLAY_INKS, strict=False):
        if curve := curve_of(overlay.history, plot.measure, plot.mob):
            yield overlay.name, Trace(curve.fights, curve.moving, ink, "dashed")
    if plot.published and (found := published_curve(mission, bot, plot.measure, plot.mob, last_fight)):
        yield found.name, Trace(found.fights, found.values, "text", "dashed")


def mean_text(mean: float) -> str:
    return f"{mean:.2f}" if mean == 0 or 0.01 <= mean < 10 else number(mean)


def mark_of(index: int) -> str:
    """The letter of a run's nth change."""
    return chr(ord("a") + index % 26)
