"""The published figures that apply to a curve."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from gladiator_engine.live.history import Floats
from gladiator_engine.studies import published


class PublishedCurve(NamedTuple):
    name: str
    fights: Floats
    values: Floats


def published_curve(
    mission: str, bot: str, measure: str, mob: str | None, last_fight: int
) -> PublishedCurve | None:
    """The duel study gave only final means, which become a level line up to `last_fight`."""
    if mission == "arena" and measure in published.ARENA and mob in (None, "zombie"):
        block_ends = np.arange(1.0, len(published.ARENA[measure]) + 1) * published.ARENA_BLOCK
        return PublishedCurve("published", block_ends, np.array(published.ARENA[measure], float))
    if mission == "duel" and measure in ("health", "win_ticks"):
        bot = bot if bot in published.DUELS else "general"
        duels = [one for key, one in published.DUELS[bot].items() if mob in (None, key)]
        if duels:
            level = fmean(one.health if measure == "health" else one.seconds for one in duels)
            return PublishedCurve(f"published {bot}", np.array([1.0, last_fight]), np.full(2, level))
    return None
