"""The bots learn, and the shipped ones fight well. benchmarks/champion.py scores them in full."""

import numpy as np
import pytest
from msgspec.structs import replace

from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot, with_settings
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.recipes import follow, recipes_of
from gladiator_engine.runs.setup import Options
from gladiator_engine.runs.shipped import FOLDER

RULES = ["1.8", "1.11.2"]


def greedy(series, fights):
    return Series(
        SimulatedGame(series.scenario), TabularAgent(series.agent.policy, learning=False), series.seed + 100
    ).run(fights)


def shipped(name, fights, **options):
    plan = plan_evaluation(name, Options(seed=5, jitter=True, **options))
    return Series(
        SimulatedGame(plan.setup.scenario()), TabularAgent(plan.policy, learning=False), plan.seed
    ).run(fights)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", range(3))
def test_gladiator_kills_twice_as_many_as_random_after_500_fights(series_of, seed, rules):
    learned = series_of("gladiator", seed=seed, rules=rules).run(500)["kills"][-50:]
    assert learned.mean() >= 2 * series_of("random", seed=seed, rules=rules).run(200)["kills"].mean() > 0


@pytest.mark.parametrize("rules", RULES)
def test_general_kills_faster_than_dumb_after_120_fights(series_of, rules):
    """Not for every seed: about one in five leaves a greedy policy that stalls against some mobs."""
    ticks = []
    for seed in range(20):
        general, dumb = (series_of(bot, seed=seed, rules=rules) for bot in ("general", "dumb"))
        general.run(120)
        ticks.append([greedy(series, 120)["ticks"].mean() for series in (general, dumb)])
    learned, random = np.array(ticks).T
    assert learned.mean() < 0.85 * random.mean() and (learned < random).mean() > 0.6


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("armed", [False, True])
def test_champion_wins_its_duels_quickly(rules, armed):
    rows = shipped("champion", 1200, rules=rules, armed=armed)
    assert (rows["outcome"] == WIN).mean() >= 0.995 and rows["ticks"].mean() / 20 < 4.3


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("count", "share"), [(5, 0.98), (10, 0.85)])
def test_champion_beats_a_horde(rules, count, share):
    assert (
        shipped("champion", 200, mission="horde", count=count, rules=rules)["outcome"] == WIN
    ).mean() >= share


@pytest.mark.parametrize(
    ("name", "rules", "kills"),
    [
        ("champion", "1.8", 120),
        ("champion", "1.11.2", 80),
        ("marksman", "1.8", 60),
        ("marksman", "1.11.2", 60),
    ],
)
def test_the_shipped_bots_last_in_the_arena(name, rules, kills):
    assert shipped(name, 10, mission="arena", rules=rules)["kills"].mean() >= kills


def test_marksman_has_no_automatic_aim():
    aim = load_bot("marksman").aim
    assert not aim.yaw and not aim.pitch


def test_each_recipe_has_its_policy_made_by_todays_bot_file():
    names = ("champion", "marksman", "fencer", "veteran")
    recipes = {FOLDER / recipe.file_name(name): recipe for name in names for recipe in recipes_of(name)}
    assert set(recipes) == set(FOLDER.glob("*.policy"))
    sizes = [path.stat().st_size for path in recipes]
    assert max(sizes) < 1_500_000 and sum(sizes) < 4_000_000
    for path, recipe in recipes.items():
        assert load_policy(path).policy.bot == with_settings(load_bot(recipe.bot), recipe.settings)


def test_a_recipe_learns_and_repeats_for_a_seed():
    recipe = replace(recipes_of("champion")[0], ticks=1_000_000)
    first, again = (follow(recipe, 3) for _ in range(2))
    assert np.array_equal(first.policy.cells, again.policy.cells)
    rows = Series(SimulatedGame(first.setup.scenario()), TabularAgent(first.policy, learning=False), 4).run(
        120
    )
    assert (rows["outcome"] == WIN).mean() > 0.8


def test_fencer_never_trains_against_the_partners_that_test_it():
    lessons = [lesson for recipe in recipes_of("fencer") for lesson in recipe.lessons]
    rivals = {lesson.versus.removesuffix("-perfect") for lesson in lessons}
    assert "self" in rivals and not rivals & {"strafer", "archer"}


@pytest.mark.parametrize("rules", RULES)
def test_each_side_in_the_pit_gets_its_policy_for_the_rules(rules):
    plan = plan_evaluation("champion", Options(rules=rules, versus=["fencer"]))
    assert plan.policy_name == f"champion-duel-{rules}"
    fencer = load_policy(FOLDER / f"fencer-pit-{rules}.policy").policy
    assert np.array_equal(plan.rivals[0].saved.policy.network.layers[0][0], fencer.network.layers[0][0])


def test_fencer_is_the_opponent_in_the_pit_unless_another_is_named():
    plan = plan_evaluation("rusher", Options())
    assert plan.setup.versus == ("fencer",) and "fencer plays the other side" in plan.notes[0]
    assert plan_evaluation("rusher", Options(versus=["self"])).setup.versus == ("self",)


def test_retrain_writes_a_policy_and_overwrites_none(gladiator, tmp_path):
    words = ("retrain", "marksman", "--rules", "1.11.2")
    path = gladiator(*words).stdout.strip()
    assert gladiator.json("eval", path, "--fights", 3, "--seed", 1)["by_mob"]["zombie"]["mean_kills"] >= 60
    assert "--replace" in gladiator.error(*words)
    assert "'champion'" in gladiator.error("retrain", "champoin")
    assert "'horde'" in gladiator.error("retrain", "--mission", "hord")
