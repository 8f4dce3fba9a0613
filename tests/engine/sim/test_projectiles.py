"""Arrows, fireballs and blasts."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.game.rules import EASY, FIRE_RESISTANCE, HARD
from gladiator_engine.sim.effects import add_effect


def shares(values):
    return {value: count / len(values) for value, count in Counter(values).items()}


def arrow_damages(game, distance, draw, tries):
    damages = []
    for _ in game.seeds(tries):
        victim = game.mob("creeper", z=0.5 + distance, no_ai=True)
        game.shoot(draw)
        game.tick(6)
        damages.append(20 - victim.health)
    return shares([damage for damage in damages if damage])


@pytest.mark.parametrize(
    ("draw", "speed"), [(3, 0.3225), (4, 0.44), (8, 0.96), (12, 1.56), (16, 2.24), (20, 3.0), (40, 3.0)]
)
def test_the_draw_sets_the_speed(scene, rules, draw, speed):
    game, first_moves = scene(rules), []
    for _ in game.seeds(40):
        game.shoot(draw)
        first_moves.append(game.world.projectiles[0].z - 0.5)
    assert np.mean(first_moves) == approx(speed, rel=0.004)
    assert np.std(first_moves) == approx(0.0075 * speed, rel=0.35)


def test_a_short_draw_or_an_empty_quiver_fires_nothing(scene):
    for game, draw in ((scene(), 2), (scene(items={1: "bow"}), 20)):
        game.shoot(draw)
        assert game.world.projectile_count == 0


@pytest.mark.parametrize(("draw", "damage"), [(4, 1), (8, 2), (12, 4), (16, 5), (19, 6)])
def test_point_blank(scene, rules, draw, damage):
    assert arrow_damages(scene(rules), 0.9, draw, 10) == {damage: 1}


@pytest.mark.parametrize(
    ("distance", "chances"), [(0.9, (0.1, 0.2, 0.2, 0.2, 0.2, 0.1)), (14, (0.2, 0.2, 0.2, 0.2, 0.2))]
)
def test_a_full_draw_is_critical(scene, distance, chances):
    assert arrow_damages(scene(), distance, 20, 1000) == approx(dict(enumerate(chances, 6)), abs=0.04)


def test_a_level_shot_drops(scene):
    game = scene(hall=False)
    arrow = game.launch("arrow", game.player, (0, 10, 0), (0, 0, 3))
    z, y = game.trace(lambda: (arrow.z, arrow.y), 8).T
    assert 10 - np.interp([10, 20], z, y) == approx([0.205, 0.993], abs=1e-3)
    assert (np.searchsorted(z, [10, 20]) + 1).tolist() == [4, 7]


def test_a_release_as_the_slot_changes_fires_and_a_change_alone_does_not(scene, rules):
    for commands, arrows in (({"slot": 0, "use": 0}, 63), ({"slot": 0}, 64)):
        game = scene(rules)
        game.send(slot=1, use=1)
        game.tick(20)
        game.send(**commands)
        game.tick(2)
        game.send(use=0)
        game.tick(2)
        assert game.seen.arrows == arrows


@pytest.mark.parametrize(("rules", "side", "rise"), [("1.11.2", 0, True), ("1.8", -0.16, False)])
def test_where_an_arrow_starts_and_what_it_inherits(scene, rules, side, rise):
    game = scene(rules)
    game.send(slot=1, use=1)
    game.tick(3)
    game.send(jump=True)
    game.tick()
    game.send(use=0)
    game.tick(2)
    arrow = game.world.projectiles[0]
    assert arrow.x - 0.5 == approx(side, abs=0.02) and (arrow.vy > 0.2) == rise


def test_a_refused_arrow_bounces(scene):
    game = scene()
    mob = game.dummy(hurt_timer=20, last_hit=20)
    arrow = game.launch("arrow", game.player, (0.5, 5, 1), (0, 0, 3), strength=2)
    game.tick()
    assert mob.health == 20 and arrow.vz == approx(-0.3 * 0.99)


@pytest.mark.parametrize(("rules", "passes"), [("1.11.2", True), ("1.8", False)])
def test_arrows_and_corpses(scene, rules, passes):
    game = scene(rules)
    game.mob("zombie", health=0)
    arrow = game.launch("arrow", game.player, (0.5, 5, 1), (0, 0, 3), strength=2)
    game.tick()
    assert (arrow.vz > 0) == passes


def test_a_stuck_arrow_is_picked_up_until_it_rots(scene):
    for wait, arrows in ((20, 64), (1220, 63)):
        game = scene(pitch=20)
        game.shoot()
        game.tick(wait)
        assert game.seen.arrows == 63
        game.send(move=1)
        game.tick(30)
        assert game.seen.arrows == arrows


@pytest.mark.parametrize(("height", "jumps", "arrows"), [(6.2, False, 65), (7.2, False, 64), (7.2, True, 65)])
def test_an_arrow_overhead_is_picked_up_only_within_reach(scene, height, jumps, arrows):
    game = scene(blocks=[("stone", 0, 4, 1, 0, 11, 1)])
    game.launch("arrow", game.player, (0.5, height, 0.9), (0, 0, 1))
    game.tick(20)
    game.send(jump=jumps)
    game.tick(20)
    assert game.seen.arrows == arrows


def test_an_arrow_beyond_a_jump_is_picked_up_by_a_player_who_gets_up_to_it(scene):
    game = scene(blocks=[("stone", 0, 4, 1, 0, 11, 1)])
    game.launch("arrow", game.player, (0.5, 10, 0.9), (0, 0, 1))
    game.tick(20)
    assert game.seen.arrows == 64
    game.place_player(0.5, 0.5, y=9)
    game.tick(2)
    assert game.seen.arrows == 65


def test_a_skeletons_arrow(scene):
    game, damages = scene(), []
    for _ in game.seeds(1500):
        game.chaser("skeleton", z=1.9, rolled=True, speed=0)
        game.tick(21)
        damages.append(game.lost)
    assert [shares(damages)[damage] for damage in (3, 4, 5)] == approx([0.095, 0.753, 0.152], abs=0.03)


def creeper_blast(game, distance, **fields):
    game.restart(0)
    game.toughen().mob("creeper", z=0.5 + distance, fuse=29, fuse_direction=1, **fields)
    game.tick()
    return game.lost


@pytest.mark.parametrize(
    ("rules", "damages"), [("1.11.2", [43, 33, 24, 16, 10, 5, 1, 0]), ("1.8", [49, 37, 27, 19, 11, 5, 1, 0])]
)
def test_a_creepers_blast(scene, rules, damages):
    for game in (scene(rules), scene(rules).without_short_cuts()):
        assert [creeper_blast(game, distance) for distance in range(8)] == damages


def test_difficulty_and_a_charge_scale_a_blast(scene):
    game = scene()
    assert creeper_blast(game, 6, charged=True) == 32
    for difficulty, damage in ((EASY, 9), (HARD, 24)):
        game.world.difficulty = difficulty
        assert creeper_blast(game, 3) == damage


def test_cover_weakens_a_blast(scene):
    low, high = (
        creeper_blast(scene(blocks=[(one, -3, 4, 1, 3, 4, 1)]), 3) for one in ("stone_slab", "stone")
    )
    assert high == 1 < low < 16


def test_a_blast_throws_the_player(scene):
    game = scene()
    game.mob("creeper", z=4.5, fuse=29, fuse_direction=1)
    game.tick()
    along = np.array([1.62, -4]) / np.hypot(1.62, 4) / 3
    assert (game.body.y - 4, game.body.z - 0.5) == approx((0.3608 + along[0], -0.4 + along[1]), abs=1e-3)


@pytest.mark.parametrize(
    ("block", "griefing", "left"), [("dirt", 1, "air"), ("dirt", 0, "dirt"), ("obsidian", 1, "obsidian")]
)
def test_a_blast_breaks_soft_blocks_until_the_next_fight(scene, block, griefing, left):
    game = scene(blocks=[(block, -2, 3, 6, 2, 3, 10)])
    game.world.mob_griefing = griefing
    creeper_blast(game, 8)
    assert game.block(0, 3, 8) == left
    game.restart(0)
    assert game.block(0, 3, 8) == block


def far_ghast(game):
    return game.mob("ghast", z=10.5, no_ai=True)


@pytest.mark.parametrize(("rules", "damages"), [("1.11.2", [10, 6, 3]), ("1.8", [11, 7, 3])])
def test_a_ghasts_blast(scene, rules, damages):
    game = scene(rules)
    for distance, damage in zip((0.5, 1, 1.5), damages, strict=True):
        game.restart(0)
        game.launch("fireball", far_ghast(game), (0.5, 4, 0.5 + distance), (0, -0.2, 0))
        game.tick()
        assert game.damage["blast"] == damage


def test_a_direct_hit_merges_with_its_blast_and_does_not_ignite(scene):
    game = scene()
    game.world.mob_griefing = False
    game.launch("fireball", far_ghast(game), (0.5, 5, 1.7), (0, 0, -1))
    game.tick(40)
    assert game.damage == {"fire": 6}


def test_a_ghasts_blast_lights_a_third_of_the_floor_that_it_reaches(scene):
    game, lit = scene(), []
    for _ in game.seeds(200):
        game.launch("fireball", far_ghast(game), (5.5, 4.5, 5.5), (0, -1, 0))
        game.tick()
        lit.append(game.block(5, 4, 5) == "fire")
    assert np.mean(lit) == approx(1 / 3, abs=0.1)


def test_a_fireball_gathers_speed(scene):
    game = scene(hall=False)
    shot = game.launch("fireball", far_ghast(game), (0, 20, 0), (0, 0, 0), thrust_z=0.1)
    z = game.trace(lambda: shot.z, 150)
    assert (np.searchsorted(z, [5, 10, 20]) + 1).tolist() == [12, 17, 25]
    assert shot.vz == approx(1.9, abs=0.01)


def test_a_fireball_goes_with_its_shooter(scene):
    game = scene(hall=False)
    ghast = far_ghast(game)
    game.launch("fireball", ghast, (0, 20, 0), (0, 0, 0), thrust_z=0.1)
    ghast.health = 0
    assert game.until(lambda: game.world.projectile_count == 0) == 20


@pytest.mark.parametrize("by_arrow", [False, True])
def test_a_fireball_struck_back_kills_the_ghast(scene, rules, by_arrow):
    game = scene(rules)
    ghast = far_ghast(game)
    game.launch("fireball", ghast, (0.5, 5.2, 4), (0, 0, 0), thrust_z=0)
    game.shoot() if by_arrow else game.click()
    game.tick(10)
    assert (ghast.health, game.world.players[0].kills, game.lost) == (0, 1, 0)


@pytest.mark.parametrize(("resistant", "lost"), [(False, 5 + 4), (True, 0)])
def test_a_blazes_shot_and_its_burn(scene, rules, resistant, lost):
    game = scene(rules)
    if resistant:
        add_effect(game.player, FIRE_RESISTANCE, 1000, 1)
    game.launch("small_fireball", game.mob("blaze", z=9, no_ai=True), (0.5, 5, 1.7), (0, 0, -1))
    game.tick(200)
    assert game.lost == lost


def test_a_blazes_shot_lights_the_floor_and_cannot_be_struck(scene):
    game = scene()
    game.launch(
        "small_fireball", game.mob("blaze", z=9, no_ai=True), (0.5, 5.6, 2.5), (0, 0, 0), thrust_y=-0.1
    )
    game.click()
    game.tick(10)
    assert game.block(0, 4, 2) == "fire"
