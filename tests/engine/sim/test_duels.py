"""Players against each other. `benchmarks/fidelity` compares the blows themselves with the game's."""

import math

import numpy as np
import pytest
from pytest import approx

from benchmarks import sides
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import BLOW
from gladiator_engine.game.species import PLAYER_KIND, mob_kind
from gladiator_engine.game.stage import Placement, PlayerStart

FACING = (0.5, 4, 3.0, 180)


def test_each_player_sees_the_others_and_then_the_mobs(scene, rules):
    ally, enemy = (
        PlayerStart(Placement(3.5, 4, 0.5, 90, 45), team="red"),
        PlayerStart(Placement(-3.5, 4, 0.5)),
    )
    game = scene(rules, team="red", others=[ally, enemy])
    game.dummy()
    seen = [one.seen.mobs[: one.seen.mob_slots] for one in game.players]
    assert [mobs["id"].tolist() for mobs in seen] == [[2, 3, 4], [1, 3, 4], [1, 2, 4]]
    assert [mobs["ally"].tolist() for mobs in seen] == [[True, False, False]] * 2 + [[False] * 3]
    assert seen[0]["kind"].tolist() == [PLAYER_KIND, PLAYER_KIND, mob_kind("zombie")]
    assert (seen[0][0].x, seen[0][0].yaw, seen[0][0].pitch, seen[0][0].life) == (3.5, 90, 45, 20)


def test_a_player_cannot_be_summoned():
    with pytest.raises(GladiatorError, match="player"):
        mob_kind("player")


def test_a_walker_is_seen_about_three_ticks_late(scene, rules):
    game = scene(rules, others=[(5.5, 4, -10.5, 0)])
    game.send(1, move=1, turn=0.01)
    game.tick(30)
    walker, copy = game.players[1].seen, game.seen.mobs[0]
    assert game.trace(lambda: (walker.z - copy.z) / 0.2158, 20).mean() == approx(3, abs=0.3)
    assert 0 < walker.yaw - copy.yaw < 6


def test_a_click_and_an_arrow_hit_another_player(scene, rules):
    game = scene(rules, others=[FACING])
    game.tick()
    game.click()
    struck = game.creatures[1].health
    assert struck == {"1.8": 15, "1.11.2": 16}[rules] and game.players[1].last_cause == BLOW
    game.shoot()
    game.tick(3)
    assert game.seen.mobs[0].life == game.players[1].seen.life <= struck - 6


def test_a_dead_players_corpse_goes_after_a_second(scene, rules):
    game = scene(rules, others=[FACING])
    game.creatures[1].health = 1
    game.tick()
    game.click()
    assert (game.seen.mobs[0].life, game.players[0].kills) == (0, 1)
    assert 1 + game.until(lambda: game.seen.mobs[0].id == 0) == 20
    game.restart(1)
    game.tick()
    assert (game.seen.mobs[0].id, game.seen.mobs[0].life) == (2, 20)


@pytest.mark.parametrize("way", ["double tap", "key"])
def test_a_sprint_hit_knocks_further_and_slows_the_attacker(scene, rules, way):
    game = scene(rules, others=[(0.5, 4, 6.5, 180)])
    for move, ticks in ((1, 4), (0, 1), (1, 2)) if way == "double tap" else ((1, 7),):
        game.send(move=move, sprint=way == "key")
        game.tick(ticks)
    game.send(sprint=False)
    game.until(lambda: game.body.z > 3.6)
    speed = game.body.vz
    assert game.body.sprinting
    game.send(tap=True)
    game.tick()
    assert not game.body.sprinting and game.body.vz < 0.75 * speed
    game.tick()
    assert game.players[1].seen.z - 6.5 == approx({"1.8": 0.9, "1.11.2": 0.7}[rules], abs=0.001)


@pytest.mark.parametrize(("plain", "hits"), [(False, 4), (True, 1)])
def test_only_the_plain_hurt_timer_protects_from_quick_clicks(scene, plain, hits):
    game = scene("1.8", items={}, others=[FACING], plain_hurt_timer=plain)
    game.creatures[1].knockback_resistance = 1
    game.tick()
    for _ in range(4):
        game.click()
    assert game.creatures[1].health == 20 - hits


@pytest.mark.parametrize(("plain", "loss"), [(False, 9 * (1 - 6 / 25)), (True, 9 * (1 - 1.5 / 25))])
def test_only_plain_armour_is_pierced_by_a_big_hit(scene, plain, loss):
    game = scene(items={0: "iron_axe", 38: "iron_chestplate"}, others=[FACING], plain_armour=plain)
    game.tick()
    game.click()
    assert 20 - game.creatures[1].health == approx(loss)


def test_no_player_is_always_heard_first(scene):
    game = scene(others=[FACING, (5.5, 4, 0.5, 0)])
    orders = game.trace(lambda: game.world.turns[:3].tolist(), 3000)
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert counts == approx([500] * 6, abs=4 * math.sqrt(500))


@pytest.mark.parametrize("plain", [False, True])
def test_neither_side_wins_more_often(rules, plain):
    first, second = sides.wins(rules, plain=plain, fights=5000)
    assert first + second > 4000 and abs(first - second) < 4 * math.sqrt(first + second)
