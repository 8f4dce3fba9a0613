"""Starts a new run, or opens a saved one."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, OptionList, Static

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.base import BaseWorker
from gladiator_engine.live.following import Follower
from gladiator_engine.live.worker import Worker
from gladiator_engine.missions.files import built_in_missions
from gladiator_engine.runs.folders import is_training
from gladiator_engine.runs.games import options_in
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui.monitor.dialogs.base import Dialog, plain
from gladiator_tui.monitor.dialogs.fields import OpponentFields
from gladiator_tui.monitor.dialogs.overlays import describe, other_runs

_MOST_FILES = 30
_PROJECT_FILES = ("pyproject", "ruff", "cargo")


class StartDialog(Dialog[BaseWorker]):
    DEFAULT_CSS = """
    StartDialog #lists, StartDialog #lists > Vertical { height: auto; }
    StartDialog #lists > Vertical { margin-right: 2; }
    StartDialog #lists OptionList, StartDialog #lists OptionList:focus { max-height: 9; }
    StartDialog #runs, StartDialog #runs:focus { max-height: 4; }
    StartDialog #about { height: 2; }
    StartDialog .buttons { margin-top: 1; }
    """

    def __init__(self, current: BaseWorker) -> None:
        super().__init__("Start", "tab move · enter start")
        self._game = current.run.game if isinstance(current, Worker) else None
        self._bot_now, self._runs = current.snapshot.policy.bot.name, other_runs(current.snapshot)
        files = sorted(path for path in Path().glob("*.toml") if not path.with_suffix(".xml").exists())
        own = [str(path) for path in files if path.stem.casefold() not in _PROJECT_FILES]
        self._bots = [*own[:_MOST_FILES], *sorted(built_in_bots())]
        self._missions = [None, *built_in_missions(), *map(str, sorted(Path().glob("*.xml"))[:_MOST_FILES])]

    def content(self) -> ComposeResult:
        missions = (plain(mission or "the bot's own") for mission in self._missions)
        with Horizontal(id="lists"):
            yield Vertical(Static("bot", classes="heading"), OptionList(*map(plain, self._bots), id="bots"))
            yield Vertical(Static("mission", classes="heading"), OptionList(*missions, id="missions"))
        yield Static(id="about", classes="note")
        yield OpponentFields(None, 5)
        with Horizontal(classes="buttons"):
            yield Button("Train", variant="primary", compact=True, id="train")
            yield Button("Watch it trained", compact=True, id="watch")
        if self._runs:
            yield Static("or go on with a saved run", classes="heading")
            yield OptionList(*(plain(describe(run)) for run in self._runs), id="runs")

    def on_mount(self) -> None:
        if self._bot_now in self._bots:
            self.query_one("#bots", OptionList).highlighted = self._bots.index(self._bot_now)

    def on_option_list_option_highlighted(self) -> None:
        try:
            about = load_bot(self._bot()).description
        except GladiatorError as error:
            about = str(error)
        self.query_one("#about", Static).update(plain(about))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """In the two lists at the top this only moves on, as a click on them must not start anything."""
        if event.option_list.id == "runs":
            self._try(lambda: self._saved(self._runs[event.option_index].folder))
        else:
            self.focus_next()

    def on_input_submitted(self) -> None:
        self._try(self._training)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._try(self._training if event.button.id == "train" else self._watching)

    def _try(self, make: Callable[[], BaseWorker]) -> None:
        try:
            if self.is_active:
                self.close(make())
        except GladiatorError as error:
            self.refuse(str(error))

    def _bot(self) -> str:
        return self._bots[self.query_one("#bots", OptionList).highlighted or 0]

    def _options(self) -> Options:
        mobs, count, armed = self.query_one(OpponentFields).read()
        mission = self._missions[self.query_one("#missions", OptionList).highlighted or 0]
        return options_in(self._game, Options(mission=mission, mob=mobs, count=count, armed=armed))

    def _training(self) -> BaseWorker:
        return _worker(Run.create(plan_training(self._bot(), self._options()), explain=True, game=self._game))

    def _watching(self) -> BaseWorker:
        return _worker(Run(plan_evaluation(self._bot(), self._options()), explain=True, game=self._game))

    def _saved(self, folder: Path) -> BaseWorker:
        mobs, count, armed = self.query_one(OpponentFields).read()
        options = Options(mob=mobs, count=count, armed=armed or None)
        if not is_training(folder):
            return _worker(Run.resume(folder, options, explain=True, game=self._game))
        if options != Options():
            raise GladiatorError("Another process is training that run, so its opponents cannot be changed.")
        return Follower(folder)


def _worker(run: Run) -> Worker:
    return Worker(run, speed=1.0, shown=True)
