"""What a sweep may rank by. Each score is a mean over greedy fights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.game.rules import TICKS_PER_SECOND


@dataclass(frozen=True)
class Score:
    meaning: str
    higher_is_better: bool
    of: Callable[[Results, Scenario], NDArray[Any]]  # for each fight


def _seconds(rows: Results, scenario: Scenario) -> NDArray[Any]:
    """Dying early is no way to be quick."""
    return np.where(rows["outcome"] == WIN, rows["ticks"], scenario.time_limit) / TICKS_PER_SECOND


SCORES = {
    "kills": Score("kills a fight", True, lambda rows, _: rows["kills"]),
    "seconds": Score("game seconds to win, with the time limit for a fight not won", False, _seconds),
    "wins": Score("percentage of fights won", True, lambda rows, _: 100.0 * (rows["outcome"] == WIN)),
    "health": Score("health after a fight", True, lambda rows, _: rows["health"]),
    "damage": Score("damage taken in a fight", False, lambda rows, _: rows["damage_taken"]),
    "reward": Score("reward a fight", True, lambda rows, _: rows["reward"]),
}


def score_named(name: str | None, scenario: Scenario) -> str:
    """By default, kills where mobs respawn, since such a fight cannot be won, and otherwise seconds."""
    if name is None:
        return "kills" if scenario.endless else "seconds"
    if (score := name.casefold()) not in SCORES:
        raise unknown("score", name, SCORES)
    if scenario.endless and score in ("wins", "seconds"):
        raise GladiatorError(f"Where mobs respawn no fight is won, so --score {score} would rank nothing.")
    return score
