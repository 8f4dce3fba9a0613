"""A policy's map as a grid of coloured cells, with its headings and its legend."""

import re
from dataclasses import dataclass
from functools import cached_property

from gladiator_engine.live.maps import PolicyMap
from gladiator_tui.monitor.drawing.glyphs import MOBS
from gladiator_tui.monitor.drawing.text import Line, Span, fit, flowed, number

# From the lowest value to the highest. They grow steadily lighter, so they work as greys too.
# fmt: off
HEAT = ("#2c2f66", "#2d4380", "#29598c", "#236e8e", "#20838b",
        "#3a9f86", "#62b87a", "#98cb6c", "#d0d866", "#fbe37a")
# One for each action. They are all light, so that black letters stand out on any.
ACTION_COLOURS = ("#f2b45c", "#74bcff", "#84d690", "#ff8a85", "#cba6ff", "#62d6cc", "#f0e68c", "#f5a3d0",
                  "#c9a67f", "#a4b0bd", "#b5d95b", "#ff9a47", "#9aa5ff", "#d9dcec", "#5fb7a0", "#d98ca0")
# fmt: on


@dataclass(frozen=True)
class MapAxis:
    labels: list[str]
    centre: int  # the bin that stays in view if not all of them fit
    now: int | None  # the present bin, if the present state is on this map

    def window(self, most: int) -> range:
        first = max(0, min(self.centre - most // 2, len(self.labels) - max(1, most)))
        return range(len(self.labels))[first : first + max(1, most)]

    def ink(self, at: int) -> str:
        return "bold accent" if at == self.now else "dim"


@dataclass(frozen=True)
class HeatMap:
    found: PolicyMap
    across: MapAxis
    down: MapAxis
    actions: list[str]
    glyphs: list[str]
    by_action: bool = False  # the colours are of the actions, not of the values
    cursor: tuple[int, int] | None = None  # a row and a column
    click: str = ""  # the action of a click on a cell, with {row} and {column} to fill in

    @cached_property
    def limits(self) -> tuple[float, float]:
        seen = self.found.value[self.found.visits > 0]
        return (float(seen.min()), float(seen.max())) if len(seen) else (0.0, 0.0)

    def lines(self, width: int, height: int) -> list[Line]:
        legend = self._legend(width, height // 3)
        room = height - len(legend) - 1
        columns, rows = self.across.window((width - 6) // 3), self.down.window(room)
        margin = min(max(map(len, self.down.labels)), max(5, width - 3 * len(columns) - 1))
        cell_width = max(3, min(36, (width - margin - 1) // len(columns)))
        cell_height = max(1, min(5, room // len(rows), cell_width // 2))

        hidden = len(self.across.labels) - len(columns) + len(self.down.labels) - len(rows)
        lines = [[Span(fit(f"+{hidden} more" * bool(hidden), margin) + " ", "italic faint")]]
        lines[0] += [
            Span(_heading(self.across.labels[at], cell_width), self.across.ink(at)) for at in columns
        ]
        for row in rows:
            cells = [self._cell(row, column, cell_width, cell_height) for column in columns]
            for y, spans in enumerate(zip(*cells, strict=True)):
                label = fit(self.down.labels[row] * (y == (cell_height - 1) // 2), margin).rstrip()
                lines.append([Span(fit(label.rjust(margin), margin) + " ", self.down.ink(row)), *spans])
        spare = height - len(lines) - len(legend)
        return [*[[]] * (spare // 2), *lines, *[[]] * (spare - spare // 2), *legend]

    def _legend(self, width: int, most_lines: int) -> list[Line]:
        low, high = map(number, self.limits)
        scale = [Span(f"{low} ", "dim"), *(Span("▆", ink) for ink in HEAT), Span(f" {high}", "dim")]
        keys = [
            [
                Span(f" {glyph} ", f"black on {colour}") if self.by_action else Span(glyph, "bold"),
                Span(f" {name}", "dim"),
            ]
            for glyph, name, colour in zip(self.glyphs, self.actions, ACTION_COLOURS, strict=False)
        ]
        if self.by_action:
            return flowed(keys, width)[: max(1, most_lines)]
        legend = flowed([*keys, scale], width)
        return legend if len(legend) <= most_lines else [scale]

    def _cell(self, row: int, column: int, width: int, height: int) -> Line:
        """A span for each of its lines."""
        is_now = (row, column) == (self.down.now, self.across.now)
        texts, ink = [" "], "accent on raised"
        if self.found.visits[row, column]:
            action, value = self.found.best[row, column], float(self.found.value[row, column])
            low, high = self.limits
            level = round((value - low) / (high - low) * (len(HEAT) - 1)) if high > low else len(HEAT) // 2
            ink = f"{'bold ' * is_now}{'black' if level >= len(HEAT) // 2 else 'white'} on {HEAT[level]}"
            if self.by_action:
                ink = f"{'bold ' * is_now}black on {ACTION_COLOURS[action]}"
            glyph, name, named = (
                self.glyphs[action],
                self.actions[action],
                width >= max(map(len, self.actions)) + 4,
            )
            texts = [glyph if not named else name if glyph.isalnum() else f"{glyph} {name}"]
            if height > 1 and width >= 6:
                texts.append(number(value))
            elif width >= 9 and not named:
                texts[0] += number(value).rjust(6)
        if (row, column) == self.cursor:
            texts[0], ink = f"▸{texts[0]}◂", "bold ground on text"
        elif is_now:
            texts[0] = f"[{texts[0]}]"
        texts = [*[""] * ((height - 1) // 2), *texts, *[""] * height]
        click = self.click.format(row=row, column=column)
        return [Span(fit(text.center(width), width), ink, click) for text in texts[:height]]


def _heading(label: str, width: int) -> str:
    """Letters may be dropped, as in `dr5` for `draw 5`. A number that is cut always shows it."""
    if len(label) >= width:
        ending = re.fullmatch(r"(\D+?) ?(\d*)", label)
        if mob := MOBS.get(label.replace(" ", "_")):
            label = mob[0]
        elif ending and label[0].isalpha() and len(ending[2]) < width - 1:
            label = ending[1][: width - 1 - len(ending[2])] + ending[2]
        else:
            label = fit(label, width - 1)
    return fit(label.center(width), width)
