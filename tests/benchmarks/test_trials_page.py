"""docs/trials.md holds today's scores. `python -m benchmarks.trials --write` renews it."""

import math

import pytest

from benchmarks.pages import read_table
from benchmarks.trials import FIGHTS, PAGE, RANDOM_BOTS, REFERENCES, wins

ERRORS, PLAYED = 4, 120


def agrees(said, won):
    share = min(max(said, 1), 99)
    return abs(won - said) <= ERRORS * math.sqrt(share * (100 - share) * (1 / PLAYED + 1 / FIGHTS))


@pytest.mark.parametrize("trial", REFERENCES)
def test_a_trial_is_won_by_its_reference_and_not_by_luck(trial):
    scores, references = (
        next(row for row in read_table(PAGE, heading) if row["Trial"] == f"`{trial}`")
        for heading in ("Scores", "References")
    )
    said = float(references["With its own timing and aim"])
    assert said > 90 and agrees(said, wins(REFERENCES[trial], trial, PLAYED, seed=99))
    for bot in RANDOM_BOTS:
        said = float(scores[f"`{bot}`"])
        assert said < 10 and agrees(said, wins(bot, trial, PLAYED, seed=99))
