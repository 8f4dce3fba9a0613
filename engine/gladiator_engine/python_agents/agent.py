"""What users build their own agents from. docs/agents.md is the manual."""

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import ArrayLike


class Transition(NamedTuple):
    """The `step` that `Agent.learn` is given."""

    observation: Any
    action: Any
    reward: float
    next_observation: Any
    terminated: bool
    truncated: bool


class Agent:
    """An agent of your own. Only `act` is required."""

    bot: str | os.PathLike[str] | None = None  # supplies actions, rewards, aim and timing
    observation = "vector"  # these two are as the Gymnasium environments' keywords
    actions = "discrete"
    settings: dict[str, Any] = {}  # noqa: RUF012  (each agent gets a copy, which --set and the monitor change)

    # These are set before `start`.
    observation_space: Space[Any]
    action_space: Space[Any]
    action_mask: np.ndarray[Any, Any]  # for the newest observation, as the environments' `info` has it
    learning: bool  # false in eval and watch
    rng: np.random.Generator  # seeded afresh for each fight, so that a run resumes exactly

    def start(self) -> None:
        """Called once, before the first fight."""

    def start_fight(self) -> None:
        """Called before each fight's first action, to forget what belonged to the fight before."""

    def act(self, observation: Any) -> Any:
        """Return one of `action_space`."""
        raise NotImplementedError

    def learn(self, step: Transition) -> None:
        """Called after each action while it trains."""

    def values(self, observation: Any) -> Any:
        """Return, for each table, an array of its actions' values. The monitor shows them."""

    def state(self) -> Mapping[str, ArrayLike]:
        """Return what it has learned, as NumPy arrays by name."""
        return {}

    def restore(self, state: dict[str, np.ndarray[Any, Any]]) -> None:
        """Take back what `state` returned. Called after `start`."""


def defines(agent: Agent, method: str) -> bool:
    own = getattr(type(agent), method)
    return callable(own) and own is not getattr(Agent, method)


def method_of(agent: Agent, name: str) -> Callable[..., Any]:
    """From its class, since agents often keep data of their own in `self.state` or `self.values`."""
    kind = type(agent) if defines(agent, name) else Agent
    return inspect.getattr_static(kind, name).__get__(agent, kind)  # type: ignore[no-any-return]
