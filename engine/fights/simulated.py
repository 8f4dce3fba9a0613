"""Fights in the built-in simulator, and their replays."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.bots.definition import Bot
from engine.bots.policy import Policy
from engine.bots.state import Step
from engine.compiled.cache import Progress
from engine.compiled.records import raw
from engine.fights.fighter import Fighter
from engine.fights.frames import Frame
from engine.fights.loop import Match, play
from engine.fights.results import Result, Results, no_results
from engine.fights.scenario import Scenario
from engine.fights.series import KEPT_STEPS, UNLIMITED, Series
from engine.game.observation import Observation
from engine.sim.building import build_world
from engine.sim.detail import with_detail

_MOST_FIGHTS_A_CALL = 4096
_STEP_BYTES = np.dtype((np.void, Step.dtype.itemsize))  # NumPy copies these far faster than records


@dataclass(frozen=True)
class Recording:
    """Enough to play a fight again: its seed and its actions, with the values behind them."""

    scenario: Scenario
    bot: Bot
    seed: int
    fight: int
    steps: NDArray[Any]


class SimulatedSeries(Series):
    def __init__(self, scenario: Scenario, policy: Policy, seed: int, **options: Any) -> None:
        self._matches = Match.many(1)
        self.match = self._matches[0]
        super().__init__(scenario, policy, seed, **options)
        self.match.jitter, self._world = scenario.jitter, self.match.world
        self._seen = self._world.seen
        build_world(self._world, scenario.stage, scenario.rules)
        self._results = Result.many(_MOST_FIGHTS_A_CALL)
        self._scenario_of_fight = (0, scenario)

    def _new_fighter(self) -> Fighter:
        return self.match.fighter

    def prepare(self, progress: Progress) -> None:
        play.prepare(progress)

    def advance(
        self, *, ticks: int = UNLIMITED, decisions: int = UNLIMITED, fights: int = UNLIMITED
    ) -> Results:
        """A fight's end counts as one of the `decisions`."""
        results = raw(self._results)[: max(0, fights)]
        ended = play(self._matches, self.cards, raw(self.policy.cells), self.steps, results, ticks, decisions)
        copy: Results = results[:ended].view(np.uint8).copy().view(Result.dtype)
        return copy

    def run(self, fights: int) -> Results:
        """Play that many fights to their end."""
        batches, last = [no_results()], self.fights_done + fights
        while self.fights_done < last:
            batches.append(self.advance(fights=last - self.fights_done, ticks=1_000_000))
        return np.concatenate([batch.view(np.uint8) for batch in batches]).view(Result.dtype)

    @property
    def seen(self) -> Observation:
        return self._seen

    def set_opponents(self, scenario: Scenario) -> None:
        if self.in_fight and self._scenario_of_fight[0] <= self.fights_done:
            self._scenario_of_fight = (self.fights_done + 1, self.scenario)
        super().set_opponents(scenario)

    def frame(self) -> Frame | None:
        frame = super().frame()
        return frame and with_detail(frame, self._world)

    def recording(self, results: Results, index: int) -> Recording | None:
        """A fight that the latest `advance` returned, if it lies within the last KEPT_STEPS steps."""
        agent, fight = self.agent, int(results["fight"][index])
        lengths = results["decisions"][index:].astype(np.int64) + 1
        first = (agent.first_step if self.in_fight else agent.next_step) - lengths.sum()
        if not agent.explains or agent.next_step - first > KEPT_STEPS:
            return None
        steps = raw(self.steps).view(_STEP_BYTES).take(np.arange(first, first + lengths[0]), mode="wrap")
        changed_in, earlier = self._scenario_of_fight
        return Recording(
            earlier if fight == changed_in else self.scenario, self.policy.bot, self.seed, fight, steps
        )


def replayer(recording: Recording) -> SimulatedSeries:
    """A series whose first fight is the recorded one. It must not be advanced past that fight."""
    lineups = recording.scenario.lineups
    scenario = replace(recording.scenario, lineups=(lineups[(recording.fight - 1) % len(lineups)],))
    policy = Policy.untrained(recording.bot)
    options = {"learning": False, "explain": True, "fights_done": recording.fight - 1}
    series = SimulatedSeries(scenario, policy, recording.seed, **options)
    series.agent.replays = True
    raw(series.steps).view(_STEP_BYTES)[: len(recording.steps)] = recording.steps
    return series
