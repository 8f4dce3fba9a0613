"""Walking, jumping and being thrown, against values worked out from the game's rules."""

import pytest
from pytest import approx

from gladiator_engine.game.rules import SLOWNESS, SPEED
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.mobs.targeting import RETALIATING
from gladiator_engine.sim.spawning import make_baby


def metres_a_second(game, body, settle=30, over=12):
    game.tick(settle)
    x, z = body.x, body.z
    game.tick(over)
    return ((body.x - x) ** 2 + (body.z - z) ** 2) ** 0.5 * 20 / over


def double_tap(game):
    for move, ticks in ((1, 4), (0, 1), (1, 3)):
        game.send(move=move)
        game.tick(ticks)


@pytest.mark.parametrize(
    ("commands", "speed"),
    [({}, 4.317), ({"strafe": 1}, 4.405), ({"crouch": True}, 1.295), ({"slot": 1, "use": 1}, 0.863)],
)
def test_steady_speeds(scene, rules, commands, speed):
    game = scene(rules, hall=False)
    game.send(move=1, **commands)
    assert metres_a_second(game, game.body) == approx(speed, abs=1e-3)


@pytest.mark.parametrize(("effect", "speed"), [(SLOWNESS, 3.670), (SPEED, 5.181)])
def test_potions_change_the_pace(scene, effect, speed):
    game = scene(hall=False)
    add_effect(game.player, effect, 1000, 1)
    game.send(move=1)
    assert metres_a_second(game, game.body) == approx(speed, abs=1e-3)


@pytest.mark.parametrize(("jump", "speed"), [(False, 5.612), (True, 7.127)])
def test_a_double_tap_sprints(scene, jump, speed):
    game = scene(hall=False)
    double_tap(game)
    game.send(jump=jump)
    assert metres_a_second(game, game.body, settle=72) == approx(speed, abs=1e-3)


def test_a_sprint_needs_food_and_ends_at_a_wall(scene):
    game = scene()
    double_tap(game)
    assert game.body.sprinting
    game.tick(60)
    assert game.body.z == approx(14.7) and not game.body.sprinting
    game.restart(0)
    game.world.players[0].food = 6
    double_tap(game)
    assert not game.body.sprinting


def test_setting_off(scene):
    game = scene()
    game.client.forward = game.client.wanted_forward = 1
    distances = game.trace(lambda: game.body.z - 0.5, 10)
    assert distances[[0, 1, 4, 9]] == approx([0.098, 0.2495, 0.8323, 1.8996], abs=1e-4)


@pytest.mark.parametrize(("rules", "distance"), [("1.11.2", 0.256), ("1.8", 0.253)])
def test_coasting(scene, rules, distance):
    game = scene(rules)
    game.send(move=1)
    game.tick(40)
    z, game.client.forward, game.client.wanted_forward = game.body.z, 0, 0
    game.tick(20)
    assert game.body.z - z == approx(distance, abs=1e-3)


@pytest.mark.parametrize(("rules", "peak"), [("1.11.2", 1.2522), ("1.8", 1.2492)])
def test_a_jump(scene, rules, peak):
    game = scene(rules)
    game.send(jump=True)
    heights = game.trace(lambda: game.body.y - 4, 13)
    assert heights[5] == heights.max() == approx(peak, abs=1e-4)
    assert heights[10] > 0 == heights[11] < heights[12]


@pytest.mark.parametrize(
    ("key", "fields", "speed"),
    [
        ("zombie", {}, 2.284),
        ("creeper", {}, 2.698),
        ("silverfish", {}, 2.698),
        ("endermite", {}, 2.698),
        ("zombie_pigman", {"anger": 400}, 3.385),
        ("skeleton", {}, 3.885),
        ("spider", {}, 3.885),
        ("cave_spider", {}, 3.885),
        ("wolf", {}, 3.885),
    ],
)
def test_chasing_speeds(scene, rules, key, fields, speed):
    game = scene(rules)
    mob = game.chaser(key, z=14.0, **fields)
    assert metres_a_second(game, mob, settle=20, over=5) == approx(speed, abs=3e-3)


def test_a_baby_zombie_outruns_the_player(scene):
    game = scene()
    mob = game.chaser("zombie", z=13.5)
    make_baby(mob)
    assert metres_a_second(game, mob, settle=20, over=5) == approx(5.139, abs=1e-3)


@pytest.mark.parametrize(
    ("rules", "sprinting", "peak", "moves", "lands", "rests"),
    [
        ("1.11.2", False, 0.965, 10, 1.788, 1.989),
        ("1.11.2", True, 1.153, 11, 3.293, 3.616),
        ("1.8", False, 0.965, 10, 1.788, 1.984),
        ("1.8", True, 1.485, 13, 4.599, 4.939),
    ],
)
def test_knockback(scene, rules, sprinting, peak, moves, lands, rests):
    game = scene(rules)
    victim = game.dummy()
    game.send(tap=True)
    game.tick()
    game.player.sprinting = sprinting
    game.tick()
    assert game.flight(victim) == approx((peak, moves, 2.5 + lands), abs=1e-3)
    game.tick(20)
    assert victim.z - 2.5 == approx(rests, abs=1e-3)


def test_a_zombie_keeps_steering_as_it_is_knocked_back(scene):
    game = scene()
    zombie = game.chaser("zombie", targeting=RETALIATING)  # which a hit does not interrupt
    game.until(lambda: zombie.z < 3.3)
    game.send(tap=True)
    game.tick()
    z = zombie.z
    game.tick()
    assert game.flight(zombie)[2] - z == approx(1.256, abs=1e-3)


@pytest.mark.parametrize(("rules", "lifted"), [("1.11.2", False), ("1.8", True)])
def test_only_the_old_rules_lift_a_victim_in_the_air(scene, rules, lifted):
    game = scene(rules)
    victim = game.dummy()
    game.send(tap=True)
    game.tick()
    victim.y, victim.on_ground = 4.3, False
    game.tick()
    assert victim.health < 20 and (victim.y > 4.3) == lifted


def test_a_leap(scene):
    game = scene()
    wolf = game.chaser("wolf", z=4.0, speed=0)
    game.until(lambda: not wolf.on_ground)
    assert game.flight(wolf) == approx((1.153, 11, 4.0 - 1.882), abs=1e-3)


@pytest.mark.parametrize(("rules", "moved"), [("1.11.2", True), ("1.8", False)])
def test_bodies_push_apart_but_the_old_rules_spare_the_player(scene, rules, moved):
    game = scene(rules)
    mob = game.dummy(z=0.8)
    game.tick(20)
    assert mob.z - game.body.z > 0.6 and (game.body.z < 0.5) == moved


@pytest.mark.parametrize(("rules", "hurts"), [("1.11.2", True), ("1.8", False)])
def test_a_crowd_crushes(scene, rules, hurts):
    game = scene(rules)
    crowd = [game.mob("zombie", z=9.5, follow_range=0) for _ in range(30)]
    game.tick(3)
    assert any(mob.health < 20 for mob in crowd) == hurts
