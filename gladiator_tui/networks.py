"""Saving a network of the user's own as a policy. docs/networks.md is the manual."""

from typing import Any

from msgspec.structs import replace

from gladiator_engine.agents.network import checked_network
from gladiator_engine.environments.worlds import DEFAULT_BOT
from gladiator_engine.networks.fitting import network_policy
from gladiator_engine.paths import user_path
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.policies import SavedPolicy, save_policy
from gladiator_tui.api import Source
from gladiator_tui.keywords import name_from, options_from


def save_network(
    path: Source,
    layers: Any,
    *,
    observation: str = "vector",
    activation: str = "relu",
    sample: bool = False,
    bot: Source = DEFAULT_BOT,
    mission: Source | None = None,
    mob: Any = None,
    count: int | None = None,
    armed: bool | None = None,
    rules: str | None = None,
    set: Any = None,
) -> None:
    """`layers` holds pairs of weights and biases. The keywords from `bot` on are the environments'."""
    network = checked_network(layers, observation, activation, sample)
    keywords = {"mission": mission, "mob": mob, "count": count, "armed": armed, "rules": rules, "set": set}
    plan = plan_training(name_from(bot, "bot"), options_from(keywords))
    setup = replace(plan.setup, versus=())
    save_policy(
        user_path(name_from(path, "policy")), SavedPolicy(network_policy(plan.policy.bot, network), setup)
    )
