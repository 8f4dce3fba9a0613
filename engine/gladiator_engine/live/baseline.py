"""How the run's bot fares when it picks every action at random: the level that learning starts from."""

import time

from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.pacing import SliceSize
from gladiator_engine.runs.spans import joined

FIGHTS = 100  # against each lineup
_MOST_SECONDS = 0.5
_SLICE_SECONDS = 0.004


class RandomBaseline:
    """Its fights are played a slice at a time in a world of their own, and are no part of the run."""

    def __init__(self) -> None:
        self.history = RunHistory.empty()
        self._scenario: Scenario | None = None
        self._reward: dict[str, float] = {}
        self._series: Series | None = None
        self._results: list[Results] = []
        self._slices, self._seconds = SliceSize(_SLICE_SECONDS), 0.0

    @property
    def is_playing(self) -> bool:
        return self._series is not None

    def play(self, run: Series) -> bool:
        """Begins again when the opponents or the reward have changed. Returns whether `history` is new."""
        bot = run.agent.policy.bot
        if run.scenario is not self._scenario or bot.reward != self._reward:
            self._scenario, self._reward = run.scenario, bot.reward
            self._results, self._seconds = [], 0.0
            if isinstance(run.game, SimulatedGame) and not (bot.agent and bot.agent.actions == "continuous"):
                agent = TabularAgent(Policy.untrained(replace(bot, agent=None)), learning=False)
                agent.epsilon = 1.0
                others = [other.agent.frozen() for other in run.others]
                self._series = Series(SimulatedGame(run.scenario), agent, seed=0, others=others)
        if not (series := self._series):
            return False
        began, fights = time.perf_counter(), FIGHTS * len(series.scenario.lineups)
        self._results.append(series.advance(ticks=self._slices.ticks, fights=fights - series.fights_done))
        self._slices.took(self._slices.ticks, seconds := time.perf_counter() - began)
        self._seconds += seconds
        if series.fights_done < fights and self._seconds < _MOST_SECONDS:
            return False
        self.history, self._series = RunHistory.empty().plus([joined(self._results)], series.mob_keys), None
        return True
