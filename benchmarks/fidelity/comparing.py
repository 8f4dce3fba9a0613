"""When a figure of ours differs from the game's."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks.fidelity.setups import NotSimulated, Setup
from benchmarks.fidelity.traces import Trace, Values

LEAST_CASES = 20  # a mean of fewer is not compared
ERRORS = 4  # standard errors: among thousands of figures, a 95% test would fail by chance
SHARE = 0.01  # of the game's mean, allowed on top
LEAST_SLACK = 0.005
EXACT = 0.001  # allowed in a value that every run shares


class Verdict(NamedTuple):
    differs: bool
    text: str


class Check(NamedTuple):
    measure: Callable[[Trace], Any]
    compare: Callable[[Any], Verdict]


Verdicts = dict[str, Verdict | NotSimulated]  # by figure


def judge(
    make_setup: Callable[[], Setup], rules: str, checks: Mapping[str, Check], runs: int, seed: int
) -> Verdicts:
    try:
        trace = Trace(make_setup(), rules)
    except NotSimulated as lack:
        return dict.fromkeys(checks, NotSimulated(*lack.args))  # a new one, which holds on to no world
    lacking: Verdicts = {}
    for name, check in checks.items():
        try:
            check.measure(trace)
        except NotSimulated as lack:
            lacking[name] = NotSimulated(*lack.args)
    if len(lacking) < len(checks):
        trace.run(runs, seed)
    return {name: lacking.get(name) or check.compare(check.measure(trace)) for name, check in checks.items()}


def defined(values: Values) -> Values:
    return values[~np.isnan(values)]


def compare_means(game: Sequence[float], values: Values, share: float = SHARE) -> Verdict:
    """`game` starts with the number of cases, their mean and their standard deviation."""
    (cases, mean, deviation), ours = game[:3], defined(values)
    if len(ours) == 0:
        return Verdict(True, f"game {mean:.5g}, simulator never")
    spread = float(ours.std(ddof=1)) if len(ours) > 1 else 0.0
    error = math.sqrt(max(deviation, spread) ** 2 / cases + spread**2 / len(ours))
    gap, allowed = float(ours.mean()) - mean, ERRORS * error + max(LEAST_SLACK, share * abs(mean))
    percent = f"{gap / abs(mean):+.1%}, " if mean else ""
    return Verdict(
        abs(gap) > allowed, f"game {mean:.5g}, simulator {mean + gap:.5g} ({percent}±{allowed:.2g} allowed)"
    )


def compare_medians(game: float | None, values: Values, game_runs: int, slack: float) -> Verdict:
    """The game's median must lie within `ERRORS` standard errors of ours, which are counted in ranks."""
    ours = defined(values)
    median = f"{np.median(ours):.5g}" if len(ours) else "never"
    if game is None:  # which says that at least half of its runs had no value
        most = 0.5 + ERRORS * 0.5 * math.sqrt(1 / game_runs + 1 / len(values))
        return Verdict(len(ours) / len(values) > most, f"game never, simulator {median}")
    text = f"game {game:.5g}, simulator {median}"
    if len(ours) == 0:
        return Verdict(True, text)
    width = min(0.5, ERRORS * 0.5 * math.sqrt((len(values) / game_runs + 1) / len(ours)))
    low, high = np.quantile(ours, (0.5 - width, 0.5 + width))
    return Verdict(not low - slack <= game <= high + slack, text)


def compare_number(game: float | None, values: Values) -> Verdict:
    """For a value that all of the game's runs shared, or that none had. A rare run of ours may stray."""
    ours = defined(values)
    rare = len(ours) == 0 or (game is None and 2 * len(ours) < len(values))
    return _compare_exactly(game, None if rare else float(np.median(ours)))


def compare_list(game: list[Any], by_run: Sequence[Any]) -> Verdict:
    """Likewise, for a list of numbers or of rows. Our most common one counts."""
    texts = [repr(one) for one in by_run]
    ours = by_run[texts.index(Counter(texts).most_common(1)[0][0])]
    for place in range(max(len(game), len(ours))):
        theirs, own = (one[place] if place < len(one) else None for one in (game, ours))
        if (verdict := _compare_exactly(theirs, own)).differs:
            return Verdict(True, f"at entry {place + 1}, {verdict.text}")
    return Verdict(False, f"{len(game)} entries agree")


def compare_points(points: Sequence[Verdict]) -> Verdict:
    """A curve is one figure, which differs if any of its points does."""
    wrong = [place for place, point in enumerate(points) if point.differs]
    if not wrong:
        return Verdict(False, f"{len(points)} points agree")
    return Verdict(
        True, f"{len(wrong)} of {len(points)} points; at point {wrong[0] + 1}, {points[wrong[0]].text}"
    )


def _compare_exactly(game: Any, ours: Any) -> Verdict:
    theirs, own = np.array(game, float), np.array(ours, float)
    same = theirs.shape == own.shape and np.allclose(theirs, own, rtol=0, atol=EXACT, equal_nan=True)
    shown = [
        "none" if np.isnan(one).all() else " ".join(f"{x:.6g}" for x in one.flat) for one in (theirs, own)
    ]
    return Verdict(not same, "game {}, simulator {}".format(*shown))
