"""How the tables change as a run goes on: the size of the updates, and the share of states visited."""

import time
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gladiator_engine.agents.policy import Policy
from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.series import Series
from gladiator_engine.live.curves import RECENT_FIGHTS, WINDOW, Curve
from gladiator_engine.live.history import Floats

LEARNING_MEASURES = ("updates", "visited")
_GROWTH = 1.005  # of the number of fights from one reading to the next, so that ten million need about 2,400
_TIME_SHARE = 0.01
_MOST_STEPS = 2000  # whose updates make one reading


@dataclass(frozen=True, eq=False)
class LearningHistory:
    """No run stores this, so it begins when the monitor opens."""

    readings: Floats = field(default_factory=lambda: np.zeros((0, 3)))  # the fight, then each measure

    @cached_property
    def measures(self) -> tuple[str, ...]:
        """Those that have been read. An agent in Python makes its updates unseen."""
        columns = enumerate(LEARNING_MEASURES, 1)
        return tuple(measure for at, measure in columns if np.isfinite(self.readings[:, at]).any())

    def curve(self, measure: str, recent: bool = False) -> Curve | None:
        fights, values = self.readings[:, 0], self.readings[:, 1 + LEARNING_MEASURES.index(measure)]
        fights, values = fights[known := np.isfinite(values)], values[known]
        if not len(fights):
            return None
        window, ends = WINDOW if measure == "updates" else 1, np.arange(1, len(fights) + 1)
        starts, totals = np.searchsorted(fights, fights - window, "right"), np.cumsum(np.append(0, values))
        moving = (totals[ends] - totals[starts]) / (ends - starts)
        kept = slice(min(np.searchsorted(fights, fights[-1] - RECENT_FIGHTS), len(fights) - 2) * recent, None)
        return Curve(fights[kept], values[kept], values[kept], moving[kept], moving[kept], window)


class LearningMeter:
    def __init__(self) -> None:
        self._readings: list[tuple[float, float, float]] = []
        self._history = LearningHistory()
        self._next_fight, self._next_time, self._step = 0.0, 0.0, 0

    def read(self, series: Series) -> None:
        """Call it when fights have ended. It reads less often as the run grows, or if reading is slow."""
        began, agent = time.perf_counter(), series.agent
        if series.fights_done < self._next_fight or began < self._next_time:
            return
        if agent.learning and agent.bot.learns and len(agent.learner):  # or nothing counts the visits
            self._readings.append((series.fights_done, self._update_size(series), visited(agent.policy)))
        self._next_fight = series.fights_done * _GROWTH
        self._next_time = began + (time.perf_counter() - began) / _TIME_SHARE

    def history(self) -> LearningHistory:
        if self._readings:
            self._history = LearningHistory(np.vstack([self._history.readings, self._readings]))
            self._readings = []
        return self._history

    def _update_size(self, series: Series) -> float:
        """The mean change of a value, in the updates since the last reading."""
        fighter, kept = series.fighter, len(series.fighter.steps)
        first, self._step = self._step, int(fighter.next_step)
        steps = np.arange(max(first, self._step - min(kept, _MOST_STEPS)), self._step) % kept
        picks = raw(fighter.picks).reshape(kept, -1)
        updated, before, after = (picks[name][steps] for name in ("updated", "before", "after"))
        sizes = np.abs(after - before)[updated != 0]
        return float(sizes.mean()) if len(sizes) else np.nan


def visited(policy: Policy) -> float:
    """The share of all tables' states in which some value has been updated."""
    states = 0
    for index, table in enumerate(policy.layout.tables):
        rows = np.flatnonzero(policy.visits(index) != 0) // len(table.actions)
        states += int(np.count_nonzero(np.diff(rows, prepend=-1)))
    return states / sum(table.states for table in policy.layout.tables)
