"""The fights as Gymnasium environments. docs/environments.md is their manual."""

from gladiator_tui.environments.single import GladiatorEnv
from gladiator_tui.environments.vector import GladiatorVectorEnv

__all__ = ["GladiatorEnv", "GladiatorVectorEnv"]
