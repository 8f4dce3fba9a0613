"""A fight in the simulator, kept as its seed and its steps, from which it can be played again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.continuous import set_up_continuous
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.state import Fighter
from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import KEPT_STEPS, Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.fights.step import RECORDED


@dataclass(frozen=True)
class RecordedFight:
    scenario: Scenario
    bot: Bot
    seed: int
    fight: int
    rings: tuple[NDArray[Any], ...]  # its rows of the fighter's steps and picks

    def series(self) -> Series:
        """Its first fight is the recorded one. It must not be advanced past that fight."""
        lineups = self.scenario.lineups
        game = SimulatedGame(replace(self.scenario, lineups=(lineups[(self.fight - 1) % len(lineups)],)))
        agent = TabularAgent(Policy.untrained(self.bot), learning=False)
        series = Series(game, agent, self.seed, explain=True, fights_done=self.fight - 1)
        series.match.decider = RECORDED
        for ring, rows in zip(_rings_of(series.fighter), self.rings, strict=True):
            ring[: len(rows)] = rows
        if self.bot.agent and self.bot.agent.actions == "continuous":
            set_up_continuous(series.fighter)
        return series

    def frames(self, ticks: int, most: int) -> Iterator[Frame]:
        """The last `most` of its ticks."""
        series = self.series()
        series.advance(ticks=max(0, ticks - most))
        for _ in range(min(ticks, most)):
            series.advance(ticks=1, fights=1)
            yield from filter(None, [series.frame()])


def recorded_fight(series: Series, results: Results, index: int) -> RecordedFight | None:
    """One of the latest fights of a series, if it lies within the last KEPT_STEPS steps."""
    fighter, fight = series.fighter, int(results["fight"][index])
    lengths = results["decisions"][index:].astype(np.int64) + 1
    first = (fighter.first_step if series.in_fight else fighter.next_step) - lengths.sum()
    if not series.explains or fighter.next_step - first >= KEPT_STEPS:
        return None
    rings = tuple(
        ring.take(np.arange(first, first + lengths[0]), 0, mode="wrap") for ring in _rings_of(fighter)
    )
    changed_after, earlier = series.earlier_scenario
    scenario = earlier if fight <= changed_after else series.game.scenario
    return RecordedFight(scenario, series.agent.bot, series.seed, fight, rings)


def _rings_of(fighter: Fighter) -> list[NDArray[np.uint8]]:
    """A row of bytes for each step: NumPy copies those far faster than records."""
    return [raw(ring).view(np.uint8).reshape(KEPT_STEPS, -1) for ring in (fighter.steps, fighter.picks)]
