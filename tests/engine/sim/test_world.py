"""Blocks: walls, slabs, fences, ice, falls, fire, lava and mining."""

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.game.rules import FIRE_RESISTANCE
from gladiator_engine.sim.effects import add_effect


def walk(game, ticks=40, **commands):
    game.send(move=1, **commands)
    game.tick(ticks)
    return game.body.z, game.body.y


def across(block, z=2, low=4, high=4, deep=1):
    return block, -14, low, z, 14, high, z + deep - 1


def test_a_slab_is_stepped_on_and_a_block_needs_a_jump(scene, rules):
    assert walk(scene(rules, blocks=[across("stone_slab", deep=12)]))[1] == 4.5
    game = scene(rules, blocks=[across("stone", deep=12)])
    assert walk(game) == approx((1.7, 4))
    walk(game, 5, jump=True)
    assert walk(game, 20, jump=False)[1] == 5


def test_a_fence_cannot_be_jumped_but_can_be_seen_and_struck_over(scene, rules):
    game = scene(rules, blocks=[across("fence")])
    assert walk(game, 100, jump=True)[0] == approx(2.375 - 0.3)
    walk(game, 12, jump=False)
    zombie = game.mob("zombie", z=4.0, speed=0)
    game.until(lambda: zombie.target == 0)
    game.click()
    assert zombie.health < 20


def test_a_ceiling_cuts_a_jump_short(scene):
    game = scene(blocks=[("stone", 0, 6, 0, 0, 6, 0)])
    game.send(jump=True)
    assert game.trace(lambda: game.body.y, 5).max() == approx(4.2)


def test_sneaking_stops_at_an_edge(scene):
    game = scene(blocks=[("stone", 0, 4, 0, 0, 4, 0)], y=5)
    game.tick(3)
    z, y = walk(game, crouch=True)
    assert 1.2 < z < 1.3 and y == 5
    assert walk(game, crouch=False)[1] == 4


def test_ice_is_slippery(scene):
    game = scene(blocks=[across("ice", z=-14, low=3, high=3, deep=29)])
    z = walk(game)[0]
    game.client.forward = game.client.wanted_forward = 0
    game.tick(60)
    assert game.body.z - z > 1.5


@pytest.mark.parametrize(("height", "lost"), [(3, 0), (4, 1), (7, 4), (10, 7), (24, 20)])
def test_falls(scene, rules, height, lost):
    game = scene(rules, hall=False, y=4 + height, items={36: "diamond_boots"})
    zombie, blaze = (game.mob(key, x=50, y=4 + height, on_ground=False, vy=0) for key in ("zombie", "blaze"))
    game.tick(40)
    assert (game.lost, 20 - zombie.health, blaze.health) == (lost, lost, 20)


def test_the_void_kills(scene):
    game = scene(hall=False, blocks=[("air", -1, 0, -1, 1, 3, 1)])
    game.until(lambda: game.seen.life == 0)
    assert game.damage == {"fall": 20}


def test_a_head_in_a_block_suffocates(scene):
    game = scene(blocks=[("stone", 0, 5, 0, 0, 5, 0)])
    game.tick(5)
    assert game.damage == {"crush": 5}


FIRE = [across("netherrack", z=0, low=3, high=3, deep=5), across("fire", z=0, deep=5)]


@pytest.mark.parametrize(("move", "ticks"), [(0, 20), (0.5, 11)])
def test_fire_hurts_every_tick_and_ignites_after_a_while(scene, move, ticks):
    game = scene(blocks=FIRE).toughen()
    game.client.forward = game.client.wanted_forward = move
    assert game.until(lambda: game.player.fire > 0) == approx(ticks, abs=1)
    assert game.lost == game.world.tick
    game.place_player(0.5, -5.5)
    game.send(move=0)
    before = game.lost
    game.tick(200)
    assert game.lost - before in (7, 8)


def test_only_fireproof_mobs_stand_in_fire(scene, rules):
    game = scene(rules, blocks=FIRE)
    mobs = [game.dummy(key, x=3 * x) for x, key in enumerate(("blaze", "zombie_pigman", "zombie"), 1)]
    game.tick(20)
    assert [mob.health for mob in mobs] == [20, 20, approx(20 - 3 * 0.92, abs=0.2)]


def test_a_fire_burns_out_unless_it_stands_on_netherrack(scene):
    game = scene(blocks=[("fire", -10, 4, 5, 9, 4, 14), ("netherrack", -10, 3, 5, -10, 3, 5)])
    burning = game.trace(lambda: game.world.fire_count, 2000)
    assert burning.sum() / 199 == approx(440, abs=30) and burning[-1] == 0
    assert (game.block(0, 4, 10), game.block(-10, 4, 5)) == ("air", "fire")


POOL = [("lava", -3, 3, 2, 3, 3, 5)]


def test_lava_kills_in_a_quarter_of_a_second(scene, rules):
    game = scene(rules, blocks=POOL)
    game.send(move=1)
    game.until(lambda: game.player.in_lava)
    assert game.until(lambda: game.player.health == 0) <= 5 and game.damage == {"fire": 20}


def test_lava_is_slow_and_can_be_climbed_out_of(scene, rules):
    game = scene(rules, blocks=POOL)
    add_effect(game.player, FIRE_RESISTANCE, 1000, 1)
    game.send(move=1)
    game.until(lambda: game.body.y == 3)
    game.tick(10)
    assert np.diff(game.trace(lambda: game.body.z, 2)) == approx([0.0392], abs=1e-3)
    game.send(jump=True)
    game.until(lambda: game.body.z > 7)
    assert game.player.fire > 250 and game.lost == 0


def test_a_mob_can_be_knocked_into_lava(scene, rules):
    game = scene(rules, blocks=POOL)
    zombie = game.dummy(z=1.8)
    game.click()
    game.until(lambda: zombie.health == 0, 100)


@pytest.mark.parametrize(("mode", "block"), [("Survival", "air"), ("Adventure", "grass")])
def test_a_held_key_digs(scene, rules, mode, block):
    game = scene(rules, hall=False, pitch=90, mode=mode)
    game.send(attack=1)
    game.tick(17)
    assert game.block(0, 3, 0) == "grass"
    game.tick(10)
    assert game.block(0, 3, 0) == block and game.body.y == (3 if block == "air" else 4)


def test_taps_dig_nothing_and_bedrock_never_gives(scene):
    game = scene(hall=False, pitch=90)
    for _ in range(30):
        game.click()
    assert game.body.y == 4
    game = scene(pitch=90)
    game.send(attack=1)
    game.tick(10_000)
    assert game.body.y == 4
