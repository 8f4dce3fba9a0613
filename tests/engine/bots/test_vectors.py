"""Each number of the environments' vector, against observations made up to give it a known value."""

import numpy as np
import pytest

from gladiator_engine.bots.vectors import NAMES, WIDTH, write_vector
from gladiator_engine.compiled.records import assign
from gladiator_engine.game.items import item_id
from gladiator_engine.game.species import STUDY_MOBS


@pytest.fixture
def bot(witness):
    """It faces +z, so its right is -x."""
    return witness("reach")


def read(bot, **changes):
    bot.look(**changes)
    out = np.full(WIDTH, np.nan, np.float32)
    write_vector(bot.fighter.memory, bot.seen, 10, out)
    return dict(zip(NAMES, out.tolist(), strict=True))


def named(vector, prefix, names):
    return [vector[f"{prefix}{name}"] for name in names.split()]


def test_the_players_own_figures(bot):
    vector = read(bot, life=5, food=10, arrows=16, pitch=-45, fires=4, hotbar=[item_id("bow")])
    names = "health food arrows holds_bow was_hit landed_hit fire_near pitch time"
    assert named(vector, "", names) == pytest.approx([0.25, 0.5, 0.25, 1, 1, 0, 1, -0.5, 0.1])
    assert read(bot, life=15, fires=0)["health"] == 0.75


def test_the_ticks_of_a_swing_and_a_draw(bot):
    read(bot)
    assign(bot.fighter.memory.history, swung_at=4, using=True, using_since=9)
    assert named(read(bot, tick=14), "", "charge draw") == [0.5, 0.25]


@pytest.mark.parametrize(
    ("yaw", "speeds", "free"), [(0, [0.2, -0.4, 0.6], [1, 2, 4, 8]), (90, [-0.4, -0.2, 0.6], [2, 4, 8, 1])]
)
def test_velocity_and_walls_are_relative_to_the_view(bot, yaw, speeds, free):
    vector = read(bot, yaw=yaw, vx=0.2, vy=0.3, vz=0.1, clearance=[1, 2, 4, 8])
    assert named(vector, "speed_", "ahead right up") == pytest.approx(speeds, abs=1e-3)
    assert named(vector, "free_", "front right back left") == [cells / 8 for cells in free]


@pytest.mark.parametrize(("yaw", "ahead", "right"), [(0, 2, 1), (90, 1, -2), (180, -2, -1)])
def test_a_mobs_place_and_velocity(bot, yaw, ahead, right):
    bot.place(0, 0.5 - 0.9, 0.5 + 1.8, y=2, life=5, key="witch")
    read(bot)
    bot.place(0, 0.5 - 1, 0.5 + 2, y=2, life=5, key="witch")
    vector = read(bot, yaw=yaw)
    assert named(vector, "mob1_", "present ahead right up distance health") == pytest.approx(
        [1, ahead / 7, right / 7, 2 / 7, 3 / 7, 0.25], abs=1e-3
    )
    assert named(vector, "mob1_speed_", "ahead right") == pytest.approx([ahead / 10, right / 10], abs=1e-3)
    assert [key for key in STUDY_MOBS if vector[f"target_is_{key}"]] == ["witch"]


def test_living_mobs_come_nearest_first(bot):
    for slot, (distance, life) in enumerate([(12, 20), (1, 0), (4, 20), (36, 20)]):
        bot.place(slot, 0.5, 0.5 + distance, life=life)
    assert named(read(bot), "mob", "1_distance 2_distance 3_distance 4_present") == pytest.approx(
        [0.5, 0.75, 0.9, 0]
    )


def test_only_the_nearest_approaching_projectile_shows(bot):
    for index, (x, z, vx, vz) in enumerate([(0.5, 1.5, 0, 1), (-3.5, 0.5, 1, 0), (0.5, 9.5, 0, -1)]):
        assign(bot.seen.projectiles[index], x=x, z=z, vx=vx, vz=vz)
    assert read(bot, projectile_count=1)["projectile_present"] == 0
    shown = named(read(bot, projectile_count=3), "projectile_", "present ahead right speed_ahead speed_right")
    assert shown == pytest.approx([1, 0, 0.5, 0, -0.5], abs=1e-3)
