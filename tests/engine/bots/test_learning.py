"""The updates, against sums small enough to do on paper, and against a textbook learner on real fights."""

import numpy as np
import pytest

from gladiator_engine.agents.learning import learn
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.fighter import pick_at
from gladiator_engine.bots.files import bot_from_data
from gladiator_engine.compiled.records import assign
from gladiator_engine.game.outcomes import DEATH, TIMEOUT, UNDECIDED, WIN

BOTH = 0b11


@pytest.fixture
def episode(fighter_of):
    """Learns from (reward, state, action[, allowed]) steps, with α = γ = 0.5. Returns each table's values."""

    def run(steps, *, outcome=UNDECIDED, tables=1, **learner):
        table = {"actions": {"a": {}, "b": {}}}
        bot = bot_from_data(
            {
                "learner": {"alpha": 0.5, "gamma": 0.5} | learner,
                "features": {"health": {}},
                "tables": dict.fromkeys("xy"[:tables], table),
            }
        )
        policy, fighter = Policy.untrained(bot), fighter_of(bot)
        learner = TabularAgent(policy, learning=True).learner[0]
        for index in range(tables):
            policy.values(index)[:] = np.array([[0, 0], [2, 6], [8, 4], [16, 32]]) * (1, 10)[index]
        for number, (reward, state, action, *allowed) in enumerate(steps):
            fighter.steps[number].reward = reward
            for index in range(tables):
                assign(
                    pick_at(fighter, number, index), state=state, action=action, allowed=(*allowed, BOTH)[0]
                )
            fighter.memory.outcome = outcome if number == len(steps) - 1 else UNDECIDED
            learn(learner, fighter)
            fighter.next_step += 1
        values = [policy.values(index).tolist() for index in range(tables)]
        return values if tables > 1 else values[0]

    return run


@pytest.mark.parametrize(
    ("rule", "allowed", "value"),
    [
        ("sarsa", BOTH, 0.5 * (10 + 0.5 * 2)),
        ("q-learning", BOTH, 0.5 * (10 + 0.5 * 6)),
        ("q-learning", 0b01, 0.5 * (10 + 0.5 * 2)),
        ("expected-sarsa", BOTH, 0.5 * (10 + 0.5 * (0.25 * 2 + 0.75 * 6))),
        ("expected-sarsa", 0b01, 0.5 * (10 + 0.5 * 2)),
    ],
)
def test_one_step(episode, rule, allowed, value):
    values = episode([(0, 0, 1), (10, 1, 0, allowed)], rule=rule, epsilon=0.5)
    assert values == [[0, value], [2, 6], [8, 4], [16, 32]]


WALK = [(0, 0, 0), (4, 1, 0), (8, 2, 1), (16, 3, 0)]


@pytest.mark.parametrize(("rule", "reached"), [("sarsa", 16), ("q-learning", 32)])
def test_n_steps_wait_for_their_rewards(episode, rule, reached):
    assert episode(WALK[:3], rule=rule, n=3)[0] == [0, 0]
    values = episode(WALK, rule=rule, n=3)
    assert values == [[0.5 * (4 + 8 / 2 + 16 / 4 + reached / 8), 0], [2, 6], [8, 4], [16, 32]]


@pytest.mark.parametrize("outcome", [DEATH, WIN])
def test_the_last_steps_are_learned_from_with_nothing_to_come(episode, outcome):
    values = episode(WALK, n=10, outcome=outcome)
    assert values == [[12 / 2, 0], [(2 + 16) / 2, 6], [8, (4 + 16) / 2], [16, 32]]


def test_a_time_limit_is_not_death(episode):
    values = episode(WALK, n=10, outcome=TIMEOUT)
    assert values == [[(12 + 4) / 2, 0], [(2 + 16 + 8) / 2, 6], [8, (4 + 16 + 16) / 2], [16, 32]]


def test_each_table_learns_from_its_own_values(episode):
    first, second = episode(WALK[:2], tables=2)
    assert (first[0][0], second[0][0]) == (0.5 * (4 + 3), 0.5 * (4 + 30))


