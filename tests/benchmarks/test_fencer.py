"""fencer scores what docs/results.md says. `python -m benchmarks.fencer --write` renews it."""

import math

import pytest

from benchmarks.fencer import COLUMNS, FIGHTS, PAGE, PARTNERS, wins_against
from benchmarks.pages import read_table

ERRORS, PLAYED = 4, 500


def agrees(said, wins):
    """Within chance. A page that saw no loss leaves room for three."""
    losing = min(max(1 - said, 3 / FIGHTS), 1 - 3 / FIGHTS)
    return abs(wins - said) <= ERRORS * math.sqrt(losing * (1 - losing) * (1 / PLAYED + 1 / FIGHTS))


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("partner", PARTNERS)
def test_fencer_wins_as_often_as_the_page_says(partner, column):
    rows = {row["Partner"]: row for row in read_table(PAGE, "Against the sparring partners")}
    said = float(rows[f"`{partner}`"][column].removesuffix("%")) / 100
    assert agrees(said, wins_against(partner, COLUMNS[column], PLAYED, seed=99))


def test_a_small_drop_is_caught():
    assert agrees(1.0, 0.996) and not agrees(1.0, 0.99)
    assert agrees(0.9, 0.88) and not agrees(0.9, 0.83)
