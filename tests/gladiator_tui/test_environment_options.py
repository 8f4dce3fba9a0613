"""Beyond the environments' defaults: other observations and actions, places, and Minecraft."""

import hashlib
import math
import pickle
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from gladiator_engine.environments import full
from gladiator_engine.fights.recording import recorded_fight
from gladiator_engine.game.observation import PROJECTILES
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.runs.games import series_for
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.setup import Options
from gladiator_tui import ENVIRONMENTS, GladiatorError
from tests.malmo_support import cuboid, make_mission, serving

DUEL, ARENA, HORDE = ENVIRONMENTS
MOVE, STRAFE, TURN, PITCH, JUMP, SWORD, DRAW = np.eye(7)
STILL = np.zeros(7)
PINNED = {
    "gladiator": ([3520], [5]),
    "gladiator-2017": ([1760], [5]),
    "gladiator-discrete": ([1936], [5]),
    "random": ([3520], [5]),
    "charge": ([6], [1]),
    "general": ([84], [5, 7]),
    "specialist": ([1008], [5, 7]),
    "dumb": ([84], [5, 7]),
    "champion": ([4536, 27216], [4, 5]),
    "champion-arena": ([4950, 7840, 1320], [5, 4, 2]),
    "champion-horde": ([11664, 375], [8, 2]),
    "marksman": ([77, 990, 44], [7, 5, 2]),
}


@pytest.fixture
def course(tmp_path):
    """The player faces south, to a pillar. Lava is to its right, a hole behind, and a step to its left."""
    drawing = (
        cuboid((0, 4, 3), (0, 6, 3), "stone")
        + cuboid((-2, 3, 0), (-2, 3, 0), "lava")
        + cuboid((0, 1, -4), (0, 3, -4), "air")
        + cuboid((1, 4, 0), (1, 4, 0), "stone")
    )
    (path := tmp_path / "course.xml").write_text(make_mission(drawing).xml)
    return path


def named(env, vector):
    return dict(zip(env.unwrapped.observation_names, vector.tolist(), strict=True))


def lit(values, prefix):
    return {name: round(value, 3) for name, value in values.items() if value and name.startswith(prefix)}


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_the_spaces_that_users_have_trained_on_never_change(name):
    env = gymnasium.make(name)
    assert env.observation_space == spaces.Box(-1, 1, (69,), np.float32)
    assert env.action_space == spaces.MultiDiscrete([5, 3])
    assert env.unwrapped.action_names == {
        "movement": ("stand", "forward", "back", "left", "right"),
        "attack": ("rest", "sword", "draw"),
    }
    assert (
        hashlib.md5(" ".join(env.unwrapped.observation_names).encode()).hexdigest()
        == "3d885824bd134ab2d67c231a7d0b6c28"
    )
    assert gymnasium.make(name, observation="state").observation_space == spaces.Discrete(144)
    assert gymnasium.make(name, observation="full").observation_space.shape == (510,)
    assert len(MOB_KEYS) <= full.MOB_KINDS and len(PROJECTILES) <= full.PROJECTILE_KINDS


def test_the_spaces_with_a_built_in_bot_never_change():
    for bot, (states, actions) in PINNED.items():
        env = gymnasium.make(DUEL, bot=bot, observation="state")
        sizes = [
            np.ravel(space.nvec if space.shape else space.n).tolist()
            for space in (env.observation_space, env.action_space)
        ]
        assert sizes == [states, actions], bot


def test_full_begins_with_the_vector_and_tells_every_kind():
    options = {"mob": "zombie+skeleton+creeper+witch", "count": 2}
    plain, env = (gymnasium.make(HORDE, observation=kind, **options) for kind in ("vector", "full"))
    vector = env.reset(seed=1)[0]
    assert vector[:69].tolist() == plain.reset(seed=1)[0].tolist()
    values = named(env, vector)
    for kind in options["mob"].split("+"):
        assert (
            sum(values[f"mob{number}_is_{kind}"] for number in range(1, 7)) + 8 * values[f"other_{kind}"] == 2
        )
    assert values["mob4_distance"] <= values["mob5_distance"] <= values["mob6_distance"]


