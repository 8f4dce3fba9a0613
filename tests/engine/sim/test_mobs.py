"""What each kind of mob does."""

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.game.food import HARMING
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.rules import FIRE_RESISTANCE, HARD, NORMAL, POISONED, SLOWNESS, SPEED, WEAKNESS
from gladiator_engine.game.species import mob_kind
from gladiator_engine.sim import damage
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import hurt_by_world
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.mobs.goals import LEAPING
from gladiator_engine.sim.mobs.targeting import RETALIATING
from gladiator_engine.sim.simulator import PLAYER


def shots(game, ticks):
    """The ticks in which something was launched."""
    return game.changes(lambda: game.world.last_id, ticks)


def gap(game, mob):
    return np.hypot(mob.x - game.player.x, mob.z - game.player.z)


@pytest.mark.parametrize(("key", "reach"), [("zombie", 1.428), ("silverfish", 1.114), ("spider", 2.145)])
@pytest.mark.parametrize("beyond", [-0.002, 0.002])
def test_reach(scene, rules, key, reach, beyond):
    game = scene(rules)
    game.chaser(key, z=0.5 + reach + beyond, speed=0)
    game.tick()
    assert (game.lost > 0) == (beyond < 0)


def test_a_dogged_mob_strikes_every_second_and_a_lapsing_one_less_often(scene, rules):
    waits = {}
    for key in ("cave_spider", "zombie"):
        game = scene(rules).toughen()
        game.chaser(key, z=2.0, venomous=False)
        waits[key] = np.diff(game.changes(lambda game=game: game.lost, 400))
    assert np.median(waits["cave_spider"]) == 20 <= waits["zombie"].min() < waits["zombie"].mean()


@pytest.mark.parametrize(("rules", "bites"), [("1.11.2", True), ("1.8", False)])
def test_under_the_old_rules_a_mob_in_the_air_cannot_begin_to_attack(scene, rules, bites):
    game = scene(rules)
    game.chaser("zombie", z=1.5, y=4.5, on_ground=False)
    game.tick()
    assert (game.lost > 0) == bites


@pytest.mark.parametrize("key", ["wolf", "spider", "cave_spider"])
def test_leapers_leap_from_two_to_four_blocks_and_do_not_bite_meanwhile(scene, rules, key):
    game, take_offs = scene(rules), []
    for _ in game.seeds(12):
        mob = game.toughen().chaser(key, z=5.5)
        states = game.trace(lambda mob=mob: (mob.goal == LEAPING, gap(game, mob), game.lost), 22)
        leaping, distance, lost = states.T
        take_offs += distance[:-1][np.diff(leaping) > 0].tolist()
        assert not np.diff(lost)[leaping[1:] > 0].any()
    assert take_offs and min(take_offs) >= 2 and max(take_offs) <= 4


def test_a_spider_climbs_a_wall(scene, rules):
    game = scene(rules, blocks=[("stone", -14, 4, 4, 14, 8, 4)])
    spider = game.chaser("spider", z=7.5)
    game.until(lambda: spider.y > 5)
    assert np.diff(game.trace(lambda: spider.y, 5)) == approx([0.1176] * 4)
    game.until(lambda: game.lost > 0)


@pytest.mark.parametrize(
    ("time", "roof", "fields", "burns"),
    [
        (6000, "air", {}, True),
        (6000, "glass", {}, True),
        (6000, "glowstone", {}, False),
        (18000, "air", {}, False),
        (6000, "air", {"helmeted": True}, False),
        (6000, "air", {"baby": True}, False),
    ],
)
def test_sunlight(scene, time, roof, fields, burns):
    game = scene(time=time, blocks=[(roof, -15, 12, -15, 15, 12, 15)])
    mobs = [game.dummy(key, x=x, **fields) for x, key in enumerate(("zombie", "skeleton", "creeper"))]
    game.tick(200)
    assert [mob.health < 20 for mob in mobs] == [burns, burns, False]


@pytest.mark.parametrize(("rules", "chance", "ticks"), [("1.11.2", 0.45, 40), ("1.8", 0.6, 80)])
def test_a_burning_zombie_passes_it_on(scene, rules, chance, ticks):
    game, fires = scene(rules), []
    for _ in game.seeds(300):
        game.chaser("zombie", z=1.6, fire=110)
        game.tick()
        fires.append(game.player.fire)
    assert np.mean(np.array(fires) > 0) == approx(chance, abs=0.08) and max(fires) == approx(ticks, abs=1)


def test_a_creeper_stops_within_three_blocks_and_explodes_thirty_ticks_later(scene, rules):
    game = scene(rules)
    creeper = game.chaser("creeper")
    game.until(lambda: creeper.fuse_direction > 0)
    assert 2.4 < gap(game, creeper) < 3
    assert game.until(lambda: creeper.id == 0) == 30
    assert set(game.damage) == {"blast"} and game.world.players[0].kills == 0


