"""The zombie study's learner: its means in each block of fights, for each of many seeds."""

from typing import Any

import numpy as np

from benchmarks.fidelity.comparing import Verdicts, compare_means
from benchmarks.fidelity.setups import NotSimulated
from gladiator_engine.studies import experiments, published

_MEASURES = ("kills", "decisions")


def judge_learning(game: dict[str, Any], seed: int) -> Verdicts:
    """With as many seeds as the game had, since each is 500 fights."""
    learn, seeds = experiments.as_run()["gladiator-2017"], len(game["kills"])
    fights = np.stack([learn(seed * seeds + number) for number in range(seeds)])
    verdicts: Verdicts = {}
    for measure in (key for key, value in game.items() if isinstance(value, list)):
        for block, theirs in enumerate(np.array(game[measure]).T):
            name = f"{measure}_in_block_{block + 1}"
            if game["rules"] != published.RULES or measure not in _MEASURES or block >= fights.shape[1]:
                verdicts[name] = NotSimulated("another form of the zombie study")
            else:
                figure = len(theirs), theirs.mean(), theirs.std(ddof=1)
                verdicts[name] = compare_means(figure, fights[measure][:, block].mean(axis=1))
    return verdicts
