import copy
import multiprocessing
import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.environments.worlds import thread_shares
from gladiator_engine.missions.files import find_mission
from gladiator_tui import ENVIRONMENTS, GladiatorError, evaluate

DUEL, ARENA = "Gladiator/Duel-v0", "Gladiator/Arena-v0"
ROOT = Path(__file__).parents[2]


def play_out(env, choose, seed=None):
    observation, info = env.reset(seed=seed)
    total = 0.0
    while True:
        observation, reward, terminated, truncated, info = env.step(choose(observation))
        total += reward
        if terminated or truncated:
            return terminated, truncated, total, info


@pytest.mark.parametrize("name", ENVIRONMENTS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "state", "bot": "general"},
        {"bot": "gladiator"},
        {"observation": "full", "actions": "continuous"},
        {"observation": "raw", "bot": "controls"},
        {"observation": "pixels"},
    ],
)
def test_passes_gymnasiums_checker_without_a_warning(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name, **options).unwrapped)


@pytest.mark.parametrize("imports", ["gladiator_tui, gymnasium", "gymnasium, gladiator_tui"])
def test_registers_in_either_order_and_never_loads_textual(imports):
    code = f"""
import sys, {imports}
env = gymnasium.make('{DUEL}', render_mode='ansi'); env.reset(); env.render()
policy, _ = gladiator_tui.train(fights=2); gladiator_tui.evaluate(policy, fights=2)
assert 'textual' not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, gladiator_tui; assert not {'numba', 'textual', 'rich'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_a_death_terminates_and_a_time_limit_truncates():
    terminated, truncated, _, info = play_out(gymnasium.make(ARENA), lambda _: [0, 0], seed=1)
    assert (terminated, truncated, info["outcome"], info["health"]) == (True, False, "death", 0)
    terminated, truncated, _, info = play_out(gymnasium.make(DUEL, mob="wolf"), lambda _: [0, 0], seed=1)
    assert (terminated, truncated, info["outcome"], info["ticks"]) == (False, True, "timeout", 500)


@pytest.mark.parametrize("jitter", [False, True])
def test_a_fight_is_the_same_as_the_command_lines(jitter):
    env = gymnasium.make(ARENA, bot="charge", jitter=jitter)
    played = [play_out(env, lambda _: 0, seed=7 if fight == 0 else None) for fight in range(3)]
    rows = evaluate("charge", fights=3, seed=7, jitter=jitter)
    assert [(info["kills"], info["ticks"]) for *_, info in played] == rows[["kills", "ticks"]].tolist()
    assert [total for _, _, total, _ in played] == pytest.approx(rows["reward"])


def test_the_vector_shows_a_zombie_ahead_that_comes_closer():
    env = gymnasium.make(DUEL, mob="zombie")
    env.reset(seed=3)
    views = [dict(zip(env.unwrapped.observation_names, env.step([1, 0])[0], strict=True)) for _ in range(6)]
    last = views[-1]
    assert last["target_is_zombie"] == last["mob1_present"] == last["mob1_health"] == 1
    assert last["mob2_present"] == last["target_is_witch"] == 0
    assert abs(last["mob1_right"]) < 0.05 < last["mob1_ahead"] < views[1]["mob1_ahead"]
    assert last["speed_ahead"] > 0.2 > abs(last["speed_right"])


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.sampled_from(["all", "ghast+blaze+witch"]), st.integers(1, 4), st.integers(0, 2**40))
def test_vectors_stay_within_their_space(mob, count, seed):
    envs = gymnasium.make_vec(DUEL, 12, mob=mob, count=count, armed=True, observation="full")
    envs.action_space.seed(seed)
    envs.reset(seed=seed)
    for _ in range(100):
        assert envs.step(envs.action_space.sample())[0] in envs.observation_space


def same_info(ours, theirs):
    assert ours.keys() == theirs.keys()
    for key, value in theirs.items():
        if isinstance(value, dict):
            same_info(ours[key], value)
        else:
            np.testing.assert_equal(ours[key].tolist(), value.tolist(), err_msg=key)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bot": "general", "observation": "state"},
        {"bot": "general", "max_episode_steps": 20},
        {"observation": "full", "actions": "continuous", "max_episode_steps": 90},
        {"observation": "raw"},
        {"observation": "pixels", "picture_size": (8, 6)},
    ],
)
def test_the_native_vector_environment_equals_gymnasiums_own(mode, threads, options):
    ours = gymnasium.make_vec(DUEL, 5, threads=threads, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(DUEL, 5, "sync", {"autoreset_mode": mode}, **options)
    ours.action_space.seed(0)
    np.testing.assert_equal(ours.reset(seed=11)[0], theirs.reset(seed=11)[0])
    endings = 0
    for _ in range(200):
        actions = ours.action_space.sample()
        *got, info = ours.step(actions)
        *wanted, wanted_info = theirs.step(actions)
        np.testing.assert_equal(got, wanted)
        same_info(info, wanted_info)
        over = got[2] | got[3]
        endings += over.sum()
        if mode is AutoresetMode.DISABLED and over.any():
            np.testing.assert_equal(*(envs.reset(options={"reset_mask": over})[0] for envs in (ours, theirs)))
    ours.close()
    assert endings >= 5


@settings(max_examples=15)
@given(count=st.integers(1, 300), threads=st.integers(1, 8))
def test_no_two_threads_use_one_working_space(count, threads):
    envs = gymnasium.make_vec(DUEL, count, threads=threads)
    shares = thread_shares(count, min(threads, count))
    assert [world for share in shares for world in range(*share)] == list(range(count))
    for worlds in (envs.worlds, copy.deepcopy(envs.worlds)):
        places = worlds.simulations["world"]["search"]["address"].tolist()
        used = [set(places[first:end]) for first, end in shares]
        assert all(len(one) == 1 for one in used) and len(set(places)) == len(shares)


def test_threads_with_unequal_shares_play_the_same_fights():
    one, three = (gymnasium.make_vec(DUEL, 100, mission="cover", threads=threads) for threads in (1, 3))
    one.action_space.seed(0)
    np.testing.assert_equal(one.reset(seed=2)[0], three.reset(seed=2)[0])
    for _ in range(150):
        actions = one.action_space.sample()
        np.testing.assert_equal(one.step(actions)[:4], three.step(actions)[:4])


def test_an_unavailable_action_becomes_the_first_available_one():
    env = gymnasium.make(DUEL, bot="general", mob="zombie")
    assert env.reset(seed=0)[1]["action_mask"][5:].tolist() == [1, 1, 0, 0, 0, 0, 0]
    assert env.step([0, 6])[4]["action_mask"][5:].tolist() == [1, 1, 0, 0, 0, 0, 0]  # the sword, not `fire`
    assert env.step([0, 1])[4]["action_mask"][5:].tolist() == [0, 0, 1, 0, 0, 0, 1]


def test_takes_a_mission_file_and_draws_it(tmp_path):
    path = tmp_path / "mine.xml"
    path.write_text(find_mission("arena").xml)
    env = gymnasium.make(DUEL, mission=path, mob=["creeper"], rules=1.8, render_mode="ansi")
    env.reset(seed=0)
    assert all(part in env.render() for part in ("@", "Cr", "█", "creeper 20"))


@pytest.mark.parametrize("action", [[5, 0], [0, -1], [0], [0.5, 0], "ab", None])
def test_refuses_an_action_that_does_not_exist(action):
    env, envs = gymnasium.make(DUEL).unwrapped, gymnasium.make_vec(DUEL, 2)
    for one, given_action in ((env, action), (envs, [action, action])):
        one.reset(seed=0)
        with pytest.raises(GladiatorError, match="not an action"):
            one.step(given_action)


def test_refuses_a_step_after_the_end():
    env = gymnasium.make(ARENA)
    play_out(env, lambda _: [0, 0], seed=0)
    with pytest.raises(ResetNeeded):
        env.step([0, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"mobs": "zombie"}, "'mob'"), ({"mob": "zombi"}, "'zombie'"), ({"count": "two"}, "int.*count")],
)
def test_names_a_mistaken_keyword(options, message):
    with pytest.raises(GladiatorError, match=message):
        gymnasium.make(DUEL, **options)


def steps_of(env, actions):
    return [[np.asarray(part).tolist() for part in env.step(action)[:4]] for action in actions]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "state", "bot": "general"},
        {"observation": "full", "actions": "continuous"},
        {"observation": "pixels"},
    ],
)
@pytest.mark.parametrize("worlds", [None, 3])
def test_a_copy_plays_on_as_the_original_would(clone, options, worlds):
    if worlds:
        env = gymnasium.make_vec(ARENA, num_envs=worlds, threads=2, **options)
    else:
        env = gymnasium.make(ARENA, **options)
    env.reset(seed=1)
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(20)]
    steps_of(env, actions[:5])
    twin = clone(env)
    assert steps_of(twin, actions[5:]) == steps_of(env, actions[5:])
    twin.close()
    env.close()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_has_worlds_of_its_own():
    env, untouched, actions = gymnasium.make(ARENA), gymnasium.make(ARENA), [(1, 1)] * 10
    env.reset(seed=1)
    untouched.reset(seed=1)
    child = multiprocessing.get_context("fork").Process(target=steps_of, args=(env, actions))
    child.start()
    child.join()
    assert child.exitcode == 0
    assert steps_of(env, actions) == steps_of(untouched, actions)


@pytest.mark.parametrize(
    "options", [{"num_envs": 2.0}, {"threads": None}, {"autoreset_mode": "same_step"}, {"bot": None}]
)
def test_a_keyword_of_the_wrong_kind_is_explained(options):
    with pytest.raises(GladiatorError):
        gymnasium.make_vec(DUEL, **options)


def test_the_options_of_reset_hold_for_that_fight_alone():
    env = gymnasium.make(ARENA, mission="horde")
    names = env.unwrapped.observation_names
    vector = dict(zip(names, env.reset(seed=1, options={"mob": "spider", "count": 2})[0], strict=True))
    assert (vector["target_is_spider"], vector["mob2_present"], vector["mob3_present"]) == (1, 1, 0)
    while "mob" not in (info := env.step([0, 0])[4]):
        pass
    assert (info["mob"], play_out(env, lambda _: [0, 0])[3]["mob"]) == ("spider", "zombie")


def test_the_options_of_reset_reach_only_the_worlds_that_are_reset():
    envs = gymnasium.make_vec(DUEL, 3, mob="zombie")
    envs.reset(seed=1)
    vectors, _ = envs.reset(options={"mob": "witch", "reset_mask": np.array([False, True, False])})
    assert vectors[:, envs.observation_names.index("target_is_witch")].tolist() == [0, 1, 0]


@pytest.mark.parametrize(("options", "message"), [({"mobs": "wolf"}, "'mob'"), ({"mob": "all"}, "one fight")])
def test_an_option_of_reset_that_cannot_be_obeyed_is_refused(options, message):
    with pytest.raises(GladiatorError, match=message):
        gymnasium.make(DUEL).reset(options=options)


@pytest.mark.parametrize("worlds", [None, 3])
def test_sampling_with_the_mask_gives_available_actions(worlds):
    env = gymnasium.make_vec(ARENA, worlds, bot="general") if worlds else gymnasium.make(ARENA, bot="general")
    env.action_space.seed(0)
    mask, attacks = env.reset(seed=0)[1]["action_mask"], set()
    for _ in range(30):
        action = env.action_space.sample(mask)
        assert np.take_along_axis(mask[..., 5:], action[..., 1:], -1).all()
        attacks |= set(action[..., 1].flat)
        mask = env.step(action)[4]["action_mask"]
    assert len(attacks) > 3