def test_full_shows_the_terrain_from_the_players_view(course):
    env = gymnasium.make(DUEL, mission=course, observation="full")
    values = named(env, env.reset(seed=1, options={"places": [(0.5, 4, 6.5)]})[0])
    assert lit(values, ("wall_", "hole_", "water_")) == {"wall_0": 0.667, "hole_8": 0.5}
    assert (round(values["fire_4"], 3), values["fire_12"], values["step_12"]) == (0.833, 0, 1)
    assert values["mob1_in_sight"] == 0
    values = named(env, env.reset(options={"start": (0.5, 4, 0.5, 90), "places": [(-6.5, 4, 0.5)]})[0])
    assert lit(values, "wall_") == {"wall_12": 0.667} and values["fire_0"] and values["mob1_in_sight"]


def test_raw_names_what_malmo_reports(course):
    env = gymnasium.make(DUEL, mission=course, observation="raw")
    seen, _ = env.reset(seed=1, options={"mob": "witch+creeper", "places": [(0.5, 4, 9.5), (-4.5, 4, 0.5)]})
    assert (seen["x"], seen["y"], seen["life"], seen["hotbar"][:2]) == (0.5, 4, 20, ("iron_sword", "air"))
    figures = [
        (mob["kind"], mob["life"], round(mob["distance"]), round(mob["bearing"])) for mob in seen["mobs"]
    ]
    assert figures == [("creeper", 20, 5, 90), ("witch", 26, 9, 0)]
    assert seen["target"] == seen["mobs"][0]["id"] and seen["cell"].tolist() == [0, 4, 0]
    grid = seen["grid"]
    assert (grid[:, 7 + 3, 7].tolist(), grid[1, 7, 7 - 2], grid[:, 7 - 4, 7].any()) == ([1] * 5, 2, False)


def test_a_script_on_raw_observations_and_continuous_actions_beats_a_skeleton():
    env = gymnasium.make(DUEL, mob="skeleton", armed=True, observation="raw", actions="continuous")
    (seen, info), shots = env.reset(seed=1), set()
    while "outcome" not in info:
        action = STILL
        for mob in seen["mobs"][:1]:
            action = MOVE + TURN * mob["bearing"] / 50 + SWORD * (mob["distance"] < 3)
        seen, *_, info = env.step(action)
        shots |= {shot["kind"] for shot in seen["projectiles"]}
        assert seen in env.observation_space
    assert (info["outcome"], shots) == ("win", {"arrow"})


def test_each_continuous_input_works_its_control():
    env = gymnasium.make(DUEL, mob="wolf", observation="raw", actions="continuous")

    def after(*actions):
        env.reset(seed=1, options={"start": (15, 4, 20)})
        return [env.step(action)[0] for action in actions][-1]

    assert (after(STILL, STILL)["yaw"], after(STILL, STILL)["pitch"]) == (0, 0)  # nothing aims
    assert after(MOVE, MOVE)["z"] > after(MOVE / 2, MOVE / 2)["z"] > 20 and after(STRAFE)["x"] < 15
    assert after(TURN / 2)["yaw"] == pytest.approx(after(TURN)["yaw"] / 2) and after(TURN)["yaw"] > 0
    assert after(TURN * 9)["yaw"] == after(TURN)["yaw"]
    assert after(-PITCH)["pitch"] < 0 and after(JUMP)["y"] > 4
    assert after(*[DRAW] * 6, STILL)["arrows"] == 63
    assert (after(SWORD + DRAW / 2)["slot"], after(SWORD / 2 + DRAW)["slot"]) == (0, 1)


WAVER = """
import gladiator_tui

class Waver(gladiator_tui.Agent):
    observation, actions, steps = "{}", "continuous", []

    def act(self, observation):
        return self.action_space.sample()

    def learn(self, step):
        self.steps.append(step)
"""


