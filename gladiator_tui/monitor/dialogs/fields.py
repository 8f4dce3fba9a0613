"""The form fields that two dialogs share."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Button, Input, Label

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.species import SUMMONABLE
from gladiator_engine.runs.setup import Setup


def field(label: str, control: Widget, label_width: int) -> Horizontal:
    return Horizontal(Label(label.ljust(label_width), markup=False), control, classes="row")


class _MobSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        begun = value.replace("+", ",").rpartition(",")[2].strip()
        return next(
            (value + key[len(begun) :] for key in ("all", *SUMMONABLE) if begun and key.startswith(begun)),
            None,
        )


class OpponentFields(Horizontal):
    DEFAULT_CSS = """
    OpponentFields { height: 1; }
    OpponentFields > .row { width: 1fr; margin-right: 2; }
    OpponentFields > .count { width: 13; }
    OpponentFields Button { min-width: 0; }
    """

    def __init__(self, setup: Setup | None, label_width: int) -> None:
        super().__init__()
        mobs, count = (setup and setup.mobs) or "", str((setup and setup.count) or "")
        hint = "the mission's, or e.g. zombie,spider"
        self._mobs = Input(mobs, hint, suggester=_MobSuggester(), compact=True, id="mobs")
        self._count = Input(count, compact=True, id="count")
        self._armed = bool(setup and setup.armed)
        self._label_width = label_width

    def compose(self) -> ComposeResult:
        yield field("mobs", self._mobs, self._label_width)
        yield field("count", self._count, 6).add_class("count")
        yield Button(self._armed_label(), compact=True, id="armed")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        """A button, because Textual's checkbox shows its state by colour alone."""
        event.stop()
        self._armed = not self._armed
        event.button.label = self._armed_label()

    def _armed_label(self) -> str:
        return "arm all: yes" if self._armed else "arm all: no "  # a mission may arm some by itself

    def read(self) -> tuple[str | None, int | None, bool]:
        """As --mob, --count and --armed."""
        count = self._count.value.strip()
        if count and not (count.isascii() and count.isdigit() and len(count) < 9):
            raise GladiatorError(f"The count must be a whole number from 1 to {MAX_MOBS}.")
        return self._mobs.value.strip() or None, int(count) if count else None, self._armed
