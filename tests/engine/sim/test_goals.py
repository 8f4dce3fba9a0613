"""When a mob's goals start and stop, and what they remember."""

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.game.controls import Spawn
from gladiator_engine.game.items import item_id
from gladiator_engine.game.rules import HARD
from gladiator_engine.game.species import STUDY_MOBS
from gladiator_engine.sim.damage import POTION, SWING, hurt
from gladiator_engine.sim.mobs.goals import ATTACKING, FLEEING, IDLE, WANDERING, has_path
from gladiator_engine.sim.mobs.planning import walk_to_cell
from gladiator_engine.sim.mobs.targeting import NOTICING, RETALIATING, UNCONCERNED
from gladiator_engine.sim.simulator import PLAYER
from gladiator_engine.sim.spawning import summon_opponent
from gladiator_engine.sim.state.creatures import NOBODY

# Random numbers overflow on purpose, which NumPy remarks on when a kernel runs as Python.
pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")

BOW = item_id("bow")
SCREEN = [("bedrock", -14, 4, 2, 14, 11, 2)]


def punch(game, mob):
    hurt(game.world, mob, 1.0, SWING, PLAYER, game.player.x, game.player.z)


@pytest.mark.parametrize(
    ("rules", "key", "shoots"),
    [
        ("1.8", "witch", True),
        ("1.11.2", "witch", True),
        ("1.8", "skeleton", True),
        ("1.11.2", "skeleton", False),
    ],
)
def test_a_shooter_that_loses_its_target_goes_on_while_it_has_a_path(scene, rules, key, shoots):
    game = scene(rules).toughen()
    mob = game.chaser(key, weapon=BOW, follow_range=16)
    game.tick(2)
    mob.target, mob.timer, mob.traits.follow_range, made = NOBODY, 3, 9, game.world.last_id
    mob.targeting = UNCONCERNED
    game.tick(5)
    assert mob.goal == ATTACKING and has_path(mob)
    assert (game.world.last_id > made) == shoots
    game.until(lambda: mob.goal != ATTACKING or mob.target == PLAYER)


@pytest.mark.parametrize(("rules", "goal"), [("1.8", WANDERING), ("1.11.2", ATTACKING)])
@pytest.mark.parametrize("weapon", [0, BOW])
def test_only_an_old_skeleton_finishes_its_walk_first(scene, rules, goal, weapon):
    game = scene(rules)
    skeleton = game.chaser("skeleton", weapon=weapon, goal=WANDERING)
    assert walk_to_cell(game.world, skeleton, (9, 4, 8), 1.0)
    game.tick(20)
    assert skeleton.goal == goal


def test_a_skeleton_first_strafes_forward_and_to_its_right_for_twenty_ticks(scene):
    game, flipped = scene(), 0
    for _ in game.seeds(20):
        game.toughen()
        skeleton = game.chaser("skeleton", z=14.4, weapon=BOW)
        game.until(lambda: skeleton.strafe_ticks == 1)  # noqa: B023
        game.tick(19)
        assert skeleton.sideways > 0 and skeleton.forward > 0 and skeleton.x > 1  # it faces -z
        game.tick()
        flipped += skeleton.sideways < 0
    assert 0 < flipped < 15


def test_a_skeleton_on_slabs_runs_instead_of_strafing(scene):
    game = scene(blocks=[("stone_slab", -14, 4, 3, 14, 4, 14)]).toughen()
    skeleton = game.chaser("skeleton", z=13.5, y=4.5, weapon=BOW)
    game.until(lambda: skeleton.strafe_ticks == 1)
    assert (skeleton.forward, skeleton.sideways, skeleton.gain) == approx((0.98, 0, 0.25))


@pytest.mark.parametrize("key", ["spider", "cave_spider"])
def test_a_spider_that_has_never_had_a_path_flies_the_whole_way(scene, rules, key):
    game = scene(rules)
    spider = game.mob(key, next_check=1)  # when it is in the air
    punch(game, spider)
    game.tick()
    assert game.flight(spider)[2] == approx(3.5 + 1.788, abs=0.001)
    assert spider.roaming and (spider.roam_x, spider.roam_z) == (0, 0)


def test_a_creeper_that_notices_while_retaliating_loses_its_target(scene, rules):
    game = scene(rules)
    creeper = game.mob("creeper", z=9.5, speed=0, targeting=RETALIATING, target=PLAYER, revenge_target=PLAYER)
    game.until(lambda: creeper.targeting == NOTICING)
    assert creeper.target == NOBODY
    game.tick()
    assert creeper.targeting == UNCONCERNED


