"""Whom mobs go after: noticing, retaliating, forgetting, neutrality and calls for help."""

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.game.rules import HARD
from gladiator_engine.sim.mobs.goals import ATTACKING, FLEEING
from gladiator_engine.sim.mobs.targeting import NOTICING
from gladiator_engine.sim.simulator import PLAYER
from gladiator_engine.sim.state.creatures import NOBODY

SCREEN = [("bedrock", -14, 4, 4, 14, 11, 4)]


def targets(game, mob, ticks):
    return set(game.trace(lambda: mob.target, ticks).tolist())


def test_a_mob_notices_at_a_check_after_28_ticks_on_average(scene, rules):
    game, waits = scene(rules), []
    for _ in game.seeds(1000):
        mob = game.mob("zombie", z=10.5)
        waits.append(game.until(lambda mob=mob: mob.target == PLAYER))
    assert np.mean(waits) == approx(28, abs=2.5) and {wait % 3 for wait in waits} == {1}


@pytest.mark.parametrize(
    ("distance", "crouch", "noticed"), [(15.5, False, True), (16.5, False, False), (13.5, True, False)]
)
def test_follow_range(scene, rules, distance, crouch, noticed):
    game = scene(rules, hall=False)
    game.send(crouch=crouch)
    game.tick(2)
    mob = game.mob("creeper", z=0.5 + distance, speed=0)
    assert (PLAYER in targets(game, mob, 200)) == noticed


@pytest.mark.parametrize(("rules", "noticed"), [("1.11.2", True), ("1.8", False)])
def test_the_old_rules_overlook_a_player_far_above(scene, rules, noticed):
    game = scene(rules, blocks=[("glass", 0, 9, 0, 0, 9, 0)], y=10)
    assert (PLAYER in targets(game, game.mob("zombie", z=10.5, speed=0), 200)) == noticed


def test_a_wall_hides_the_player_who_is_then_forgotten(scene, rules):
    game = scene(rules, blocks=SCREEN)
    mob = game.chaser("zombie", targeting=NOTICING)
    assert game.until(lambda: mob.target == NOBODY) == 61
    assert targets(game, mob, 300) == {NOBODY}


@pytest.mark.parametrize(("rules", "remembers"), [("1.11.2", True), ("1.8", False)])
def test_the_first_hit_blanks_the_target(scene, rules, remembers):
    game = scene(rules)
    mob = game.chaser("zombie", z=2.5, targeting=NOTICING, speed=0)
    game.tick()
    game.click()
    assert game.trace(lambda: mob.target == PLAYER, 3).tolist() == [False, remembers, remembers]


def test_a_creeper_is_not_put_off_by_a_hit(scene, rules):
    game = scene(rules)
    mob = game.chaser("creeper", z=3.6, targeting=NOTICING, speed=0)
    game.tick()
    game.click()
    assert mob.health < 20 and targets(game, mob, 20) == {PLAYER}


@pytest.mark.parametrize("key", ["wolf", "zombie_pigman"])
def test_neutral_mobs_wait_to_be_hit_and_then_bring_their_kin(scene, rules, key):
    game = scene(rules, pitch=25).toughen()
    victim, kin = game.mob(key, z=2.5, speed=0), game.mob(key, x=10.5, speed=0)
    assert targets(game, victim, 200) == {NOBODY}
    game.click()
    kin.traits.speed = 0.23
    game.until(lambda: kin.strike_cooldown > 0)
    assert victim.target == kin.target == PLAYER and game.lost > 0


def test_a_mob_killed_in_one_hit_calls_nobody(scene):
    game = scene()
    kin = game.mob("zombie_pigman", x=10.5)
    game.dummy("zombie_pigman", health=1).traits.follow_range = 35
    game.click()
    assert game.world.players[0].kills == 1 and targets(game, kin, 50) == {NOBODY}


def test_a_pigman_slows_when_its_anger_ends_but_goes_on(scene):
    game = scene().toughen()
    pigman = game.mob("zombie_pigman", z=2.5)
    game.tick()
    game.click()
    assert game.until(lambda: pigman.anger == 0, 800) >= 398 and pigman.speed_bonus == 0.05
    game.tick()
    assert (pigman.speed_bonus, pigman.target) == (0, PLAYER)


def test_a_spider_is_peaceful_in_daylight_until_it_is_hit(scene, rules):
    game = scene(rules, hall=False, time=6000, pitch=25)
    spider = game.mob("spider", z=2.5, speed=0)
    assert targets(game, spider, 300) == {NOBODY}
    game.click()
    game.tick(3)
    assert targets(game, spider, 50) == {PLAYER}


def test_a_stray_arrow_starts_a_fight(scene, rules):
    game = scene(rules, blocks=SCREEN)
    zombie, archer = game.mob("zombie", z=8.5), game.mob("skeleton", x=6.5, z=8.5, no_ai=True)
    game.launch("arrow", archer, (2, 5, 8.5), (-1.6, 0, 0), strength=2)
    game.until(lambda: zombie.target == archer.index)
    if rules == "1.8":  # where a zombie's melee goal is for players only
        game.tick(200)
        assert zombie.target == archer.index and archer.health == 20
        return
    game.until(lambda: archer.health == 0)
    game.tick()
    assert zombie.target == NOBODY and game.world.players[0].kills == 0


def test_a_wolf_hunts_a_skeleton_which_runs(scene, rules):
    game = scene(rules, blocks=SCREEN)
    wolf, skeleton = game.mob("wolf", z=9.5), game.mob("skeleton", x=4.5, z=9.5)
    game.until(lambda: skeleton.goal == FLEEING)
    game.until(lambda: skeleton.health < 20, 1000)
    assert wolf.goal == ATTACKING and skeleton.health == 16


@pytest.mark.parametrize(("rules", "runs"), [("1.11.2", False), ("1.8", True)])
def test_running_from_a_swelling_creeper(scene, rules, runs):
    game = scene(rules)
    game.chaser("creeper", z=2.5)
    zombie = game.mob("zombie", z=4.5)
    assert (FLEEING in game.trace(lambda: zombie.goal, 25)) == runs


def test_a_zombie_calls_reinforcements_only_on_hard(scene):
    game = scene(hall=False)
    for difficulty, count in ((2, 2), (HARD, 3)):
        game.restart(0)
        game.world.difficulty = difficulty
        zombie = game.dummy(reinforcement_chance=1)
        game.click()
        assert game.world.creature_count == count
    newcomer = game.world.creatures[2]
    assert zombie.reinforcement_chance == 0.95 and np.hypot(newcomer.x - 0.5, newcomer.z - 0.5) >= 7


def test_far_from_the_player_only_a_persistent_mob_stays(scene):
    game = scene(hall=False)
    mobs = [game.mob("creeper", z=60.5, persistent=persistent) for persistent in (False, True)]
    game.tick(600)
    assert mobs[0].id != 0
    game.tick(6000)
    assert mobs[0].id == 0 != mobs[1].id
