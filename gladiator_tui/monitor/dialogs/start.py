"""Starts a new run, or opens a saved one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import work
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
from gladiator_engine.runs.carrying import is_agent_file
from gladiator_engine.runs.folders import is_training
from gladiator_engine.runs.games import options_in
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui.monitor.dialogs.base import Dialog, plain
from gladiator_tui.monitor.dialogs.fields import OpponentFields
from gladiator_tui.monitor.dialogs.overlays import describe, other_runs

_MOST_FILES = 30
_MOST_BYTES_READ = 1 << 20
_ABOUT_AN_AGENT = "An agent in Python. Starting it, or one of its saved runs, runs this file."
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
        bot, self._runs = current.snapshot.policy.bot, other_runs(current.snapshot)
        self._bot_now = current.run.agent_file or bot.name if isinstance(current, Worker) else bot.name
        self._starting = False
        self._described = describe(self._runs, current.snapshot)
        files = sorted(path for path in Path().glob("*.toml") if not path.with_suffix(".xml").exists())
        own = [str(path) for path in files if path.stem.casefold() not in _PROJECT_FILES]
        agents = [str(path) for path in sorted(Path().iterdir()) if _seems_an_agent(path)]
        self._bots = [*agents[:_MOST_FILES], *own[:_MOST_FILES], *sorted(built_in_bots())]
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
            yield OptionList(*map(plain, self._described), id="runs")

    def on_mount(self) -> None:
        if self._bot_now in self._bots:
            self.query_one("#bots", OptionList).highlighted = self._bots.index(self._bot_now)
        else:  # never a .py file, which runs only if the user picks it
            self.query_one("#bots", OptionList).highlighted = sum(map(is_agent_file, self._bots))

    def on_option_list_option_highlighted(self) -> None:
        try:
            about = _ABOUT_AN_AGENT if is_agent_file(self._bot()) else load_bot(self._bot()).description
        except GladiatorError as error:
            about = str(error)
        self.query_one("#about", Static).update(plain(about))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """In the two lists at the top this only moves on, as a click on them must not start anything."""
        if event.option_list.id == "runs":
            self._try(partial(self._saved, self._runs[event.option_index].folder))
        else:
            self.focus_next()

    def on_input_submitted(self) -> None:
        self._try(self._training)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._try(self._training if event.button.id == "train" else self._watching)

    def _try(self, make: Callable[[str, Options], BaseWorker]) -> None:
        try:
            mobs, count, armed = self.query_one(OpponentFields).read()
        except GladiatorError as error:
            self.refuse(str(error))
            return
        if self.is_active and not self._starting:
            self._starting = True
            mission = self._missions[self.query_one("#missions", OptionList).highlighted or 0]
            self.query_one("#about", Static).update("Starting…")
            options = Options(mission=mission, mob=mobs, count=count, armed=armed or None)
            self._make(partial(make, self._bot(), options))

    @work(thread=True)
    def _make(self, make: Callable[[], BaseWorker]) -> None:
        """In a thread, since an agent's file may take seconds to import."""
        try:
            worker = make()
        except GladiatorError as error:
            self.call_later(self._refused, str(error))
        else:
            if not self.call_later(self._made, worker):
                worker.close()

    def _made(self, worker: BaseWorker) -> None:
        if self.is_active:
            self.close(worker)
        else:
            worker.close()

    def _refused(self, reason: str) -> None:
        self._starting = False
        self.on_option_list_option_highlighted()
        self.refuse(reason)

    def _bot(self) -> str:
        return self._bots[self.query_one("#bots", OptionList).highlighted or 0]

    def _training(self, bot: str, options: Options) -> BaseWorker:
        plan = plan_training(bot, options_in(self._game, options))
        return _worker(Run.create(plan, explain=True, game=self._game))

    def _watching(self, bot: str, options: Options) -> BaseWorker:
        return _worker(
            Run(plan_evaluation(bot, options_in(self._game, options)), explain=True, game=self._game)
        )

    def _saved(self, folder: Path, bot: str, options: Options) -> BaseWorker:
        """A run of an agent in Python goes on only if its file is picked too. Otherwise it is just shown."""
        options = replace(options, mission=None)
        if not is_training(folder):
            file = bot if is_agent_file(bot) else None
            if not load_policy(folder).policy.bot.agent:
                file = None
            elif not file and options == Options():
                return Follower(folder)
            return _worker(Run.resume(folder, options, bot=file, explain=True, game=self._game))
        if options != Options():
            raise GladiatorError("Another process is training that run, so its opponents cannot be changed.")
        return Follower(folder)


def _seems_an_agent(path: Path) -> bool:
    """By its text alone: nothing is run."""
    with suppress(OSError):
        if is_agent_file(path.name) and path.is_file():
            with path.open("rb") as file:
                return bool(re.search(rb"def +act\b|\bAgent\b", file.read(_MOST_BYTES_READ)))
    return False


def _worker(run: Run) -> Worker:
    return Worker(run, speed=1.0, shown=True)
