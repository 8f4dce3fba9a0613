"""The monitor's app, in which keys go to the fight unless a replay or a dialog is open."""

from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from gladiator_engine.live.playing import PlayWorker
from gladiator_engine.live.replay import Replay
from gladiator_tui.monitor import keys as monitor_keys
from gladiator_tui.monitor.app import Monitor
from gladiator_tui.monitor.dialogs.help import HelpDialog
from gladiator_tui.monitor.dialogs.replays import replay_dialog
from gladiator_tui.monitor.drawing.text import Span
from gladiator_tui.playing import keys
from gladiator_tui.playing.screen import PlayScreen


class PlayHelp(HelpDialog):
    def content(self) -> ComposeResult:
        controls = ((Span(key, "bold accent"), text) for key, text in keys.EXPLAINED.items())
        sections = {
            "In a fight": self._table(controls, 1),
            "Other keys": self._key_table([*keys.GAME, *keys.APP], 1),
            "In a replay": self._key_table(monitor_keys.REPLAY, 1),
        }
        with VerticalScroll():
            yield from self._sections(sections)


class PlayApp(Monitor, inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    MAIN_SCREEN = PlayScreen
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.GAME,
        *keys.APP,
        *monitor_keys.RUN[:2],
        *monitor_keys.VIEW[2:],
        *monitor_keys.REPLAY,
        Binding("ctrl+c", "quit", priority=True),
    ]
    worker: PlayWorker

    async def on_event(self, event: events.Event) -> None:
        """Ahead of every binding, and with the time at which the key came in."""
        if isinstance(event, events.Key) and self.screen is self.main and not self.main.snapshot.position:
            key = event.key.lower()  # whatever shift and caps lock say
            if control := keys.CONTROLS.get(key) or keys.CONTROLS.get(key.removeprefix("shift+")):
                return self.thread.ask(self.worker.press, control, event.time, refused=self._warn_once)
        await super().on_event(event)

    def on_app_blur(self) -> None:
        self.thread.ask(self.worker.pause)

    def action_go_on(self) -> None:
        self.thread.ask(self.worker.replay, None)
        self.thread.ask(self.worker.go_on)

    def action_aim(self) -> None:
        self.clear_notifications()
        self.thread.ask(self.worker.toggle_aim, then=self.thread.say)

    def action_close_replay(self) -> None:
        self.thread.ask(self.worker.pause)
        super().action_close_replay()

    def action_replays(self) -> None:
        self.thread.ask(self.worker.pause)
        self.push_screen(replay_dialog(self.main.snapshot), self._replay)

    def action_start(self) -> None:
        self._warn_once("For other fights, quit and run `gladiator play` with other options.")

    def action_help(self) -> None:
        self.thread.ask(self.worker.pause)
        self.push_screen(PlayHelp(self.main.tab))

    async def action_leave(self) -> None:
        """q lies next to w and a."""
        if self.worker.snapshot.moment == "fighting" and not self.worker.snapshot.paused:
            self.thread.ask(self.worker.pause)
            self._warn_once("Paused. Press q again to quit.")
        else:
            await self.action_quit()

    def _replay(self, chosen: Replay | Path | None) -> None:
        if isinstance(chosen, Path):
            self.thread.ask(self.worker.replay_file, chosen)
        elif chosen:
            self.thread.ask(self.worker.replay, chosen)

    def _warn_once(self, reason: str) -> None:
        self.clear_notifications()
        self.thread.warn(reason)
