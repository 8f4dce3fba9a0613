"""One table's best action and its value, over two features."""

import time

import numpy as np
from msgspec import Struct

from engine.bots.layout import Layout, TableLayout
from engine.bots.policy import Policy
from engine.live.maps import PolicyMap, map_of
from engine.live.snapshot import Snapshot
from gladiator_tui.monitor.drawing.glyphs import action_glyphs
from gladiator_tui.monitor.drawing.text import Line, Span, fit, flowed, number, words
from gladiator_tui.monitor.panels.base import Panel

# From the lowest value to the highest. They grow steadily lighter, so they work as greys too.
HEAT = (
    "#2c2f66",
    "#2d4380",
    "#29598c",
    "#236e8e",
    "#20838b",
    "#3a9f86",
    "#62b87a",
    "#98cb6c",
    "#d0d866",
    "#fbe37a",
)


class Cut(Struct, frozen=True):
    """Which features the maps run along, and the bins of those that are held by hand."""

    across: int | None = None
    down: int | None = None
    pinned: tuple[tuple[int, int], ...] = ()

    def axes(self, table: TableLayout) -> tuple[int | None, int | None]:
        """A table that lacks one of the two takes its own largest feature instead."""
        sizes = dict(zip(table.features, table.bin_counts, strict=True))
        spare = iter(sorted(sizes.keys() - {self.across, self.down}, key=lambda f: (-sizes[f], f)))
        down = self.down if self.down in sizes else next(spare, None)
        return self.across if self.across in sizes else next(spare, None), down

    def held(self, now: tuple[int, ...]) -> tuple[int, ...]:
        pinned = dict(self.pinned)
        return tuple(pinned.get(feature, at) for feature, at in enumerate(now))


def bins_now(snapshot: Snapshot) -> tuple[int, ...]:
    decision = snapshot.frame and snapshot.frame.decision
    return decision.bins if decision else (0,) * len(snapshot.policy.layout.features)


class MapPanel(Panel):
    NAME = "map"
    ABOUT = (
        "The best action in each state, lighter the higher its value. Blank was never visited; [ ] is now."
    )

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index, self.cut = index, Cut()

    def follow(self, snapshot: Snapshot) -> None:
        if self.index < len(snapshot.policy.layout.tables):
            # The tables change in place, so look again now and then.
            moment = int(time.monotonic()) if snapshot.phase == "running" else snapshot.frame
            self.show(snapshot.policy, self.cut, bins_now(snapshot), moment, len(snapshot.changes))

    def draw(self, policy: Policy, cut: Cut, now: tuple[int, ...], *_: object) -> list[Line]:
        layout, table, (width, height) = policy.layout, policy.layout.tables[self.index], self.size
        (across, down), held = cut.axes(table), cut.held(now)
        found = map_of(policy, self.index, across, down, held)
        names = " × ".join(words(layout.features[axis].name) for axis in (down, across) if axis is not None)
        self.label(
            f"{words(table.name)} · {names}".strip(" ·"),
            f"{np.count_nonzero(found.visits)} of {found.visits.size} visited",
        )

        glyphs, seen = action_glyphs(policy.bot.tables[table.name]), found.value[found.visits > 0]
        low, high = (float(seen.min()), float(seen.max())) if len(seen) else (0.0, 0.0)
        keys = [
            [Span(glyph, "bold"), Span(f" {words(name)}", "dim")]
            for glyph, name in zip(glyphs, table.actions, strict=True)
        ]
        scale = [
            Span(f"{number(low)} ", "dim"),
            *(Span("▆", ink) for ink in HEAT),
            Span(f" {number(high)}", "dim"),
        ]
        legend = flowed([*keys, scale], width)
        legend = legend if len(legend) <= height // 3 else [scale]

        columns, rows = (
            _window(layout, axis, held, most)
            for axis, most in ((across, (width - 6) // 3), (down, height - len(legend) - 1))
        )
        label_width = min(max(map(len, rows.values())), max(5, width - 3 * len(columns) - 1))
        cell_width = max(3, min(24, (width - label_width - 1) // len(columns)))
        cell_height = max(1, min(5, (height - len(legend) - 1) // len(rows), cell_width // 2))
        on_map = all(
            held[feature] == now[feature] for feature in table.features if feature not in (across, down)
        )
        here = tuple(0 if axis is None else now[axis] for axis in (down, across)) if on_map else (-1, -1)

        def label_ink(at: int, axis: int) -> str:
            return "bold accent" if at == here[axis] else "dim"

        lines = [[Span(" " * (label_width + 1))]]
        lines[0] += [Span(_heading(label, cell_width), label_ink(at, 1)) for at, label in columns.items()]
        for row, label in rows.items():
            cells = [
                _cell(
                    found,
                    (row, column),
                    glyphs,
                    table,
                    (low, high),
                    (row, column) == here,
                    cell_width,
                    cell_height,
                )
                for column in columns
            ]
            for y, spans in enumerate(zip(*cells, strict=True)):
                name = (
                    fit(label if y == (cell_height - 1) // 2 else "", label_width).rstrip().rjust(label_width)
                )
                lines.append([Span(name + " ", label_ink(row, 0)), *spans])
        spare = height - len(lines) - len(legend)
        return [*[[]] * (spare // 2), *lines, *[[]] * (spare - spare // 2), *legend]


def _window(layout: Layout, axis: int | None, held: tuple[int, ...], most: int) -> dict[int, str]:
    """The labels of all of a feature's bins or, if they do not fit, of those round the held one."""
    if axis is None:
        return {0: ""}
    labels, most = layout.features[axis].labels, max(1, most)
    first = max(0, min(held[axis] - most // 2, len(labels) - most))
    return {at: words(labels[at]) for at in range(first, min(len(labels), first + most))}


def _heading(label: str, width: int) -> str:
    """Labels often differ only at their end, so that is kept."""
    return (label if len(label) < width else label[: width - 2] + label[-1]).center(width)


def _cell(
    found: PolicyMap,
    place: tuple[int, int],
    glyphs: list[str],
    table: TableLayout,
    limits: tuple[float, float],
    is_here: bool,
    width: int,
    height: int,
) -> Line:
    """A span for each of its rows."""
    action, value, (low, high) = found.best[place], float(found.value[place]), limits
    texts, ink = [" "], "accent on raised"
    if found.visits[place]:
        level = round((value - low) / (high - low) * (len(HEAT) - 1)) if high > low else len(HEAT) // 2
        ink = f"{'bold ' * is_here}{'black' if level >= len(HEAT) // 2 else 'white'} on {HEAT[level]}"
        named = width >= max(map(len, table.actions)) + 4
        glyph, name = glyphs[action], words(table.actions[action])
        texts = [glyph if not named else name if glyph.isalnum() else f"{glyph} {name}"]
        if height > 1 and width >= 6:
            texts.append(number(value))
        elif width >= 9 and not named:
            texts[0] += number(value).rjust(6)
    if is_here:
        texts[0] = f"[{texts[0]}]"
    texts = [*[""] * ((height - 1) // 2), *texts, *[""] * height]
    return [Span(fit(text.center(width), width), ink) for text in texts[:height]]
