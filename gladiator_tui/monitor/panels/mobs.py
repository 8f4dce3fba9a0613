"""How the bot fares against each mob."""

import math
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from gladiator_engine.live.curves import WINDOW
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.statistics import Statistics, overall, recent
from gladiator_tui.monitor.drawing import glyphs
from gladiator_tui.monitor.drawing.text import (
    Line,
    Span,
    count,
    fit,
    gauge,
    notice,
    number,
    padded,
    percent,
    words,
)
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.curve import mean_text


class MobColumn(NamedTuple):
    title: str
    width: int
    needs: int  # it is left out of a panel narrower than this
    key: Callable[[Statistics], float | str]
    text: Callable[[Statistics], str]


def _causes(amounts: dict[str, float], form: Callable[[float], str]) -> str:
    return ", ".join(f"{cause} {form(amount)}" for cause, amount in amounts.items())


def _seconds(seconds: float | None) -> str:
    return "·" if seconds is None else number(seconds) + "s"


COLUMNS = (
    MobColumn("fights", 7, 60, lambda s: s.fights, lambda s: count(s.fights)),
    MobColumn("wins", 6, 0, lambda s: s.wins, lambda s: percent(s.wins)),
    MobColumn(
        "to kill", 9, 0, lambda s: s.seconds_to_kill or math.inf, lambda s: _seconds(s.seconds_to_kill)
    ),
    MobColumn("deaths", 7, 0, lambda s: s.deaths, lambda s: percent(s.deaths) if s.deaths else "·"),
    MobColumn("kills", 6, 70, lambda s: s.kills, lambda s: mean_text(s.kills)),
    MobColumn("health", 7, 0, lambda s: s.health, lambda s: number(s.health)),
    MobColumn("length", 8, 110, lambda s: s.seconds, lambda s: _seconds(s.seconds)),
    MobColumn("reward", 7, 110, lambda s: s.reward, lambda s: number(s.reward)),
    MobColumn(
        "killed by", 0, 70, lambda s: next(iter(s.killed_by), ""), lambda s: _causes(s.killed_by, count)
    ),
    MobColumn("hurt by", 0, 110, lambda s: sum(s.hurt_by.values()), lambda s: _causes(s.hurt_by, number)),
)


class TableView(Struct, frozen=True):
    whole_run: bool = False
    sort_by: int = -1  # an index of COLUMNS, or the mob's name
    descending: bool = False
    selected: str | None = None


class MobsPanel(Panel):
    NAME = "mobs"
    ABOUT = "For each opponent: wins, the time to kill in those wins, deaths, their causes, and damage taken."

    def __init__(self) -> None:
        super().__init__()
        self.view = TableView()
        self.order: list[str] = []  # as last drawn
        self.columns: list[int] = []

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.history, self.view)

    def draw(self, history: RunHistory, view: TableView) -> list[Line]:
        (width, height), statistics_of = self.size, overall if view.whole_run else recent
        self.label("mobs · " + ("whole run" if view.whole_run else f"last {WINDOW} fights of each"))
        rows = {key: statistics for key in history.mob_keys if (statistics := statistics_of(history, key))}
        if not rows:
            return notice("No fight has ended yet.", width, height)
        sort_key = COLUMNS[view.sort_by].key
        self.order = sorted(
            sorted(rows),
            key=lambda mob: mob if view.sort_by < 0 else sort_key(rows[mob]),
            reverse=view.descending,
        )
        self.columns = [index for index, column in enumerate(COLUMNS) if column.needs <= width]

        name_width = min(max(13, width // 5), max(map(len, rows)))
        spare = width - 5 - name_width - sum(COLUMNS[index].width for index in self.columns)
        texts = sum(not COLUMNS[index].width for index in self.columns)
        bar_width = max(0, min(30, spare // (texts + 1) - 4)) if spare > 28 or not texts else 0
        text_width = (spare - bar_width - 2) // max(1, texts)

        def cell(index: int, text: str) -> str:
            return text.rjust(COLUMNS[index].width) if COLUMNS[index].width else fit("  " + text, text_width)

        def heading(index: int, title: str) -> Span:
            title = ("▾" if view.descending else "▴") * (index == view.sort_by) + title
            text = cell(index, title) if index >= 0 else "     " + title.ljust(name_width)
            text += " " * (bar_width + 1) * (title.endswith("wins") and bar_width > 0)
            return Span(text, "bold accent" if index == view.sort_by else "dim", f"sort_by({index})")

        lines = [[heading(-1, "mob"), *(heading(index, COLUMNS[index].title) for index in self.columns)]]
        cursor = self.order.index(view.selected) if view.selected in self.order else 0
        for mob in self.order[max(0, cursor + 2 - height) :][: height - 1]:
            statistics, chosen = rows[mob], mob == view.selected
            token = glyphs.GROUP if "+" in mob else glyphs.token(mob)
            line = [Span("▸ " if chosen else "  ", "accent"), token]
            line.append(Span(" " + fit(words(mob), name_width), "bold accent" if chosen else "text"))
            for index in self.columns:
                title, text = COLUMNS[index].title, COLUMNS[index].text(statistics)
                ink = (
                    "faint"
                    if text == "·"
                    else "bad"
                    if title == "deaths"
                    else "text"
                    if COLUMNS[index].width
                    else "dim"
                )
                line.append(Span(cell(index, text), ink))
                if title == "wins" and bar_width:
                    line += [Span(" "), *gauge(statistics.wins, bar_width, "good")]
            lines.append([span._replace(action=f"select({mob!r})") for span in padded(line, width)])
        return lines
