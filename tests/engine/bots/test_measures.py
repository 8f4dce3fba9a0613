import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from gladiator_engine.bots.definition import Action, Aim, Bot, Feature, Learner, Table, Timing
from gladiator_engine.bots.features import MEASURES, value_of
from gladiator_engine.bots.rewards import REWARDS
from gladiator_engine.compiled.records import assign
from gladiator_engine.game.items import item_id
from gladiator_engine.game.observation import FIRE_RANGE

FAR = 1000


def test_distances_and_bearings(witness):
    bot = witness("distance", "bearing", "next_distance", "next_bearing", "mobs_alive", "target_health")
    assert bot.look() == [FAR, 0, FAR, 0, 0, 0]
    bot.place(0, 0.5 - 3, 0.5 + 3, life=7)  # facing south, west is to the right
    bot.place(1, 0.5 + 6, 0.5)
    bot.place(2, 0.5, 1, life=0)
    assert bot.look() == approx([18**0.5, 45, 6, -90, 2, 7], abs=0.01)
    assert bot.look(yaw=-720 + 45) == approx([18**0.5, 0, 6, -135, 2, 7], abs=0.01)


def test_speeds_and_reach(witness):
    bot = witness("closing_speed", "approach_speed", "forward_speed", "sideways_speed", "reach")
    for tick in range(20):
        bot.place(0, 0.5, 12.5 - 0.1 * tick)
        values = bot.look(z=0.5 + 0.2 * tick)
    assert values == approx([6, 2, 4, 0, 12 - 0.3 * (19 + 2) - 0.3], abs=0.01)
    assert bot.look(x=0.4)[2:4] == approx([0, 2], abs=0.01)


def test_walls(witness):
    bot = witness("room_front", "room_right", "room_back", "wall_distance", "corner_distance", "free_right")
    assert bot.look(clearance=[5, 0, 2, 8]) == approx([5.5, 0.5, 2.5, 0, 2, 0])
    assert bot.look(yaw=-45)[:3] == approx(np.array([5.5, 0.5, 0.5]) * 2**0.5, abs=0.01)


def test_the_gap_narrows_with_mobs_and_walls(witness):
    bot = witness("gap", "gap_bearing", "crowd_ahead", "crowd_right")
    bot.place(0, 0.5, 3.5)
    assert [abs(value) for value in bot.look()] == approx([360, 180, 0, 0])
    bot.place(1, -4.5, 0.5)
    assert bot.look() == approx([270, -135, 0, 0.2], abs=0.01)
    assert bot.look(clearance=[8, 8, 0, 8])[:2] == approx([100, -50], abs=10)


def test_fire(witness):
    bot, east_2 = witness("fire_distance", "fire_bearing"), FIRE_RANGE * (2 * FIRE_RANGE + 1) + FIRE_RANGE + 2
    assert bot.look() == [FAR, 0]
    assert bot.look(fires=1 << east_2 | 1) == approx([2, -90], abs=0.01)


def test_only_a_projectile_on_course_is_incoming(witness):
    bot = witness("incoming", "incoming_side")
    for x, vz, values in [
        (-0.5, -1, [101**0.5, 1]),
        (-0.5, 1, [FAR, 0]),
        (4, -1, [FAR, 0]),
        (0.5, 0, [FAR, 0]),
    ]:
        assign(bot.seen.projectiles[0], x=x, z=10.5, vz=vz)
        assert bot.look(projectile_count=1) == approx(values, abs=0.01)


def track(series_of, measure, action, truth, *, ticks, mob, setup=lambda world: None, **options):
    """A measure beside what the simulator knows, tick by tick through one fight."""
    bot = {"features": {measure: {}}, "tables": {"t": {"actions": {"only": action}}}}
    series, pairs = series_of(bot, mobs=mob, **options), []
    series.advance(ticks=1)
    setup(series.game.world)
    fighter = series.fighter
    while len(pairs) < ticks and not len(series.advance(ticks=1)):
        pairs.append(
            (value_of(fighter.features[0], fighter.memory, series.game.seen), truth(series.game.world))
        )
    return np.array(pairs, float).T


