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
class RecordedPlayer:
    bot: Bot
    rings: tuple[NDArray[Any], ...]  # the fight's rows of its steps and picks


@dataclass(frozen=True)
class RecordedFight:
    scenario: Scenario
    seed: int
    fight: int
    players: tuple[RecordedPlayer, ...]

    def series(self) -> Series:
        """Its first fight is the recorded one. It must not be advanced past that fight."""
        lineups = self.scenario.lineups
        game = SimulatedGame(replace(self.scenario, lineups=(lineups[(self.fight - 1) % len(lineups)],)))
        agent, *others = (TabularAgent(Policy.untrained(one.bot), learning=False) for one in self.players)
        series = Series(game, agent, self.seed, others=others, explain=True, fights_done=self.fight - 1)
        for side, player in zip((series, *series.others), self.players, strict=True):
            side.match.decider = RECORDED
            for ring, rows in zip(_rings_of(side.fighter), player.rings, strict=True):
                ring[: len(rows)] = rows
            if player.bot.agent and player.bot.agent.actions == "continuous":
                set_up_continuous(side.fighter)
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
    if not series.explains:
        return None
    spans = [(series, first, first + lengths[0])]
    for other in series.others:
        starts, is_latest = other.match.first_steps, fight == other.fights_done and not other.in_fight
        end = other.fighter.next_step if is_latest else starts[(fight + 1) % KEPT_STEPS]
        spans.append((other, starts[fight % KEPT_STEPS], end))
    if any(side.fighter.next_step - start >= KEPT_STEPS for side, start, _ in spans):
        return None
    players = tuple(
        RecordedPlayer(
            side.agent.bot,
            tuple(ring.take(np.arange(start, end), 0, mode="wrap") for ring in _rings_of(side.fighter)),
        )
        for side, start, end in spans
    )
    changed_after, earlier = series.earlier_scenario
    scenario = earlier if fight <= changed_after else series.game.scenario
    return RecordedFight(scenario, series.seed, fight, players)


def _rings_of(fighter: Fighter) -> list[NDArray[np.uint8]]:
    """A row of bytes for each step: NumPy copies those far faster than records."""
    return [raw(ring).view(np.uint8).reshape(KEPT_STEPS, -1) for ring in (fighter.steps, fighter.picks)]
