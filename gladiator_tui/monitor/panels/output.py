"""What an agent in Python has printed."""

from rich.cells import chop_cells
from rich.text import Text

from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_tui.monitor.drawing.text import Line, Span
from gladiator_tui.monitor.panels.base import Panel


class AgentOutputPanel(Panel):
    NAME = "log"
    ABOUT = "The latest lines that an agent in Python has printed."

    def follow(self, snapshot: RunSnapshot) -> None:
        self.show(snapshot.output)

    def draw(self, output: tuple[str, ...]) -> list[Line]:
        width, height = self.size
        self.label(self.NAME)
        texts = (Text.from_ansi(text.rstrip("\r").expandtabs(4)).plain for text in output[-height:])
        return [[Span(part)] for text in texts for part in chop_cells(text, width)][-height:]
