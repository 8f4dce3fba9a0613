"""The agent that learns a table of values for each of its bot's tables of actions."""

from msgspec.structs import asdict

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.agents.learning import apply_decay
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.state import NO_LEARNING, RULES, TabularLearner
from gladiator_engine.bots.definition import Bot
from gladiator_engine.compiled.records import assign, attach
from gladiator_engine.errors import GladiatorError


class TabularAgent(BaseAgent):
    def __init__(self, policy: Policy, *, learning: bool) -> None:
        """Without `learning` it is greedy, unless its bot never learns."""
        if len(policy.cells) != policy.layout.size:
            raise GladiatorError("The policy's tables do not fit its bot.")
        super().__init__(policy, learning=learning)
        self.learner = TabularLearner.many(1)
        self._record = self.learner[0]
        attach(self._record, "cells", policy.cells)
        self.epsilon = policy.bot.learner.epsilon if learning or not policy.bot.learns else 0.0
        self.retune(policy.bot)

    @property
    def epsilon(self) -> float:
        return float(self._record.epsilon)

    @epsilon.setter
    def epsilon(self, value: float) -> None:
        self._record.epsilon = value

    def retune(self, bot: Bot) -> None:
        self.policy.retune(bot)
        settings = asdict(bot.learner) | {"epsilon": self.epsilon}
        del settings["initial_value"]
        if self.learning:
            settings["rule"] = RULES.index(bot.learner.rule)
        else:
            settings |= {"rule": NO_LEARNING, "epsilon_decay": 1.0, "temperature": 0.0}
        assign(self._record, **settings)
        apply_decay(self._record)

    def greedy(self) -> "TabularAgent":
        return TabularAgent(self.policy, learning=False)

    def frozen(self) -> "TabularAgent":
        return TabularAgent(self.policy.copy(), learning=False)
