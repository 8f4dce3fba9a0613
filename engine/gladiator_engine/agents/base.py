"""What a series and a run ask of whatever decides."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import Any

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.state import TabularLearner
from gladiator_engine.bots.definition import Bot
from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.records import Array


class BaseAgent(ABC):
    """Its bot gives the states, actions, rewards, aim and timing. The agent chooses among the actions."""

    epsilon: float
    learner: Array[TabularLearner]  # what compiled code has of it: one record, or none
    explains = False  # the values behind its choices are wanted for the screen
    failed = False  # it cannot finish the fight in progress
    output: tuple[str, ...] = ()  # the latest lines that it has printed

    def __init__(self, policy: Policy, *, learning: bool) -> None:
        """With `learning`, the policy changes in place."""
        self.policy, self.learning = policy, learning

    @property
    def bot(self) -> Bot:
        return self.policy.bot

    @abstractmethod
    def retune(self, bot: Bot) -> None:
        """Take on the settings of a bot whose tables mean the same. Epsilon is set by itself."""

    @abstractmethod
    def greedy(self) -> "BaseAgent":
        """An agent that plays what this one has learned, and neither learns nor disturbs it."""

    def frozen(self) -> "BaseAgent":
        """A greedy copy with tables of its own, which stays as it is until `take_on`."""
        twin = self.greedy()
        twin.policy.cells = twin.policy.copy().cells
        return twin

    def connect(self, match: Any, game: Any) -> None:  # noqa: B027
        """With the series' `Match` and `Game`, and again whenever either has been set up afresh."""

    def prepare(self, matches: Any, progress: Progress = lambda share: None) -> None:  # noqa: B027
        """Before a connected match or its repeats first play in this process. `progress` may give up."""

    def catch_up(self) -> None:  # noqa: B027
        """Between fights, have a `greedy` agent take on what its original has learned since."""

    def take_on(self, policy: Policy) -> None:
        """Go on from what another policy has learned, whose tables mean the same."""
        self.policy.cells.view("u8")[:] = policy.cells.view("u8")  # far faster than field by field

    def store(self) -> None:  # noqa: B027
        """Bring `policy` up to date, before it is saved."""

    def update_values(self, seconds: float) -> None:  # noqa: B027
        """Spend at most that long on bringing the policy's tables up to date, for the screen."""


class OutsideAgent(BaseAgent):
    """One that decides in Python. A series calls it, within `running`, whenever its match waits."""

    @abstractmethod
    def running(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def start_fight(self, fight: int) -> None: ...

    @abstractmethod
    def decide(self) -> None: ...

    @abstractmethod
    def end_fight(self) -> None: ...
