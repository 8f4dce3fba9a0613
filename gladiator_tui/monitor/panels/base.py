"""What every panel shares.

To add one, subclass `Panel`: `follow` picks what it needs from a snapshot and hands that to `show`, and
`draw` turns the same things into lines. Then yield it from a tab's `compose`. It is drawn only while it is
visible, and only when those things or its size have changed.
"""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.color import BLACK
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.pixels import segments_of
from gladiator_tui.monitor.drawing.text import Line, Span, fit, padded, width_of
from gladiator_tui.monitor.themes import style_of

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Panel(Widget):
    """It paints its own border and padding, which halves what Textual spends on a frame."""

    NAME: ClassVar[str] = ""
    ABOUT: ClassVar[str] = ""  # its line in the help
    ALLOW_SELECT = False
    DEFAULT_CSS = "Panel { border: round $border-blurred; padding: 0 1; height: 1fr; }"

    @dataclass
    class TitleClicked(Message):
        panel: "Panel"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._things: tuple[Any, ...] | None = None
        self._labels = Span(""), Span("")
        self._lines: list[Line] = []  # border and all
        self._strips: list[Strip] = []
        self._outside, self._edges = Size(), Spacing()  # no size while it is hidden

    def follow(self, snapshot: RunSnapshot) -> None:
        """Call `show` with what this panel needs."""

    def draw(self, *things: Any, **_: Any) -> list[Line]:
        """The lines for what `show` was given, to fit `self.size`."""
        raise NotImplementedError

    def show(self, *things: Any) -> None:
        before, self._things = self._things, things
        if before is None or len(before) != len(things) or not all(map(_same, before, things)):
            self.redraw()

    def label(self, title: str, footnote: str = "", ink: str = "") -> None:
        """Write on the border, above and below. Call this in `draw`. The ink is the footnote's."""
        self._labels = Span(title, "bold"), Span(footnote, ink or "dim")

    def redraw(self) -> None:
        if not self._outside:
            return
        inside = self.draw(*self._things) if self._things is not None and self.size else []
        before, self._lines = self._lines, self._framed(inside)
        if len(before) != len(self._lines):
            self._strips = [self._strip(line) for line in self._lines]
            self.refresh()
        elif changed := [y for y, line in enumerate(self._lines) if line != before[y]]:
            for y in changed:
                self._strips[y] = self._strip(self._lines[y])
            top, _, _, left = self._edges
            self.refresh(*(Region(-left, y - top, self._outside.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._outside != self.outer_size:
            self._measure()
        strips = self._strips[crop.y : crop.bottom]
        return strips if crop.width == self._outside.width else [s.crop(crop.x, crop.right) for s in strips]

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._recolour)

    def _recolour(self, _: object) -> None:
        self._lines = []
        self.redraw()

    def on_show(self) -> None:
        if not self._outside:
            self.refresh()

    def on_hide(self) -> None:
        self._outside = Size()

    async def on_click(self, event: events.Click) -> None:
        """A span's action runs on the nearest of this panel and its ancestors to have it."""
        x = event.x
        if event.y == 0 and self._edges.top:
            event.stop()
            self.post_message(self.TitleClicked(self))
        for span in self._lines[event.y] if 0 <= event.y < len(self._lines) else ():
            if (x := x - cell_len(span.text)) < 0:
                method = "action_" + span.action.partition("(")[0]
                if owner := next((node for node in self.ancestors_with_self if hasattr(node, method)), None):
                    await self.app.run_action(span.action, owner)
                return

    def _measure(self) -> None:
        self._outside, self._edges, self._lines = self.outer_size, self.styles.gutter, []
        self.redraw()

    def _framed(self, inside: list[Line]) -> list[Line]:
        (width, height), (border, right, _, left) = self._outside, self._edges
        rows, columns = max(0, height - 2 * border), max(0, width - left - right)
        first, last = Span(("│" * border).ljust(left), "line"), Span(("│" * border).rjust(right), "line")
        lines = [[first, *padded(line, columns), last] for line in [*inside, *[[]] * rows][:rows]]
        if not border:
            return lines
        title, footnote = (
            span._replace(text=f" {fit(span.text, width - 6).rstrip()} " * bool(span.text))
            for span in self._labels
        )
        above, below = ("─" * (width - 3 - cell_len(span.text)) for span in (title, footnote))
        top = [Span("╭─", "line"), title, Span(above + "╮", "line")]
        return [top, *lines, [Span("╰" + below, "line"), footnote, Span("─╯", "line")]]

    def _strip(self, line: Line) -> Strip:
        theme, printable = self.app.theme, _CONTROL_CHARACTERS.sub
        segments: list[Segment] = []
        for span in line:
            if span.pixels:
                segments += segments_of(span.pixels)
            elif span.text:
                segments.append(Segment(printable("?", span.text), style_of(span.ink, theme)))
        strip = Strip(segments, width_of(line) if line[1:] and line[1].pixels else None)
        for effect in self.get_line_filters():  # such as NO_COLOR's
            strip = strip.apply_filter(effect, BLACK)
        return strip.adjust_cell_length(self._outside.width, style_of("", theme))


def _same(old: Any, new: Any) -> bool:
    return old is new or (isinstance(new, Struct | str | int | float | tuple) and bool(old == new))
