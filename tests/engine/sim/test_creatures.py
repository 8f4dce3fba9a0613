"""Animals, villagers and the monsters beyond the twelve."""

import numpy as np
import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import EASY, HARD, HUNGRY, SLOWNESS, WITHER
from gladiator_engine.game.species import MOB_KEYS, STUDY_MOBS
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.opponents import parse_groups
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.sim.state.creatures import NOBODY


def keys(game):
    return [MOB_KEYS[mob.kind] for mob in list(game.creatures)[1:] if mob.health > 0]


def test_all_is_still_the_twelve_and_1_8_has_no_husk_or_stray():
    assert [MOB_KEYS[kind] for (kind,) in parse_groups("all")] == list(STUDY_MOBS) == sorted(STUDY_MOBS)
    for key in ("husk", "stray"):
        with pytest.raises(GladiatorError, match=f"Minecraft 1.8 has no {key}"):
            build_scenario(find_mission("duel"), rules="1.8", mobs=f"zombie+{key}")
    assert build_scenario(find_mission("duel"), rules="1.8", mobs="wither_skeleton,zombie_villager,pig")


@pytest.mark.parametrize(
    ("key", "effect", "ticks"),
    [("husk", HUNGRY, 140), ("wither_skeleton", WITHER, 200), ("stray", SLOWNESS, 600)],
)
def test_a_hit_gives_its_effect(scene, key, effect, ticks):
    game = scene().toughen()
    game.chaser(key, rolled=key == "stray")
    game.until(lambda: game.lost > 0)
    assert game.player.affected == 1 << effect and game.player.effect_ticks[effect] == ticks - 1


@pytest.mark.parametrize("key", ["pig", "cow", "mooshroom", "sheep", "chicken", "horse", "rabbit"])
def test_an_animal_runs_when_hit_and_never_hits_back(scene, rules, key):
    game = scene(rules, items={}, pitch=30)
    mob = game.mob(key, z=2.5, attacker=0, retaliated=False)
    places = game.trace(lambda: (mob.x, mob.z), 100)
    assert np.hypot(*np.diff(places, axis=0).T).sum() > 4 and game.lost == 0 and mob.target == NOBODY


def test_a_rabbit_hops_away_from_a_player(scene):
    game = scene()
    mob = game.mob("rabbit")
    heights = game.trace(lambda: mob.y, 200)
    assert np.hypot(mob.x - 0.5, mob.z - 0.5) > 8 and 4.5 < heights.max() < 6


@pytest.mark.parametrize(("difficulty", "left"), [(EASY, ["zombie"]), (HARD, ["zombie", "zombie_villager"])])
def test_a_zombie_hunts_a_villager_which_may_rise_again(scene, rules, difficulty, left):
    game = scene(rules)
    game.world.difficulty = difficulty
    game.place_player(25, 0.5)  # outside the hall
    game.mob("zombie")
    game.mob("villager", z=8.5, speed=0)
    game.until(lambda: "villager" not in keys(game), 800)
    assert keys(game) == left


def test_a_pigman_leaves_a_villager_alone_and_a_wolf_prefers_a_sheep(scene):
    game = scene()
    game.place_player(25, 0.5)
    pigman, _ = game.mob("zombie_pigman", x=-9.5), game.mob("villager", x=-9.5, z=8.5, speed=0)
    wolf, _ = game.mob("wolf", speed=0), game.mob("skeleton", z=6.5, no_ai=True)
    sheep = game.mob("sheep", z=12.5, speed=0)
    game.tick(300)
    assert pigman.target == NOBODY and wolf.target == sheep.index


def test_an_enderman_minds_a_stare_and_dodges_arrows(scene):
    game = scene(pitch=-5.3)
    mob = game.mob("enderman", z=10.5)
    assert game.until(lambda: mob.target == 0) == 5

    game = scene()
    mob = game.mob("enderman", z=6.5, speed=0)
    game.shoot()
    game.tick(3)
    assert mob.health == 40 and mob.target == NOBODY and np.hypot(mob.x - 0.5, mob.z - 6.5) > 2
