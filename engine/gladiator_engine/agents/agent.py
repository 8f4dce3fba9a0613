"""What a series asks of whatever decides."""

from abc import ABC, abstractmethod

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.state import TabularLearner
from gladiator_engine.bots.definition import Bot
from gladiator_engine.compiled.records import Array


class Agent(ABC):
    """Its bot gives the states, actions, rewards, aim and timing. The agent chooses among the actions."""

    epsilon: float
    learner: Array[TabularLearner]  # the record with which it decides in compiled code

    def __init__(self, policy: Policy, *, learning: bool) -> None:
        """With `learning`, the policy changes in place."""
        self.policy, self.learning = policy, learning

    @property
    def bot(self) -> Bot:
        return self.policy.bot

    @abstractmethod
    def retune(self, bot: Bot) -> None:
        """Take on the settings of a bot whose tables mean the same. Epsilon is set by itself."""

    def take_on(self, policy: Policy) -> None:
        """Go on from what another policy has learned, whose tables mean the same."""
        self.policy.cells[:] = policy.cells

    @abstractmethod
    def greedy(self) -> "Agent":
        """An agent that plays this one's policy as it stands at each moment, and never learns."""
