"""One table's best action and its value, over two features."""

import time

import numpy as np
from msgspec import Struct

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.layout import TableLayout
from gladiator_engine.live.maps import choice_in, map_of
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.glyphs import action_glyphs
from gladiator_tui.monitor.drawing.heat_map import HeatMap, MapAxis
from gladiator_tui.monitor.drawing.text import Line, words
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.choices import ChoicePanel


class MapView(Struct, frozen=True):
    """Which features the maps run along, and the bins of those that are held by hand."""

    across: int | None = None
    down: int | None = None
    pinned: tuple[tuple[int, int], ...] = ()  # those of the two axes place the cursor
    by_action: bool = False

    def axes(self, table: TableLayout) -> tuple[int | None, int | None]:
        """A table that lacks one of the two takes its own largest feature instead."""
        sizes = dict(zip(table.features, table.bin_counts, strict=True))
        spare = iter(sorted(sizes.keys() - {self.across, self.down}, key=lambda f: (-sizes[f], f)))
        down = self.down if self.down in sizes else next(spare, None)
        return self.across if self.across in sizes else next(spare, None), down

    def held(self, now: tuple[int, ...]) -> tuple[int, ...]:
        pinned = dict(self.pinned)
        return tuple(pinned.get(feature, at) for feature, at in enumerate(now))


def bins_now(snapshot: RunSnapshot) -> tuple[int, ...]:
    decision = snapshot.frame and snapshot.frame.decision
    return decision.bins if decision else (0,) * len(snapshot.policy.layout.features)


class MapPanel(Panel):
    NAME = "map"
    ABOUT = (
        "The best action in each state, and its value. Blank was never visited, [ ] is now, ▸ ◂ the cursor."
    )

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index, self.view = index, MapView()

    def follow(self, snapshot: RunSnapshot) -> None:
        if self.index < len(snapshot.policy.layout.tables):
            # The tables change in place, so look again now and then.
            moment = int(time.monotonic()) if snapshot.phase == "running" else snapshot.frame
            self.show(
                snapshot.policy, self.index, self.view, bins_now(snapshot), moment, len(snapshot.changes)
            )

    def draw(self, policy: Policy, index: int, view: MapView, now: tuple[int, ...], *_: object) -> list[Line]:
        features, table = policy.layout.features, policy.layout.tables[index]
        (across, down), held = view.axes(table), view.held(now)
        found = map_of(policy, index, across, down, held)
        names = " × ".join(features[feature].name for feature in (down, across) if feature is not None)
        visited = f"{np.count_nonzero(found.visits)} of {found.visits.size} visited"
        self.label(words(f"{table.name} · {names}".strip(" ·")), visited)
        on_map = all(held[feature] == now[feature] for feature in set(table.features) - {across, down})

        def axis(feature: int | None) -> MapAxis:
            if feature is None:
                return MapAxis([""], 0, 0)
            return MapAxis(
                [*map(words, features[feature].labels)], held[feature], now[feature] if on_map else None
            )

        glyphs = action_glyphs(policy.bot.tables[table.name])
        row, column = (0 if feature is None else held[feature] for feature in (down, across))
        cursor = (row, column) if dict(view.pinned).keys() & {across, down} else None
        actions, click = [*map(words, table.actions)], f"cursor_to({index}, {{row}}, {{column}})"
        heat_map = HeatMap(found, axis(across), axis(down), actions, glyphs, view.by_action, cursor, click)
        return heat_map.lines(*self.size)


class CursorPanel(ChoicePanel):
    """The Q-values under the cursor or, while every feature follows the fight, of the present state."""

    view = MapView()

    def follow(self, snapshot: RunSnapshot) -> None:
        if self.view.pinned:
            choice = choice_in(snapshot.policy, self.index, self.view.held(bins_now(snapshot)))
            self.show(snapshot.policy.layout.tables[self.index], choice, None, "as held")
        else:
            super().follow(snapshot)