def test_a_fuse_winds_down_and_death_stops_it(scene, rules):
    game = scene(rules)
    creeper = game.chaser("creeper", z=2.5)
    game.until(lambda: creeper.fuse == 20)
    game.place_player(0.5, -6.5)
    assert game.trace(lambda: creeper.fuse, 4).tolist() == [21, 20, 19, 18]
    game.place_player(0.5, 0.5)
    game.until(lambda: creeper.fuse == 29)
    hurt_by_world(game.world, creeper, 20, damage.ARROW)
    game.tick(30)
    assert game.lost == 0


def test_landing_pulls_a_fuse_back(scene):
    game = scene()
    creeper = game.chaser("creeper", z=2.5, y=4.3, on_ground=False, fuse=26, fuse_direction=1)
    assert game.trace(lambda: creeper.fuse, 4).tolist() == [27, 28, 25, 26]


@pytest.mark.parametrize(
    ("rules", "difficulty", "first", "every"),
    [("1.11.2", NORMAL, 21, 60), ("1.11.2", HARD, 21, 40), ("1.8", NORMAL, 42, 41), ("1.8", HARD, 42, 41)],
)
def test_an_archers_rate_of_fire(scene, rules, difficulty, first, every):
    game = scene(rules).toughen()
    game.chaser("skeleton", rolled=True, speed=0)
    game.world.difficulty = difficulty
    assert shots(game, first + 2 * every) == [first, first + every, first + 2 * every]
    assert game.damage["arrow"] > 0


def test_an_archer_strafes_or_under_the_old_rules_stands(scene):
    speeds = {}
    for rules in ("1.8", "1.11.2"):
        game = scene(rules, hall=False).toughen()
        archer = game.chaser("skeleton", z=12.5, rolled=True)
        game.tick(40)
        places = game.trace(lambda archer=archer: (archer.x, archer.z), 400)
        speeds[rules] = 20 * np.median(np.hypot(*np.diff(places, axis=0).T))
        assert np.hypot(*(places - 0.5).T).min() > 6 and gap(game, archer) < 15
    assert speeds == approx({"1.8": 0, "1.11.2": 1.908}, abs=0.02)


def test_a_blaze_holds_its_place_and_fires_volleys(scene, rules):
    game = scene(rules).toughen()
    blaze = game.chaser("blaze", z=12.5)
    assert shots(game, 260) == [1 + tick for tick in (60, 66, 72, 238, 244, 250)]
    assert (blaze.x, blaze.z) == (0.5, 12.5)


@pytest.mark.parametrize(("rules", "distance"), [("1.11.2", 24), ("1.8", 15.5)])
def test_an_old_blaze_walks_into_range(scene, rules, distance):
    game = scene(rules, hall=False).toughen()
    blaze = game.chaser("blaze", z=24.5)
    game.until(lambda: game.world.projectile_count > 0, 1000)
    assert gap(game, blaze) == approx(distance, abs=0.5)


def test_a_blaze_hovers_and_falls_gently(scene):
    game = scene().toughen()
    blaze = game.chaser("blaze", z=12.5)
    heights = game.trace(lambda: blaze.y, 2000)
    assert heights.max() > 6 and np.diff(heights).min() > -0.12 and blaze.health == 20


def test_a_ghast_fires_after_a_second_and_then_every_three(scene, rules):
    game = scene(rules).toughen()
    game.mob("ghast", z=11.5)
    assert shots(game, 140) == [20, 80, 140]
    assert game.damage["fire"] >= 6


def test_a_ghast_drifts_and_ignores_a_player_far_below(scene):
    game = scene(hall=False)
    ghast = game.mob("ghast", y=80)
    assert not shots(game, 200) and abs(ghast.x) + abs(ghast.z) > 5 and ghast.y > 20


def test_a_witch_closes_to_ten_blocks_and_throws_every_three_seconds(scene, rules):
    game = scene(rules).toughen()
    witch = game.chaser("witch", z=11.4, y=4)
    assert shots(game, 190) == [61, 121, 181]
    assert 6 < gap(game, witch) <= 10


def first_potion(game, distance, health=20, effects=()):
    game.player.health = health
    for effect in effects:
        add_effect(game.player, effect, 1000, 1)
    game.chaser("witch", z=0.5 + distance, speed=0)
    game.tick(61)
    return game.world.projectiles[0]


@pytest.mark.parametrize(
    ("distance", "health", "effects", "potion"),
    [
        (8.5, 20, (), SLOWNESS),
        (8.5, 20, (SLOWNESS,), POISONED),
        (5, 20, (POISONED,), HARMING),
        (5, 7, (), HARMING),
    ],
)
def test_which_potion_a_witch_throws(scene, distance, health, effects, potion):
    assert first_potion(scene(), distance, health, effects).potion == potion


