"""What the keys do. Dialogs are imported when they are first opened, to keep the launch quick."""

from collections.abc import Callable
from pathlib import Path

from textual import work
from textual.app import App

from engine.errors import GladiatorError
from engine.live.highlights import Highlight
from engine.live.pacing import faster, slower
from engine.live.replays import save_replay
from engine.live.source import Source
from engine.live.worker import Worker
from gladiator_tui.monitor import themes
from gladiator_tui.monitor.board import Board
from gladiator_tui.monitor.panels.timeline import TimelinePanel
from gladiator_tui.monitor.runner import Runner

_READ_ONLY = {
    "following": "Another process is training this run, so it is read-only here.",
    "replaying": "This is a replay, with no run behind it.",
}


class Actions(App[None]):
    runner: Runner
    board: Board

    def switch_to(self, source: Source | None) -> None:
        raise NotImplementedError

    def action_pause(self) -> None:
        self._change_pace(self.runner.source.toggle_pause)

    def action_faster(self) -> None:
        self._change_pace(self.runner.source.shift_speed, faster)

    def action_slower(self) -> None:
        self._change_pace(self.runner.source.shift_speed, slower)

    def action_greedy(self) -> None:
        self._change_pace(self.runner.source.toggle_greedy)

    def action_step(self, direction: int) -> None:
        self.runner.ask(self.runner.source.step, direction)

    def action_epsilon(self, by: float) -> None:
        if worker := self._worker():
            self.runner.ask(worker.nudge_epsilon, by)

    def action_save(self) -> None:
        if worker := self._worker():
            self.runner.ask(
                worker.save_policy, then=lambda path: self.runner.say(f"Saved the policy as {path}")
            )

    def action_tune(self) -> None:
        from gladiator_tui.monitor.dialogs.tune import TuneDialog

        if worker := self._worker():
            self.push_screen(TuneDialog(self.runner, worker))

    def action_policies(self) -> None:
        from gladiator_tui.monitor.dialogs.policies import PoliciesDialog

        if worker := self._worker():
            if worker.run.folder:
                self.push_screen(PoliciesDialog(self.runner, worker))
            else:
                self.runner.complain("Only a run that is training keeps policies. Press n to start one.")

    def action_start(self) -> None:
        from gladiator_tui.monitor.dialogs.start import StartDialog

        self.push_screen(StartDialog(self.runner.source), self.switch_to)

    def action_replays(self) -> None:
        from gladiator_tui.monitor.dialogs.replays import replay_dialog

        if self._worker():
            self.push_screen(replay_dialog(self.board.snapshot), self._replay)

    def action_seek(self, ticks: int) -> None:
        self.runner.ask(self.runner.source.seek, ticks, True)

    def on_timeline_panel_scrubbed(self, event: TimelinePanel.Scrubbed) -> None:
        self.runner.ask(self.runner.source.seek, event.index)

    def action_close_replay(self) -> None:
        self.runner.ask(self.runner.source.replay, None)

    @work(thread=True)
    def action_save_replay(self) -> None:
        if replay := (snapshot := self.board.snapshot).replay:
            try:
                self.runner.say(
                    f"Saved the replay as {save_replay(replay.highlight, snapshot.setup, snapshot.folder)}"
                )
            except GladiatorError as error:
                self.runner.complain(str(error))

    def action_next_tab(self, by: int) -> None:
        tabs = self.board.tabs
        self.board.action_tab(tabs[(tabs.index(self.board.tab) + by) % len(tabs)].NAME)

    def action_switch_theme(self) -> None:
        self.theme = themes.LIGHT if self.theme == themes.DARK else themes.DARK

    def action_help(self) -> None:
        from gladiator_tui.monitor.dialogs.help import HelpDialog

        self.push_screen(HelpDialog(self.board.tab))

    def _replay(self, chosen: Highlight | Path | None) -> None:
        if chosen and (worker := self._worker()):
            self.runner.ask(worker.replay_file if isinstance(chosen, Path) else worker.replay, chosen)
            if self.board.tab.BINDINGS:
                self.board.action_tab("fight")

    def _change_pace(self, command: Callable[..., None], *arguments: object) -> None:
        snapshot = self.board.snapshot
        self.runner.ask(command, *arguments)
        if snapshot.in_minecraft and snapshot.phase == "running" and not snapshot.replay:
            self.clear_notifications()
            self.runner.say(
                "Minecraft cannot pause or change speed within a fight. This takes hold when the fight ends."
            )

    def _worker(self) -> Worker | None:
        if isinstance(self.runner.source, Worker):
            return self.runner.source
        self.runner.complain(_READ_ONLY[self.board.snapshot.role])
        return None
