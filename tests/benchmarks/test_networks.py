"""fencer and veteran score what docs/results.md says. Their benchmarks renew it with `--write`."""

import math

import pytest

from benchmarks import fencer, veteran
from benchmarks.fencer import FIGHTS, PAGE
from benchmarks.pages import read_table
from tests.malmo_support import SHARED

ERRORS, PLAYED = 4, 500


def agrees(said, wins):
    """Within chance. A page that saw no loss leaves room for three."""
    losing = min(max(1 - said, 3 / FIGHTS), 1 - 3 / FIGHTS)
    return abs(wins - said) <= ERRORS * math.sqrt(losing * (1 - losing) * (1 / PLAYED + 1 / FIGHTS))


def said(heading, first_cell, column):
    row = next(row for row in read_table(PAGE, heading) if first_cell in row.values())
    return float(row[column].removesuffix("%")) / 100


@pytest.mark.parametrize("column", fencer.COLUMNS)
@pytest.mark.parametrize("partner", fencer.PARTNERS)
def test_fencer_wins_as_often_as_the_page_says(partner, column):
    wins = veteran.wins(PLAYED, 99, policy="fencer", versus=partner, **fencer.COLUMNS[column])
    assert agrees(said("Against the sparring partners", f"`{partner}`", column), wins)


@pytest.mark.parametrize("column", veteran.COLUMNS)
@pytest.mark.parametrize("setting", veteran.SETTINGS, ids=veteran.as_options)
def test_veteran_wins_as_often_as_the_page_says(setting, column):
    wins = veteran.wins(PLAYED, 99, **setting, **veteran.COLUMNS[column])
    assert agrees(said("Veteran", veteran.as_options(setting), column), wins)


@pytest.mark.parametrize("room", ["sword-only", "one-arrow", "wall", "pillars", "lava-pools"])
def test_veteran_wins_in_rooms_that_it_has_not_seen(room):
    mission = SHARED / "weak-spots" / f"{room}.xml"
    if not mission.exists():
        pytest.skip("the rooms of ../shared/weak-spots are absent")
    assert veteran.wins(240, 99, policy="veteran", mission=mission, jitter=True) >= 0.9


def test_a_small_drop_is_caught():
    assert agrees(1.0, 0.996) and not agrees(1.0, 0.99)
    assert agrees(0.9, 0.88) and not agrees(0.9, 0.83)
