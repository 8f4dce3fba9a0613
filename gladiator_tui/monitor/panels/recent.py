"""The rolling statistics, over a curve of the kills."""

from gladiator_engine.live.curves import WINDOW, curve_of
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.statistics import recent
from gladiator_engine.runs.headers import Change
from gladiator_tui.monitor.drawing.chart import Trace, chart
from gladiator_tui.monitor.drawing.text import Line, Span, as_many_as_fit, notice, number, percent
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.curve import MOST_MARKS, mean_text


class RecentPanel(Panel):
    NAME = f"last {WINDOW} fights"
    ABOUT = "Means over the latest fights, and how their mean of kills has moved over the whole run."

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.history, snapshot.changes[-MOST_MARKS:])

    def draw(self, history: RunHistory, changes: tuple[Change, ...]) -> list[Line]:
        (width, height), statistics, curve = self.size, recent(history), curve_of(history, "kills")
        if not (statistics and curve):
            self.label(self.NAME)
            return notice("No fight has ended yet.", width, height)
        self.label("last fight" if statistics.fights == 1 else f"last {statistics.fights} fights")
        figures = [
            [Span("kills ", "dim"), Span(mean_text(statistics.kills), "bold accent")],
            [Span("deaths ", "dim"), Span(percent(statistics.deaths), "bold")],
            [Span("health ", "dim"), Span(number(statistics.health), "bold")],
            [Span(number(statistics.seconds), "bold"), Span("s long", "dim")],
            [Span("reward ", "dim"), Span(number(statistics.reward), "bold")],
            [Span("wins ", "dim"), Span(percent(statistics.wins), "bold")],
        ]
        head = [as_many_as_fit(figures, width, " " * (1 + (width > 44) + (width > 80))), *[[]] * (height > 8)]
        marks = [(change.fight, "") for change in changes]
        trace = Trace(curve.fights, curve.moving, "accent", "area")
        return head + chart([trace], (1, history.last_fight), marks, width, height - len(head))
