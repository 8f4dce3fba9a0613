"""How the bot fares: against one mob or all, recently or over the whole run."""

from dataclasses import dataclass

import numpy as np

from gladiator_engine.game.outcomes import DEATH, OUTCOMES, WIN
from gladiator_engine.game.rules import CAUSES, TICKS_PER_SECOND
from gladiator_engine.live.curves import WINDOW
from gladiator_engine.live.history import MEASURES, WIN_TICKS, Floats, RunHistory, measured


@dataclass(frozen=True)
class Statistics:
    """Shares of the fights, and means over them."""

    fights: int
    wins: float
    deaths: float
    kills: float
    health: float
    seconds: float
    seconds_to_kill: float | None  # over the wins alone
    reward: float
    killed_by: dict[str, float]  # deaths by cause, the commonest first
    hurt_by: dict[str, float]  # health lost in a fight, likewise


def recent(history: RunHistory, mob: str | None = None) -> Statistics | None:
    """Over the last WINDOW fights."""
    rows = history.latest_of(mob, WINDOW)
    values = [measured(rows, measure)[1] for measure in MEASURES]
    killers = rows["killed_by"][rows["killed_by"] < len(CAUSES)]
    return _statistics(
        np.bincount(rows["outcome"], minlength=len(OUTCOMES)).astype(np.float64),
        np.array([(one.sum(), len(one)) for one in values]),
        np.bincount(killers, minlength=len(CAUSES)).astype(np.float64),
        rows["damage_by"].sum(axis=0),
    )


def overall(history: RunHistory, mob: str | None = None) -> Statistics | None:
    mobs = [index for index, key in enumerate(history.mob_keys) if mob in (None, key)]
    return _statistics(
        history.outcomes[mobs].sum(axis=0),
        np.stack([history.totals[:, mobs], history.counts[:, mobs]], axis=-1).sum(axis=(1, 2)),
        history.killed_by[mobs].sum(axis=0),
        history.damage_by[mobs].sum(axis=0),
    )


def _statistics(outcomes: Floats, totals: Floats, killed_by: Floats, damage_by: Floats) -> Statistics | None:
    """`totals` has a row for each measure: its sum, and the number of fights that have it."""
    if not (fights := int(outcomes.sum())):
        return None
    rows = zip(MEASURES, totals.tolist(), strict=True)
    mean = {measure: total / count for measure, (total, count) in rows if count}
    return Statistics(
        fights,
        outcomes[WIN] / fights,
        outcomes[DEATH] / fights,
        mean["kills"],
        mean["health"],
        mean["ticks"] / TICKS_PER_SECOND,
        mean[WIN_TICKS] / TICKS_PER_SECOND if WIN_TICKS in mean else None,
        mean["reward"],
        _by_cause(killed_by),
        _by_cause(damage_by / fights),
    )


def _by_cause(amounts: Floats) -> dict[str, float]:
    return {CAUSES[cause]: float(amounts[cause]) for cause in np.argsort(-amounts) if amounts[cause] > 0}
