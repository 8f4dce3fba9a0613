"""How the bot fares: against one mob or all, lately or over the whole run."""

from dataclasses import dataclass

import numpy as np

from engine.fights.results import DEATH, OUTCOMES, WIN
from engine.game.rules import CAUSES, TICKS_PER_SECOND
from engine.live.curves import WINDOW
from engine.live.history import MEASURES, Floats, RunHistory


@dataclass(frozen=True)
class Statistics:
    """Shares of the fights, and means over them."""

    fights: int
    wins: float
    deaths: float
    kills: float
    health: float
    seconds: float
    reward: float
    killed_by: dict[str, float]  # deaths by cause, the commonest first
    hurt_by: dict[str, float]  # health lost in a fight, likewise


def recent(history: RunHistory, mob: str | None = None) -> Statistics | None:
    """Over the last WINDOW fights."""
    rows = history.latest_of(mob, WINDOW)
    killers = rows["killed_by"][rows["killed_by"] < len(CAUSES)]
    return _statistics(
        np.bincount(rows["outcome"], minlength=len(OUTCOMES)).astype(np.float64),
        np.array([rows[measure].sum(dtype=np.float64) for measure in MEASURES]),
        np.bincount(killers, minlength=len(CAUSES)).astype(np.float64),
        rows["damage_by"].sum(axis=0),
    )


def overall(history: RunHistory, mob: str | None = None) -> Statistics | None:
    mobs = [index for index, key in enumerate(history.mob_keys) if mob in (None, key)]
    return _statistics(
        history.outcomes[mobs].sum(axis=0),
        history.totals[:, mobs].sum(axis=(1, 2)),
        history.killed_by[mobs].sum(axis=0),
        history.damage_by[mobs].sum(axis=0),
    )


def _statistics(outcomes: Floats, totals: Floats, killed_by: Floats, damage_by: Floats) -> Statistics | None:
    if not (fights := int(outcomes.sum())):
        return None
    mean = dict(zip(MEASURES, (totals / fights).tolist(), strict=True))
    return Statistics(
        fights,
        outcomes[WIN] / fights,
        outcomes[DEATH] / fights,
        mean["kills"],
        mean["health"],
        mean["ticks"] / TICKS_PER_SECOND,
        mean["reward"],
        _by_cause(killed_by),
        _by_cause(damage_by / fights),
    )


def _by_cause(amounts: Floats) -> dict[str, float]:
    return {CAUSES[cause]: float(amounts[cause]) for cause in np.argsort(-amounts) if amounts[cause] > 0}
