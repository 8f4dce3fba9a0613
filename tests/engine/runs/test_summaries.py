import numpy as np
import pytest

from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result
from gladiator_engine.game.outcomes import DEATH, WIN
from gladiator_engine.game.rules import ARROW
from gladiator_engine.runs.summaries import Totals, mean_interval, share_interval, t_quantile


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (5, 2.571), (6, 2.447), (10, 2.228), (120, 1.980)])
def test_students_t_matches_the_tables(freedom, t):
    assert t_quantile(freedom) == pytest.approx(t, abs=1e-3)


def test_intervals_worked_by_hand():
    assert mean_interval([2, 4, 6]) == pytest.approx((4 - 4.3027 * 2 / 3**0.5, 4 + 4.3027 * 2 / 3**0.5))
    assert mean_interval([7]) is None
    assert share_interval(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)
    assert share_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_totals_agree_with_counting_directly():
    chance, rows, totals = np.random.default_rng(0), np.zeros(20_000, Result.dtype), Totals()
    rows["mob"], rows["outcome"] = chance.integers(0, 2, len(rows)) * 2, chance.integers(0, 4, len(rows))
    rows["ticks"], rows["health"] = chance.integers(20, 500, len(rows)), 19.3
    rows["killed_by"] = np.where(rows["outcome"] == DEATH, ARROW, UNKNOWN_CAUSE)
    rows["damage_by"][:, ARROW] = 1.5
    for batch in np.array_split(rows, 37):
        totals.add(batch)
    by_mob, wolves = totals.by_mob(["ghast", "unmet", "wolf"]), rows[rows["mob"] == 2]
    wolf = by_mob["wolf"]
    assert list(by_mob) == ["ghast", "wolf"]
    counts = [wolf[name] for name in ("wins", "deaths", "timeouts", "self_destructs")]
    assert counts == np.bincount(wolves["outcome"]).tolist()
    assert wolf["ci95"]["mean_game_seconds"] == pytest.approx(mean_interval(wolves["ticks"] / 20))
    won = wolves["ticks"][wolves["outcome"] == WIN] / 20
    assert wolf["mean_seconds_to_kill"] == pytest.approx(won.mean())
    assert wolf["ci95"]["mean_seconds_to_kill"] == pytest.approx(mean_interval(won))
    assert wolf["ci95"]["mean_health"] == (wolf["mean_health"],) * 2
    assert (wolf["deaths_by"], wolf["mean_damage_by"]) == ({"arrow": wolf["deaths"]}, {"arrow": 1.5})
    assert totals.overall()["mean_game_seconds"] == pytest.approx(rows["ticks"].mean() / 20)
