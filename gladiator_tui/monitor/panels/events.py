"""The fight so far: what it has earned, and what has happened in it."""

import numpy as np

from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.events import FightEvent, FightEvents
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.chart import Trace, chart
from gladiator_tui.monitor.drawing.text import Line, Span, number, padded, words
from gladiator_tui.monitor.panels.arena import OUTCOME_INKS
from gladiator_tui.monitor.panels.base import Panel

_LIST_WIDTH = 32


class EventsPanel(Panel):
    NAME = "this fight"
    ABOUT = (
        "The reward so far, decision by decision, and the fight's hits, wounds and kills, the latest first."
    )

    def __init__(self) -> None:
        super().__init__()
        self._fight, self._side = FightEvents(), 0

    def follow(self, snapshot: RunSnapshot) -> None:
        if snapshot.side != self._side:
            self._fight, self._side = FightEvents(), snapshot.side
        self._fight.add(snapshot.frame, snapshot.decisions)
        rewarded = bool(snapshot.decisions)  # the replay of an environment's fight has no decisions
        self.show(self._fight.events, self._fight.earned, rewarded)

    def draw(
        self, events: tuple[FightEvent, ...], earned: tuple[tuple[int, float], ...], rewarded: bool
    ) -> list[Line]:
        (width, height), points = self.size, np.array(earned or [(1, 0.0)])
        listed = [*map(_line, events[: -height - 1 : -1]), [_time(0), Span("the fight begins", "dim")]]
        if not rewarded:
            self.label(self.NAME)
            return listed
        total = points[-1, 1]
        self.label(self.NAME, f"reward {number(total, signed=True)}", "bad" if total < 0 else "good")

        def curve(width: int, height: int) -> list[Line]:
            span = points[0, 0], max(points[-1, 0], points[0, 0] + 19)
            lines = chart([Trace(points[:, 0], points[:, 1], "teal", "area")], span, [], width, height - 1)
            return [[Span("reward so far, by decision", "faint")], *lines]

        if width >= 2 * _LIST_WIDTH and height >= 4:
            room = width - _LIST_WIDTH - 3
            rows = zip(curve(room, height), [*listed, *[[]] * height], strict=False)
            return [[*padded(left, room), Span("   "), *right] for left, right in rows]
        return [*curve(width, height * 3 // 5), *listed] if height >= 7 else listed


def _time(tick: int) -> Span:
    return Span(f"{tick / TICKS_PER_SECOND:5.1f} s  ", "faint")


def _line(event: FightEvent) -> Line:
    what, amount = words(event.what), number(-event.amount)
    told = {
        "dealt": [Span(f"hit {what} "), Span(amount, "good")],
        "kill": [Span(f"{what} dies", "bold good")],
        "taken": [Span(f"hurt by {what} " if what else "hurt "), Span(amount, "bad")],
        "effect": [Span(what, "chance")],
    }
    ending = [Span(words(event.kind), f"bold {OUTCOME_INKS.get(event.kind, 'text')}")]
    return [_time(event.tick), *told.get(event.kind, ending)]
