"""Saves the policy under a name, and goes back to an earlier one."""

import time
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, OptionList, Static

from gladiator_engine.live.worker import Worker
from gladiator_tui.monitor.dialogs.base import Dialog, plain
from gladiator_tui.monitor.drawing.text import ago, fit
from gladiator_tui.monitor.thread import WorkerThread


class PoliciesDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next")]

    def __init__(self, thread: WorkerThread, worker: Worker) -> None:
        super().__init__("Policies", "enter save or load · tab move")
        self._thread, self._worker = thread, worker
        self._paths: list[Path] = []

    def content(self) -> ComposeResult:
        with Horizontal(classes="row"):
            yield Label("Save as ")
            yield Input(placeholder="a name", compact=True)
            save = Button("Save", variant="primary", compact=True)
            save.can_focus = False
            yield save
        yield Static(
            "\nGo back to one. The present policy is saved first, so nothing is lost.", classes="note"
        )
        yield OptionList()

    def on_mount(self) -> None:
        self._thread.ask(self._worker.saved_policies, then=self._list, refused=self.refuse)

    def _list(self, saved: list[tuple[Path, float]]) -> None:
        self._paths = [path for path, _ in saved]
        for options in self.query(OptionList):
            options.set_options(
                plain(f"{fit(path.stem, 58)}{ago(time.time() - at):>13}") for path, at in saved
            )
            options.highlighted = 0 if saved else None

    def on_button_pressed(self) -> None:
        self.on_input_submitted()

    def on_input_submitted(self) -> None:
        self._thread.ask(
            self._worker.save_policy,
            self.query_one(Input).value,
            then=lambda path: self._done(f"Saved the policy as {path}"),
            refused=self.refuse,
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        path = self._paths[event.option_index]
        self._thread.ask(
            self._worker.restore,
            path,
            then=lambda newer: self._done(
                f"Went back to {path.stem}. The newer policy is kept as {newer.stem}."
            ),
            refused=self.refuse,
        )

    def _done(self, news: str) -> None:
        self._thread.say(news)
        self.close()