def test_up_close_a_quarter_of_her_potions_weaken(scene):
    game = scene()
    assert np.mean([first_potion(game, 2.5, 7).potion == WEAKNESS for _ in game.seeds(300)]) == approx(
        0.25, abs=0.07
    )


@pytest.mark.parametrize(("rules", "poison", "slowness"), [("1.11.2", 900, 1800), ("1.8", 676, 1351)])
def test_a_splash_weakens_with_distance(scene, rules, poison, slowness):
    game = scene(rules)
    witch = game.mob("witch", z=12.5, no_ai=True)
    game.launch("potion", witch, (0.5, 5, 1.5), (0, 0, -0.75), potion=POISONED)
    for potion, z in ((SLOWNESS, 2.5), (WEAKNESS, 4.6), (HARMING, 2.5)):
        game.launch("potion", witch, (0.5, 4, z), (0, -0.5, 0), potion=potion)
    game.tick()
    ticks = [game.player.effect_ticks[effect] for effect in (POISONED, SLOWNESS, WEAKNESS)]
    assert ticks == approx([poison, slowness / 2, 0], abs=1) and game.damage == {"potion": 3}


def test_harm_heals_the_undead_and_barely_hurts_a_witch(scene):
    game = scene()
    thrower = game.mob("witch", x=10.5, z=10.5, no_ai=True)
    zombie, witch = (game.mob(key, 10.5, 10.5, no_ai=True, health=10) for key in ("zombie", "witch"))
    game.launch("potion", thrower, (10.5, 4, 11.5), (0, -0.5, 0), potion=HARMING)
    game.tick()
    assert (thrower.health, zombie.health, witch.health) == approx((26, 13, 10 - 0.15 * 5))


def test_a_witch_stands_still_to_drink(scene, rules):
    game = scene(rules)
    witch = game.chaser("witch", z=14.5, targeting=RETALIATING)
    game.until(lambda: witch.drinking > 0)
    assert game.until(lambda: level_of(witch, SPEED)) == 33 and witch.z > 13.5
    witch.health = 10
    assert game.until(lambda: witch.health > 10) >= 34 and witch.health == 14
    witch.fire = 300
    game.until(lambda: level_of(witch, FIRE_RESISTANCE))
    assert witch.target == PLAYER


def test_an_idle_silverfish_hides_in_stone_and_comes_out_for_a_friend(scene, rules):
    game = scene(rules, blocks=[("stone", -14, 3, -14, 14, 3, 14)], pitch=35)
    hider = game.mob("silverfish", x=5.5, follow_range=0)
    game.until(lambda: hider.id == 0, 2000)
    assert game.block(5, 3, 3) == "monster_egg"
    game.world.mob_griefing = False
    game.dummy("silverfish", z=2.7)
    game.world.mob_griefing = True
    game.click()
    assert game.until(lambda: game.world.creature_count == 3) == 19 and game.block(5, 3, 3) == "air"


def test_an_endermite_lasts_two_minutes_unless_it_is_persistent(scene):
    game = scene()
    mites = [game.mob("endermite", x=9.5, follow_range=0, persistent=keep) for keep in (False, True)]
    game.tick(2399)
    assert game.until(lambda: mites[0].id == 0) == 1 and mites[1].id != 0


def test_an_idle_mob_wanders(scene, rules):
    game = scene(rules)
    wolf = game.mob("wolf", z=5.5)
    game.tick(3000)
    assert gap(game, wolf) != 5 and game.lost == 0


def summoned(game, key, count):
    for _ in game.seeds(count):
        yield game.spawn(mob_kind(key), 5, 4, 5, rolled=True)


def test_what_summoning_hands_out(scene):
    game = scene()
    for key, weapon in (("skeleton", "bow"), ("zombie_pigman", "golden_sword"), ("spider", "air")):
        assert {ITEMS[mob.weapon].name for mob in summoned(game, key, 20)} == {weapon}
    rolls = [(mob.baby, mob.weapon != 0, mob.traits.armour) for mob in summoned(game, "zombie", 1500)]
    assert np.mean(rolls, axis=0) == approx([0.05, 0.01, 2], rel=0.5)


def test_hard_brings_armour_leaders_and_gifted_spiders(scene):
    game = scene()
    game.world.difficulty = HARD
    rolls = [(mob.traits.armour > 2, mob.traits.health > 20) for mob in summoned(game, "zombie", 12000)]
    assert np.mean(rolls, axis=0) == approx([0.15 / 8, 0.05 / 8], rel=0.5)
    assert np.mean([mob.affected > 0 for mob in summoned(game, "spider", 6000)]) == approx(0.01, rel=0.5)
