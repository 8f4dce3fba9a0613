import copy
import pickle
import zipfile

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gladiator_tui
from gladiator_engine.bots import vectors
from gladiator_engine.environments import full
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_tui import GladiatorError, evaluate, save_network
from tests.network_support import random_layers

WIDTHS = {"vector": vectors.WIDTH, "full": full.WIDTH}
FIGURES = ("outcome", "ticks", "kills", "damage_dealt", "damage_taken")
ORDERED = """
[learner]
rule = "none"
[timing]
ticks = 2
[aim]
predict = true
[tables.movement.actions]
sprint = { sprint = true }
back = { move = -1 }
left = { strafe = -1 }
[tables.weapon.actions]
release = { after = ["draw"] }
draw = { item = "bow", use = true }
sword = { item = "sword", attack = "tap" }
"""


def logits_of(layers, x, activation="relu"):
    for weights, biases in layers[:-1]:
        x = weights @ x.astype(float) + biases
        x = np.tanh(x) if activation == "tanh" else np.maximum(x, 0)
    return layers[-1][0] @ x + layers[-1][1]


def best_actions(layers, observation, sizes, activation="relu", mask=True):
    logits = np.where(mask, logits_of(layers, observation, activation), -np.inf)
    return [int(part.argmax()) for part in np.split(logits, np.cumsum(sizes)[:-1])]


def stepped(env, act, fights):
    """The figures of each fight, with the seed 5."""
    rows = []
    for fight in range(fights):
        (observation, info), over = env.reset(seed=None if fight else 5), False
        while not over:
            observation, _, terminated, truncated, info = env.step(act(observation, info))
            over = terminated or truncated
        rows.append(tuple(info[name] for name in FIGURES))
    return rows


@pytest.fixture
def path(tmp_path):
    return tmp_path / "net.policy"


@pytest.mark.parametrize(
    ("observation", "activation", "place"),
    [
        ("vector", "tanh", {"mob": "skeleton"}),
        ("full", "relu", {"mission": "horde", "mob": "zombie+skeleton+creeper", "count": 3}),
        ("full", "relu", {"mob": "spider", "jitter": True, "rules": "1.8"}),
        ("full", "tanh", {"mission": "pit", "versus": "rusher"}),
    ],
)
@pytest.mark.parametrize("ordered", [False, True])
def test_it_fights_as_numpy_does_in_the_environment(path, observation, activation, place, ordered):
    bot = {"bot": path.with_name("ordered.toml")} if ordered else {}
    path.with_name("ordered.toml").write_text(ORDERED)
    env = gymnasium.make("Gladiator/Duel-v0", observation=observation, **bot, **place)
    sizes = env.action_space.nvec
    layers, chosen = random_layers(WIDTHS[observation], 70, 20, sum(sizes)), set()
    layers[-1][1][:] -= 0.95 * logits_of(
        layers, env.reset(seed=1)[0], activation
    )  # so that choices are close

    def act(seen, info):
        chosen.add(
            action := tuple(best_actions(layers, seen, sizes, activation, info.get("action_mask", True)))
        )
        return action

    save_network(path, layers, observation=observation, activation=activation, **bot)
    assert evaluate(path, fights=3, seed=5, **place)[list(FIGURES)].tolist() == stepped(env, act, 3)
    assert len(chosen) > 3


@settings(max_examples=12)
@given(st.lists(st.integers(1, 200), max_size=3), st.sampled_from(["relu", "tanh"]))
def test_its_logits_are_right_at_any_size(tmp_path_factory, hidden, activation):
    layers, path = random_layers(vectors.WIDTH, *hidden, 8), tmp_path_factory.mktemp("net") / "net.policy"
    save_network(path, layers, activation=activation)
    series = Run(plan_evaluation(str(path), Options(seed=1)), explain=True).series
    series.advance(decisions=5)
    shown = np.concatenate([choice.values for choice in series.frame().decision.choices])
    assert shown == pytest.approx(
        logits_of(layers, series.match.outside.vector, activation), rel=1e-4, abs=1e-4
    )


def test_its_sums_are_in_one_order_whatever_the_processor(path):
    ((weights, biases),) = layers = random_layers(vectors.WIDTH, 8)
    save_network(path, layers)
    series = Run(plan_evaluation(str(path), Options(seed=1)), explain=True).series
    series.advance(decisions=5)
    total = biases
    for column, number in zip(weights.T, series.match.outside.vector, strict=True):
        total = total + column * number
    assert [value for choice in series.frame().decision.choices for value in choice.values] == total.tolist()


