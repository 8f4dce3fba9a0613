"""Explains each panel of the tab in view, its keys, and the signs in the arena."""

from collections.abc import Iterable
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from gladiator_tui.monitor import keys
from gladiator_tui.monitor.dialogs.base import Dialog, plain
from gladiator_tui.monitor.drawing import glyphs
from gladiator_tui.monitor.drawing.text import Span, words
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.tabs.base import Tab
from gladiator_tui.monitor.themes import style_of


class HelpDialog(Dialog[None]):
    DEFAULT_CSS = """
    HelpDialog > Vertical { width: 116; height: 90%; max-height: 62; overflow-y: hidden; }
    HelpDialog VerticalScroll { scrollbar-size-vertical: 1; }
    HelpDialog .table { margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "dismiss")]

    def __init__(self, tab: Tab) -> None:
        super().__init__("Help", "↑↓ scroll")
        self._tab = tab

    def content(self) -> ComposeResult:
        everywhere = {panel.NAME: panel.ABOUT for panel in self._tab.screen.query(Panel) if panel.ABOUT}
        here = {panel.NAME: panel.ABOUT for panel in self._tab.query(Panel) if panel.ABOUT and panel.region}
        across = 2 if self.app.size.width >= 110 else 1
        signs = [(glyphs.token(key), key) for key in glyphs.MOBS]
        signs += [
            (glyphs.player_token(ally), name) for ally, name in enumerate(("another player", "an ally"))
        ]
        signs += [(Span("zo", glyphs.token("zombie").ink), "a baby"), (glyphs.CORPSE, "corpse")]
        signs += [(Span("3", "bold bad"), "fuse, counting"), (glyphs.FIRE, "fire")]
        signs += [(span, name) for name, span in (glyphs.PROJECTILES | glyphs.MARKS).items()]
        sections = {
            "On this tab": self._table(((Span(name, "bold"), about) for name, about in here.items()), 1),
            "Keys": self._key_table(
                [*keys.only_bindings(self._tab.BINDINGS), *keys.RUN, *keys.VIEW, keys.SIDE, *keys.APP], across
            ),
            "Elsewhere": self._table(
                ((Span(n, "bold"), about) for n, about in everywhere.items() if n not in here), 1
            ),
            "In the arena": self._table(((span, words(name)) for span, name in signs), 2 + 2 * across),
            "In a replay": self._key_table(keys.REPLAY, across),
        }
        with VerticalScroll():
            yield from self._sections(sections)

    def _sections(self, sections: dict[str, Table]) -> ComposeResult:
        if notes := self._tab.snapshot.notes:
            yield Static("Notes", classes="heading")
            yield Static(plain("\n".join(notes)), classes="table")
        for heading, table in sections.items():
            yield Static(heading, classes="heading")
            yield Static(table, classes="table")

    def _key_table(self, bindings: list[Binding], across: int) -> Table:
        return self._table(
            ((Span(keys.name_of(one), "bold accent"), one.tooltip) for one in bindings), across
        )

    def _table(self, entries: Iterable[tuple[Span, str]], across: int) -> Table:
        """Filled column by column."""
        cells = [
            (Text.assemble((sign.text, style_of(sign.ink, self.app.theme))), Text(text))
            for sign, text in entries
        ]
        table, rows = Table.grid(padding=(0, 2)), -(-len(cells) // across)
        for _ in range(across):
            table.add_column(no_wrap=True)
            table.add_column()
        for row in range(rows):
            table.add_row(*(cell for pair in cells[row::rows] for cell in pair))
        return table
