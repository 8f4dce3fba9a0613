"""What the user must be told, above the status line."""

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span, paragraph
from gladiator_tui.monitor.panels.base import Panel

_MOST_LINES = 6


class RunNotesPanel(Panel):
    NAME = "notes"
    DEFAULT_CSS = "RunNotesPanel { display: none; }"

    def __init__(self) -> None:
        super().__init__()
        self.dismissed: set[str] = set()

    def follow(self, snapshot: RunSnapshot) -> None:
        notes = tuple(note for note in snapshot.notes if note not in self.dismissed)
        self.display = bool(notes)
        if notes:
            self.styles.height = 2 + min(_MOST_LINES, len(_lines_of(notes, self.app.size.width - 4)))
            self.show(notes)

    def draw(self, notes: tuple[str, ...]) -> list[Line]:
        lines, height = _lines_of(notes, self.size.width), self.size.height
        self.label(self.NAME, "esc hides these · ? lists them")
        if len(lines) > height:
            return [*lines[: height - 1], [Span("  … press ? for the rest", "bold accent", "help")]]
        return lines


def _lines_of(notes: tuple[str, ...], width: int) -> list[Line]:
    return [
        [Span("  " if index else "! ", "bold accent"), *line]
        for note in notes
        for index, line in enumerate(paragraph(note, width - 2, "accent"))
    ]
