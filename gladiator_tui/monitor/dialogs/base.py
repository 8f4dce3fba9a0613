"""What every dialog shares, and the plainest one: a list to pick from."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from gladiator_tui.terminal import harmless

T = TypeVar("T")


class Dialog(ModalScreen[T | None], Generic[T]):
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 60%; }
    Dialog > Vertical {
        width: 78; max-width: 100%; height: auto; max-height: 100%; padding: 0 1; overflow-y: auto;
        background: $background; border: round $accent; scrollbar-size-vertical: 1;
        border-title-style: bold; border-subtitle-color: $foreground 60%;
    }
    Dialog .heading { color: $accent; text-style: bold; }
    Dialog .note { color: $foreground 60%; }
    Dialog #refusal { color: $error; text-style: bold; display: none; }
    Dialog OptionList, Dialog OptionList:focus {
        border: none; padding: 0; height: auto; max-height: 14; background: $background;
        background-tint: transparent; scrollbar-size-vertical: 1; text-wrap: nowrap; text-overflow: ellipsis;
    }
    Dialog .row { height: 1; }
    Dialog .row Label { color: $foreground 75%; }
    Dialog .row Input { width: 1fr; padding: 0 1; }
    Dialog .row Input:focus { background: $accent 25%; }
    Dialog .row:focus-within Label { color: $accent; text-style: bold; }
    Dialog .buttons { height: 1; align-horizontal: right; }
    Dialog .buttons Button { margin-left: 2; min-width: 10; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("q", "app.quit")]

    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self._title, self._keys = title, keys

    def content(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title, box.border_subtitle = self._title, f"{self._keys} · esc close"
            yield from self.content()
            yield Static(id="refusal", markup=False)

    def on_click(self, event: events.Click) -> None:
        if not self.query_one(Vertical).region.contains(event.screen_x, event.screen_y):
            self.close()

    def close(self, result: T | None = None) -> None:
        """An answer from the worker may come after the user has closed it."""
        if self.is_active:
            self.dismiss(result)

    def refuse(self, reason: str) -> None:
        for refusal in self.query("#refusal").results(Static):
            refusal.update(harmless(f"! {reason}"))
            refusal.display = True


class PickDialog(Dialog[T]):
    def __init__(self, title: str, keys: str, choices: Sequence[tuple[str, T]], note: str) -> None:
        super().__init__(title, keys)
        self._choices, self._note = choices, note

    def content(self) -> ComposeResult:
        yield Static(self._note, classes="note", markup=False)
        yield OptionList(*(plain(label) for label, _ in self._choices))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(self._choices[event.option_index][1])


def plain(text: str) -> Text:
    return Text(harmless(text))