@pytest.mark.parametrize("observation", ["full", "raw", "pixels"])
def test_an_agent_gets_the_same_and_its_continuous_fight_can_be_played_again(observation, tmp_path):
    (path := tmp_path / "waver.py").write_text(WAVER.format(observation))
    plan = plan_training(str(path), Options(seed=1, mob="zombie"))
    series = series_for(plan, None, True, None)
    results, steps = series.run(1), plan.policy.code.steps
    env = gymnasium.make(DUEL, mob="zombie", observation=observation, actions="continuous")
    np.testing.assert_equal(env.reset(seed=1)[0], steps[0].observation)
    for step in steps:
        np.testing.assert_equal(env.step(step.action)[0], step.next_observation)
    *_, last = recorded_fight(series, results, 0).frames(results["ticks"][0], 1)
    assert (last.player, last.mobs) == (series.frame().player, series.frame().mobs)


@pytest.mark.parametrize("action", [[0] * 6, [math.nan] * 7, ["a"] * 7, None])
def test_refuses_a_continuous_action_that_is_not_seven_numbers(action):
    env, envs = gymnasium.make(DUEL, actions="continuous"), gymnasium.make_vec(DUEL, 2, actions="continuous")
    for one, given in ((env.unwrapped, action), (envs, [action, action])):
        one.reset(seed=0)
        with pytest.raises(GladiatorError, match="7 finite numbers"):
            one.step(given)


def test_controls_has_a_head_for_each_control():
    env = gymnasium.make(DUEL, bot="controls", observation="raw", mob="wolf")
    assert list(env.unwrapped.action_names) == ["move", "strafe", "attack", "turn", "pitch", "jump"]
    env.reset(seed=1, options={"start": (15, 4, 20)})
    seen = env.step([1, 2, 2, 3, 2, 1])[0]
    assert seen["z"] > 20 and seen["x"] < 15 and seen["y"] > 4
    assert seen["yaw"] > 0 and seen["pitch"] > 0 and seen["slot"] == 1


def test_the_rewards_parts_add_up_to_it():
    env, totals = gymnasium.make(DUEL, mob="zombie"), []
    info = env.reset(seed=1)[1]
    while "outcome" not in info:
        _, reward, _, _, info = env.step([1, 1] if len(totals) % 3 == 0 else [0, 0])
        assert sum(info["reward_parts"].values()) == pytest.approx(reward, abs=1e-6)
        totals.append(info["reward_parts"])
    assert sum(parts["dealt"] for parts in totals) == pytest.approx(0.1 * info["damage_dealt"])


def test_places_hold_for_that_fight_and_those_worlds_alone():
    envs = gymnasium.make_vec(ARENA, 2, observation="raw")
    envs.reset(seed=1)
    options = {"start": {"x": -3, "y": 64, "z": 2, "pitch": 30}, "places": np.array([[4, 64, 4]])}
    seen, _ = envs.reset(options=options | {"reset_mask": [False, True]})
    assert (seen["x"].tolist(), seen["pitch"].tolist()) == ([0.5, -3], [0, 30])
    assert [abs(mobs[0]["x"] - 4) < 0.1 for mobs in seen["mobs"]] == [False, True]
    assert envs.reset()[0]["x"].tolist() == [0.5, 0.5]


def test_starting_at_the_missions_own_place_changes_nothing():
    fights = []
    for options in ({}, {"start": (0.5, 64, 5.5, 180)}):
        env = gymnasium.make(ARENA)
        env.reset(seed=1, options=options)
        fights.append([env.step([1, 1])[0].tolist() for _ in range(20)])
    assert fights[0] == fights[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": (0, 63, 0)}, "in a block"),
        ({"start": (40, 200, 0)}, "fall to its death"),
        ({"start": (0, 64)}, "not a place"),
        ({"start": "123"}, "not a place"),
        ({"start": (0, 64, math.nan)}, "not a place"),
        ({"start": (0, 64, 0, 0, 100)}, "pitch"),
        ({"start": (1e20, 64, 0)}, "outside the world"),
        ({"places": [(10, 64, 0)]}, "zombie .* in a block"),
        ({"places": [(0, 64, 0)], "count": 2}, "has 2"),
        ({"places": [{"x": 0, "y": 64, "z": 0, "pitch": 3}]}, "not a place"),
    ],
)
def test_refuses_a_place_that_cannot_be_used(options, message):
    with pytest.raises(GladiatorError, match=message):
        gymnasium.make(ARENA).reset(options=options)


