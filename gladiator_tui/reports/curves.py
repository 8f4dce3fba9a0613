"""A run's log, boiled down to what can be plotted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.fights.results import Result, Results, no_results
from gladiator_engine.runs.log import FIRST, LATEST, FightLog
from gladiator_engine.runs.spans import MEASURES, Spans, joined
from gladiator_engine.runs.summaries import Totals

WINDOW = 50  # fights in the moving mean, as in the zombie study
POINTS = 600
CURVES = ("kills", "decisions", "reward")

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class ReportCurve:
    """One measure. Each point stands for a bucket of fights, which in a short run is a single one."""

    fights: Floats  # the last of each bucket
    least: Floats
    most: Floats
    moving: Floats  # the mean of the last WINDOW fights
    swing: tuple[Floats, Floats]  # the lowest and highest that it was within the bucket
    overall: Floats  # the mean of all fights so far
    # At the points that all runs of a report share, and NaN after this one's end:
    smooth: Floats  # the mean of the last `smoothing(...)` fights
    shared_overall: Floats


@dataclass(frozen=True)
class PlotData:
    curves: dict[str, ReportCurve]
    longest: int  # the most fights of the runs that it is compared with
    sample: Results  # evenly spaced among each mob's logged fights
    totals: Totals
    aggregated: tuple[int, int] | None  # the first and last fight that the log keeps only in spans


def grid(fights: int) -> Floats:
    """Where to plot a run of this length."""
    return np.unique(np.linspace(1, fights, min(fights, POINTS)).round())


def smoothing(fights: int) -> int:
    return max(WINDOW, fights // 100)


def plot_data_of(log: FightLog, longest: int, dots: int) -> PlotData:
    """`dots` is for each mob."""
    totals, parts, samples = Totals(), [], [no_results()]
    for part in log.parts():
        if part.dtype == Result.dtype:
            totals.add(part)
            parts.append(_steps_of_rows(part))
            samples.append(_thinned(part, max(1, 4 * dots * len(part) // min(log.fights, FIRST + LATEST))))
        else:
            totals.add_spans(part)
            parts.append(_steps_of_spans(part))
    ends, counts, sums, least, most = (np.concatenate(column, axis=-1) for column in zip(*parts, strict=True))
    curves = {
        measure: _curve(ends, counts, sums[index], least[index], most[index], longest)
        for index, measure in enumerate(CURVES)
    }
    aggregated = (int(spans["first"][0]), int(spans["last"][-1])) if len(spans := log.spans) else None
    return PlotData(curves, longest, _thinned(joined(samples), dots), totals, aggregated)


def _steps_of_rows(rows: Results) -> tuple[Any, ...]:
    values = np.array([rows[measure] for measure in CURVES], np.float32)
    return rows["fight"].astype(np.float64), np.ones(len(rows)), values, values, values


def _steps_of_spans(spans: Spans) -> tuple[Any, ...]:
    ends, starts = np.unique(spans["last"], return_index=True)
    columns = [MEASURES.index(measure) for measure in CURVES]
    folds = ((np.add, "totals"), (np.minimum, "least"), (np.maximum, "most"))
    return (
        ends.astype(np.float64),
        np.add.reduceat(spans["fights"], starts),
        *(fold.reduceat(spans[name][:, columns], starts).T for fold, name in folds),
    )


def _curve(
    ends: Floats, counts: Floats, totals: Floats, least: Floats, most: Floats, longest: int
) -> ReportCurve:
    """A step is a fight or a span, and ends with the fight in `ends`. Lost fights are in no step."""
    known, sums = np.append(0, ends), np.append(0, np.cumsum(totals, dtype=np.float64))
    counted = np.append(0, np.cumsum(counts))

    def mean_before(fights: Floats, window: float) -> Floats:
        starts = np.maximum(fights - window, 0)
        total, count = (np.interp(fights, known, y) - np.interp(starts, known, y) for y in (sums, counted))
        mean: Floats = total / count
        return mean

    lasts = np.unique(np.searchsorted(ends, grid(int(ends[-1]))))
    firsts, fights = np.append(0, lasts[:-1] + 1), ends[lasts]
    moving = mean_before(ends, WINDOW)
    swing = np.minimum.reduceat(moving, firsts), np.maximum.reduceat(moving, firsts)
    shared = grid(longest)
    shared[shared > ends[-1]] = np.nan
    smooth, overall = mean_before(shared, smoothing(longest)), mean_before(shared, np.inf)
    low, high = np.minimum.reduceat(least, firsts), np.maximum.reduceat(most, firsts)
    return ReportCurve(fights, low, high, moving[lasts], swing, mean_before(fights, np.inf), smooth, overall)


def _thinned(rows: Results, most: int) -> Results:
    kept = [np.zeros(0, np.intp)]
    for mob in np.unique(rows["mob"]):
        places = np.flatnonzero(rows["mob"] == mob)
        kept.append(places[np.linspace(0, len(places) - 1, min(most, len(places))).round().astype(np.intp)])
    return rows[np.sort(np.concatenate(kept))]
