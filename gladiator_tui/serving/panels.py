"""What passes between the server and its agent."""

import textwrap

from gladiator_engine.malmo.server.log import LogEntry, LoggedCommand, LoggedReward
from gladiator_tui.monitor.drawing.text import Line, Span
from gladiator_tui.monitor.panels.base import Panel

_INKS = {"info": "dim", "ignored": "accent", "trap": "chance", "refused": "bad", "error": "bad"}


class CommandsPanel(Panel):
    def draw(self, commands: tuple[LoggedCommand, ...]) -> list[Line]:
        self.label("commands received")
        return [
            [_tick(tick), Span(text) if accepted else Span(f"✗ {text}", "bad")]
            for tick, text, accepted in commands[-self.size.height :]
        ] or [[Span("none yet", "dim")]]


class RewardsPanel(Panel):
    def draw(self, rewards: tuple[LoggedReward, ...], total: float) -> list[Line]:
        self.label("rewards sent", f"total {total:g}" if rewards else "")
        return [
            [_tick(tick), Span(text, "bad" if text.startswith("-") else "good")]
            for tick, text in rewards[-self.size.height :]
        ] or [[Span("none yet", "dim")]]


class NotesPanel(Panel):
    """The newest are at the bottom. `back` is how many lines it is scrolled up by."""

    back = 0

    def draw(self, notes: tuple[LogEntry, ...]) -> list[Line]:
        width, height = self.size
        lines: list[Line] = []
        for kind, text in notes:
            for row, part in enumerate(textwrap.wrap(text, max(1, width - 8))):
                lines.append([Span(f"{'' if row else kind:<8}", f"bold {_INKS[kind]}"), Span(part)])
        hidden = max(0, len(lines) - height)
        self.back = max(0, min(self.back, hidden))
        self.label("not as in Minecraft, or not as meant", f"↑↓ {hidden} more lines" if hidden else "")
        return lines[hidden - self.back :] or [[Span("nothing so far", "dim")]]


def _tick(tick: int) -> Span:
    return Span(f"{tick:>5} ", "dim")
