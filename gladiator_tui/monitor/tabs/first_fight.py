"""What the tabs about the whole run show until its first fight has ended."""

from textual.app import ComposeResult

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.bars import Bar
from gladiator_tui.monitor.panels.events import EventsPanel
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.tabs.base import Column, Row


class WaitingBar(Bar):
    def follow(self, snapshot: RunSnapshot) -> None:
        self.show()

    def draw(self) -> list[Line]:
        return [[Span(" This tab fills when the first fight ends. Here it is so far.", "dim")]]


class FirstFight(Column):
    DEFAULT_CSS = """
    FirstFight Row > Column { width: 2fr; }
    FirstFight EventsPanel { width: 3fr; }
    FirstFight HealthPanel { height: 6; }
    """

    def compose(self) -> ComposeResult:
        yield WaitingBar()
        yield Row(Column(ArenaPanel(), HealthPanel()), EventsPanel())

    def hide_after_first_fight(self, snapshot: RunSnapshot) -> bool:
        """Hides itself, and returns True, once a fight has ended."""
        self.display = not snapshot.history.last_fight
        return not self.display