def test_pixels_show_the_mob_ahead_and_render_gives_a_picture():
    env = gymnasium.make(DUEL, observation="pixels", picture_size=(48, 32), render_mode="rgb_array")
    ahead, behind = (
        env.reset(seed=1, options={"mob": "creeper", "places": [(15, 4, z)]})[0].astype(int) for z in (18, 25)
    )
    greens = [np.count_nonzero(one[..., 1] > one[..., 0] + 15) for one in (ahead, behind)]
    assert ahead.shape == (32, 48, 3) and greens[0] > 20 > greens[1]
    assert env.render().shape == (360, 640, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"picture_size": (8, 8)}, "pixels"),
        ({"observation": "pixels", "picture_size": 8}, "width, height"),
        ({"view": "first"}, "rgb_array"),
        ({"actions": "continous"}, "'continuous'"),
        ({"listen": "localhost:1"}, "malmo"),
        ({"actions": "continuous", "bot": "gladiator-2017"}, "action_lag"),
    ],
)
def test_a_keyword_that_cannot_be_obeyed_is_refused(options, message):
    with pytest.raises(GladiatorError, match=message):
        gymnasium.make(DUEL, **options)


def test_plays_in_a_served_game(course):
    options = {"mission": course, "observation": "raw"}
    order = {"mob": "silverfish", "start": (0.5, 4, 1.5, 0, 10), "places": [(3.5, 4, 3.5)]}
    with (
        serving(rules="1.8", speed=3) as server,
        gymnasium.make(DUEL, malmo=str(server.address), **options) as env,
    ):
        assert env.unwrapped.worlds.scenario.rules == "1.8"
        env.reset(seed=1)
        env.step([1, 0])
        seen, info = env.reset(options=order)  # in the middle of a fight
        simulated = gymnasium.make(DUEL, **options).reset(options=order)[0]
        assert (seen["z"], seen["pitch"], [mob["kind"] for mob in seen["mobs"]]) == (1.5, 10, ["silverfish"])
        assert seen["grid"].tolist() == simulated["grid"].tolist()
        while "outcome" not in info:
            *_, info = env.step([0, 1])
        assert (info["outcome"], info["mob"]) == ("win", "silverfish")
        assert env.reset()[0]["z"] == 0.5
        with pytest.raises(GladiatorError, match="cannot be copied"):
            pickle.dumps(env)
        with pytest.raises(GladiatorError, match=r"plays 1\.8"):
            gymnasium.make(DUEL, malmo=str(server.address), rules="1.11.2")
        with pytest.raises(GladiatorError, match="one world"):
            gymnasium.make_vec(DUEL, 2, malmo=str(server.address))


@pytest.mark.parametrize("observation", ["full", "pixels"])
def test_a_fight_that_the_game_breaks_off_is_truncated(observation):
    with serving(speed=3) as server:
        env = gymnasium.make(ARENA, malmo=str(server.address), observation=observation, actions="continuous")
        assert env.reset(seed=1)[0].any()
    with pytest.warns(UserWarning, match="Trying again"):
        while not (step := env.step(STILL))[3]:
            pass
    env.close()
    assert step[1:3] == (0, False) and "outcome" not in step[4]


def test_the_manuals_examples_run(capsys):
    page = (Path(__file__).parents[2] / "docs/environments.md").read_text("utf-8")
    for example in re.findall(r"(?s)```python\n(.*?)```", page):
        exec(example, {})
    assert capsys.readouterr().out.count("\nwin\n") == 1
