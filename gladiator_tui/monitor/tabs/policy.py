"""The whole policy, as maps."""

import math
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid

from gladiator_engine.bots.definition import MAX_TABLES
from gladiator_engine.bots.layout import Layout
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.panels.arena import ArenaPanel
from gladiator_tui.monitor.panels.features import FeaturesPanel
from gladiator_tui.monitor.panels.policy_map import CursorPanel, MapPanel, MapView, bins_now
from gladiator_tui.monitor.tabs.base import Column, Tab


class Maps(Grid):
    BLANK = True


class PolicyTab(Tab):
    NAME = "policy"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "feature", key_display="↑↓", tooltip="Point at the next feature"),
        Binding("up", "move(-1)", show=False, tooltip="Point at the feature before"),
        Binding("x", "axis('across')", "across", tooltip="Run the map across this feature"),
        Binding("y", "axis('down')", "down", tooltip="Run the map down this feature"),
        Binding("right", "hold(1)", "hold", key_display="←→", tooltip="Hold this feature at its next bin"),
        Binding("left", "hold(-1)", show=False, tooltip="Hold this feature at the bin before"),
        Binding(
            "l,shift+right", "cursor(0, 1)", "cursor", key_display="hjkl", tooltip="Move the cursor right"
        ),
        Binding("h,shift+left", "cursor(0, -1)", show=False, tooltip="Move the cursor left"),
        Binding("j,shift+down", "cursor(1, 0)", show=False, tooltip="Move the cursor down"),
        Binding("k,shift+up", "cursor(-1, 0)", show=False, tooltip="Move the cursor up"),
        Binding("c", "colour", "colour", tooltip="Colour the maps by action, or by value"),
        Binding("f", "release", "follow", tooltip="Let every feature follow the fight again"),
        Binding("m", "next_table", "table", tooltip="Put the next table's map first"),
    ]

    def compose(self) -> ComposeResult:
        self._features, self._maps = FeaturesPanel(), [MapPanel(index) for index in range(MAX_TABLES)]
        yield Column(self._features, CursorPanel(0), ArenaPanel(), id="side")
        yield Maps(*self._maps)

    def side_of(self, snapshot: RunSnapshot) -> RunSnapshot:
        shown = snapshot.shown if snapshot.shown.has_map else snapshot
        if shown.policy.layout != self.snapshot.policy.layout:  # the view is of the other's features
            self.snapshot, self._features.table, self._features.cursor = shown, 0, 0
            self._features.view = self.query_one(CursorPanel).view = MapView()
            self.query_one(CursorPanel).index = 0
            for panel in self._maps:
                panel.view, panel.index = MapView(), 0
        return shown

    def arrange_panels(self, layout: Layout, width: int, height: int) -> None:
        side = max(28, min(56, width * 3 // 10))
        self.query_one("#side").styles.width = side
        listed = max(1, len(layout.features)) + 2
        actions = len(layout.tables[self._features.table].actions)
        room = height - listed - min(actions + 2, 9)
        arena = min(room, side * 2 // 3) * (room >= 7)
        self.query_one(ArenaPanel).display = arena > 0
        self.query_one(ArenaPanel).styles.height = arena
        choices = self.query_one(CursorPanel)
        choices.index, choices.display = self._features.table, height - listed - arena >= 5
        choices.styles.height = min(actions + 2, max(0, height - listed - arena))

        tables = len(layout.tables)
        tallest = max((max(table.bin_counts, default=1) for table in layout.tables), default=1)
        down = max(1, min(tables, height // (min(tallest, 16) + 6)))
        across = min(math.ceil(tables / down), max(1, (width - side) // 44))
        shown = min(tables, across * down)
        self.query_one(Maps).set_styles(f"grid-size: {across} {math.ceil(shown / across)};")
        for place, panel in enumerate(self._maps):
            panel.index, panel.display = (self._features.table + place) % tables, place < shown

    def action_move(self, by: int) -> None:
        self.action_point((self._features.cursor + by) % max(1, len(self.snapshot.policy.layout.features)))

    def action_point(self, feature: int) -> None:
        self._features.cursor = feature
        self.update_panels()

    def action_axis(self, name: str, feature: int | None = None) -> None:
        """Choosing the feature of the other axis swaps the two."""
        feature = self._features.cursor if feature is None else feature
        view, table = self._features.view, self.snapshot.policy.layout.tables[self._features.table]
        across, down = view.axes(table)
        if name == "across":
            self._use(replace(view, across=feature, down=across if down == feature else down), feature)
        else:
            self._use(replace(view, down=feature, across=down if across == feature else across), feature)

    def action_hold(self, by: int, feature: int | None = None) -> None:
        feature = self._features.cursor if feature is None else feature
        if features := self.snapshot.policy.layout.features:
            view = self._features.view
            at = (view.held(bins_now(self.snapshot))[feature] + by) % len(features[feature].labels)
            self._use(replace(view, pinned=tuple((dict(view.pinned) | {feature: at}).items())), feature)

    def action_release(self, feature: int | None = None) -> None:
        view = self._features.view
        pinned = tuple(pin for pin in view.pinned if feature not in (None, pin[0]))
        self._use(replace(view, pinned=pinned), self._features.cursor)

    def action_next_table(self) -> None:
        self._features.table = (self._features.table + 1) % len(self.snapshot.policy.layout.tables)
        self.rearrange()

    def action_colour(self) -> None:
        view = self._features.view
        self._use(replace(view, by_action=not view.by_action), self._features.cursor)

    def action_cursor(self, down: int, right: int) -> None:
        """It starts from the present state."""
        view, layout, table = self._features.view, self.snapshot.policy.layout, self._features.table
        held = view.held(bins_now(self.snapshot))
        column, row = (
            0
            if feature is None
            else max(0, min(held[feature] + by, len(layout.features[feature].labels) - 1))
            for feature, by in zip(view.axes(layout.tables[table]), (right, down), strict=True)
        )
        self.action_cursor_to(table, row, column)

    def action_cursor_to(self, table: int, row: int, column: int) -> None:
        view = self._features.view
        axes = view.axes(self.snapshot.policy.layout.tables[table])
        pins = {feature: at for feature, at in zip(axes, (column, row), strict=True) if feature is not None}
        self._use(replace(view, pinned=tuple((dict(view.pinned) | pins).items())), self._features.cursor)
        if table != self._features.table:
            self._features.table = table
            self.rearrange()

    def _use(self, view: MapView, cursor: int) -> None:
        self._features.view = self.query_one(CursorPanel).view = view
        for panel in self._maps:
            panel.view = view
        self.action_point(cursor)
