"""What every panel shares.

To add one, subclass `Panel`: `follow` picks what it needs from a snapshot and hands that to `show`, and
`draw` turns the same things into lines. Then yield it from a tab's `compose`. It is drawn only while it is
visible, and only when those things or its size have changed.
"""

import re
from typing import Any, ClassVar

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from engine.live.snapshot import Snapshot
from gladiator_tui.monitor.drawing.text import Line, Span
from gladiator_tui.monitor.themes import style_of

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Panel(Widget):
    NAME: ClassVar[str] = ""
    ABOUT: ClassVar[str] = ""  # its line in the help
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Panel {
        border: round $border-blurred;
        border-title-color: $foreground;
        border-title-style: bold;
        border-subtitle-color: $foreground 60%;
        padding: 0 1;
        height: 1fr;
    }
    """

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._things: tuple[Any, ...] | None = None
        self._lines: list[Line] = []
        self._labels: tuple[str, str, str] | None = None
        self._on_view = False

    def follow(self, snapshot: Snapshot) -> None:
        """Call `show` with what this panel needs."""

    def draw(self, *things: Any, **_: Any) -> list[Line]:
        """The lines for what `show` was given, to fit `self.size`."""
        raise NotImplementedError

    def show(self, *things: Any) -> None:
        before, self._things = self._things, things
        if before is None or len(before) != len(things) or not all(map(_same, before, things)):
            self.redraw()

    def redraw(self) -> None:
        if not self._on_view or self._things is None or not (size := self.size):
            return
        before, self._lines = self._lines, self.draw(*self._things)[: size.height]
        rows = range(max(len(before), len(self._lines)))
        changed = [Region(0, y, size.width, 1) for y in rows if before[y : y + 1] != self._lines[y : y + 1]]
        if changed:
            self.refresh(*changed)

    def label(self, title: str, footnote: str = "", ink: str = "") -> None:
        """Write on the border, above and below. The ink is the footnote's."""
        if self._labels != (title, footnote, ink):
            self._labels = title, footnote, ink
            self.border_title = Text(_printable(title))
            self.border_subtitle = Text(_printable(footnote), style_of(ink, self.app.theme) if ink else "")

    def render_line(self, y: int) -> Strip:
        theme, line = self.app.theme, self._lines[y] if y < len(self._lines) else ()
        strip = Strip(
            [Segment(_printable(span.text), style_of(span.ink, theme)) for span in line if span.text]
        )
        return strip.adjust_cell_length(self.size.width, style_of("", theme))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._repaint)

    def _repaint(self, _: object) -> None:
        self._labels = None
        self.redraw()
        self.refresh()

    def on_show(self) -> None:
        self._on_view = True
        self.redraw()

    def on_hide(self) -> None:
        self._on_view = False

    def on_resize(self) -> None:
        self.on_show()

    async def on_click(self, event: events.Click) -> None:
        """A span's action runs on the nearest of this panel and its ancestors to have it."""
        place = event.get_content_offset(self)
        span = self._span_at(*place) if place is not None else None
        if span and span.action:
            method = "action_" + span.action.partition("(")[0]
            owner = next((node for node in self.ancestors_with_self if hasattr(node, method)), self)
            await self.app.run_action(span.action, owner)

    def _span_at(self, x: int, y: int) -> Span | None:
        for span in self._lines[y] if y < len(self._lines) else ():
            if (x := x - cell_len(span.text)) < 0:
                return span
        return None


def _same(old: Any, new: Any) -> bool:
    return old is new or (isinstance(new, Struct | str | int | float | tuple) and bool(old == new))


def _printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("?", text)
