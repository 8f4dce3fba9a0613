"""Mobs find their way."""

import numpy as np
import pytest
from pytest import approx

from engine.sim.mobs.targeting import RETALIATING
from engine.sim.movement import yaw_of
from engine.sim.state import PLAYER

WALKERS = ("zombie", "creeper", "skeleton", "silverfish", "endermite", "wolf", "cave_spider", "spider")
OBSTACLES = {
    "pillar": [("stone", -1, 4, 3, 1, 11, 5)],
    "wall": [("stone", -3, 4, 4, 3, 11, 4)],
    "doorway": [("stone", -14, 4, 4, 14, 11, 4), ("air", 3, 4, 4, 4, 5, 4)],
    "pocket": [("stone", -2, 4, 6, 2, 11, 9), ("air", -1, 4, 7, 1, 11, 9)],
    "fence": [("fence", -3, 4, 4, 3, 4, 4)],
    "ledge": [("stone", -14, 4, 3, 14, 4, 5)],
    "slabs": [("stone_slab", -14, 4, 2, 14, 4, 6)],
    "lava": [("lava", -3, 3, 3, 3, 3, 5)],
    "pit": [("air", -3, 0, 3, 3, 3, 5)],
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_every_walker_gets_past(scene, rules, obstacle):
    game = scene(rules, blocks=OBSTACLES[obstacle])
    for key in WALKERS:
        for _ in game.seeds(3):
            game.toughen()
            mob = game.chaser(key, targeting=RETALIATING)
            for _ in range(30):
                mob.target = PLAYER  # or the glow of lava would calm a spider
                game.tick(10)
            assert game.lost > 0, key
            assert mob.id == 0 or mob.traits.climbs or mob.health == mob.traits.health, key


def test_a_fenced_in_mob_stays_in(scene, rules):
    game = scene(rules, blocks=[("fence", -2, 4, 6, 2, 4, 10), ("air", -1, 4, 7, 1, 4, 9)])
    zombie = game.chaser("zombie")
    assert game.trace(lambda: zombie.z, 300).min() > 6.9


@pytest.mark.parametrize(("rules", "burnt"), [("1.11.2", False), ("1.8", True)])
def test_only_the_new_rules_walk_round_fire(scene, rules, burnt):
    game = scene(rules, blocks=[("netherrack", -1, 3, 4, 1, 3, 4), ("fire", -1, 4, 4, 1, 4, 4)])
    zombie = game.chaser("zombie")
    game.until(lambda: game.lost > 0)
    assert (zombie.health < 20) == burnt


@pytest.mark.parametrize(("rules", "limit"), [("1.11.2", 90), ("1.8", 30)])
def test_turning_is_limited(scene, rules, limit):
    game = scene(rules)
    zombie = game.chaser("zombie", z=-8.5)
    assert np.abs(game.trace(lambda: yaw_of(zombie), 2)) == approx([180 - limit, 180 - 2 * limit], abs=1)


@pytest.mark.parametrize(("rules", "cell"), [("1.11.2", (3.5, 3.5)), ("1.8", (2.5, 2.5))])
def test_a_mob_heads_for_the_middle_of_a_cell(scene, rules, cell):
    game = scene(rules)
    game.place_player(3.1, 3.1)
    zombie = game.chaser("zombie", x=-5.5, z=9.5)
    game.tick()
    assert (zombie.steer_x, zombie.steer_z) == cell
