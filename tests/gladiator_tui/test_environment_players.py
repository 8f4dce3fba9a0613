"""Environments of several players: against a fixed opponent, or with every side played."""

import copy
import csv
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import gladiator_tui
from gladiator_engine.environments.pixels import ALLY_COLOUR
from gladiator_tui import GladiatorError, parallel_env, parallel_vector_env
from tests.malmo_support import make_mission, with_agents

DUEL, CHARGE, STAND = "Gladiator/Duel-v0", (1, 1), (0, 0)


class Drunk(gladiator_tui.Agent):
    def act(self, observation):
        return 1, int(self.rng.integers(2))


@pytest.fixture
def teams(tmp_path):
    """Two allies, who face two enemies."""
    starts = 'x="2.5" y="4" z="4.5"', 'x="0.5" y="4" z="9.5" yaw="180"', 'x="0.5" y="4" z="30.5"'
    mission = with_agents(make_mission(ending='<ServerQuitFromTimeUp timeLimitMs="8000"/>'), *starts)
    (tmp_path / "teams.xml").write_text(mission.xml)
    (tmp_path / "teams.toml").write_text("teams = [1, 1, 2, 2]")
    return tmp_path / "teams.xml"


def fight(env, action, seed=1):
    steps = [env.reset(seed=seed)]
    while "outcome" not in steps[-1][-1]:
        steps.append(env.step(action))
    return steps


@pytest.mark.parametrize("keywords", [{}, {"observation": "full", "actions": "continuous", "mob": "zombie"}])
def test_it_passes_pettingzoos_tests(keywords, teams):
    for mission in ("pit", teams):
        parallel_api_test(parallel_env(mission, **keywords), num_cycles=400)
        parallel_seed_test(lambda mission=mission: parallel_env(mission, **keywords))


def test_whoever_strikes_beats_one_who_stands():
    env = parallel_env()
    for winner, loser in (env.possible_agents, env.possible_agents[::-1]):
        env.reset(seed=1)
        while env.agents:
            _, rewards, terminated, _, infos = env.step({winner: CHARGE, loser: STAND})
        assert (infos[winner]["outcome"], infos[loser]["outcome"]) == ("win", "death")
        assert rewards[winner] > 0 > rewards[loser] and all(terminated.values())


def test_many_worlds_play_as_one_does():
    envs, env = parallel_vector_env(3, threads=2, observation="full"), parallel_env(observation="full")
    rows, each = envs.reset(seed=5)[0], env.reset(seed=6)[0]
    while env.agents:
        assert np.array_equal(rows[[1, 4]], list(each.values()))
        rows, rewards, terminated, _, info = envs.step(np.repeat([STAND, CHARGE], 3, axis=0))
        each, own, *_ = env.step({"player_0": STAND, "player_1": CHARGE})
        assert rewards[[1, 4]].tolist() == list(own.values())
        envs = copy.deepcopy(envs) if rewards[1] < -0.1 else envs
    assert terminated[[1, 4]].all() and info["outcome"][[1, 4]].tolist() == ["death", "win"]
    assert not envs.step(np.zeros((6, 2), int))[2][[1, 4]].any()
    with pytest.raises(GladiatorError, match="all the players of a world"):
        envs.reset(options={"reset_mask": np.arange(6) == 0})


def test_one_who_has_fallen_is_paid_only_at_the_end(teams):
    env, paid = parallel_env(teams), {}
    env.reset(seed=1)
    while env.agents:
        _, rewards, _, _, infos = env.step(dict(zip(env.agents, (CHARGE, CHARGE, STAND, STAND), strict=True)))
        for name in (name for name, info in infos.items() if not info["alive"]):
            paid.setdefault(name, []).append(rewards[name])
    first = max(paid.values(), key=len)
    assert len(first) > 2 and not any(first[:-1]) and first[-1] <= -1


