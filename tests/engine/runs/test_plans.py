import pytest

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.plans import plan_evaluation, plan_training
from gladiator_engine.runs.policies import SavedPolicy, save_policy
from gladiator_engine.runs.setup import Options


def test_the_bot_names_its_mission_and_options_override_it():
    assert plan_training("gladiator", Options()).setup.mission.name == "arena"
    setup = plan_training("gladiator", Options(mission="horde", rules="1.8", count=3)).setup
    assert (setup.mission.name, setup.rules, setup.count) == ("horde", "1.8", 3)


def test_a_policy_is_shown_as_it_was_trained_unless_told_otherwise():
    plan = plan_training("general", Options(mob="wolf", count=2, armed=True, rules="1.8"))
    saved = SavedPolicy(plan.policy, plan.setup)
    assert plan_evaluation(saved, Options()).setup == plan.setup
    setup = plan_evaluation(saved, Options(mission="horde", armed=False)).setup
    assert (setup.mobs, setup.count, setup.armed, setup.rules) == (None, None, False, "1.8")
    with pytest.raises(GladiatorError, match="cannot change"):
        plan_evaluation(saved, Options(settings=["features.health.up_to=[5]", "features.health.labels=[]"]))


def test_a_shipped_policy_is_picked_by_mission_and_rules(tmp_path, monkeypatch):
    monkeypatch.setattr("gladiator_engine.runs.shipped.FOLDER", tmp_path)
    for mark, (mission, rules) in enumerate([("duel", "1.11.2"), ("duel", "1.8"), ("arena", "1.8")]):
        plan = plan_training("general", Options(mission=mission, rules=rules, jitter=True))
        plan.policy.cells["value"][0] = mark
        save_policy(tmp_path / f"general-{mission}-{rules}.policy", SavedPolicy(plan.policy, plan.setup))

    def picked(**options):
        plan = plan_evaluation("General", Options(**options))
        assert not plan.setup.jitter
        return plan.policy.cells["value"][0], plan.setup.mission.name, plan.setup.rules

    assert picked() == (0, "duel", "1.11.2")
    assert picked(rules="1.8") == (1, "duel", "1.8")
    assert picked(mission="arena", rules="1.8") == (2, "arena", "1.8")
    assert picked(mission="arena") == (2, "arena", "1.11.2")
    assert picked(mission="horde", rules="1.8") == (1, "horde", "1.8")
    with pytest.raises(GladiatorError, match="trained first"):
        plan_evaluation("specialist", Options())


@pytest.mark.parametrize(
    ("mission", "change", "options", "picked"),
    [
        ("horde", ("", ""), {}, "horde-1.11.2"),
        ("arena", ("", ""), {"rules": "1.8"}, "arena-1.8"),
        ("arena", ("", ""), {"count": 3}, "horde-1.11.2"),
        ("duel", ("", ""), {"count": 3}, "duel-1.11.2"),
        ("duel", ('quantity="64"', 'quantity="1"'), {}, "arena-1.11.2"),
        ("duel", ('slot="1"', 'slot="20"'), {}, "arena-1.11.2"),
    ],
)
def test_equipment_and_opponents_pick_it_not_the_name(mission, change, options, picked, tmp_path):
    files = find_mission(mission)
    (tmp_path / "mine.xml").write_text(files.xml.replace(*change))
    (tmp_path / "mine.toml").write_text(files.opponents)
    plan = plan_evaluation("champion", Options(mission=str(tmp_path / "mine.xml"), **options))
    assert plan.policy_name == f"champion-{picked}"


@pytest.mark.parametrize(
    ("plan", "options", "words"),
    [
        (plan_evaluation, {"settings": ["alpha=0.5"]}, "Leave out alpha"),
        (plan_evaluation, {"settings": ["rule=sarsa"]}, "Leave out rule"),
        (plan_evaluation, {"settings": [f"epsilon={load_bot('champion').learner.epsilon}"]}, "greedy"),
        (plan_evaluation, {"settings": ["mission=arena"], "mission": "horde", "count": 1}, "are in horde"),
        (plan_training, {"settings": ["mission=horde"], "mission": "arena"}, "are in arena"),
        (plan_training, {"settings": ["rules=1.8"], "rules": "1.11.2"}, "under 1.11.2"),
        (plan_training, {"settings": ["alpha=0.1\ngamma=0.5"]}, "alpha"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(plan, options, words):
    with pytest.raises(GladiatorError, match=words):
        plan("champion", Options(**options))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("trace_decay=0.5", "while n is 1"),
        ("epsilon_floor=0.01", "while epsilon_decay is 1"),
        ("aim.sight_delay=3", "while aim.predict is false"),
        ("features.health.table=attack", "for the measure last_action"),
        ("tables.attack.actions.rush.move=1", "move in tables.movement does nothing"),
    ],
)
def test_a_setting_that_another_makes_idle_is_named(setting, words):
    [note] = plan_training("general", Options(settings=["n=1", setting])).notes
    assert words in note


@pytest.mark.parametrize("bot", built_in_bots())
def test_built_in_bots_and_missions_need_no_notes(bot):
    plan = plan_training(bot, Options())
    assert plan_training(bot, Options(versus=plan.setup.versus)).notes == ()


@pytest.mark.parametrize("mission", ["distance", "wilds"])
def test_no_armed_is_refused_where_only_the_mission_arms_the_mobs(mission):
    with pytest.raises(GladiatorError, match=f"{mission} arms its mobs"):
        plan_evaluation("charge", Options(mission=mission, armed=False))
    plan = plan_training("general", Options(mission=mission, armed=True))
    assert not plan_evaluation(SavedPolicy(plan.policy, plan.setup), Options(armed=False)).setup.armed
