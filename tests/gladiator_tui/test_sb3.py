"""These run only where Stable-Baselines3 is installed, as Gladiator does not depend on it."""

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

from stable_baselines3.common import env_util

from gladiator_tui.sb3 import make_vec_env

DUEL = "Gladiator/Duel-v0"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bot": "general", "observation": "state"},
        {"versus": "rusher"},
        {"actions": "continuous", "observation": "full", "max_episode_steps": 60},
    ],
)
def test_it_equals_the_librarys_own_vector_environment(options):
    ours, theirs = make_vec_env(DUEL, 3, **options), env_util.make_vec_env(DUEL, 3, env_kwargs=options)
    for envs in (ours, theirs):
        envs.seed(4)
        envs.set_options([{}, {"mob": "witch"}, {}])
    np.testing.assert_equal(ours.reset(), theirs.reset())
    ours.action_space.seed(0)
    episodes = 0
    for _ in range(300):
        actions = np.array([ours.action_space.sample() for _ in range(3)])
        (*got, infos), (*wanted, wanted_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(got, wanted)
        for info, other in zip(infos, wanted_infos, strict=True):
            if "episode" in other:
                episodes += 1
                assert info.pop("episode")["r"] == pytest.approx(other.pop("episode")["r"], abs=1e-4)
            np.testing.assert_equal({"TimeLimit.truncated": False} | info, other)
        np.testing.assert_equal(ours.env_method("action_masks"), theirs.env_method("action_masks"))
    assert episodes > 5
