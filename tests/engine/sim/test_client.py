"""What Malmo and the client do to commands and to sight."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.game.controls import TURN, Controls
from gladiator_engine.game.items import item_id
from gladiator_engine.game.observation import EAST, NORTH, SOUTH, WEST
from gladiator_engine.game.rules import POISONED
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.simulator import Simulator


def test_forward_input_is_eased_and_sending_it_again_changes_nothing(scene):
    game = scene()
    inputs = []
    for _ in range(6):
        game.send(move=1)
        inputs += game.trace(lambda: game.client.forward, 1).tolist()
    assert inputs == approx([0.167, 0.444, 0.722, 0.907, 0.985, 1], abs=1e-3)


def test_strafing_is_immediate_and_to_the_right(scene):
    game = scene()
    game.send(strafe=1)
    game.tick()
    assert game.body.x == approx(0.5 - 0.098)


def test_a_strafe_dies_during_a_draw_until_it_is_sent_again(scene, rules):
    game = scene(rules)
    game.send(strafe=1)
    game.shoot()
    assert not game.changes(lambda: game.body.x, 10)
    game.send(strafe=1)
    assert game.changes(lambda: game.body.x, 1)


def test_turning_is_a_rate_and_pitch_has_a_limit(scene):
    game = scene()
    game.send(turn=1, pitch=-0.5)
    game.tick(10)
    assert (game.seen.yaw, game.seen.pitch) == (90, -45)
    game.tick(40)
    assert (game.seen.yaw, game.seen.pitch) == (450, -90)


def test_slow_frames_delay_a_turn_but_lose_none_of_it(scene):
    game = Simulator(replace(scene().stage, frame_ticks=2 / 3), "1.8")
    yaws = []
    for turn in (1, 1, 0, 0):
        game.obey(Controls.new(sent=TURN, turn=turn))
        game.tick()
        yaws.append(game.world.players[0].seen.yaw)
    assert yaws == approx([3, 12, 18, 18])


def test_a_walking_mob_is_seen_about_two_ticks_late(scene, rules):
    game = scene(rules)
    zombie = game.chaser("zombie", z=12.5)
    game.tick(20)
    lags = game.trace(lambda: (game.seen.mobs[0].z - zombie.z) / (2.284 / 20), 30)
    assert lags.min() > 1.5 and lags.max() < 4


def test_the_old_rules_report_mobs_in_coarse_steps(scene):
    game = scene("1.8")
    mob = game.dummy()
    game.tick(3)
    for z, seen in ((2.6, 2.5), (2.7, 2.6875)):
        mob.z = z
        game.tick(6)
        assert game.seen.mobs[0].z == approx(seen)


def test_the_crosshair_meets_the_late_copy(scene):
    game = scene()
    mob = game.dummy()
    mob.x += 1.5
    game.click()
    assert mob.health < 20


@pytest.mark.parametrize(("rules", "delay"), [("1.11.2", 0), ("1.8", 1)])
def test_when_a_bite_is_reported(scene, rules, delay):
    game = scene(rules)
    game.chaser("zombie", z=1.7)
    bitten, told = game.trace(lambda: (game.player.health < 20, game.seen.life < 20), 5).argmax(axis=0)
    assert told - bitten == delay


def test_any_hit_wipes_out_the_momentum_of_walking(scene, rules):
    game = scene(rules)
    game.send(move=1)
    game.tick(20)
    add_effect(game.player, POISONED, 25, 1)
    strides = np.diff([game.body.z, *game.trace(lambda: game.body.z, 3)])
    assert strides.min() == approx(0.098)  # as from rest


def test_a_corpse_is_listed_for_a_second_and_soaks_up_clicks(scene, rules):
    game = scene(rules, items={0: "iron_axe"})
    front, behind = game.dummy(z=2.0, health=1, knockback_resistance=1), game.dummy(z=3.0)
    game.click()
    assert (game.seen.mobs[0].life, game.world.players[0].kills) == (0, 1)
    game.tick(12)
    game.click()
    assert behind.health == 20
    assert 1 + 14 + game.until(lambda: game.seen.mobs[0].id == 0) == 20 and front.id == 0


def test_the_grid_and_the_inventory_are_reported(scene):
    game = scene(blocks=[("stone", 3, 4, 0, 3, 4, 0), ("fire", 0, 4, -1, 0, 4, -1)])
    game.shoot()
    assert [game.seen.clearance[side] for side in (EAST, WEST, NORTH, SOUTH)] == [2, 8, 8, 8]
    assert game.seen.fires == 1 << (2 * 7 + 3)
    assert (game.seen.arrows, game.seen.hotbar[1]) == (63, item_id("bow"))


def test_a_discrete_step_needs_a_centre_and_room(scene):
    game = scene(blocks=[("stone", 0, 4, 2, 0, 5, 2)])
    for _ in range(2):
        game.send(step_z=1)
    assert game.body.z == 1.5
    game.place_player(0.6, 1.5)
    game.send(step_z=-1)
    assert game.body.z == 1.5


def test_a_ghasts_copy_flies_on_by_its_velocity(scene, rules):
    """The game's copy lags by 0.08 to 0.09 in a duel. Catching up alone would leave it 0.2 behind."""
    game, lags = scene(rules), []
    for _ in game.seeds(10):
        game.toughen()
        ghast, copy = game.mob("ghast", z=9.5), game.seen.mobs[0]
        lags += list(game.trace(lambda: np.hypot(ghast.x - copy.x, ghast.z - copy.z), 100))  # noqa: B023
    assert 0.03 < np.mean(lags) < 0.13


def test_a_pushed_mob_is_reported_at_once(scene):
    game = scene()
    one, _ = game.dummy(x=0.4, z=5.5), game.dummy(x=0.6, z=5.5)
    assert (game.trace(lambda: game.players[0].sent[one.index - 1].x - one.x, 2) == 0).all()
