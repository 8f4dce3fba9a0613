import copy
import csv
import io
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from gladiator_engine.live.replay_files import load_replay
from gladiator_engine.runs.folders import is_training
from gladiator_tui import GladiatorError
from tests.malmo_support import serving

DUEL = "Gladiator/Duel-v0"


def exported(gladiator):
    rows = csv.DictReader(io.StringIO(gladiator("export", "run").stdout))
    return [(row["mob"], row["outcome"], int(row["ticks"])) for row in rows]


@pytest.mark.parametrize("options", [{}, {"observation": "full"}, {"actions": "continuous"}])
@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_the_run_holds_the_fights_and_logging_changes_none(gladiator, tmp_path, mode, options):
    logged, plain = (
        gymnasium.make_vec(DUEL, 3, mode, **options, **out) for out in ({"out": tmp_path / "run"}, {})
    )
    for envs in (logged, plain):
        envs.reset(seed=1)
    logged.action_space.seed(1)
    ended = []
    for _ in range(300):
        *step, info = logged.step(actions := logged.action_space.sample())
        np.testing.assert_equal(step, list(plain.step(actions)[:4]))
        ended += [
            (info["mob"][i], info["outcome"][i], info["ticks"][i]) for i in np.flatnonzero(step[2] | step[3])
        ]
    assert is_training(tmp_path / "run")
    copy.deepcopy(logged).close()
    logged.close()
    assert len(ended) >= 6 and sorted(exported(gladiator)) == sorted(ended)
    replay, _ = load_replay(tmp_path / "run/replays/latest.replay")
    assert (replay.mob, replay.outcome, replay.ticks) in ended and len(replay.frames) == replay.ticks - 1
    assert "program of its own" in gladiator.error("eval", "run")


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_fight_that_is_cut_short_is_a_timeout(gladiator, tmp_path, mode):
    envs = gymnasium.make_vec(DUEL, 2, mode, mob="wolf", max_episode_steps=5, out=tmp_path / "run")
    envs.reset(seed=1)
    for _ in range(12):
        envs.step(np.zeros((2, 2), int))
    envs.close()
    assert exported(gladiator) == [("wolf", "timeout", 21)] * 4


def test_a_program_need_not_close_it_and_cannot_write_over_a_run(gladiator, tmp_path):
    code = f"""import gymnasium, gladiator_tui
env = gymnasium.make("{DUEL}", mob="wolf", out="run")
for _ in range(3):
    env.reset()
    while not env.step([0, 0])[3]: pass
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=gladiator.environment, check=True)
    assert exported(gladiator) == [("wolf", "timeout", 500)] * 3
    with pytest.raises(GladiatorError, match="already holds a run"):
        gymnasium.make(DUEL, out=tmp_path / "run")


def test_it_logs_fights_through_malmo(gladiator, tmp_path):
    with serving() as server:
        env = gymnasium.make(
            DUEL, mob="silverfish", malmo=f"127.0.0.1:{server.address.port}", out=tmp_path / "run"
        )
        _, info = env.reset(seed=1)
        while "outcome" not in info:
            info = env.step([1, 1])[4]
        env.close()
    assert exported(gladiator) == [("silverfish", info["outcome"], info["ticks"])]
    assert load_replay(tmp_path / "run/replays/latest.replay")[0].outcome == info["outcome"]
