"""The arena as large as it can be, beside the person's keys and the opponent's thoughts."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from gladiator_engine.bots.layout import Layout
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor import keys as monitor_keys
from gladiator_tui.monitor.drawing.text import Line, Span, fit
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.bars import Bar, Hint
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.choices import ChoiceGrid, ChoicePanel
from gladiator_tui.monitor.panels.events import EventsPanel
from gladiator_tui.monitor.panels.health import HealthPanel
from gladiator_tui.monitor.panels.state import StatePanel
from gladiator_tui.monitor.screen import MainScreen
from gladiator_tui.monitor.tabs.base import Column, Tab
from gladiator_tui.monitor.tabs.fight import state_height
from gladiator_tui.playing import keys
from gladiator_tui.playing.panels import ControlsPanel, ScoreBar

_CONTROLS_HEIGHT = 6


class ThoughtsBar(Bar):
    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.other_side.name if snapshot.other_side else "")

    def draw(self, name: str) -> list[Line]:
        return [[Span(fit(f" What {name} is thinking", self.size.width), "bold accent")]]


class PlayTab(Tab):
    NAME = "play"

    def compose(self) -> ComposeResult:
        yield Column(ArenaPanel(crosshair=True), HealthPanel(), id="field")
        yield Column(ControlsPanel(), ThoughtsBar(), StatePanel(), ChoiceGrid(), EventsPanel(), id="mind")

    def side_of(self, snapshot: RunSnapshot) -> RunSnapshot:
        return replace(snapshot, side=0)

    def snapshot_for(self, panel: Panel) -> RunSnapshot:
        if isinstance(panel, EventsPanel):
            return replace(self.snapshot, decisions=())  # a person earns no reward
        return self._theirs if isinstance(panel, StatePanel | ChoicePanel) else self.snapshot

    @property
    def _theirs(self) -> RunSnapshot:
        other = self.snapshot.other_side
        return replace(self.snapshot, side=other.role).shown if other else self.snapshot

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        health = self.query_one(HealthPanel)
        health.styles.height = max(5 + (height >= 30), min(self.snapshot.most_mobs + 4, height // 5))
        health.display = height >= 12
        side = 0 if width < 60 else min(50, max(38, width * 2 // 5))
        self.query_one("#mind").styles.width, self.query_one("#mind").display = side, bool(side)
        self.query_one(ControlsPanel).styles.height = _CONTROLS_HEIGHT

        theirs, rest = self._theirs, height - _CONTROLS_HEIGHT
        thinks = theirs is not self.snapshot and rest >= 8
        self.query_one(ThoughtsBar).display, rest = thinks, rest - thinks
        self.query_one(StatePanel).display = thinks and theirs.has_state
        if thinks and theirs.has_state:
            self.query_one(StatePanel).styles.height = state = state_height(theirs.policy.layout, side, rest)
            rest -= state
        self.query_one(ChoiceGrid).display = thinks and theirs.has_values
        if thinks and theirs.has_values:
            rest -= self.query_one(ChoiceGrid).arrange_for(theirs.policy.layout, side, rest)
        self.query_one(EventsPanel).display = rest >= 3


class PlayScreen(MainScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = []
    TABS = (PlayTab,)
    STATUS = ScoreBar

    def _hints(self) -> tuple[Hint, ...]:
        return super()._hints() if self.snapshot.position else monitor_keys.hints(keys.GAME)

    def _show_hints(self) -> None:
        self._keys.show(self._hints(), monitor_keys.hints(keys.APP))
