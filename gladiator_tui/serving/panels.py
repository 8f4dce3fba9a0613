"""What passes between the server and its agent."""

import textwrap

import numpy as np

from gladiator_engine.malmo.script.monitor_link import CURVES, Figures
from gladiator_engine.malmo.server.log import LogEntry, LoggedCommand, LoggedReward
from gladiator_tui.monitor.drawing.chart import Trace, chart
from gladiator_tui.monitor.drawing.text import Line, Span, notice
from gladiator_tui.monitor.panels.base import Panel
from gladiator_tui.monitor.panels.curve import mean_text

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


class OutputPanel(Panel):
    """What a script prints. `back` is how many lines it is scrolled up by."""

    back = 0

    def draw(self, output: tuple[str, ...], notes: int) -> list[Line]:
        width, height = self.size
        rows = [line[at : at + width] for line in output for at in range(0, max(1, len(line)), width)]
        hidden = max(0, len(rows) - height)
        self.back = max(0, min(self.back, hidden))
        self.label(
            "output", f"n: {notes} note{'s' * (notes > 1)} on what it did not get" if notes else "", "accent"
        )
        return [[Span(row)] for row in rows[hidden - self.back :]] or [[Span("nothing so far", "dim")]]


class MissionCurvePanel(Panel):
    def draw(self, ended: list[Figures], count: int, curve: int, role: int) -> list[Line]:
        title = f"{CURVES[curve]} by mission"
        if not count:
            self.label(title)
            return notice("The curve begins when a mission ends.", *self.size)
        values, missions = (
            np.array([one[role % len(one)][curve] for one in ended[:count]]),
            np.arange(1.0, count + 1),
        )
        window = max(1, count // 10)
        means = np.cumsum(values)
        means[window:] = means[window:] - means[:-window]
        means /= np.minimum(missions, window)
        self.label(title, f"mean of the last {window:,}: {mean_text(means[-1])}", "bold accent")
        traces = [Trace(missions, values, "faint", "points"), Trace(missions, means, "accent")]
        return chart(traces, (1, count), (), *self.size)


def _tick(tick: int) -> Span:
    return Span(f"{tick:>5} ", "dim")
