"""Fights that are only for looking at: greedy, unlogged, and never learned from."""

from collections.abc import Sequence

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.agents.policy import Policy
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import MAX_SEED, Series
from gladiator_engine.live.pacing import END_PAUSE_TICKS, TickClock


class Demo:
    """It reads the policy's own tables, and so is always up to date."""

    def __init__(self, game: Game, agent: BaseAgent, seed: int, others: Sequence[BaseAgent] = ()) -> None:
        copies = [other.greedy() for other in others]
        self.series = Series(game, agent.greedy(), MAX_SEED - seed, others=copies, explain=True)
        self.frame: Frame | None = None
        self._bot = agent.bot
        self._clock = TickClock()

    def keep_up_with(self, scenario: Scenario, policy: Policy) -> None:
        if policy.cells is not self.series.agent.policy.cells:
            self.series.agent.take_on(policy)
        if policy.bot is not self._bot:
            self._bot = policy.bot
            for side in (self.series, *self.series.others):
                if side.agent.policy.cells is self.series.agent.policy.cells:
                    side.retune(policy.bot)
        if scenario is not self.series.scenario:
            self.series.set_opponents(scenario)

    def play(self, speed: float) -> float:
        """Play what is due, and return the seconds to wait."""
        if ticks := self._clock.due(speed):
            ended = len(self.advance(ticks=ticks, fights=1))
            self._clock.spend(ticks + ended * END_PAUSE_TICKS)
            self.frame = self.series.frame()
        return self._clock.wait(speed)

    def step(self) -> None:
        self.advance(decisions=1)
        self.frame = self.series.frame()

    def advance(self, **limits: int) -> Results:
        if not self.series.in_fight:
            for side in (self.series, *self.series.others):
                side.agent.catch_up()
        return self.series.advance(**limits)
