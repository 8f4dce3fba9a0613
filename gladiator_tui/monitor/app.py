"""The app: it owns the worker thread, and obeys the keys. Dialogs are imported late, for a quick launch."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.base import NO_REPLAY, BaseWorker
from gladiator_engine.live.pacing import faster, slower
from gladiator_engine.live.replay import Replay
from gladiator_engine.live.replay_files import save_replay
from gladiator_engine.live.worker import Worker
from gladiator_tui.monitor import keys, themes
from gladiator_tui.monitor.drawing.camera import Viewpoint
from gladiator_tui.monitor.palette import PaletteCommands
from gladiator_tui.monitor.panels.timeline import TimelinePanel
from gladiator_tui.monitor.screen import MainScreen
from gladiator_tui.monitor.signals import exit_on_signals
from gladiator_tui.monitor.tabs.base import Tab
from gladiator_tui.monitor.thread import WorkerThread

_GRACE_SECONDS = 0.3  # most runs are saved by then, so a key that is pressed twice loses nothing
_READ_ONLY = {
    "following": "Another process is training this run, so it is read-only here.",
    "replaying": "This is a replay, with no run behind it.",
}


class Monitor(App[None]):
    TITLE = "Gladiator"
    CSS = "Toast { width: auto; max-width: 90%; padding: 0 1; } ToastRack { margin-bottom: 2; }"
    COMMANDS: ClassVar = {PaletteCommands}
    MAIN_SCREEN: ClassVar[type[MainScreen]] = MainScreen
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.RUN,
        *keys.VIEW,
        keys.SIDE,
        *keys.REPLAY,
        *keys.APP,
        Binding("ctrl+c", "quit", priority=True),
    ]

    def __init__(self, worker: BaseWorker) -> None:
        super().__init__()
        self.animation_level = "none"
        themes.install(self)
        self.all_workers: list[BaseWorker] = []  # the last is at work
        self.gave_up = False  # on waiting for the worker
        self._quitting = False
        self._next: BaseWorker | None = None
        self._use(worker)

    def on_mount(self) -> None:
        exit_on_signals(self)
        self._open_screen()

    def on_unmount(self) -> None:
        self.finish()

    def finish(self) -> None:
        """Wait until all is saved, unless the user would not."""
        if not self.gave_up:
            self.thread.finish()
        if self._next:
            self._next.close()

    def switch_to(self, worker: BaseWorker | None) -> None:
        if worker:
            self._quitting = False
            self._stop(then=worker)

    async def action_quit(self) -> None:
        if self._quitting and self.main.snapshot.phase != "compiling":
            self.set_timer(_GRACE_SECONDS, self._give_up)
        self._quitting = True
        self._stop(then=None)

    def _stop(self, then: BaseWorker | None) -> None:
        """`_ended` goes on from here, once the run in progress is saved."""
        if self._next:
            self._next.close()
        self._next = then
        self.worker.stop()
        if self.main.snapshot.phase != "compiling":
            self.set_timer(_GRACE_SECONDS, partial(self._explain_wait, self.worker))

    def _explain_wait(self, worker: BaseWorker) -> None:
        if worker is self.worker and isinstance(worker, Worker):
            waiting = "Finishing this fight, since a run is saved between fights."
            if worker.run.game:
                waiting = "Waiting for Minecraft to end the mission."
            leave = f"Press q {'again' if self._quitting else 'twice'} to leave now, and keep the last save."
            self.clear_notifications()
            self.notify(f"{waiting}\n{leave}", timeout=math.inf)

    def _give_up(self) -> None:
        self.gave_up = self.thread.is_working
        self.exit(return_code=int(self.thread.error is not None))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield from self._commands_of(self.main.tab)
        replay = keys.REPLAY if self.main.snapshot.position else []
        for prefix, bindings in (
            ("Replay: ", replay),
            ("", [*keys.VIEW, keys.SIDE]),
            ("", keys.RUN),
            ("", keys.APP),
        ):
            for binding in bindings:
                if binding.action != "command_palette":
                    run = partial(self.run_action, binding.action)
                    yield SystemCommand(prefix + binding.tooltip, f"Key: {keys.name_of(binding)}", run)
        for tab in self.main.tabs:
            go_there = partial(self.main.action_tab, tab.NAME)
            yield SystemCommand(f"{tab.NAME.title()} tab", f"Key: {self.main.tab_keys[tab.NAME]}", go_there)
            if tab is not self.main.tab:
                yield from self._commands_of(tab)

    def _commands_of(self, tab: Tab) -> Iterable[SystemCommand]:
        for binding in keys.only_bindings(tab.BINDINGS):
            run = partial(self._run_on_tab, tab.NAME, binding.action)
            yield SystemCommand(
                f"{tab.NAME.title()}: {binding.tooltip}", f"Key: {keys.name_of(binding)}", run
            )

    async def _run_on_tab(self, name: str, action: str) -> None:
        self.main.action_tab(name)
        await self.run_action(action, self.main.tab)

    def _use(self, worker: BaseWorker) -> None:
        self.worker, self.thread = worker, WorkerThread(self, worker, self._show, self._ended)
        self.all_workers.append(worker)
        self.main = self.MAIN_SCREEN(worker.snapshot)

    def _open_screen(self) -> None:
        self.push_screen(self.main)
        self.main.call_after_refresh(self.thread.start)  # loading the simulator would delay the first frame

    def _show(self) -> None:
        if self.main.is_mounted and self.main.is_attached:
            self.main.follow(self.worker.snapshot)

    async def _ended(self) -> None:
        if self.thread.error or not self._next:
            self.exit(return_code=int(self.thread.error is not None))
            return
        worker, self._next = self._next, None
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        self.clear_notifications()
        self._use(worker)
        self._open_screen()

    # What the keys do

    def action_pause(self) -> None:
        self._change_pace(self.worker.toggle_pause)

    def action_faster(self) -> None:
        self._change_pace(self.worker.shift_speed, faster)

    def action_slower(self) -> None:
        self._change_pace(self.worker.shift_speed, slower)

    def action_greedy(self) -> None:
        self._change_pace(self.worker.toggle_greedy)

    def action_step(self, direction: int) -> None:
        self.thread.ask(self.worker.step, direction)

    def action_epsilon(self, by: float) -> None:
        if worker := self._own_worker():
            self.thread.ask(worker.nudge_epsilon, by)

    def action_save(self) -> None:
        if worker := self._own_worker():
            self.thread.ask(
                worker.save_policy, then=lambda path: self.thread.say(f"Saved the policy as {path}")
            )

    def action_tune(self) -> None:
        from gladiator_tui.monitor.dialogs.tune import TuneDialog

        if worker := self._own_worker():
            self.push_screen(TuneDialog(self.thread, worker))

    def action_policies(self) -> None:
        from gladiator_tui.monitor.dialogs.policies import PoliciesDialog

        if worker := self._own_worker():
            if worker.run.folder:
                self.push_screen(PoliciesDialog(self.thread, worker))
            else:
                self.thread.warn("Only a run that is training keeps policies. Press n to start one.")

    def action_start(self) -> None:
        from gladiator_tui.monitor.dialogs.start import StartDialog

        self.push_screen(StartDialog(self.worker), self.switch_to)

    def action_replays(self) -> None:
        from gladiator_tui.monitor.dialogs.replays import replay_dialog

        if self.main.snapshot.replays or self._own_worker():
            self.push_screen(replay_dialog(self.main.snapshot), self._replay)

    def action_seek(self, ticks: int) -> None:
        self.thread.ask(self.worker.seek, ticks, True)

    def on_timeline_panel_scrubbed(self, event: TimelinePanel.Scrubbed) -> None:
        self.thread.ask(self.worker.seek, event.index)

    def action_close_replay(self) -> None:
        if self.main.tab.enlarged:
            self.main.tab.enlarge(None)
        elif self.main.snapshot.position:
            self.thread.ask(self.worker.replay, None)
        else:
            self.main.hide_notes()

    @work(thread=True)
    def action_save_replay(self) -> None:
        if position := (snapshot := self.main.snapshot).position:
            try:
                self.thread.say(
                    f"Saved the replay as {save_replay(position.replay, snapshot.setup, snapshot.folder)}"
                )
            except GladiatorError as error:
                self.thread.warn(str(error))
        else:
            self.thread.warn(NO_REPLAY)

    def action_next_tab(self, by: int) -> None:
        tabs = self.main.tabs
        self.main.action_tab(tabs[(tabs.index(self.main.tab) + by) % len(tabs)].NAME)

    def action_view(self) -> None:
        self.main.change_camera(Viewpoint.next_view)

    def action_zoom(self) -> None:
        self.main.change_camera(Viewpoint.next_zoom)

    def action_switch_side(self) -> None:
        self.thread.ask(self.worker.switch_side)

    def action_enlarge(self) -> None:
        self.main.tab.enlarge_next()

    def action_switch_theme(self) -> None:
        self.theme = themes.LIGHT if self.theme == themes.DARK else themes.DARK

    def action_help(self) -> None:
        from gladiator_tui.monitor.dialogs.help import HelpDialog

        self.push_screen(HelpDialog(self.main.tab))

    def _replay(self, chosen: Replay | Path | None) -> None:
        if isinstance(chosen, Replay):
            self.thread.ask(self.worker.replay, chosen)
        elif chosen and (worker := self._own_worker()):
            self.thread.ask(worker.replay_file, chosen)
        if chosen and self.main.tab.BINDINGS:
            self.main.action_tab("fight")

    def _change_pace(self, command: Callable[..., None], *arguments: object) -> None:
        snapshot = self.main.snapshot
        self.thread.ask(command, *arguments)
        if snapshot.in_minecraft and snapshot.phase == "running" and not snapshot.position:
            self.clear_notifications()
            self.thread.say(
                "Minecraft cannot pause or change speed within a fight. This takes hold when the fight ends."
            )

    def _own_worker(self) -> Worker | None:
        if isinstance(self.worker, Worker):
            return self.worker
        self.thread.warn(_READ_ONLY[self.main.snapshot.role])
        return None
