"""The fight as it happens."""

import math

from textual.app import ComposeResult

from gladiator_engine.bots.layout import Layout
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.choices import Choices
from gladiator_tui.monitor.panels.curve import CurvePanel, Plot
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.panels.mobs import MobsPanel
from gladiator_tui.monitor.panels.recent import RecentPanel
from gladiator_tui.monitor.panels.state import StatePanel
from gladiator_tui.monitor.tabs.base import Column, Tab


class FightTab(Tab):
    NAME = "fight"

    def compose(self) -> ComposeResult:
        yield Column(ArenaPanel(), HealthPanel(), id="field")
        yield Column(
            StatePanel(), Choices(), RecentPanel(), CurvePanel(Plot("reward")), MobsPanel(), id="mind"
        )

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        crowd = self.snapshot.most_mobs
        health = 4 if height < 21 else max(5 + (height >= 30), min(crowd + 4, height // 5))
        self.query_one(HealthPanel).styles.height = health
        self.query_one(HealthPanel).display = height >= 12
        field = width if width < 60 else max(34, min(2 * (height - health) - 2, width // 2))
        self.query_one("#field").styles.width = field
        self.query_one("#mind").display = field < width

        state = state_height(layout, width - field, height)
        self.query_one(StatePanel).styles.height = state
        least_recent = 0 if height < 18 or self.snapshot.role == "replaying" else max(5, height // 4)
        rest = (
            height
            - state
            - self.query_one(Choices).arrange_for(layout, width - field, height - state - least_recent)
        )
        rest *= self.snapshot.role != "replaying"
        mobs = len(self.snapshot.history.mob_keys) + 3
        shows_mobs = mobs > 4 and rest - mobs >= 12
        self.query_one(MobsPanel).styles.height = mobs
        self.query_one(MobsPanel).display = shows_mobs
        self.query_one(CurvePanel).display = rest - mobs * shows_mobs >= 20
        self.query_one(RecentPanel).display = rest >= 3


def state_height(layout: Layout, width: int, height: int) -> int:
    """A row for each feature, if that leaves room for the rest."""
    features = max(1, len(layout.features))
    if features <= height // 3:
        return features + 2
    return 2 + math.ceil(features / max(2, width // 24, math.ceil(features / max(1, height // 3 - 1))))
