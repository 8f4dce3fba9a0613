import pytest

from engine.errors import GladiatorError
from engine.runs.options import Options
from engine.runs.plans import plan_showing, plan_training
from engine.runs.policies import SavedPolicy, save_policy


def test_the_bot_names_its_mission_and_options_override_it():
    assert plan_training("gladiator", Options()).setup.mission.name == "arena"
    setup = plan_training("gladiator", Options(mission="horde", rules="1.8", count=3)).setup
    assert (setup.mission.name, setup.rules, setup.count) == ("horde", "1.8", 3)


def test_a_policy_is_shown_as_it_was_trained_unless_told_otherwise():
    plan = plan_training("general", Options(mob="wolf", count=2, armed=True, rules="1.8"))
    saved = SavedPolicy(plan.policy, plan.setup)
    assert plan_showing(saved, Options()).setup == plan.setup
    setup = plan_showing(saved, Options(mission="horde", armed=False)).setup
    assert (setup.mobs, setup.count, setup.armed, setup.rules) == (None, None, False, "1.8")
    with pytest.raises(GladiatorError, match="cannot change"):
        plan_showing(saved, Options(settings=["features.health.up_to=[5]", "features.health.labels=[]"]))


def test_a_shipped_policy_is_picked_by_mission_and_rules(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.runs.shipped.FOLDER", tmp_path)
    for mark, (mission, rules) in enumerate([("duel", "1.11.2"), ("duel", "1.8"), ("arena", "1.8")]):
        plan = plan_training("general", Options(mission=mission, rules=rules, jitter=True))
        plan.policy.cells["value"][0] = mark
        save_policy(tmp_path / f"general-{mission}-{rules}.policy", SavedPolicy(plan.policy, plan.setup))

    def picked(**options):
        plan = plan_showing("General", Options(**options))
        assert not plan.setup.jitter
        return plan.policy.cells["value"][0], plan.setup.mission.name, plan.setup.rules

    assert picked() == (0, "duel", "1.11.2")
    assert picked(rules="1.8") == (1, "duel", "1.8")
    assert picked(mission="arena", rules="1.8") == (2, "arena", "1.8")
    assert picked(mission="arena") == (2, "arena", "1.11.2")
    assert picked(mission="horde", rules="1.8") == (1, "horde", "1.8")
    with pytest.raises(GladiatorError, match="trained first"):
        plan_showing("specialist", Options())