def test_observations_tell_allies_from_enemies(teams):
    def first(observation):
        env = parallel_env(teams, observation=observation)
        env.reset(seed=1, options={"start": (0.5, 4, -6)})
        seen = env.step(dict.fromkeys(env.agents, STAND))[0]["player_0"]
        assert env.observation_space("player_0").contains(seen)
        named = observation in ("vector", "full")
        return dict(zip(env.observation_names, seen, strict=True)) if named else seen

    (ally,), enemies = first("raw")["allies"], first("raw")["mobs"]
    assert [one["kind"] for one in (ally, *enemies)] == ["player"] * 3
    assert [first("vector")[f"mob{number}_present"] for number in (1, 2, 3, 4)] == [1, 1, -1, 0]
    full = first("full")
    assert (full["mob1_is_player"], full["ally1_present"], full["ally2_present"], len(full)) == (1, 1, 0, 510)
    assert full["ally1_distance"] == pytest.approx(ally["distance"] / (ally["distance"] + 4))
    _, columns = (first("pixels") == ALLY_COLOUR).all(axis=2).nonzero()
    across = np.tan(np.radians(ally["bearing"])) / np.tan(np.radians(35))
    assert columns.mean() == pytest.approx(31.5 + 32 * across, abs=1.5)


def test_the_full_observation_shows_that_an_enemy_looks_away():
    env = parallel_env(observation="full", bot="controls", set={"timing.ticks": 1})
    env.reset(seed=1)
    actions, at = (
        {"player_0": (0,) * 6, "player_1": (0, 0, 0, 4, 0, 0)},
        env.observation_names.index("mob1_facing"),
    )
    facing = [env.step(actions)[0]["player_0"][at] for _ in range(60)]
    assert facing[0] > 0.8 and min(facing) < -0.8


@pytest.mark.parametrize("versus", ["rusher", "champion", Drunk()])
def test_a_fixed_opponent_fights_back_in_copies_too(versus):
    env = gymnasium.make(DUEL, versus=versus).unwrapped
    check_env(env, skip_render_check=True)
    steps = fight(env, STAND)
    assert steps[-1][-1]["mob"] == "player" and steps[-1][-1]["damage_taken"] > 0
    env.reset(seed=1)
    env.step(STAND)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    del env
    for twin in twins:
        assert data_equivalence([twin.step(STAND) for _ in steps[2:]], steps[2:])


def test_the_vector_form_has_the_same_opponent():
    native, plain = (
        gymnasium.make_vec(DUEL, 3, mode, versus="strafer") for mode in ("vector_entry_point", "sync")
    )
    assert np.array_equal(native.reset(seed=2)[0], plain.reset(seed=2)[0])
    ended = 0
    for _ in range(150):
        actions = np.tile(CHARGE, (3, 1))
        ours, theirs = native.step(actions), plain.step(actions)
        assert data_equivalence(ours[:4], theirs[:4])
        ended += ours[2].sum()
    assert ended > 3


def test_fights_are_logged_from_the_first_side(gladiator, tmp_path):
    env = gymnasium.make(DUEL, versus="rusher", out=tmp_path / "one")
    assert data_equivalence(fight(env, STAND), fight(gymnasium.make(DUEL, versus="rusher"), STAND))
    envs, ended = parallel_vector_env(2, out=tmp_path / "both"), 0
    envs.reset(seed=1)
    while ended < 2:
        ended += envs.step(np.repeat([CHARGE, STAND], 2, axis=0))[2][:2].sum()
    env.close()
    envs.close()
    for name, outcomes in (("one", ["death"]), ("both", ["win", "win"])):
        rows = csv.DictReader(gladiator("export", name).stdout.splitlines())
        assert [row["outcome"] for row in rows] == outcomes


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gymnasium.make(DUEL, mission="pit"), "Name a fixed opponent"),
        (lambda: gymnasium.make(DUEL, versus="self"), "parallel_env"),
        (lambda: gymnasium.make_vec(DUEL, 2, versus=Drunk()), "decides in Python"),
        (lambda: parallel_env("duel"), "one agent"),
        (lambda: parallel_env(versus="rusher"), "every side"),
        (lambda: parallel_env(jitter=True), "decide together"),
        (lambda: (env := parallel_env(), env.reset(), env.step({"player_0": STAND})), "player_1"),
    ],
)
def test_what_cannot_be_played_is_refused(make, cause):
    with pytest.raises(GladiatorError, match=cause):
        make()
