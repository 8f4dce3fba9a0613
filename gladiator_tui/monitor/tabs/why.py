"""Why the bot chose as it did, and what it learned."""

from textual.app import ComposeResult

from gladiator_engine.bots.layout import Layout
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.choices import ChoiceGrid
from gladiator_tui.monitor.panels.decisions import DecisionsPanel
from gladiator_tui.monitor.panels.events import EventsPanel
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.panels.output import AgentOutputPanel
from gladiator_tui.monitor.panels.reward import RewardPanel
from gladiator_tui.monitor.panels.state import StatePanel
from gladiator_tui.monitor.panels.update import UpdatePanel
from gladiator_tui.monitor.tabs.base import Column, Row, Tab
from gladiator_tui.monitor.tabs.fight import state_height


class WhyTab(Tab):
    NAME = "why"
    DEFAULT_CSS = """
    WhyTab HealthPanel { height: 6; }
    WhyTab RewardPanel { width: 2fr; max-width: 50; }
    WhyTab UpdatePanel, WhyTab EventsPanel { width: 3fr; }
    """

    def compose(self) -> ComposeResult:
        yield Column(ArenaPanel(), HealthPanel(), StatePanel(), id="context")
        yield Column(
            ChoiceGrid(),
            Row(RewardPanel(), UpdatePanel(), EventsPanel(), id="learning"),
            DecisionsPanel(),
            AgentOutputPanel(),
        )

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        context = min(width - 76, width * 9 // 20) if width >= 112 else 0
        self.query_one("#context").display = context > 0
        self.query_one("#context").styles.width = context
        self.query_one(StatePanel).styles.height = state_height(layout, context, height)

        snapshot, tables, rest = self.snapshot, len(layout.tables), height
        self.query_one(StatePanel).display = snapshot.has_state
        self.query_one(UpdatePanel).display = snapshot.has_updates
        self.query_one(EventsPanel).display = not snapshot.has_updates
        self.query_one(AgentOutputPanel).display = bool(snapshot.output)
        if snapshot.output:
            self.query_one(AgentOutputPanel).styles.height = height // 5
            rest -= height // 5
        self.query_one(ChoiceGrid).display = snapshot.has_values
        if snapshot.has_values:
            least = max(8, min(height // 2, 3 * tables + 2))
            rest -= self.query_one(ChoiceGrid).arrange_for(layout, width - context, rest - least)
        learning = max(6 * tables + 4 if snapshot.has_updates else 9, len(snapshot.policy.bot.reward) + 5)
        self.query_one(DecisionsPanel).display = rest - learning >= 5
        self.query_one("#learning").styles.height = learning if rest - learning >= 5 else rest
