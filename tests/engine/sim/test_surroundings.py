"""Ladders, cobwebs, soul sand and cactus, against values worked out from the rules, and ways out of water."""

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.missions.blocks import make_block
from gladiator_engine.sim import cheats

LADDER = (("stone", 0, 4, 3, 0, 9, 3), ("ladder", 0, 4, 2, 0, 9, 2))


@pytest.mark.parametrize(("rules", "thickness"), [("1.8", 2 / 16), ("1.11.2", 3 / 16)])
def test_a_ladder_is_climbed_by_pushing_and_holds_a_player_who_sneaks(scene, rules, thickness):
    game = scene(rules, blocks=LADDER)
    game.send(move=1)
    game.tick(25)
    assert np.diff(game.trace(lambda: game.body.y, 25)) == approx(0.1176)
    assert game.body.z == approx(3 - thickness - 0.3)
    game.send(move=0, crouch=True)
    game.tick(12)
    assert np.ptp(game.trace(lambda: game.body.y, 10)) == 0 and game.body.y > 8
    game.send(crouch=False)
    assert np.diff(game.trace(lambda: game.body.y, 10))[3:] == approx(-0.15)
    game.tick(40)
    assert game.body.y == 4 and game.lost == 0


def test_a_cobweb_slows_all_but_spiders(scene, rules):
    game = scene(rules, blocks=[("web", -5, 4, -1, 5, 4, 12)])
    zombie, spider = game.chaser("zombie", -3.5, 10.5), game.chaser("spider", 3.5, 10.5)
    game.send(move=1)
    game.tick(10)
    assert np.diff(game.trace(lambda: game.body.z, 20)) == approx(0.25 * 0.098, abs=1e-6)
    assert zombie.z > 10 and spider.z < 7


def test_soul_sand_is_low_and_slow(scene, rules):
    game = scene(rules, blocks=[("soul_sand", 0, 3, 0, 0, 3, 12)])
    game.send(move=1)
    game.tick(20)
    steps = np.diff(game.trace(lambda: game.body.z, 40))
    assert game.body.y == 3.875 and 20 * steps.max() == approx(2.508, abs=0.02) and 20 * steps.min() < 2.2


def test_a_cactus_hurts_a_malmo_player_on_every_tick_and_mobs_walk_round_it(scene):
    game = scene(blocks=[("cactus", 0, 4, 2, 0, 5, 2)])
    game.send(move=1)
    game.until(lambda: game.lost > 0)
    assert len(game.changes(lambda: game.lost, 8)) == 8 and list(game.damage) == ["thorns"]
    game.restart(0)
    zombie = game.chaser("zombie", z=6.5)
    game.until(lambda: game.lost > 0)
    assert zombie.health == 20


def test_a_swimmer_climbs_out_over_a_bank(scene, rules):
    game = scene(rules, blocks=[("stone", -3, 4, -3, 3, 6, 14), ("water", -2, 4, -2, 2, 6, 2)])
    game.send(move=1, jump=True)
    game.until(lambda: game.body.z > 3.5)
    assert game.body.y >= 7


def test_a_zombie_crosses_a_moat(scene):
    game = scene(blocks=[("water", -14, 3, 3, 14, 3, 4)])
    game.chaser("zombie", z=7.5)
    game.until(lambda: game.lost > 0)


def test_water_set_by_a_command_breaks_a_fall_drowns_and_hurts_a_blaze(scene, rules):
    game = scene(rules, y=10)
    water = cheats.block_index(game, make_block("water"))
    cheats.fill_cells(game.worlds, -3, 4, -3, 3, 6, 3, water, cheats.ANY_BLOCK)
    blaze = game.mob("blaze", z=2.5, no_ai=True)
    game.tick(370)
    assert game.damage == {"drowning": 4} and blaze.id == 0
