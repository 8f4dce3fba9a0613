from dataclasses import replace

import numpy as np

from gladiator_engine.bots.features import MEASURES
from gladiator_tui import evaluate, load_policy, train


def test_a_policy_outlives_a_new_mob_and_new_default_bins(tmp_path, monkeypatch):
    policy, _ = train("specialist", fights=60, seed=1, set={"features.food.measure": "food"})
    policy.save(tmp_path / "old.policy")
    wanted = evaluate(policy, fights=24, seed=2).tolist()

    mob = MEASURES["mob"]
    monkeypatch.setitem(MEASURES, "mob", replace(mob, up_to=(*mob.up_to, 11), labels=(*mob.labels, "husk")))
    monkeypatch.setitem(MEASURES, "food", replace(MEASURES["food"], up_to=(19, 20, 21)))
    loaded = load_policy(tmp_path / "old.policy")
    assert loaded.features == policy.features
    np.testing.assert_equal(loaded.values, policy.values)
    assert evaluate(loaded, fights=24, seed=2).tolist() == wanted
