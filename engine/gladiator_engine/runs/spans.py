"""Many fights as one record for each mob: what summaries are made from, and what a long log keeps."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.compiled.records import Array, Record
from gladiator_engine.fights.results import Results
from gladiator_engine.game.outcomes import OUTCOMES, WIN
from gladiator_engine.game.rules import CAUSES

MEASURES = ("kills", "decisions", "ticks", "reward", "health", "damage_dealt", "damage_taken", "epsilon")


class FightSpan(Record):
    first: int  # the stretch of fights, against all mobs, that this is a part of
    last: int
    mob: int
    fights: int
    outcomes: Annotated[Array[int], len(OUTCOMES)]
    killed_by: Annotated[Array[int], len(CAUSES)]
    damage_by: Annotated[Array[float], len(CAUSES)]
    totals: Annotated[Array[float], len(MEASURES)]
    squares: Annotated[Array[float], len(MEASURES)]
    least: Annotated[Array[float], len(MEASURES)]
    most: Annotated[Array[float], len(MEASURES)]
    # Only a win has a time to kill.
    timed_wins: int  # all the wins, but none in a span that version 1 stored
    win_ticks: float
    win_squares: float


Spans = NDArray[Any]  # of FightSpan.dtype


def no_spans() -> Spans:
    return np.zeros(0, FightSpan.dtype)


def joined(parts: list[Results]) -> Results:
    """NumPy copies records field by field, and bytes far faster."""
    return np.concatenate([np.ascontiguousarray(part).view(np.uint8) for part in parts]).view(parts[0].dtype)


def spans_of(results: Results) -> Spans:
    """One for each mob in these fights."""
    if not len(results):
        return no_spans()
    counts = np.bincount(results["mob"])
    mobs = np.flatnonzero(counts)
    if len(mobs) > 1:
        order = np.argsort(results["mob"].astype(np.min_scalar_type(len(counts))), kind="stable")
        rows = results.view((np.void, results.itemsize)).take(order).view(results.dtype)
    else:
        rows = results
    starts = np.cumsum(counts[mobs]) - counts[mobs]
    values = np.array([rows[measure] for measure in MEASURES], np.float64)
    spans = np.zeros(len(mobs), FightSpan.dtype)
    spans["first"], spans["last"] = results["fight"][0], results["fight"][-1]
    spans["mob"], spans["fights"] = mobs, counts[mobs]
    spans["totals"] = np.add.reduceat(values, starts, axis=1).T
    spans["squares"] = np.add.reduceat(values * values, starts, axis=1).T
    spans["least"] = np.minimum.reduceat(values, starts, axis=1).T
    spans["most"] = np.maximum.reduceat(values, starts, axis=1).T
    spans["damage_by"] = np.add.reduceat(rows["damage_by"].astype(np.float64), starts)
    won = rows["outcome"] == WIN
    win_ticks = won * values[MEASURES.index("ticks")]
    for field, column in (("timed_wins", won), ("win_ticks", win_ticks), ("win_squares", win_ticks**2)):
        spans[field] = np.add.reduceat(column, starts, dtype=np.float64)
    place = np.repeat(np.arange(len(mobs)), counts[mobs])
    for field, name, kinds in (("outcomes", "outcome", OUTCOMES), ("killed_by", "killed_by", CAUSES)):
        width = len(kinds) + 1  # the last for an unknown cause
        cells = place * width + np.minimum(rows[name], len(kinds))
        spans[field] = np.bincount(cells, minlength=len(mobs) * width).reshape(-1, width)[:, :-1]
    return spans


def merged(spans: Spans) -> Spans:
    """One for each mob, over the whole stretch that these cover."""
    if not len(spans):
        return spans
    spans = spans[np.argsort(spans["mob"], kind="stable")]
    mobs, starts = np.unique(spans["mob"], return_index=True)
    whole = np.zeros(len(mobs), FightSpan.dtype)
    whole["first"], whole["last"], whole["mob"] = spans["first"].min(), spans["last"].max(), mobs
    for field in set(FightSpan.dtype.names or ()) - {"first", "last", "mob", "least", "most"}:
        whole[field] = np.add.reduceat(spans[field], starts)
    whole["least"] = np.minimum.reduceat(spans["least"], starts)
    whole["most"] = np.maximum.reduceat(spans["most"], starts)
    return whole
