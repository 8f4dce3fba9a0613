"""Changes the learner, the reward and the opponents while the run goes on."""

import json
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Input, Static

from gladiator_engine.bots.rewards import REWARDS
from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.worker import Worker
from gladiator_tui.monitor.dialogs.base import Dialog
from gladiator_tui.monitor.dialogs.fields import OpponentFields, field
from gladiator_tui.monitor.drawing.text import fit, precise, words
from gladiator_tui.monitor.thread import WorkerThread
from gladiator_tui.terminal import harmless

_LEARNER = {
    "alpha": "How far a value moves towards its target, from 0 to 1.",
    "gamma": "What a reward one decision later is worth, from 0 to 1.",
    "n": "How many decisions back each reward reaches, from 1 to 100.",
    "epsilon": "The chance of a random action, from 0 to 1.",
    "epsilon_decay": "Epsilon is multiplied by this after each fight.",
    "epsilon_floor": "Where that decay stops.",
    "alpha_decay": "Alpha is multiplied by this after each fight.",
    "trace_decay": "λ. Below 1, nearer rewards weigh more in the target.",
    "temperature": "Above 0, actions are drawn by softmax. Higher is more even.",
}
_OPPONENTS = "Commas part fights, + joins mobs. From the next fight on."
_DIGITS = 10  # a field scrolls if it holds more, and then hides the start or the end of its number
_WIDTH = 80
_LONGEST_LABEL = 13


def _text_of(value: object) -> str:
    """As `--set` takes it."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return precise(value, _DIGITS)
    return "" if value is None else harmless(value) if isinstance(value, str) else json.dumps(value)


class TuneDialog(Dialog[None]):
    DEFAULT_CSS = """
    TuneDialog > Vertical { width: 80; }
    TuneDialog #columns Input { width: 11; padding: 0; }
    TuneDialog #columns.narrow { layout: vertical; }
    TuneDialog #columns, TuneDialog #columns > Vertical { height: auto; }
    TuneDialog #columns { margin-bottom: 1; }
    TuneDialog #about { margin-top: 1; height: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, thread: WorkerThread, worker: Worker) -> None:
        super().__init__("Tune", "↑↓ move · enter apply")
        self._thread, self._worker, self._setup = thread, worker, worker.snapshot.setup
        bot = worker.run.series.agent.policy.bot  # the snapshot may have a replay's
        values = {key: getattr(bot.learner, key) for key in _LEARNER} | {"epsilon": worker.snapshot.epsilon}
        values = {} if bot.is_network else values
        self._in_python, self._own = bool(bot.agent), dict(bot.agent.settings) if bot.agent else values
        weights = {f"reward.{part}": bot.reward.get(part) for part in dict.fromkeys([*bot.reward, *REWARDS])}
        self._before = {key: _text_of(value) for key, value in (self._own | weights).items()}
        self._inputs = {key: Input(text, "·", name=key, compact=True) for key, text in self._before.items()}

    def content(self) -> ComposeResult:
        rewards = [key for key in self._inputs if key not in self._own]
        half = (len(rewards) + 1) // 2
        with Horizontal(id="columns", classes="narrow" * (self.app.size.width < _WIDTH)):
            own = "agent" if self._in_python else "learner", [*self._own]
            for heading, keys in (*[own] * bool(self._own), ("reward", rewards[:half]), ("", rewards[half:])):
                labels = {key: words(key.removeprefix("reward.")) for key in keys}
                width = min(_LONGEST_LABEL, max(map(len, labels.values()))) + 1
                labels = {key: fit(label, width - 1) for key, label in labels.items()}
                fields = (field(label, self._inputs[key], width) for key, label in labels.items())
                yield Vertical(Static(heading, classes="heading"), *fields)
        yield Static("opponents", classes="heading")
        yield OpponentFields(self._setup, 5)
        yield Static(id="about", classes="note", markup=False)
        yield Horizontal(Button("Apply", variant="primary", compact=True, id="apply"), classes="buttons")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        key = event.widget.name or ""
        about, part = _LEARNER.get(key, _OPPONENTS), key.removeprefix("reward.")
        if key.startswith("reward."):
            about = f"Paid for: {REWARDS[part].__doc__}" if part in REWARDS else "A reward from a plugin."
        if self._in_python and key in self._own:
            about = f"The agent's settings[{key!r}], which is {self._own[key]!r}."
        self.query_one("#about", Static).update("" if event.widget.id == "apply" else about)

    def on_button_pressed(self) -> None:
        self.on_input_submitted()

    def on_input_submitted(self) -> None:
        typed = {key: box.value.strip() for key, box in self._inputs.items()}
        settings = [
            f"{key}={text.removeprefix('≈') or ('' if key in self._own else 0)}"
            for key, text in typed.items()
            if text != self._before[key]
        ]
        try:
            opponents = self.query_one(OpponentFields).read()
        except GladiatorError as error:
            self.refuse(str(error))
            return
        same = opponents == (self._setup.mobs, self._setup.count, self._setup.armed)
        self._thread.ask(
            self._worker.tune, settings, None if same else opponents, then=self.close, refused=self.refuse
        )
