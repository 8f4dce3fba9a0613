"""Means with 95% intervals."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gladiator_engine.fights.results import Results
from gladiator_engine.game.outcomes import DEATH, SELF_DESTRUCT, TIMEOUT, WIN
from gladiator_engine.game.rules import CAUSES, TICKS_PER_SECOND
from gladiator_engine.runs.spans import MEASURES, Spans, joined, merged, no_spans, spans_of

Interval = tuple[float, float]

_Z = 1.959963984540054
_FIRST_T = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706)  # where the series below is not yet accurate
_BATCH = 8192
# The summary's name for each mean, the measure behind it, and the divisor.
_MEANS = {
    "mean_kills": ("kills", 1),
    "mean_health": ("health", 1),
    "mean_damage_taken": ("damage_taken", 1),
    "mean_damage_dealt": ("damage_dealt", 1),
    "mean_game_seconds": ("ticks", TICKS_PER_SECOND),
    "mean_decisions": ("decisions", 1),
    "mean_reward": ("reward", 1),
}


def t_quantile(freedom: int) -> float:
    """Student's 97.5% point, by the Cornish-Fisher series (Abramowitz and Stegun, 26.7.5)."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    z = _Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def mean_interval(values: ArrayLike) -> Interval | None:
    """Student's interval of the mean. One value has none."""
    numbers = np.asarray(values, np.float64)
    return _interval(len(numbers), float(numbers.mean()), float(numbers.var()))


def share_interval(hits: int, tries: int) -> Interval:
    """Wilson's interval, which stays honest at 0% and 100%."""
    middle = (hits + _Z**2 / 2) / (tries + _Z**2)
    reach = _Z / (tries + _Z**2) * math.sqrt(hits * (tries - hits) / tries + _Z**2 / 4)
    return middle - reach if hits else 0.0, middle + reach if hits < tries else 1.0


def _interval(count: int, mean: float, variance: float) -> Interval | None:
    if count < 2:
        return None
    reach = t_quantile(count - 1) * math.sqrt(max(0.0, variance) / (count - 1))
    return mean - reach, mean + reach


def summary_of(span: Any) -> dict[str, Any]:
    """What `--json` says of one mob."""
    fights, outcomes = int(span["fights"]), span["outcomes"].tolist()
    summary: dict[str, Any] = {
        "fights": fights,
        "wins": outcomes[WIN],
        "deaths": outcomes[DEATH],
        "timeouts": outcomes[TIMEOUT],
        "self_destructs": outcomes[SELF_DESTRUCT],
        "win_rate": outcomes[WIN] / fights,
    }
    intervals: dict[str, Interval | None] = {"win_rate": share_interval(outcomes[WIN], fights)}
    for name, (measure, divisor) in _MEANS.items():
        index = MEASURES.index(measure)
        summary[name] = mean = float(span["totals"][index]) / fights / divisor
        variance = float(span["squares"][index]) / fights / divisor**2 - mean * mean
        intervals[name] = _interval(fights, mean, variance * bool(span["least"][index] < span["most"][index]))
    summary["mean_seconds_to_kill"], intervals["mean_seconds_to_kill"] = _time_to_kill(span)
    damage, killers = (zip(CAUSES, span[field].tolist(), strict=True) for field in ("damage_by", "killed_by"))
    summary["mean_damage_by"] = {cause: total / fights for cause, total in damage if total}
    summary["deaths_by"] = {cause: deaths for cause, deaths in killers if deaths}
    return summary | {"ci95": intervals}


def _time_to_kill(span: Any) -> tuple[float | None, Interval | None]:
    """Of the wins alone, since dying early is no way to be quick."""
    if not (wins := int(span["timed_wins"])):
        return None, None
    mean = float(span["win_ticks"]) / wins
    variance = float(span["win_squares"]) / wins - mean * mean
    return mean / TICKS_PER_SECOND, _interval(wins, mean / TICKS_PER_SECOND, variance / TICKS_PER_SECOND**2)


class Totals:
    """Totals of any number of fights, in constant memory."""

    def __init__(self) -> None:
        self.fights = 0
        self._spans = no_spans()
        self._waiting: list[Results] = []  # NumPy is quick only on many rows at once
        self._counted = 0

    def add(self, results: Results) -> None:
        self._waiting.append(results)
        self.fights += len(results)
        if self.fights - self._counted >= _BATCH or len(self._waiting) >= _BATCH:
            self._catch_up()

    def add_spans(self, spans: Spans) -> None:
        self.fights += int(spans["fights"].sum())
        self._spans = merged(joined([self._spans, spans]))

    @property
    def spans(self) -> Spans:
        """One for each mob."""
        self._catch_up()
        return self._spans

    def total(self, measure: str) -> float:
        return float(self.spans["totals"][:, MEASURES.index(measure)].sum())

    def by_mob(self, mob_keys: Sequence[str]) -> dict[str, dict[str, Any]]:
        return {mob_keys[span["mob"]]: summary_of(span) for span in self.spans}

    def overall(self) -> dict[str, Any] | None:
        """The same as for one mob, over all of them."""
        spans = self.spans.copy()
        spans["mob"] = 0
        return summary_of(merged(spans)[0]) if len(spans) else None

    def _catch_up(self) -> None:
        if self._waiting:
            self._spans = merged(joined([self._spans, spans_of(joined(self._waiting))]))
        self._waiting, self._counted = [], self.fights
