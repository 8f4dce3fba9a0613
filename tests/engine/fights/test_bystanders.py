"""Fights among creatures that are no opponents, and among mobs that spawn by themselves."""

from contextlib import closing

import gymnasium
import numpy as np
import pytest

import gladiator_tui
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import DEATH, TIMEOUT, WIN
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.game import MalmoGame
from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.files import MissionFiles
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import cuboid, entity, make_mission, serving

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SWORD = '<InventoryItem slot="0" type="diamond_sword"/>'
SPAWNER = '<DrawBlock x="0" y="4" z="8" type="mob_spawner" variant="{}"/>'
FARM = entity("Pig", -3.5, 4, -1.5) + entity("Villager", 3.5, 4, -9.5) + entity("Zombie", 0.5, 4, 6.5)
FIGHT = "move = 1, attack = 'tap'"


def mission(drawing, toml=None, seconds=30, spawning=None, items=SWORD):
    """At night. `spawning` lists the mobs that may spawn."""
    ending = f'<ServerQuitFromTimeUp timeLimitMs="{1000 * seconds}"/>'
    xml = make_mission(drawing, ending=ending, inventory=items).xml
    if spawning is not None:
        allowed = f"<AllowSpawning>true</AllowSpawning><AllowedMobs>{spawning}</AllowedMobs>"
        xml = xml.replace("</ServerInitialConditions>", f"{allowed}</ServerInitialConditions>")
    return MissionFiles("test.xml", xml, toml)


@pytest.fixture
def play(tmp_path):
    def play(files, action=FIGHT, reward="kill", fights=20, port=None, **options):
        text = f"[tables.a.actions]\nonly = {{ {action} }}\n[reward]\n{reward} = 1\n[timing]\nticks = 12\n"
        (tmp_path / "bot.toml").write_text(text)
        agent = TabularAgent(Policy.untrained(load_bot(str(tmp_path / "bot.toml"))), learning=False)
        scenario = build_scenario(files, **options)
        if port is None:
            return Series(SimulatedGame(scenario), agent, 1).run(fights)
        with closing(
            MalmoGame(scenario, MalmoSettings.parse(f"127.0.0.1:{port}", None, None), files)
        ) as game:
            game.speed = 10
            return Series(game, agent, 1).run(fights)

    return play


def test_bystanders_are_no_targets_and_need_not_die_for_a_win(play):
    results = play(mission(FARM), reward="bystander_saved")
    assert (results["outcome"] == WIN).all() and (results["kills"] == 1).all()
    assert (results["reward"] == 2).all() and np.allclose(results["damage_dealt"], 20)


def test_the_same_holds_through_malmo(play):
    with serving() as server:
        [result] = play(mission(FARM), reward="bystander_saved", fights=1, port=server.address.port)
    assert (result["outcome"], result["kills"], result["reward"]) == (WIN, 1, 2)


@pytest.mark.parametrize(("reward", "amount"), [("bystander_hurt", 20), ("bystander_death", 1)])
def test_a_villager_that_a_zombie_kills_is_a_loss_and_no_kill(play, reward, amount):
    pen = cuboid((8, 3, 8), (11, 7, 11), "stone") + cuboid((9, 4, 9), (10, 6, 10), "air")
    files = mission(pen + entity("Villager", 9.5, 4, 9.5) + entity("Zombie", 10.5, 4, 10.5), seconds=60)
    results = play(files, "move = 0", reward)
    assert np.median(results["reward"]) == amount and (results["outcome"] == TIMEOUT).all()
    assert not results["kills"].any() and not results["damage_dealt"].any()


