"""Elo ratings from a round robin: the Bradley-Terry model, fitted to all its fights at once."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.runs.pool import FIRST_RATING
from gladiator_engine.runs.summaries import Interval, mean_interval

_ELO = 400 / math.log(10)
_RESAMPLES, _MOST_STEPS = 400, 100

Floats = NDArray[np.float64]


def fit(points: Floats) -> Floats:
    """From `points[..., winner, loser]`, by Newton's method. The ratings' mean is FIRST_RATING."""
    fights, count = points + points.swapaxes(-1, -2), points.shape[-1]
    strength = np.zeros(points.shape[:-1])
    for _ in range(_MOST_STEPS):
        chance = 1 / (1 + np.exp(strength[..., None, :] - strength[..., :, None]))
        weights = fights * chance * (1 - chance)
        curvature = np.eye(count) * weights.sum(-1, keepdims=True) - weights + 1  # the 1 holds the mean at 0
        step = np.linalg.solve(curvature, (points - fights * chance).sum(-1, keepdims=True))[..., 0]
        strength += step / np.maximum(1, abs(step).max(-1, keepdims=True))
        if abs(step).max() < 1e-9:
            break
    return FIRST_RATING + _ELO * strength


class Ratings:
    def __init__(self, points: Floats) -> None:
        """`points[seed, entry, opponent, round]`, where a round is one fight played from both sides."""
        count, rng = points.shape[1], np.random.default_rng(0)
        # Each entry also gets one drawn fight, shared among its opponents, so that no rating is infinite.
        drawn = (1 - np.eye(count)) * 0.5 / (count - 1)
        self.by_seed = fit(points.sum(-1) + drawn)
        self.means = self.by_seed.mean(0)
        # The Bayesian bootstrap. All pairs played the same rounds, so a round has one weight for all.
        self._resampled = np.zeros((_RESAMPLES, count))
        for one in points:
            weighted = np.moveaxis(one @ rng.exponential(size=(one.shape[-1], _RESAMPLES)), -1, 0)
            luck = rng.gamma(0.5, 2, weighted.shape)
            self._resampled += fit(weighted + drawn * luck) / len(points)

    def interval(self, entry: int, other: int | None = None) -> Interval:
        """Of a rating, or of its lead over another. It covers the luck of the fights and of the seeds."""

        def of(ratings: Floats) -> Any:
            return ratings[..., entry] - (0 if other is None else ratings[..., other])

        ends = [*np.percentile(of(self._resampled), (2.5, 97.5)), of(self.means)]
        ends += mean_interval(of(self.by_seed)) or ()
        return float(min(ends)), float(max(ends))
