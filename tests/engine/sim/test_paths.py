"""Mobs find their way."""

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.sim.fires import light_fire
from gladiator_engine.sim.mobs.footing import corridor_is_clear
from gladiator_engine.sim.mobs.goals import WANDERING, has_path, waypoint_at
from gladiator_engine.sim.mobs.planning import walk_to_cell
from gladiator_engine.sim.mobs.targeting import RETALIATING
from gladiator_engine.sim.movement import yaw_of
from gladiator_engine.sim.simulator import PLAYER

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
    for key in WALKERS[:-2] if obstacle == "lava" else WALKERS:  # whose glow calms the spiders
        for _ in game.seeds(3):
            game.toughen()
            mob = game.chaser(key, targeting=RETALIATING)
            game.tick(300)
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


def test_a_fire_lit_during_the_fight_is_given_room_too(scene):
    game = scene(blocks=[("netherrack", 0, 3, 4, 0, 3, 4)])
    light_fire(game.world, 0, 4, 4)
    zombie = game.chaser("zombie")
    assert walk_to_cell(game.world, zombie, (0, 4, 0), 1.0)
    cells = [waypoint_at(zombie.route, index) for index in range(zombie.route.length)]
    assert min(max(abs(x), abs(z - 4)) for x, _, z in cells) == 2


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


@pytest.mark.parametrize(("x", "cell"), [(3.3, 2.5), (3.31, 3.5)])
def test_a_width_has_32_bits_so_half_of_it_is_just_over_three_tenths(scene, x, cell):
    game = scene("1.8")
    game.place_player(x, 0.5)
    zombie = game.chaser("zombie")
    game.tick()
    assert zombie.steer_x == cell


def test_a_spider_jumps_a_low_wall(scene, rules):
    game = scene(rules, blocks=[("bedrock", -14, 4, 4, 14, 4, 4)])
    spider = game.chaser("spider", z=10.5)
    rises = np.diff(game.trace(lambda: spider.y, 30))
    assert rises.max() == approx(0.42, abs=0.001)


def test_the_same_plan_keeps_its_progress(scene, rules):
    game = scene(rules)
    zombie = game.mob("zombie")
    assert walk_to_cell(game.world, zombie, (4, 4, 4), 1.0)
    zombie.route.index = zombie.route.length
    assert walk_to_cell(game.world, zombie, (4, 4, 4), 0.5)
    assert not has_path(zombie) and zombie.route.pace == 0.5
    assert walk_to_cell(game.world, zombie, (5, 4, 4), 1.0) and has_path(zombie)


@pytest.mark.parametrize(("rules", "start"), [("1.11.2", 0), ("1.8", -3)])
def test_the_new_rules_do_not_search_again_for_the_same_goal(scene, rules, start):
    game = scene(rules)
    zombie = game.mob("zombie")
    walk_to_cell(game.world, zombie, (4, 4, 4), 1.0)
    zombie.x = -2.5
    walk_to_cell(game.world, zombie, (4, 4, 4), 1.0)
    assert waypoint_at(zombie.route, 0)[0] == start


@pytest.mark.parametrize("short_cuts", [True, False])
@pytest.mark.parametrize(
    ("rules", "key", "low", "high"),
    [("1.11.2", "zombie", -13, 11), ("1.11.2", "spider", -12, 10), ("1.8", "zombie", -13, 13)],
)
def test_how_far_from_a_wall_a_mob_walks_straight(scene, short_cuts, rules, key, low, high):
    game = scene(rules) if short_cuts else scene(rules).without_short_cuts()
    clear = []
    for x in range(-14, 15):
        game.restart(0)
        if corridor_is_clear(game.world, game.mob(key, x=x + 0.5), 4, x + 0.5, 8.5):
            clear.append(x)
    assert clear == list(range(low, high + 1))


def test_the_new_rules_give_up_a_waypoint_that_takes_too_long(scene):
    game = scene()
    zombie = game.mob("zombie", x=0.1, z=3.5, follow_range=5, goal=WANDERING, gain=0.23)
    walk_to_cell(game.world, zombie, (1, 4, 3), 0.0)  # at no pace, so that it never arrives
    zombie.route.time_spent = 250
    limit = 60 * np.hypot(0.9, 0.5) / 0.23
    assert game.until(lambda: not has_path(zombie)) == int(limit) - 250 + 2


@pytest.mark.parametrize(("health", "drops"), [(20, True), (10, False)])
def test_a_healthy_mob_drops_further_to_reach_its_target(scene, rules, health, drops):
    game = scene(rules, blocks=[("stone", -1, 4, 5, 1, 8, 7)])
    zombie = game.chaser("zombie", z=6.5, y=9, health=health)
    walk_to_cell(game.world, zombie, (0, 4, 0), 1.0)
    assert (waypoint_at(zombie.route, zombie.route.length - 1)[1] == 4) == drops


@pytest.mark.parametrize("key", ["zombie", "spider", "silverfish", "witch"])
def test_remembered_paths_are_those_of_a_search(scene, rules, key):
    """The player jumps about a small room, so that most paths pass a wall."""
    room = [("bedrock", -6, 3, -6, 6, 9, 6), ("air", -5, 4, -5, 5, 8, 5)]
    tracks = []
    for game in (scene(rules, blocks=room), scene(rules, blocks=room).without_short_cuts()):
        game.toughen()
        mob, track = game.chaser(key, z=4.5, follow_range=9), []
        for x, z in np.random.default_rng(1).uniform(-4.7, 5.7, (150, 2)):
            game.place_player(x, z)
            mob.target = PLAYER
            game.tick(12)
            track.append((mob.x, mob.z))
        tracks.append(np.array(track))
    assert np.ptp(tracks[0], axis=0).min() > 2
    assert tracks[0] == approx(tracks[1], abs=1e-6)
