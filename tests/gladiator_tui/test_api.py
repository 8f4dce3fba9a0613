import numpy as np
import pytest

import gladiator_tui
from gladiator_tui import GladiatorError, evaluate, load_policy, train


def test_training_returns_a_row_for_each_fight_and_named_tables():
    policy, fights = train("general", fights=24, seed=1, set={"epsilon": 0.5})
    assert fights["fight"].tolist() == list(range(1, 25))
    assert fights["mob"][[0, 11, 12]].tolist() == ["blaze", "zombie_pigman", "blaze"]
    assert set(fights["epsilon"]) == {0.5}
    assert policy.values["movement"].shape == (84, 5)
    assert policy.visits["attack"].sum() == fights["decisions"].sum()
    assert policy.features["attack"]["health"] == ("Low", "Med", "Hi")


def test_a_policy_is_the_same_from_memory_a_file_and_a_run(tmp_path):
    policy, _ = train(fights=50, seed=2, mob="zombie", out=tmp_path / "run")
    policy.save(tmp_path / "mine.policy")
    before, wanted = policy.values["attack"].copy(), evaluate(policy, seed=3)
    assert len(wanted) == 100
    np.testing.assert_equal(policy.values["attack"], before)
    for source in (tmp_path / "run", tmp_path / "mine.policy"):
        np.testing.assert_equal(load_policy(source).values, policy.values)
        assert evaluate(source, seed=3).tolist() == wanted.tolist()


@pytest.mark.parametrize("options", [{"fights": 0}, {"fights": 1.5}, {"fights": 1, "set": {"alfa": 1}}])
def test_a_mistake_leaves_no_run_behind(options, tmp_path):
    with pytest.raises(GladiatorError):
        train(out=tmp_path / "run", **options)
    assert not list(tmp_path.glob("run/*"))


def test_offers_only_what_it_documents():
    assert not hasattr(gladiator_tui, "Run")