def test_a_fuse_runs_on_when_the_target_is_lost(scene, rules):
    game = scene(rules)
    creeper = game.chaser("creeper", z=3.0)
    game.tick(5)
    creeper.target, creeper.traits.follow_range = NOBODY, 0
    assert game.until(lambda: creeper.id == 0) == 26


def test_a_hit_of_nothing_is_a_full_hit_on_a_mob_and_none_on_the_player(scene, rules):
    game = scene(rules)
    creeper, witch = game.mob("creeper"), game.mob("witch", z=9.5)
    assert hurt(game.world, creeper, 0.0, POTION, witch.index, 0.5, 7.0)
    assert (creeper.health, creeper.hurt_timer, creeper.attacker) == (20, 20, witch.index)
    assert creeper.vz == approx(-0.4)
    assert not hurt(game.world, game.player, 0.0, POTION, witch.index, 0.5, 7.0)


@pytest.mark.parametrize(("rules", "target"), [("1.8", PLAYER), ("1.11.2", NOBODY)])
def test_only_the_old_rules_retaliate_without_sight(scene, rules, target):
    game = scene(rules, blocks=SCREEN)
    zombie = game.mob("zombie", z=6.5, speed=0)
    punch(game, zombie)
    game.tick(400)
    assert zombie.target == target


def test_a_called_pigman_retaliates_too(scene, rules):
    game = scene(rules)
    struck, other = game.mob("zombie_pigman"), game.mob("zombie_pigman", x=8.5)
    punch(game, struck)
    game.tick(4)
    assert (other.targeting, other.target) == (RETALIATING, PLAYER)


def test_only_an_idle_zombie_runs_from_a_swelling_creeper(scene):
    game, fled = scene("1.8"), {IDLE: 0, ATTACKING: 0}
    for _ in game.seeds(10):
        idle, busy = game.mob("zombie", x=-1.5, z=12.5, follow_range=12), game.chaser("zombie", x=2.5, z=12.5)
        game.tick()
        game.mob("creeper", z=11.5, no_ai=True, fuse_direction=1)
        goals = game.trace(lambda: (idle.goal, busy.goal), 20)  # noqa: B023
        fled[IDLE] += FLEEING in goals[:, 0]
        fled[ATTACKING] += FLEEING in goals[:, 1]
    assert fled[IDLE] > 0 == fled[ATTACKING]


@pytest.mark.parametrize(("rules", "comes"), [("1.8", True), ("1.11.2", False)])
def test_only_the_old_rules_send_reinforcements_with_spawning_off(scene, rules, comes):
    game = scene(rules, hall=False)
    game.world.difficulty, game.world.mob_spawning = HARD, False
    punch(game, game.mob("zombie", reinforcement_chance=1))
    game.tick()
    assert (game.world.creature_count == 3) == comes


@pytest.mark.parametrize("armed", [False, True])
def test_opponents_never_despawn_and_wander_however_far_off(scene, rules, armed):
    game = scene(rules, hall=False)
    for kind in range(len(STUDY_MOBS)):
        summon_opponent(game.world, Spawn.new(kind=kind, x=200.5 + 40 * kind, y=4, z=0.5, armed=armed))
    mobs = [game.world.creatures[1 + kind] for kind in range(len(STUDY_MOBS))]
    game.tick(2500)
    assert all(mob.id != 0 for mob in mobs)
    creeper = mobs[STUDY_MOBS.index("creeper")]
    assert np.ptp(game.trace(lambda: creeper.x, 3000)) > 0


@pytest.mark.parametrize(("time", "ticks"), [(18000, 100), (6000, 34)])
def test_a_lonely_monster_stops_wandering_sooner_in_bright_light(scene, time, ticks):
    game = scene(hall=False, time=time)
    creeper = game.mob("creeper", z=60.5)
    assert game.until(lambda: creeper.despawn_ticks >= 100) == ticks


@pytest.mark.parametrize(("rules", "stays"), [("1.8", False), ("1.11.2", True)])
def test_a_far_wolf_despawns_only_under_the_old_rules_and_when_old(scene, rules, stays):
    game = scene(rules, hall=False)
    wolf = game.mob("wolf", z=200.5)
    game.tick(2400)
    assert wolf.id != 0
    game.tick(2)
    assert (wolf.id != 0) == stays
