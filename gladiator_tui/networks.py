"""Saving a network of the user's own as a policy. docs/networks.md is the manual."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from gladiator_engine.agents.network import ACTIVATIONS, Layer, checked_network
from gladiator_engine.bots.files import setting_path
from gladiator_engine.environments.worlds import DEFAULT_BOT
from gladiator_engine.errors import GladiatorError
from gladiator_engine.networks.fitting import network_policy
from gladiator_engine.paths import user_path
from gladiator_engine.runs.folders import POLICY_SUFFIX
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.policies import SavedPolicy, save_policy
from gladiator_tui.api import Source
from gladiator_tui.keywords import name_from, options_from


def save_network(
    path: Source,
    layers: Any,
    *,
    observation: str = "vector",
    activation: str | None = None,
    sample: bool = False,
    bot: Source = DEFAULT_BOT,
    mission: Source | None = None,
    mob: Any = None,
    count: int | None = None,
    armed: bool | None = None,
    rules: str | None = None,
    set: Any = None,
) -> None:
    """`layers` is pairs of weights and biases, a PyTorch `Sequential`, or a model of Stable-Baselines3.

    The keywords from `bot` on are the environments'.
    """
    file = user_path(name_from(path, "policy"))
    if file.suffix.casefold() != POLICY_SUFFIX:
        raise GladiatorError(f"Name a file that ends in {POLICY_SUFFIX}, such as {file.stem}{POLICY_SUFFIX}.")
    if hasattr(layers, "modules") or hasattr(layers, "policy"):
        layers, own = _layers_in(_actor_of(layers))
        if own and activation not in (None, own):
            raise GladiatorError(f"This network has {own} between its layers. Leave out activation.")
        activation = own
    network = checked_network(layers, observation, "relu" if activation is None else activation, sample)
    keywords = {"mission": mission, "mob": mob, "count": count, "armed": armed, "rules": rules, "set": set}
    plan = plan_training(name_from(bot, "bot"), options_from(keywords))
    for setting in plan.overrides:
        if setting_path(setting.partition("=")[0], plan.policy.bot)[0] == "learner":
            raise GladiatorError(f"A saved network has no learner's settings. Leave out {setting}.")
    policy = network_policy(plan.policy.bot, network)
    name = file.stem.removesuffix(f"-{plan.setup.mission.name}-{plan.setup.rules}")  # as `retrain` writes
    if not (plan.policy.bot.is_network and name == policy.bot.name):  # or it would be listed as that bot
        policy.bot = replace(policy.bot, name=file.stem, description="")
    save_policy(file, SavedPolicy(policy, replace(plan.setup, versus=())))


def _actor_of(model: Any) -> list[Any]:
    """The PyTorch modules that lead from an observation to the logits. Neither library is imported."""
    policy = getattr(model, "policy", model)
    if not hasattr(policy, "action_space"):
        return [model]
    if getattr(getattr(model, "_vec_normalize_env", None), "norm_obs", False):
        raise GladiatorError("A saved network sees the observations as they are. Train without VecNormalize.")
    if policy.action_space.dtype.kind == "f":
        raise GladiatorError('A saved network chooses among a bot\'s actions. Train with actions="discrete".')
    if type(policy).__name__ == "DQNPolicy":
        return [policy.q_net.features_extractor, policy.q_net.q_net]
    if hasattr(policy, "mlp_extractor") and not hasattr(policy, "lstm_actor"):
        return [policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net]
    raise GladiatorError(f"A {type(policy).__name__} cannot be saved. Use the MlpPolicy of PPO, A2C or DQN.")


def _layers_in(modules: list[Any]) -> tuple[list[Layer], str | None]:
    """And the activation between them."""
    parts = [part for module in modules for part in _parts_of(module)]
    kinds = [type(part).__name__ for part in parts]
    activation = kinds[1].lower() if len(kinds) > 1 else None
    if (
        len(kinds) % 2 == 0
        or set(kinds[::2]) != {"Linear"}
        or len(set(kinds[1::2])) > 1
        or activation not in (None, *ACTIVATIONS)
    ):
        raise GladiatorError(
            "A network must be a Sequential of Linear layers, with either ReLU or Tanh between them. "
            f"This one has: {', '.join(kinds) or 'nothing'}. For another class, list its weights and biases."
        )
    weights = [_array_of(part.weight) for part in parts[::2]]
    return [
        (own, np.zeros(len(own), own.dtype) if part.bias is None else _array_of(part.bias))
        for own, part in zip(weights, parts[::2], strict=True)
    ], activation


def _parts_of(module: Any) -> list[Any]:
    """Only a Sequential is sure to use its parts in their order. Those that change nothing are left out."""
    kind = type(module).__name__
    if kind == "Sequential":
        return [part for inner in module for part in _parts_of(inner)]
    return [] if kind in ("Flatten", "FlattenExtractor", "Identity", "Dropout") else [module]


def _array_of(tensor: Any) -> Any:
    tensor = tensor.detach().cpu()
    return (tensor if str(tensor.dtype) == "torch.float16" else tensor.float()).numpy()
