"""Fights that are only for looking at: greedy, unlogged, and never learned from."""

from engine.bots.policy import Policy
from engine.fights.frames import Frame
from engine.fights.scenario import Scenario
from engine.fights.series import MAX_SEED
from engine.fights.simulated import SimulatedSeries
from engine.live.pacing import END_PAUSE_TICKS, Clock


class Demo:
    """It reads the policy's own tables, and so is always up to date."""

    def __init__(self, scenario: Scenario, policy: Policy, seed: int) -> None:
        self.series = SimulatedSeries(scenario, policy, MAX_SEED - seed, learning=False, explain=True)
        self.frame: Frame | None = None
        self._bot = policy.bot
        self._clock = Clock()

    def keep_up_with(self, scenario: Scenario, policy: Policy) -> None:
        self.series.policy = policy
        if policy.bot is not self._bot:
            self._bot = policy.bot
            self.series.retune(policy.bot)
        if scenario is not self.series.scenario:
            self.series.set_opponents(scenario)

    def play(self, speed: float) -> float:
        """Play what is due, and return the seconds to wait."""
        if ticks := self._clock.due(speed):
            ended = len(self.series.advance(ticks=ticks, fights=1))
            self._clock.spend(ticks + ended * END_PAUSE_TICKS)
            self.frame = self.series.frame()
        return self._clock.wait(speed)

    def step(self) -> None:
        self.series.advance(decisions=1)
        self.frame = self.series.frame()
