"""Sums up arrays indexed [run, tick], from tick 0, as one number for each run. NaN means undefined."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.fidelity.traces import Trace, Values, where

Flags = NDArray[np.bool_]
_LEAST_FALL = 1e-4  # less is rounding


def ticks_of(values: NDArray[Any]) -> Values:
    return np.arange(float(values.shape[1]))


def first(flags: Flags) -> Values:
    """The first tick, from 1, in which it is true."""
    return where(flags[:, 1:].any(axis=1), flags[:, 1:].argmax(axis=1) + 1)


def last(flags: Flags) -> Values:
    return where(flags.any(axis=1), flags.shape[1] - 1 - flags[:, ::-1].argmax(axis=1))


def count(flags: Flags) -> Values:
    return np.asarray(np.count_nonzero(flags[:, 1:], axis=1), float)


def total(values: Values) -> Values:
    return np.asarray(values[:, 1:].sum(axis=1, where=~np.isnan(values[:, 1:])))


def ratio(top: Any, bottom: Any) -> Values:
    return np.asarray(top / where(bottom > 0, bottom))


def mean(values: Values) -> Values:
    return ratio(total(values), count(~np.isnan(values)))


def most(values: Values) -> Values:
    return np.asarray(np.fmax.reduce(values[:, 1:], axis=1, initial=np.nan))


def at(values: Values, ticks: Any) -> Values:
    """In one tick for all runs, or in one for each."""
    inside = (ticks >= 0) & (ticks < values.shape[1])
    return where(inside, values[np.arange(len(values)), np.where(inside, ticks, 0).astype(int)])


def final(values: Values) -> Values:
    return at(values, last(~np.isnan(values)))


def between(values: Values, start: Any, end: Any) -> Values:
    """Undefined outside those ticks, which are both included."""
    ticks = ticks_of(values)
    return where((ticks >= np.reshape(start, (-1, 1))) & (ticks <= np.reshape(end, (-1, 1))), values)


def rises(values: Values) -> Values:
    return np.diff(values, axis=1, prepend=np.nan)


def falls(values: Values) -> Values:
    return only_falls(-rises(values))


def only_falls(losses: Values) -> Values:
    return np.where(losses > _LEAST_FALL, losses, 0.0)


def steps(trace: Trace, who: str) -> Values:
    """How far it moved over the ground in each tick."""
    return np.sqrt(rises(trace[f"{who}.x"]) ** 2 + rises(trace[f"{who}.z"]) ** 2)


def gap(trace: Trace, one: str, other: str) -> Values:
    return np.sqrt(
        (trace[f"{one}.x"] - trace[f"{other}.x"]) ** 2 + (trace[f"{one}.z"] - trace[f"{other}.z"]) ** 2
    )
