"""One measure over the fights of a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec import Struct

from gladiator_engine.live.curves import Curve, curve_of, curve_with_start, mean_of, rating_curve
from gladiator_engine.live.history import WIN_TICKS, RunHistory
from gladiator_engine.live.learning import LEARNING_MEASURES, LearningHistory
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.studies import published_curve
from gladiator_engine.runs.headers import Change
from gladiator_engine.runs.pool import Rating
from gladiator_tui.monitor.drawing.chart import Trace, chart
from gladiator_tui.monitor.drawing.text import Line, Span, as_many_as_fit, notice, number, percent, words
from gladiator_tui.monitor.panels.base import Panel

MEASURE_NAMES = {
    "rating": "rating",
    "wins": "wins",
    "kills": "kills",
    "reward": "reward",
    "health": "health",
    "win_ticks": "time to kill",
    "ticks": "length",
    "decisions": "actions",
    "epsilon": "ε",
    "updates": "updates",
    "visited": "visited",
}
_TITLES = {
    "wins": "win rate",
    "win_ticks": "time to kill (s)",
    "ticks": "length (s)",
    "epsilon": "epsilon",
    "updates": "size of updates",
    "visited": "states visited",
    "rating": "rating (Elo)",
}
_SHARES = {"wins": (0.0, 1.0), "visited": (0.0,)}  # the measures in per cent, and what stays in view
_OF_THE_TABLES = (*LEARNING_MEASURES, "rating")  # and not of single fights
_OF_THE_LEARNER = ("epsilon", *_OF_THE_TABLES)
OVERLAY_INKS = ("you", "good", "bad")
MOST_MARKS = 60
_SAMPLES = {"line": "⠤⠤", "area": "⠤⠤", "dashed": "⠤⠤", "level": "⠤⠄", "dotted": "⠄⠄"}  # in the legend


@dataclass(frozen=True, eq=False)
class Overlay:
    name: str
    history: RunHistory


class Plot(Struct, frozen=True):
    measure: str = ""  # by default, one that moves
    mob: str | None = None
    recent: bool = False
    logarithmic: bool = False
    overlays: tuple[Overlay, ...] = ()
    published: bool = False
    singles: bool = True  # without them, the means have the whole height


class PlottedFights(Struct, frozen=True):
    """All of a snapshot that curves are drawn from."""

    history: RunHistory
    learning: LearningHistory
    baseline: RunHistory
    changes: tuple[Change, ...]
    changes_made: int
    study: tuple[str, str]  # the mission and the bot
    ratings: tuple[Rating, ...] = ()

    @classmethod
    def of(cls, snapshot: RunSnapshot) -> Self:
        study, changes = (snapshot.setup.mission.name, snapshot.policy.bot.name), snapshot.changes
        curves = snapshot.history, snapshot.learning, snapshot.baseline
        return cls(*curves, changes[-MOST_MARKS:], len(changes), study, snapshot.ratings)


class CurvePanel(Panel):
    NAME = "curves"
    ABOUT = (
        "The moving mean of a measure, and dashed, what random actions get. "
        "The large curve adds the overall mean and, in grey, single fights."
    )
    DEFAULT_CSS = "CurvePanel { padding: 0 1; }"

    def __init__(self, plot: Plot, detailed: bool = False) -> None:
        super().__init__()
        self.plot, self._detailed = plot, detailed

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(PlottedFights.of(snapshot), self.plot)

    def draw(self, fights: PlottedFights, plot: Plot) -> list[Line]:
        (width, height), curve = self.size, curve_for(fights, plot)
        title = title_of(plot.measure)
        title += f" · {words(plot.mob)}" if plot.mob and plot.measure not in _OF_THE_TABLES else ""
        if self._detailed:
            title += " · recent fights" if plot.recent else " · whole run"
            title += " · log axis" * (plot.logarithmic and not plot.recent)
        if curve is None:
            self.label(title)
            if plot.measure in LEARNING_MEASURES:
                return notice("This is measured while the bot learns in this monitor.", width, height)
            event = "is won" if plot.measure == WIN_TICKS else "ends"
            return notice(f"The curve begins when a fight {event}.", width, height)
        latest = value_text(plot.measure, curve.moving[-1])
        self.label(title, latest, "bold accent" if self._detailed else "bold teal")
        ink = "accent" if self._detailed else "teal"
        return curve_lines(fights, plot, curve, ink, width, height, self._detailed)


def curve_lines(
    fights: PlottedFights, plot: Plot, curve: Curve, ink: str, width: int, height: int, detailed: bool = False
) -> list[Line]:
    last = fights.history.last_fight
    others = list(_laid_over(plot, last, *fights.study))
    ends = [last, *(trace.x[-1] for _, trace in others if not plot.recent)]
    span = (curve.fights[0] if plot.recent or plot.measure in LEARNING_MEASURES else 1, max(ends))
    first_mark = fights.changes_made - len(fights.changes)
    marks = [(change.fight, mark_of(first_mark + at)) for at, change in enumerate(fights.changes)]
    line = Trace(curve.fights, curve.moving, ink, "line" if others or detailed else "area")
    keyed = [(f"mean of {curve.window:,}" if curve.window > 1 else title_of(plot.measure), line), *others]
    if plot.measure not in _OF_THE_LEARNER:
        if (level := mean_of(fights.baseline, plot.measure, plot.mob)) is not None:
            baseline = Trace(np.array([span[0], span[1] + 1.0]), np.full(2, level), "dim", "level")
            keyed.append((f"random {value_text(plot.measure, level)}", baseline))
        if detailed:
            overall = Trace(curve.fights, curve.overall, "teal", "dotted")
            keyed.append((f"overall {value_text(plot.measure, curve.overall[-1])}", overall))
        x, y = np.tile(curve.fights, 2), np.append(curve.least, curve.most)
        if detailed and plot.singles and not np.isin(y, (0, 1)).all():
            singles = Trace(x, y, "faint", "points" if np.array_equal(curve.least, curve.most) else "band")
            keyed.append(("single fights", singles))
    keys = ([Span(_SAMPLES.get(one.style, "⠢⠌"), one.ink), Span(f" {name}", "dim")] for name, one in keyed)
    legend = [[Span("  "), *as_many_as_fit(keys, width - 2)]] * (detailed or (height > 10 and width > 40))
    traces = [trace for _, trace in keyed]
    return legend + chart(
        traces[::-1],
        span,
        marks,
        width,
        height - len(legend),
        logarithmic=plot.logarithmic and not plot.recent,
        shares=_SHARES.get(plot.measure, ()),
    )


def curve_for(fights: PlottedFights, plot: Plot) -> Curve | None:
    if plot.measure == "rating":
        return rating_curve(fights.ratings, plot.recent)
    if plot.measure in LEARNING_MEASURES:
        return fights.learning.curve(plot.measure, plot.recent)
    if plot.logarithmic and not plot.recent:
        return curve_with_start(fights.history, plot.measure, plot.mob)
    return curve_of(fights.history, plot.measure, plot.mob, plot.recent)


def _laid_over(plot: Plot, last_fight: int, mission: str, bot: str) -> Iterator[tuple[str, Trace]]:
    if plot.measure in _OF_THE_TABLES:
        return
    for overlay, ink in zip(plot.overlays, OVERLAY_INKS, strict=False):
        if curve := (curve_with_start if plot.logarithmic else curve_of)(
            overlay.history, plot.measure, plot.mob
        ):
            yield overlay.name, Trace(curve.fights, curve.moving, ink, "dashed")
    if plot.published and (found := published_curve(mission, bot, plot.measure, plot.mob, last_fight)):
        yield found.name, Trace(found.fights, found.values, "text", "dashed")


def title_of(measure: str) -> str:
    return _TITLES.get(measure, MEASURE_NAMES[measure])


def value_text(measure: str, value: float) -> str:
    if measure == "rating":
        return f"{value:,.0f}"
    return percent(value) if measure in _SHARES else mean_text(value)


def mean_text(mean: float) -> str:
    return f"{mean:.2f}" if mean == 0 or 0.01 <= mean < 10 else number(mean)


def mark_of(index: int) -> str:
    """The letter of a run's nth change."""
    return chr(ord("a") + index % 26)