def test_the_fuse_is_estimated_to_within_a_few_ticks(series_of):
    for seed in range(5):
        guess, fuse = track(
            series_of, "fuse", {}, lambda w: w.creatures[1].fuse, ticks=500, mob="creeper", seed=seed
        )
        assert fuse.max() >= 29 and np.abs(guess - fuse)[: fuse.argmax()].max() <= 5


def test_the_draw_is_counted_as_the_server_will_count_it(series_of):
    action = {"item": "bow", "use": True}
    guess, drawn = track(series_of, "draw", action, lambda w: w.players[0].use_ticks, ticks=25, mob="wolf")
    assert guess[-1] == 25 and len(set(guess[5:] - drawn[5:])) == 1


@pytest.mark.parametrize(("mob", "effect"), [("cave_spider", "poisoned"), ("blaze", "burning")])
def test_wounds_that_keep_time_are_taken_for_an_effect(witness, mob, effect):
    bot, period = witness("effect"), 25 if effect == "poisoned" else 20
    bot.place(0, 0.5, 9, key=mob)
    guesses = [bot.look(life=20 - min(3, tick // period))[0] for tick in range(6 * period)]
    labels = [MEASURES["effect"].labels[int(guess)] for guess in guesses]
    assert labels[period + 1 :: period] == ["none", effect, effect, effect, "none"]


def test_slowness_shows_in_the_pace(witness):
    bot = witness("effect")
    for pace, effect in [(4.317, 0), (3.670, 3), (0, 3), (4.405, 0)]:
        assert [bot.look(z=bot.seen.z + pace / 20) for _ in range(4)][-1] == [effect]


@pytest.mark.parametrize("rules", ["1.8", "1.11.2"])
def test_the_ground_is_told_from_the_top_of_a_jump(series_of, rules):
    guess, ground = track(
        series_of,
        "vertical_speed",
        {"jump": True},
        lambda w: w.players[0].client.body.on_ground,
        ticks=40,
        mob="wolf",
        rules=rules,
    )
    assert ground.any() and ((guess == 0) == ground).all()


def test_a_baby_is_known_by_its_pace(series_of):
    bot, seen = {"aim": {"predict": True}, "tables": {"t": {"actions": {"wait": {}}}}}, set()
    series = series_of(bot, mobs="zombie,zombie_pigman", armed=True, jitter=True)
    while series.fights_done < 120:
        series.advance(ticks=50)
        if series.in_fight and series.game.seen.life < 20:
            seen.add((series.game.world.creatures[1].baby, series.fighter.memory.history.mobs[0].baby))
            series.advance(fights=1)
    assert seen == {(False, False), (True, True)}


def test_the_manual_names_every_setting_measure_and_reward():
    manual = (Path(__file__).parents[3] / "docs" / "bots.md").read_text("utf-8")
    settings = [
        name
        for part in (Action, Aim, Bot, Feature, Learner, Table, Timing)
        for name in part.__struct_fields__
        if name != "agent"  # no bot file has it
    ]
    assert {*settings, *MEASURES, *REWARDS} <= set(re.findall(r"`\[?(\w+)[.\]`]", manual))


def test_the_measures_of_the_player(witness):
    bot = witness("health", "health_lost", "was_hit", "food", "arrows", "time", "vertical_speed")
    assert bot.look(food=17, arrows=3) == approx([20, 0, 0, 17, 3, 0.05, 0])
    assert bot.look(life=19.5, tick=30, vy=0.2) == approx([19.5, 0.5, 1, 17, 3, 1.5, 4])
    assert bot.look(vy=-0.0784, y=1.2)[-1] == approx(-1.568)


@pytest.mark.parametrize(("item", "held"), [("iron_sword", 1), ("iron_axe", 1), ("bow", 2), ("shield", 0)])
def test_what_is_in_the_hand(witness, item, held):
    bot = witness("holding", "has_sword")
    bot.fighter.memory.slot = 8
    assert bot.look(hotbar=[0] * 8 + [item_id(item)]) == [held, item == "iron_sword"]


def test_the_measures_of_the_target(witness):
    bot = witness("mob", "any_mob", "eye_distance", "elevation", "blocks_east", "blocks_south", "landed_hit")
    assert bot.look()[2:] == [FAR, 0, FAR, FAR, 0]
    bot.place(0, -0.5, 6.5, y=7, key="spider")
    assert bot.look(x=1.5, z=2.5, y=4) == approx([7, 7, (4 + 16 + (3.45 - 1.62) ** 2) ** 0.5, 3, -2, 4, 0])
    bot.place(0, -0.5, 6.5, life=19.5, key="spider")
    assert bot.look()[-1] == 1


@pytest.mark.parametrize(("y", "up"), [(0, 0), (4, 4 - 1.62), (-4, 4 + 1.62 - 1.95)])
def test_reach_is_to_the_nearest_part_of_the_box(witness, y, up):
    bot = witness("reach")
    bot.place(0, 4.5, 3.5, y=y + 9)
    assert bot.look(y=9) == approx([np.hypot(5 - 0.3 * 5 / 4, up)])


def test_speeds_allow_for_lost_observations_and_a_hit_is_dated(witness):
    bot = witness("closing_speed", "approach_speed", "forward_speed", "sideways_speed", "since_hit", "reach")
    assert bot.look() == [0, 0, 0, 0, FAR, FAR]
    for tick in range(2, 42, 2):
        bot.place(0, 20 - 0.06 * tick, 26 - 0.08 * tick, y=0.1 * tick, life=20 if tick < 34 else 19.5)
        values = bot.look(tick=tick, x=0.5 + 0.03 * tick, z=0.04 * tick, yaw=-90, y=1, vy=-0.2)
    assert values[:5] == approx([3, 2, 0.6, 0.8, 6], abs=0.01)
    assert values[5] == approx(np.hypot(32.5 - 0.15 * 42 - 0.3 / 0.8, 3 + 2 * 0.3 - 1.62), abs=0.01)


def test_a_fuse_is_lit_within_three_blocks_and_burns_up_to_seven(witness):
    bot, fuses = witness("fuse"), []
    for distance in (3, 2.9, 7, 7.1, 5, 5):
        bot.place(0, 0.5, 0.5 + distance, key="creeper")
        fuses += bot.look()
    assert fuses == [0, 1, 2, 1, 0, 0]


def test_the_nearest_of_several_projectiles_counts_whichever_way_the_player_faces(witness):
    bot = witness("incoming", "incoming_side")
    for slot, (x, z) in enumerate([(9.5, 0.5), (4.5, 2), (7.5, 0), (2.5, 2.6)]):
        assign(bot.seen.projectiles[slot], x=x, z=z, vx=-2)
    assert bot.look(projectile_count=4, yaw=-90) == approx([np.hypot(4, 1.5), 1.5], abs=0.01)


def test_walls_and_fire_away_from_the_middle_of_a_cell(witness):
    bot = witness(
        "room_front", "room_right", "room_back", "room_left", "free_west", "free_east", "fire_distance"
    )
    values = bot.look(x=10.2, z=-3.3, cell_x=10, cell_z=-4, clearance=[1, 2, 3, 4], fires=1 << 7 * 4 + 2)
    assert values == approx([1.3, 2.2, 3.7, 4.8, 2, 4, np.hypot(0.7, 0.8)], abs=0.01)


def test_the_other_mobs_are_judged_from_where_the_player_is(witness):
    bot = witness("next_distance", "crowd_ahead", "crowd_right")
    for slot, (x, z) in enumerate([(10, 11), (-13, 10), (10, -13), (7, 14)]):
        bot.place(slot, x, z)
    assert bot.look(x=10, z=10) == approx([5, 4 / 25 - 1 / 23, 3 / 25 + 1 / 23], abs=0.002)


@pytest.mark.parametrize(("yaw", "bearing"), [(0, 180), (90, 90), (-45, -135)])
def test_the_gap_lies_away_from_a_wall(witness, yaw, bearing):
    gap, towards = witness("gap", "gap_bearing").look(yaw=yaw, z=1, clearance=[0, 8, 8, 8])
    assert (gap, towards % 360) == approx((180, bearing % 360))


def test_one_tick_at_a_slowed_pace_is_not_slowness(witness):
    bot = witness("effect")
    assert [bot.look(x=0.5 + x) for x in (0, 0.1, 0.285, 0.47)] == [[0], [0], [0], [3]]


def test_free_cells_go_by_the_view_or_by_the_compass(witness):
    bot = witness("free_front", "free_left", "free_south", "free_east")
    assert bot.look(yaw=100, clearance=[1, 2, 3, 4]) == [2, 1, 1, 4]
