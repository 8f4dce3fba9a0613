"""One measure of a run's history, as lines to plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gladiator_engine.game.outcomes import WIN
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.live.history import MEASURES, Floats, RunHistory, measured
from gladiator_engine.runs.pool import Rating

WINDOW = 50  # fights in the moving mean, as in the zombie study
RECENT_FIGHTS = 500
_FIGHTS_WITHOUT_A_WIN = 1000  # after which wins are no longer waited for


@dataclass(frozen=True, eq=False)
class Curve:
    """Each point stands for one fight or, in a long run, for a bucket of them. Ticks are in seconds."""

    fights: Floats  # their numbers
    least: Floats
    most: Floats
    moving: Floats
    overall: Floats  # the mean of all fights up to there
    window: int  # fights in the moving mean: WINDOW, unless a bucket holds more


def curve_of(history: RunHistory, measure: str, mob: str | None = None, recent: bool = False) -> Curve | None:
    """`mob` is a key, or None for all. There is no curve until a fight has had the measure."""
    if mob is not None and mob not in history.mob_keys:
        return None
    index, unit = MEASURES.index(measure), _unit_of(measure)
    mobs = slice(None) if mob is None else [history.mob_keys.index(mob)]
    counts, totals = history.counts[index, mobs].sum(axis=0), history.totals[index, mobs].sum(axis=0)
    all_fights, grand_total = counts.sum(), totals.sum()

    if recent or len(history.latest) == history.last_fight:
        rows = history.latest_of(mob, RECENT_FIGHTS + WINDOW if recent else history.last_fight)
        which, totals = measured(rows, measure)
        fights, counts = rows["fight"][which].astype(np.float64), np.ones(len(totals))
        least = most = totals
    else:
        used = np.flatnonzero(counts)
        fights = np.minimum((used + 1.0) * history.bucket_width, history.last_fight)
        counts, totals = counts[used], totals[used]
        least, most = (
            history.least[index, mobs].min(axis=0)[used],
            history.most[index, mobs].max(axis=0)[used],
        )
    if not len(fights):
        return None

    window = max(1 if measure == "epsilon" else WINDOW, int(np.median(counts)))
    count_to, total_to = np.cumsum(np.append(0, counts)), np.cumsum(np.append(0, totals))
    start = np.maximum(np.searchsorted(count_to, count_to[1:] - window, side="right") - 1, 0)
    moving = (total_to[1:] - total_to[start]) / (count_to[1:] - count_to[start])
    overall = (grand_total - total_to[-1] + total_to[1:]) / (all_fights - count_to[-1] + count_to[1:])
    kept = slice(-RECENT_FIGHTS if recent else 0, None)
    least, most, moving, overall = (line[kept] / unit for line in (least, most, moving, overall))
    return Curve(fights[kept], least, most, moving, overall, window)


def _unit_of(measure: str) -> int:
    return TICKS_PER_SECOND if measure.endswith("ticks") else 1


def curve_with_start(history: RunHistory, measure: str, mob: str | None = None) -> Curve | None:
    """For a logarithmic axis: the first fights one by one, even in a run that is drawn from buckets."""
    whole, first = curve_of(history, measure, mob), history.earliest
    if whole is None or len(history.latest) == history.last_fight:
        return whole
    if not (start := curve_of(RunHistory.empty().plus([first], history.mob_keys), measure, mob)):
        return whole
    later = whole.fights > len(first)
    fights, least, most, moving, overall = (
        np.append(getattr(start, line), getattr(whole, line)[later])
        for line in ("fights", "least", "most", "moving", "overall")
    )
    return Curve(fights, least, most, moving, overall, whole.window)


def rating_curve(ratings: Sequence[Rating], recent: bool = False) -> Curve | None:
    """A point for each of the learner's earlier selves."""
    if not ratings:
        return None
    fights, elo = np.array([(max(1, one.fights), one.elo) for one in ratings], np.float64).T
    kept = slice(
        max(0, min(np.searchsorted(fights, fights[-1] - RECENT_FIGHTS), len(elo) - 2)) * recent, None
    )
    return Curve(fights[kept], elo[kept], elo[kept], elo[kept], elo[kept], 1)


def mean_of(history: RunHistory, measure: str, mob: str | None = None) -> float | None:
    index, mobs = (
        MEASURES.index(measure),
        [at for at, key in enumerate(history.mob_keys) if mob in (None, key)],
    )
    if not (count := history.counts[index, mobs].sum()):
        return None
    return float(history.totals[index, mobs].sum() / count / _unit_of(measure))


def clearest_measure(history: RunHistory, winnable: bool) -> str:
    """The one that shows best what is being learned. Wins do not if they came at once, or never come."""
    if not history.outcomes[:, WIN].any():
        if not winnable or history.most[MEASURES.index("kills")].max(initial=0) > 1:
            return "kills"
        return "wins" if history.last_fight < _FIGHTS_WITHOUT_A_WIN else "reward"
    first = history.earliest["outcome"][:WINDOW]
    return "reward" if np.count_nonzero(first == WIN) >= 0.9 * len(first) else "wins"
