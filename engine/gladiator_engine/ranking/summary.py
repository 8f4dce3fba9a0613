"""Scores with their intervals, and comparisons between neighbours: what `rank --json` prints."""

import math
from itertools import combinations, product
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gladiator_engine.missions.opponents import read_opponents
from gladiator_engine.ranking.entries import Entry
from gladiator_engine.ranking.ranking import Ranking
from gladiator_engine.ranking.ratings import Ratings
from gladiator_engine.ranking.terms import RATING
from gladiator_engine.runs.summaries import Interval, mean_interval, share_interval
from gladiator_engine.sweeps.scores import SCORES

MIXED = "points"  # the score when some missions count wins, and others kills
_FEWEST_DIFFERENCES = 6  # a coin falls the same way five times running more often than once in twenty

Scores = NDArray[np.float64]  # [seed, mission, fight]


def summary_of(ranking: Ranking) -> dict[str, Any]:
    terms, setup = ranking.terms, ranking.terms.setups[0]
    names = [one.mission.name for one in terms.setups]
    return {
        "missions": names,
        "versions": {one.mission.name: read_opponents(one.mission).version for one in terms.setups},
        "rules": setup.rules,
        "mob": setup.mobs,
        "count": setup.count,
        "armed": setup.armed,
        "jitter": setup.jitter,
        "timing": msgspec.to_builtins(terms.timing),
        "aim": msgspec.to_builtins(terms.aim),
        "seed": terms.seed,
        "fights": terms.fights,
        "budget": terms.budget,
        "seeds": terms.seeds,
        **(_rated(ranking) if terms.round_robin else _standings(ranking, names)),
        "failed": [
            {"name": entry.name, "error": ranking.errors[entry.name]}
            for entry in ranking.entries
            if entry.name in ranking.errors
        ],
    }


def _standings(ranking: Ranking, missions: list[str]) -> dict[str, Any]:
    terms = ranking.terms
    rows: list[dict[str, Any]] = []
    entries = ranking.ranked
    raw = {entry.name: _scores_of(ranking, entry.name) for entry in entries}
    score = terms.scores[0] if len(set(terms.scores)) == 1 else MIXED
    higher = score == MIXED or SCORES[score].higher_is_better
    most = 100 if score == "wins" else math.inf
    best_kills = {
        mission: max((float(scores[:, place].mean()) for scores in raw.values()), default=0.0)
        for place, mission in enumerate(missions)
        if score == MIXED and terms.scores[place] == "kills"
    }
    weights = np.array([100 / best_kills[one] if best_kills.get(one) else 1.0 for one in missions])[:, None]
    scored = {name: scores * weights for name, scores in raw.items()}
    entries.sort(key=lambda entry: (scored[entry.name].mean() * (-1 if higher else 1), entry.name))
    for place, entry in enumerate(entries):
        scores, below = scored[entry.name], entries[place + 1 : place + 2]
        figures = {
            "ci95": interval_of(scores, score),
            "lead": lead_of(scores, scored[below[0].name], higher, most) if below else None,
            "by_mission": dict(zip(missions, scores.mean(axis=(0, 2)).tolist(), strict=True)),
            "by_seed": scores.mean(axis=(1, 2)).tolist(),
        }
        rows.append(_row(ranking, entry, float(scores.mean()), rows) | figures)
    return {"score": score, "higher_is_better": higher, "best_kills": best_kills, "ranking": rows}


def _rated(ranking: Ranking) -> dict[str, Any]:
    """An entry that has failed is left out of every rating, even for the fights that it finished."""
    terms, entries = ranking.terms, sorted(ranking.ranked, key=lambda entry: entry.name)
    rows: list[dict[str, Any]] = []
    result = {"score": RATING, "higher_is_better": True, "best_kills": {}, "ranking": rows}
    if len(entries) < 2:
        return result
    points = np.zeros((terms.seeds, len(entries), len(entries), terms.fights // 2))
    for seed, (one, other) in product(range(terms.seeds), combinations(range(len(entries)), 2)):
        own = ranking.pairings[entries[one].name, entries[other].name, seed].scores.sum(0)
        points[seed, one, other], points[seed, other, one] = own, 2 - own
    ratings, shares = Ratings(points), 50 * points.mean(axis=(0, 3))
    means = ratings.means.round(6).tolist()  # so that equal entries tie
    enough = terms.seeds * (len(entries) - 1) * (terms.fights // 2) >= _FEWEST_DIFFERENCES
    order = sorted(range(len(entries)), key=lambda one: -means[one])
    for one, below in zip(order, [*order[1:], None], strict=True):
        lead = None
        if below is not None:
            interval = ratings.interval(one, below)
            lead = {"mean": means[one] - means[below], "ci95": interval, "clear": enough and interval[0] > 0}
        figures = {
            "ci95": ratings.interval(one),
            "lead": lead,
            "by_mission": {terms.setups[0].mission.name: means[one]},
            "by_seed": ratings.by_seed[:, one].tolist(),
            "against": {entries[other].name: float(shares[one, other]) for other in order if other != one},
        }
        rows.append(_row(ranking, entries[one], means[one], rows) | figures)
    return result


def _row(ranking: Ranking, entry: Entry, score: float, above: list[dict[str, Any]]) -> dict[str, Any]:
    played = [ranking.played[entry.name, 0, mission] for mission in range(len(ranking.terms.setups))]
    return {
        "rank": above[-1]["rank"] if above and above[-1]["score"] == score else len(above) + 1,
        "name": entry.name,
        "score": score,
        "learned": entry.learned,
        "untrained": played[0].untrained,
        "replaced": sorted({key for one in played for key in one.replaced}),
    }


def _scores_of(ranking: Ranking, name: str) -> Scores:
    seeds, missions = range(ranking.terms.seeds), range(len(ranking.terms.setups))
    return np.array([[ranking.played[name, seed, mission].scores for mission in missions] for seed in seeds])


def _samples(scores: Scores) -> NDArray[np.float64]:
    """What varies independently: the seeds if there are several, since a seed's fights share its training."""
    samples: NDArray[np.float64] = scores.mean(axis=(1, 2) if len(scores) > 1 else (0, 1))
    return samples


def interval_of(scores: Scores, score: str) -> Interval:
    interval = mean_interval(_samples(scores))
    assert interval
    low, high = interval
    if score != "wins":
        return max(0.0, low), high
    least, most = (100 * one for one in share_interval(int(np.count_nonzero(scores)), scores.size))
    # Seeds that happen to agree do not make their fights any more certain.
    return (max(0.0, min(low, least)), min(100.0, max(high, most))) if len(scores) > 1 else (least, most)


def lead_of(
    ours: Scores, theirs: Scores, higher_is_better: bool = True, most: float = math.inf
) -> dict[str, Any]:
    """Paired, fight by fight or seed by seed, so the luck that both shared cancels out.

    No lead can be larger than `most`.
    """
    gaps = ours - theirs if higher_is_better else theirs - ours
    over_seeds, over_fights = mean_interval(_samples(gaps)), mean_interval(gaps.mean(axis=1).ravel())
    assert over_seeds and over_fights
    # As in `interval_of`, seeds that happen to agree do not make their fights any more certain.
    interval = max(-most, min(over_seeds[0], over_fights[0])), min(most, max(over_seeds[1], over_fights[1]))
    clear = interval[0] > 0 and np.count_nonzero(gaps) >= _FEWEST_DIFFERENCES
    return {"mean": float(gaps.mean()), "ci95": interval, "clear": bool(clear)}
