"""The app: it owns the worker thread, and decides when the screen begins and ends."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from engine.live.source import Source
from gladiator_tui.monitor import keys, themes
from gladiator_tui.monitor.actions import Actions
from gladiator_tui.monitor.board import Board
from gladiator_tui.monitor.runner import Runner
from gladiator_tui.monitor.signals import exit_on_signals


class Monitor(Actions):
    TITLE = "Gladiator"
    CSS = "Toast { width: auto; max-width: 90%; padding: 0 1; } ToastRack { margin-bottom: 2; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.RUN,
        *keys.REPLAY,
        *keys.APP,
        Binding("ctrl+c", "quit", priority=True),
    ]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.animation_level = "none"
        themes.install(self)
        self.runners: list[Runner] = []  # the last is at work
        self._next: Source | None = None
        self._take_up(source)

    def on_mount(self) -> None:
        exit_on_signals(self)
        self._open_board()

    def on_unmount(self) -> None:
        self.finish()

    def finish(self) -> None:
        """Wait until all is saved."""
        self.runner.finish()
        if self._next:
            self._next.close()

    def switch_to(self, source: Source | None) -> None:
        if source:
            self._stop(then=source)

    async def action_quit(self) -> None:
        self._stop(then=None)

    def _stop(self, then: Source | None) -> None:
        """`_ended` goes on from here, once the run in progress is saved."""
        if self._next:
            self._next.close()
        self._next = then
        self.runner.source.stop()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        replay = keys.REPLAY if self.board.snapshot.replay else []
        for prefix, bindings in (("", keys.RUN), ("Replay: ", replay), ("", keys.APP)):
            for binding in bindings:
                if binding.action != "command_palette":
                    run = partial(self.run_action, binding.action)
                    yield SystemCommand(prefix + binding.tooltip, f"Key: {keys.name_of(binding)}", run)
        for number, tab in enumerate(self.board.tabs, 1):
            title = tab.NAME.title()
            yield SystemCommand(f"{title} tab", f"Key: {number}", partial(self.board.action_tab, tab.NAME))
            for binding in keys.only_bindings(tab.BINDINGS):
                on_tab = partial(self._run_on_tab, tab.NAME, binding.action)
                yield SystemCommand(f"{title}: {binding.tooltip}", f"Key: {keys.name_of(binding)}", on_tab)

    async def _run_on_tab(self, name: str, action: str) -> None:
        self.board.action_tab(name)
        await self.run_action(action, self.board.tab)

    def _take_up(self, source: Source) -> None:
        self.runner = Runner(self, source, self._show, self._ended)
        self.runners.append(self.runner)
        self.board = Board(source.snapshot)

    def _open_board(self) -> None:
        self.push_screen(self.board)
        self.board.call_after_refresh(self.runner.start)  # loading the simulator would delay the first frame

    def _show(
        self,
    ) -> None:
        if self.board.is_mounted and self.board.is_attached:
            self.board.follow(self.runner.source.snapshot)

    async def _ended(self) -> None:
        if self.runner.error or not self._next:
            self.exit(return_code=int(self.runner.error is not None))
            return
        source, self._next = self._next, None
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        self._take_up(source)
        self._open_board()
