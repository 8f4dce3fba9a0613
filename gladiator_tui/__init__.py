"""Gladiator: teach an agent to fight in Minecraft. docs/python.md describes what this package offers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

from gladiator_engine.errors import GladiatorError

if TYPE_CHECKING:
    from gladiator_engine.python_agents.agent import Agent
    from gladiator_tui.api import Policy, evaluate, load_policy, measure, reward, train
    from gladiator_tui.environments import parallel_env
    from gladiator_tui.environments.vector import parallel_vector_env
    from gladiator_tui.networks import save_network
    from gladiator_tui.notebooks import record, to_pandas
    from gladiator_tui.scripts import simulate_malmo

__all__ = [
    "Agent",
    "GladiatorError",
    "Policy",
    "evaluate",
    "load_policy",
    "measure",
    "parallel_env",
    "parallel_vector_env",
    "record",
    "reward",
    "save_network",
    "simulate_malmo",
    "to_pandas",
    "train",
]

ENVIRONMENTS = {"Gladiator/Duel-v0": "duel", "Gladiator/Arena-v0": "arena", "Gladiator/Horde-v0": "horde"}
for _name, _mission in ENVIRONMENTS.items():
    gymnasium.register(
        _name,
        entry_point="gladiator_tui.environments:GladiatorEnv",
        vector_entry_point="gladiator_tui.environments:GladiatorVectorEnv",
        kwargs={"mission": _mission},
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    """The functions need the whole engine, which the command line would rather not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = {"record": ".notebooks", "to_pandas": ".notebooks", "simulate_malmo": ".scripts"}
    modules |= {"parallel_env": ".environments", "parallel_vector_env": ".environments.vector"}
    modules |= {"save_network": ".networks"}
    return getattr(import_module(modules.get(name, ".api"), __name__), name)