def test_shared_tables_split_one_error(episode):
    first, second = episode([(0, 1, 0), (4, 2, 0)], tables=2, shared=True)
    error = 4 + 0.5 * (8 + 80) - (2 + 20)
    assert (first[1][0], second[1][0]) == (2 + 0.5 * error / 2, 20 + 0.5 * error / 2)


def test_a_trace_is_a_weighted_mean_of_n_step_targets(episode):
    one, two, three = 4 + 6 / 2, 4 + 4 + 8 / 4, 4 + 4 + 4 + 32 / 8
    assert episode(WALK, n=3, trace_decay=0.5)[0][0] == 0.5 * (one / 2 + two / 4 + three / 4)
    assert episode(WALK, n=3, trace_decay=0)[0][0] == 0.5 * one


def test_a_visit_boost_of_one_takes_the_mean_until_alpha_is_larger(episode):
    steps = [(0, 0, 0), (3, 0, 0), (9, 0, 0), (18, 0, 0)]
    assert episode(steps, gamma=0, alpha=0, visit_boost=1)[0][0] == 10
    assert episode(steps, gamma=0, alpha=0.5, visit_boost=1)[0][0] == 12


def test_alpha_and_epsilon_decay_to_their_floors(series_of):
    settings = ("alpha=0.4", "alpha_decay=0.5", "alpha_floor=0.06", "epsilon_decay=0.5", "epsilon_floor=0.04")
    series, used = series_of("general", *settings), []
    for _ in range(5):
        used.append((series.run(1)["epsilon"][0], series.agent.learner[0].step_size))
    assert np.allclose(used, [(0.2, 0.4), (0.1, 0.2), (0.05, 0.1), (0.04, 0.06), (0.04, 0.06)])
    series.agent.epsilon = 0.0
    series.run(1)
    assert series.agent.epsilon == 0


@pytest.mark.parametrize("rule", ["sarsa", "q-learning"])
@pytest.mark.parametrize("n", [1, 7])
def test_the_compiled_loop_learns_as_a_textbook_learner_does(series_of, rule, n):
    series = series_of("general", f"rule={rule}", f"n={n}", "epsilon=0.9", 'tables.attack.rewards=["dealt"]')
    rows, first = series.run(60), 0
    assert {WIN, TIMEOUT} <= set(rows["outcome"])
    tables = [np.zeros(series.agent.policy.values(index).shape) for index in range(2)]
    for row in rows:
        fight = slice(first, first := first + row["decisions"] + 1)
        steps = series.fighter.steps[fight]
        for index, q in enumerate(tables):
            rewards = steps["parts"][:, 0] if index else steps["reward"]
            picks, last = series.fighter.picks[index::2][fight], len(steps) - 1
            for now in range(1, last + 1):
                state, allowed, action = picks[["state", "allowed", "action"]][now].item()
                best = max(value for bit, value in enumerate(q[state]) if allowed >> bit & 1)
                reached = q[state, action] if rule == "sarsa" else best
                reached *= now < last or row["outcome"] == TIMEOUT
                for then in range(max(0, now - n), now if now == last else now - n + 1):
                    target = sum(0.9**k * reward for k, reward in enumerate(rewards[then + 1 : now + 1]))
                    cell = picks["state"][then], picks["action"][then]
                    q[cell] += 0.3 * (target + 0.9 ** (now - then) * reached - q[cell])
    for index, q in enumerate(tables):
        assert np.allclose(series.agent.policy.values(index), q, atol=1e-2)
        assert series.agent.policy.visits(index).sum() == rows["decisions"].sum()


def test_choices_keep_to_the_available_actions_and_break_ties_evenly(series_of):
    series = series_of("general", "alpha=0", "epsilon=0.3")
    series.run(30)
    picks = series.fighter.picks.reshape(-1, 2)[: series.fighter.next_step]
    assert (picks["allowed"][:, :2] >> picks["action"][:, :2] & 1).all()
    assert np.allclose(np.bincount(picks["action"][:, 0]) / len(picks), 0.2, atol=0.04)
    assert picks["explored"][:, 0].mean() == pytest.approx(0.3, abs=0.04)
