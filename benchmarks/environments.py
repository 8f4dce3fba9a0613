"""The Gymnasium environments under random actions, beside CartPole. A step is a decision of four ticks."""

import itertools
import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import gymnasium

import gladiator_tui
from benchmarks.measuring import Figure, against_yardstick, one_core, rate_of

WORLDS = 256


def single_rate(env: gymnasium.Env[Any, Any]) -> float:
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = itertools.cycle([env.action_space.sample() for _ in range(997)])

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()

    return rate_of(step)


def vector_rate(name: str, worlds: int, **options: Any) -> float:
    return _worlds_rate(gymnasium.make_vec(name, worlds, **options), worlds)


def both_sides_rate(worlds: int, **options: Any) -> float:
    """A step of a world counts once, though two players decide in it."""
    return _worlds_rate(gladiator_tui.parallel_vector_env(worlds, **options), worlds)


def _worlds_rate(envs: gymnasium.vector.VectorEnv[Any, Any, Any], worlds: int) -> float:
    envs.reset(seed=0)
    envs.action_space.seed(0)
    actions = itertools.cycle([envs.action_space.sample() for _ in range(97)])
    for _ in range(200):  # so that the fights are out of step
        envs.step(next(actions))
    rate = rate_of(lambda: envs.step(next(actions)), worlds)
    envs.close()
    return rate


def measure() -> Iterator[Figure]:
    duel, cart = gymnasium.make("Gladiator/Duel-v0"), gymnasium.make("CartPole-v1")
    with one_core():
        pairs = [(single_rate(duel), single_rate(cart)) for _ in range(3)]
    ours, theirs = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    yield Figure(
        "gymnasium.make: Duel",
        ours / theirs,
        "× CartPole-v1",
        1,
        note=f"{ours:,.0f} and {theirs:,.0f} steps a second",
    )
    for name, mob, target in (
        ("Arena", "zombie", 10),
        ("Duel", "zombie", 16),
        ("Duel", "all", 12),
        ("Horde", "zombie", 6),
    ):
        rate = partial(vector_rate, f"Gladiator/{name}-v0", WORLDS, mob=mob)
        yield against_yardstick(f"make_vec, {WORLDS} worlds: {name}, {mob}", rate, target)
    rate = partial(vector_rate, "Gladiator/Duel-v0", WORLDS, mob="zombie", set={"timing.ticks": 1})
    yield against_yardstick(f"make_vec, {WORLDS} worlds: Duel, zombie, one tick a step", rate, 35)
    rate = partial(both_sides_rate, WORLDS)
    yield against_yardstick(f"parallel_vector_env, {WORLDS} worlds: pit, both sides", rate, 14)
    rate = partial(vector_rate, "Gladiator/Duel-v0", WORLDS, versus="rusher")
    yield against_yardstick(f"make_vec, {WORLDS} worlds: pit, versus rusher", rate, None)
    for name, mob in (("Duel", "zombie"), ("Duel", "all"), ("Horde", "zombie")):
        rate = partial(vector_rate, f"Gladiator/{name}-v0", WORLDS, mob=mob)
        with one_core():
            share = statistics.median(rate(observation="full") / rate() for _ in range(3))
        yield Figure(f'make_vec, "full": {name}, {mob}', share, '× "vector"', 0.6)
    for observation in ("raw", "pixels"):
        rate = partial(vector_rate, "Gladiator/Duel-v0", 16, observation=observation)
        yield against_yardstick(f'make_vec, 16 worlds: Duel, "{observation}"', rate, None)
    gains = [
        vector_rate("Gladiator/Duel-v0", WORLDS, threads=2) / vector_rate("Gladiator/Duel-v0", WORLDS)
        for _ in range(5)
    ]
    yield Figure("make_vec: Duel on two threads", statistics.median(gains), "× one thread", 1.7)
