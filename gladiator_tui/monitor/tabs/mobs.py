"""How the bot fares against each opponent."""

from typing import Any, ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gladiator_engine.bots.layout import Layout
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.panels.curve import CurvePanel, Plot
from gladiator_tui.monitor.panels.mobs import MobsPanel
from gladiator_tui.monitor.tabs.base import Column, Row, Tab
from gladiator_tui.monitor.tabs.first_fight import FirstFight

_WITH_WINS, _WITHOUT_WINS = ("wins", "health", "win_ticks"), ("kills", "health", "ticks")


class MobsTab(Tab):
    NAME = "mobs"
    DEFAULT_CSS = "MobsTab CurvePanel { width: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "sort(1)", "sort", key_display="←→", tooltip="Sort by the next column"),
        Binding("left", "sort(-1)", show=False, tooltip="Sort by the column before"),
        Binding("enter", "sort(0)", "reverse", tooltip="Reverse the order"),
        Binding("down", "move(1)", "mob", key_display="↑↓", tooltip="Select the next mob"),
        Binding("up", "move(-1)", show=False, tooltip="Select the mob before"),
        Binding("w", "extent", "whole/recent", tooltip="Count the whole run, or the latest fights"),
    ]

    def compose(self) -> ComposeResult:
        self._table = MobsPanel()
        self._curves = [CurvePanel(Plot(measure)) for measure in _WITH_WINS]
        yield Column(self._table, Row(*self._curves, id="plots"), id="run")
        yield FirstFight()

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        self.query_one("#run").display = self.query_one(FirstFight).hide_after_first_fight(self.snapshot)
        table = max(2, len(self.snapshot.history.mob_keys)) + 3
        self.query_one("#plots").display = height - table >= 6
        self.query_one("#plots").styles.layout = "vertical" if height - table >= 27 else "horizontal"
        self._table.styles.height = table if height - table >= 6 else height

    def follow(self, snapshot: RunSnapshot) -> None:
        measures = _WITH_WINS if snapshot.history.outcomes[:, WIN].any() else _WITHOUT_WINS
        for panel, measure in zip(self._curves, measures, strict=True):
            panel.plot = replace(panel.plot, measure=measure)
        super().follow(snapshot)

    def action_sort(self, by: int) -> None:
        columns, now = [-1, *self._table.columns], self._table.view.sort_by
        self.action_sort_by(columns[((columns.index(now) if now in columns else 0) + by) % len(columns)])

    def action_sort_by(self, column: int) -> None:
        """The same column again reverses the order."""
        view = self._table.view
        self._change(
            sort_by=column, descending=not view.descending if column == view.sort_by else column >= 0
        )

    def action_move(self, by: int) -> None:
        mobs, now = [None, *self._table.order], self._table.view.selected
        self.action_select(mobs[((mobs.index(now) if now in mobs else 0) + by) % len(mobs)])

    def action_select(self, mob: str | None) -> None:
        for panel in self._curves:
            panel.plot = replace(panel.plot, mob=mob)
        self._change(selected=mob)

    def action_extent(self) -> None:
        self._change(whole_run=not self._table.view.whole_run)

    def _change(self, **changes: Any) -> None:
        self._table.view = replace(self._table.view, **changes)
        self.update_panels()
