"""The rolling statistics, over the curve that shows the learning best."""

from gladiator_engine.live.curves import WINDOW, clearest_measure
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.statistics import recent
from gladiator_tui.monitor.drawing.text import Line, Span, as_many_as_fit, number, percent
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.curve import (
    Plot,
    PlottedFights,
    curve_for,
    curve_lines,
    mean_text,
    title_of,
    value_text,
)

_MOST_ON_A_PLAIN_AXIS = 5000  # fights; beyond that, the early climb would shrink to nothing


class RecentPanel(Panel):
    NAME = f"last {WINDOW} fights"
    ABOUT = "Means over the latest fights, and how the first has moved over the run. Dashed: random actions."

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(PlottedFights.of(snapshot), snapshot.winnable)

    def draw(self, fights: PlottedFights, winnable: bool) -> list[Line]:
        (width, height), measure = self.size, clearest_measure(fights.history, winnable)
        measure = (
            "rating" if fights.ratings else measure
        )  # against itself, a bot wins half however good it is
        plot = Plot(measure, logarithmic=fights.history.last_fight > _MOST_ON_A_PLAIN_AXIS)
        statistics, curve = recent(fights.history), curve_for(fights, plot)
        if not (statistics and curve):
            return []
        title = "last fight" if statistics.fights == 1 else f"last {statistics.fights} fights"
        self.label(title, f"{title_of(measure)} over the run" + " · log axis" * plot.logarithmic)
        texts = {
            **({"rating": value_text(measure, curve.moving[-1])} if fights.ratings else {}),
            "wins": percent(statistics.wins),
            "deaths": percent(statistics.deaths),
            "kills": mean_text(statistics.kills),
            "health": number(statistics.health),
            "reward": number(statistics.reward),
            "length": number(statistics.seconds) + "s",
        }
        figures = [
            [Span(f"{name} ", "dim"), Span(texts[name], "bold accent" if name == measure else "bold")]
            for name in dict.fromkeys((measure, *texts))
        ]
        head = as_many_as_fit(figures, width, " " * (1 + (width > 44) + (width > 80)))
        return [head, *curve_lines(fights, plot, curve, "accent", width, height - 1)]
