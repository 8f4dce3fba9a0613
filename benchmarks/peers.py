"""Other environments under random actions, each on one core at its best batch size.

A step of CartPole is one push; one of Crafter or Craftax-Classic is one turn of a 2-D world, which for
Crafter includes drawing a 64 × 64 picture. None of them learns here. The `peers` extra installs the last two.
"""

import contextlib
import io
import random
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

from benchmarks.environments import vector_rate
from benchmarks.measuring import Figure, against_yardstick, one_core, rate_of

_SCANNED_STEPS = 32


def crafter_rate() -> float:
    import crafter

    env = crafter.Env(seed=0)
    env.reset()
    return rate_of(lambda: env.step(random.randrange(env.action_space.n))[2] and env.reset(), seconds=5)


def craftax_stepper(worlds: int) -> Callable[[], float]:
    """Its worlds are never made anew here, which flatters it."""
    import jax

    with contextlib.redirect_stdout(io.StringIO()):
        from craftax.craftax_env import make_craftax_env_from_name

    env = make_craftax_env_from_name("Craftax-Classic-Symbolic-v1", auto_reset=False)
    key = jax.random.PRNGKey(0)
    _, states = jax.jit(jax.vmap(env.reset))(jax.random.split(key, worlds))

    def step(states: Any, key: Any) -> tuple[Any, Any]:
        actions = jax.random.randint(key, (worlds,), 0, env.num_actions)
        seen, states, *_ = jax.vmap(env.step)(jax.random.split(key, worlds), states, actions)
        return states, seen.sum()

    run = jax.jit(lambda states: jax.lax.scan(step, states, jax.random.split(key, _SCANNED_STEPS)))
    return lambda: rate_of(lambda: jax.block_until_ready(run(states)), worlds * _SCANNED_STEPS)


def _at_best_size(name: str, rates: dict[int, Callable[[], float]]) -> Figure:
    size = max(rates, key=lambda size: rates[size]())
    return against_yardstick(f"{name}, {size:,} at once", rates[size])


def measure() -> Iterator[Figure]:
    with one_core():  # before JAX starts its threads
        sizes = (256, 4096, 32768)
        yield _at_best_size(
            "CartPole-v1", {size: partial(vector_rate, "CartPole-v1", size) for size in sizes}
        )
        if find_spec("crafter"):
            yield against_yardstick("Crafter", crafter_rate)
        if find_spec("craftax"):
            yield _at_best_size("Craftax-Classic", {size: craftax_stepper(size) for size in (1, 16, 256)})