def test_a_guard_goes_for_the_mob_that_is_nearest_to_a_bystander(tmp_path):
    drawing = entity("Zombie", 0.5, 4, -5.5) + entity("Spider", 0.5, 4, 14.5) + entity("Cow", 0.5, 4, 11.5)
    targets = []
    for rule in ("nearest", "guard"):
        (tmp_path / "bot.toml").write_text(f"[tables.a.actions]\nonly = {{ target = '{rule}' }}")
        agent = TabularAgent(Policy.untrained(load_bot(str(tmp_path / "bot.toml"))), learning=False)
        series = Series(SimulatedGame(build_scenario(mission(drawing))), agent, 1, explain=True)
        series.advance(ticks=6)
        targets.append(series.frame().mobs[series.frame().target].key)
    assert targets == ["zombie", "spider"]


def test_the_toml_file_or_mob_says_who_is_a_bystander(play):
    assert build_scenario(mission(FARM, "bystanders = []")).keys == ["pig+villager+zombie"]
    assert build_scenario(mission(FARM, "bystanders = 'Zombie, villager'")).keys == ["pig"]
    hunted = play(mission(FARM, seconds=60), reward="bystander_saved", mobs="pig")
    assert (hunted["outcome"] == WIN).all() and (hunted["reward"] == 1).all()
    with pytest.raises(GladiatorError, match=r"test.toml.*pgi"):
        build_scenario(mission(FARM, "bystanders = 'pgi'"))


def test_a_spawner_brings_the_opponents_and_never_runs_out(play):
    files = mission(SPAWNER.format("Endermite"), spawning="Endermite", seconds=90)
    results = play(files, "attack = 'tap'")
    assert build_scenario(files).keys == ["endermite"] and results["kills"].mean() > 3
    assert set(results["outcome"]) <= {TIMEOUT, DEATH}


def test_far_mobs_that_spawned_naturally_do_not_stand_in_the_way_of_a_win(play):
    results = play(mission(entity("Zombie", 0.5, 4, 6.5), spawning=""), "attack = 'tap'")
    assert (results["outcome"] == WIN).mean() > 0.7 and (
        results["kills"][results["outcome"] == WIN] >= 1
    ).all()


def test_only_the_lineup_is_replaced(tmp_path):
    drawing = SPAWNER.format("Silverfish") + entity("Silverfish", 9.5, 4, 0.5)
    files = mission(drawing, "respawn = true", 120, "Silverfish")
    agent = TabularAgent(Policy.untrained(load_bot("charge")), learning=False)
    series, kills = Series(SimulatedGame(build_scenario(files)), agent, 1), 0
    while not len(series.advance(ticks=20, fights=1)):
        kills = series.fighter.memory.kills
        assert sum(bool(mob.id and mob.persistent) for mob in series.game.world.creatures) <= 1
    assert kills > 5


@pytest.mark.parametrize(
    ("files", "level", "text"),
    [
        (mission(SPAWNER.format("Zombie")), "trap", "<AllowSpawning> is not true"),
        (mission(SPAWNER.format("Zombie"), spawning="Spider"), "trap", "leaves out Zombie"),
        (mission(SPAWNER.format("Slime"), spawning=""), "refused", "Slime is not simulated"),
        (mission(entity("MinecartRideable", 3, 4, 3)), "refused", "MinecartRideable is not simulated"),
    ],
)
def test_check_says_why_nothing_comes(files, level, text):
    assert [found.level for found in check_mission(files) if text in found.describe("")] == [level]


def test_an_environment_lists_bystanders_apart(tmp_path):
    (tmp_path / "farm.xml").write_text(mission(FARM).xml)
    env = gymnasium.make("Gladiator/Duel-v0", mission=str(tmp_path / "farm.xml"), observation="raw")
    for options, mobs, allies in ((None, "zombie", "pig villager"), ({"mob": "pig"}, "pig", "villager")):
        seen, _ = env.reset(seed=0, options=options)
        assert [[one["kind"] for one in seen[key]] for key in ("mobs", "allies")] == [[mobs], allies.split()]
    assert len(gladiator_tui.train("general", mission=str(tmp_path / "farm.xml"), fights=5)[1]) == 5
