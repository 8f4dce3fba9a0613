"""The fight as it happens."""

import math

from textual.app import ComposeResult

from gladiator_engine.bots.layout import Layout
from gladiator_engine.live.curves import clearest_measure
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.choices import ChoiceGrid
from gladiator_tui.monitor.panels.curve import CurvePanel, Plot
from gladiator_tui.monitor.panels.events import EventsPanel
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.panels.mobs import MobsPanel
from gladiator_tui.monitor.panels.output import AgentOutputPanel
from gladiator_tui.monitor.panels.recent import RecentPanel
from gladiator_tui.monitor.panels.state import StatePanel
from gladiator_tui.monitor.tabs.base import Column, Tab


class FightTab(Tab):
    NAME = "fight"
    DEFAULT_CSS = "FightTab RecentPanel { height: 2fr; }"

    def compose(self) -> ComposeResult:
        yield Column(ArenaPanel(), HealthPanel(), id="field")
        self._curve = CurvePanel(Plot("reward"))
        mind = (
            StatePanel(),
            ChoiceGrid(),
            RecentPanel(),
            self._curve,
            EventsPanel(),
            MobsPanel(),
            AgentOutputPanel(),
        )
        yield Column(*mind, id="mind")

    def follow(self, snapshot: RunSnapshot) -> None:
        if snapshot.history is not self.snapshot.history or snapshot is self.snapshot:
            first = clearest_measure(snapshot.history, snapshot.winnable)
            self._curve.plot = Plot("health" if first == "reward" else "reward")
        super().follow(snapshot)

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        crowd = self.snapshot.most_mobs
        health = 4 if height < 21 else max(5 + (height >= 30), min(crowd + 4, height // 5))
        self.query_one(HealthPanel).styles.height = health
        self.query_one(HealthPanel).display = height >= 12
        field = width if width < 60 else max(34, min(2 * (height - health) - 2, width // 2))
        self.query_one("#field").styles.width = field
        self.query_one("#mind").display = field < width

        snapshot, rest = self.snapshot, height
        self.query_one(StatePanel).display = snapshot.has_state
        if snapshot.has_state:
            self.query_one(StatePanel).styles.height = state = state_height(layout, width - field, height)
            rest -= state
        self.query_one(AgentOutputPanel).display = bool(snapshot.output)
        if snapshot.output:
            self.query_one(AgentOutputPanel).styles.height = log = max(
                3, rest // (4 if snapshot.has_values else 3)
            )
            rest -= log
        self.query_one(ChoiceGrid).display = snapshot.has_values
        if snapshot.has_values:
            least_recent = 0 if height < 18 else max(5, height // 4)
            rest -= self.query_one(ChoiceGrid).arrange_for(layout, width - field, rest - least_recent)
        ended = self.snapshot.history.last_fight > 0
        mobs = len(self.snapshot.history.mob_keys) + 3
        shows_mobs = ended and mobs > 4 and rest - mobs >= 12
        rest -= mobs * shows_mobs
        self.query_one(MobsPanel).styles.height = mobs
        self.query_one(MobsPanel).display = shows_mobs
        self.query_one(RecentPanel).display = ended and rest >= 3
        self.query_one(EventsPanel).display = rest >= (20 if ended else 3)
        self._curve.display = ended and rest >= 36


def state_height(layout: Layout, width: int, height: int) -> int:
    """A row for each feature, if that leaves room for the rest."""
    features = max(1, len(layout.features))
    if features <= height // 3:
        return features + 2
    return 2 + math.ceil(features / max(2, width // 24, math.ceil(features / max(1, height // 3 - 1))))
