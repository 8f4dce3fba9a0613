"""Chooses each trial's settings.

A choice depends only on the sweep's seed and on the trials more than `lag` before it. So a sweep gives the
same trials whichever finishes first, and whether or not it was stopped and resumed.
"""

from collections.abc import Mapping

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.samplers import RandomSampler, TPESampler
from optuna.trial import TrialState

from gladiator_engine.sweeps.records import Design, Trial
from gladiator_engine.sweeps.scores import SCORES
from gladiator_engine.sweeps.space import Axis, Choices, Range, grid_size, values_of

SEARCH, TRAINING, EVALUATION, FRESH_TRAINING, FRESH_EVALUATION = range(5)
_DIGITS = 4

optuna.logging.set_verbosity(optuna.logging.ERROR)


def seed_for(design: Design, purpose: int, index: int) -> int:
    """No two purposes share a seed."""
    start = int(np.random.SeedSequence(design.seed).generate_state(1)[0]) >> 1
    return start + 8 * index + purpose


class TrialChooser:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.proposed = 0
        self._whole_grid = design.trials == grid_size(design.axes)
        self._space = {axis.key: _distribution(axis) for axis in design.axes}
        higher = SCORES[design.score].higher_is_better
        self._study = optuna.create_study(direction="maximize" if higher else "minimize")
        self._tried: set[tuple[str, ...]] = set()

    def propose(self, finished: Mapping[int, Trial]) -> Trial | None:
        """The next trial, unless it has to wait for a score. One that was finished earlier stays as it is."""
        number = self.proposed + 1
        informing = 0 if self._whole_grid else number - self.design.lag - 1
        if number > self.design.trials or (informing > 0 and informing not in finished):
            return None
        if informing > 0:
            self._learn_from(finished[informing])
        trial = finished.get(number) or Trial(number, self._choose(number))
        self._tried.add(tuple(trial.settings.values()))
        self.proposed = number
        return trial

    def _choose(self, number: int) -> dict[str, str]:
        """Never the same twice, since all trials have the same seeds."""
        size, seed = grid_size(self.design.axes), seed_for(self.design, SEARCH, number)
        settings = self._grid_point(number - 1) if self._whole_grid else self._sample(TPESampler(seed=seed))
        for place in range(size + 21 if size else 100):
            if tuple(settings.values()) not in self._tried:
                break
            near_end = size and (self._whole_grid or place > 20)
            settings = (
                self._grid_point(place + number) if near_end else self._sample(RandomSampler(seed + place))
            )
        return settings

    def _sample(self, sampler: optuna.samplers.BaseSampler) -> dict[str, str]:
        self._study.sampler = sampler
        asked = self._study.ask(self._space)
        self._study.tell(asked, state=TrialState.FAIL)  # which Optuna ignores: the score comes in its turn
        return {axis.key: _text(axis, asked.params[axis.key]) for axis in self.design.axes}

    def _grid_point(self, place: int) -> dict[str, str]:
        settings = {}
        for axis in self.design.axes:
            place, index = divmod(place, len(values_of(axis)))
            settings[axis.key] = str(values_of(axis)[index])
        return settings

    def _learn_from(self, trial: Trial) -> None:
        if not trial.error:
            values = {axis.key: _value(axis, trial.settings[axis.key]) for axis in self.design.axes}
            known = optuna.trial.create_trial(params=values, distributions=self._space, value=trial.mean)
            self._study.add_trial(known)


def _distribution(axis: Axis) -> BaseDistribution:
    if isinstance(axis, Choices):
        return CategoricalDistribution(axis.values)
    if axis.whole:
        return IntDistribution(int(axis.low), int(axis.high), log=axis.log)
    return FloatDistribution(axis.low, axis.high, log=axis.log)


def _text(axis: Axis, value: str | float) -> str:
    """Rounded, so that what the table shows is what was run."""
    if isinstance(axis, Choices) or axis.whole:
        return str(value)
    digits = _DIGITS + max(0, int(np.log10(max(abs(axis.low), abs(axis.high)) / (axis.high - axis.low))))
    return repr(min(axis.high, max(axis.low, float(f"{value:.{digits}g}"))))


def _value(axis: Axis, text: str) -> str | float:
    return (int if axis.whole else float)(text) if isinstance(axis, Range) else text
