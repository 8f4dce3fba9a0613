"""Softmax and optimistic starting values."""

import math

import numpy as np
import pytest

import gladiator_tui
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.bots.unused import unused_settings
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options

FOUR = {"tables": {"t": {"actions": {"a": {}, "b": {}, "c": {}, "never": {"after": ["never"]}}}}}


def picks_of(series, values):
    series.agent.policy.values(0)[:] = values
    series.advance(decisions=8000)
    return series.fighter.picks[: series.fighter.next_step]


@pytest.mark.parametrize(("epsilon", "offset"), [(0, 0), (0.3, 0), (0, -1e5)])
def test_softmax_draws_the_available_actions_by_their_values(series_of, epsilon, offset):
    series = series_of(FOUR, "alpha=0", "temperature=2", f"epsilon={epsilon}")
    picks = picks_of(series, offset + 2 * np.log([2, 7, 1, 100]))
    shares = np.bincount(picks["action"], minlength=4) / len(picks)
    assert shares[:3] == pytest.approx(np.array([0.2, 0.7, 0.1]) * (1 - epsilon) + epsilon / 3, abs=0.02)
    assert shares[3] == 0 and picks["explored"][picks["action"] != 1].all()
    assert picks["explored"][picks["action"] == 1].any() == (epsilon > 0)


@pytest.mark.parametrize("setting", [{"learning": False}, {}])
def test_evaluation_is_greedy_as_is_a_cold_softmax(series_of, setting):
    series = series_of(FOUR, "alpha=0", "epsilon=0", f"temperature={5 if setting else 1e-9}", **setting)
    assert set(picks_of(series, [1, 2, 0, 9])["action"]) == {1}


def test_expected_sarsa_expects_what_softmax_would_get(series_of):
    settings = ("rule=expected-sarsa", "temperature=1", "epsilon=0.3", "alpha=0", "gamma=0.5")
    values = np.log([2, 7, 1, 100])
    pick = picks_of(series_of(FOUR, *settings), values)[1]
    assert pick["target"] == pytest.approx(0.5 * values[:3] @ (0.7 * np.array([0.2, 0.7, 0.1]) + 0.1))


def test_the_temperature_decays_to_its_floor(series_of):
    series, used = series_of("general", "temperature=8", "temperature_decay=0.5", "temperature_floor=1.5"), []
    for _ in range(5):
        series.run(1)
        used.append(series.agent.learner[0].temperature_now)
    assert used == [8, 4, 2, 1.5, 1.5]


def test_optimism_tries_every_action_without_chance(series_of):
    bot = {"reward": {"survived": 1}, "tables": {"t": {"actions": {name: {} for name in "abcd"}}}}
    for initial, tried in ((0, 1), (100, 4)):
        series = series_of(bot, "epsilon=0", f"initial_value={initial}")
        series.run(1)
        assert np.count_nonzero(series.agent.policy.visits(0)) == tried


@pytest.mark.parametrize(("shared", "share"), [("false", 1), ("true", 0.5)])
def test_a_new_initial_value_reaches_only_the_untried_actions(series_of, shared, share):
    series = series_of("general", "initial_value=6", f"shared={shared}")
    series.run(3)
    before = series.agent.policy.cells.copy()
    series.retune(with_settings(series.agent.bot, ["initial_value=-2"]))
    after, tried = series.agent.policy.cells["value"], before["visits"] > 0
    assert (set(before["value"][~tried]), set(after[~tried])) == ({6 * share}, {-2 * share})
    assert tried.any() and (after[tried] == before["value"][tried]).all()


def test_a_resumed_run_explores_as_an_unbroken_one(compiled, tmp_path):
    settings = {"temperature": 20, "temperature_decay": math.sqrt(0.5), "initial_value": 50}
    words = [f"{key}={value}" for key, value in settings.items()]
    with Run.create(plan_training("general", Options(seed=1, settings=words)), tmp_path / "run") as run:
        run.advance(fights=4)
    with Run.resume(tmp_path / "run") as run:
        run.advance(fights=4)
    whole = gladiator_tui.train("general", fights=8, seed=1, set=settings)[0]
    assert np.array_equal(
        gladiator_tui.load_policy(tmp_path / "run").values["attack"], whole.values["attack"]
    )


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        (["temperature_decay=0.9"], "temperature_decay does nothing while temperature is 0."),
        (
            ["temperature=1", "temperature_floor=0.1"],
            "temperature_floor does nothing while temperature_decay is 1.",
        ),
        (["temperature=1", "epsilon=1", "epsilon_decay=1"], "temperature does nothing while epsilon is 1."),
        (["rule=none", "initial_value=1"], 'initial_value does nothing while rule is "none".'),
    ],
)
def test_a_setting_that_does_nothing_is_named(settings, note):
    assert note in unused_settings(with_settings(load_bot("general"), settings), True)


def test_a_run_that_starts_from_another_has_its_own_initial_value(compiled, tmp_path):
    gladiator_tui.train("general", fights=2, seed=1, out=tmp_path / "run")
    cells = plan_training(
        "general", Options(settings=["initial_value=7"]), str(tmp_path / "run")
    ).policy.cells
    assert set(cells["value"][cells["visits"] == 0]) == {7} and cells["visits"].any()
