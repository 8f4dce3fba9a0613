"""Has a learner's earlier selves play the other agents of its series, a round of fights each."""

import math
from collections.abc import Sequence

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.fights.series import MAX_SEED, Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.pool import FIRST_RATING, ROUND, EarlierSelf, SelfPlayPool, elo_from
from gladiator_engine.runs.setup import Setup

RATING_FIGHTS = 96  # of each new self, shared among the others


class SelfPlay:
    def __init__(self, series: Series, sides: Sequence[Series], pool: SelfPlayPool) -> None:
        """`sides` are those of the series' others that the selves play."""
        self._series, self._sides, self._pool = series, sides, pool
        self._round: int | None = None

    def prepare(self, setup: Setup) -> int:
        """Before playing. Returns how many fights may be played before this is called again."""
        series, pool, done = self._series, self._pool, self._series.fights_done
        if self._round != done // ROUND:
            if pool.is_due(done):
                series.agent.store()
                pool.add(SavedPolicy(series.agent.policy.copy(), setup, done), self._rating())
            for side in self._sides:
                is_ally = series.scenario.teams[side.game.role] == 0
                _take_on(
                    side.agent, series.agent, pool.selves[-1] if is_ally else pool.drawn(series.seed, done)
                )
            self._round = done // ROUND
        return ROUND - done % ROUND

    def retune(self) -> None:
        """The selves always have the learner's present settings, such as its aim and timing."""
        for side in self._sides:
            side.retune(self._series.agent.bot)
        self._round = None

    def _rating(self) -> float:
        """From greedy fights that are no part of the run, so that exploring does not count against it."""
        series, selves, teams = self._series, self._pool.selves, self._series.scenario.teams
        if not (selves and series.scenario.against_players):
            return FIRST_RATING
        agents = [series.agent.frozen() for _ in teams]
        trial = Series(
            SimulatedGame(series.scenario),
            agents[0],
            MAX_SEED - series.seed,
            others=agents[1:],
            fights_done=series.fights_done,
        )
        enemies = [side for side in trial.others if teams[side.game.role]]
        score, each = 0.0, math.ceil(RATING_FIGHTS / len(selves))
        for earlier in selves:
            for side in enemies:
                _take_on(side.agent, series.agent, earlier)
            for _ in range(each):
                trial.run(1)
                winners = [side for side in (trial, *trial.others) if side.fighter.memory.outcome == WIN]
                score += 0.5 if not winners else winners[0] not in enemies
        return elo_from(score, each, [one.rating.elo for one in selves])


def _take_on(agent: BaseAgent, learner: BaseAgent, earlier: EarlierSelf) -> None:
    agent.take_on(earlier.policy)
    if learner.bot.agent:  # which may have changed its own settings
        agent.retune(learner.bot)