def test_it_draws_by_softmax_and_repeats_with_the_seed(path):
    shares = np.array([0.5, 0.2, 0.15, 0.1, 0.05, 0.7, 0.2, 0.1])
    save_network(path, [(np.zeros((8, vectors.WIDTH)), np.log(shares) + 40)], sample=True)
    series = Run(plan_evaluation(str(path), Options(seed=1)), explain=True).series
    series.advance(decisions=20_000)
    actions = series.fighter.picks["action"][:40_000].reshape(-1, 2)
    counts = np.concatenate([np.bincount(column) for column in actions.T])
    assert counts / len(actions) == pytest.approx(shares, abs=0.02)
    first, again, other = (evaluate(path, fights=5, seed=seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_as_an_opponent_it_plays_as_numpy_does_in_every_form(path):
    layers = random_layers(full.WIDTH, 40, 8, seed=3)
    save_network(path, layers, observation="full", mission="pit")

    class Same(gladiator_tui.Agent):
        observation = "full"

        def act(self, seen):
            return best_actions(layers, seen, (5, 3))

    rows = [evaluate("rusher", fights=3, seed=5, versus=rival).tolist() for rival in (path, Same())]
    assert rows[0] == rows[1]

    def seen_in(envs):
        return np.array([envs.step(np.tile([1, 1], (envs.num_envs, 1)))[0] for _ in range(40)])

    one = gymnasium.make_vec("Gladiator/Duel-v0", 1, vectorization_mode="sync", versus=Same())
    many = gymnasium.make_vec("Gladiator/Duel-v0", 6, versus=path, threads=2)
    one.reset(seed=5), many.reset(seed=5)
    copies = copy.deepcopy(many), pickle.loads(pickle.dumps(many))
    seen = seen_in(many)
    assert (seen[:, :1] == seen_in(one)).all()
    assert all((seen_in(other) == seen).all() for other in copies)


def test_the_file_keeps_the_numbers_that_it_was_given(path):
    layers = random_layers(vectors.WIDTH, 300, 8)
    sizes = []
    for kind in (np.float32, np.float16):
        given = [(weights.astype(kind), biases.astype(kind)) for weights, biases in layers]
        save_network(path, given)
        gladiator_tui.load_policy(path).save(path)
        np.testing.assert_equal(load_policy(path).policy.network.layers, tuple(given))
        sizes.append(path.stat().st_size)
    assert sizes[1] < 0.6 * sizes[0]


GOOD = random_layers(vectors.WIDTH, 4, 8)


@pytest.mark.parametrize(
    ("layers", "keywords", "message"),
    [
        ([], {}, "1 to 8 layers"),
        (None, {}, "1 to 8 layers"),
        (random_layers(*[8] * 10), {}, "1 to 8 layers"),
        ([GOOD[0][0]], {}, "Layer 1 must be a pair"),
        ([(GOOD[0][0].T, GOOD[0][1]), GOOD[1]], {}, r"\(outputs, inputs\)"),
        (GOOD[::-1], {}, "Layer 2 takes .* gives 8"),
        (GOOD[:1], {}, r"4 outputs, but its bot, neural, has 8 actions, in tables of \[5, 3\]"),
        (GOOD, {"observation": "full"}, f'"full" has {full.WIDTH}'),
        (GOOD, {"observation": "pixels"}, "observation"),
        (GOOD, {"activation": "gelu"}, "activation"),
        (GOOD, {"sample": "no"}, "True or False"),
        (GOOD, {"rules": "1.9"}, "1.9"),
        (GOOD, {"set": {"epsilon": 0.1}}, "no learner's settings. Leave out epsilon=0.1"),
        (GOOD, {"set": {"learner.alpha": 0.1}}, "no learner's settings"),
        ([GOOD[0], (GOOD[1][0] * np.nan, GOOD[1][1])], {}, "Layer 2 .* finite"),
        ([(GOOD[0][0].astype(float) * 1e60, GOOD[0][1]), GOOD[1]], {}, "Layer 1 .* finite"),
        ([(weights * 1e20, biases) for weights, biases in GOOD], {}, "layer 2 could overflow"),
        ([(np.zeros((2049, 3)), np.zeros(2049))], {}, "limit is 2048"),
    ],
)
def test_a_network_that_cannot_play_is_refused(path, layers, keywords, message):
    with pytest.raises(GladiatorError, match=message):
        save_network(path, layers, **keywords)
    assert not path.exists()


def test_a_network_is_not_saved_over_another_kind_of_file(tmp_path):
    (script := tmp_path / "train.py").write_text("mine")
    with pytest.raises(GladiatorError, match=r"such as train\.policy"):
        save_network(script, GOOD)
    assert script.read_text() == "mine"


@pytest.mark.parametrize("content", [None, b"", b"\x93NUMPY\x01\x00", pickle.dumps([1.0]), "swapped"])
def test_a_damaged_file_is_refused(path, content):
    save_network(path, GOOD)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["network/2.weights.npy"] = members["network/1.weights.npy"] if content == "swapped" else content
    with zipfile.ZipFile(path, "w") as archive:
        for name in (name for name in members if members[name] is not None):
            archive.writestr(name, members[name])
    with pytest.raises(GladiatorError, match=r"net\.policy"):
        evaluate(path, fights=1)
