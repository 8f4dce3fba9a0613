"""What was changed while the run went on."""

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.runs.headers import Change
from gladiator_tui.monitor.drawing.text import Line, Span, flowed
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.curve import MOST_MARKS, mark_of


class ChangesPanel(Panel):
    NAME = "changes"
    ABOUT = (
        "What was tuned, and in which fight, the latest first. The letters mark those fights on the curves."
    )

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.changes[-MOST_MARKS:], len(snapshot.changes))

    def draw(self, changes: tuple[Change, ...], made: int) -> list[Line]:
        self.label(self.NAME)
        if not changes:
            return [[Span("None so far. Press t to tune the run.", "dim")]]
        pieces = (
            [
                Span(mark_of(made - 1 - back), "bold chance"),
                Span(f" {change}"),
                Span(f" at {change.fight:,}", "dim"),
            ]
            for back, change in enumerate(reversed(changes))
        )
        return flowed(pieces, self.size.width, "   ")
