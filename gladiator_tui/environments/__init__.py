"""The fights as Gymnasium environments. docs/environments.md is their manual."""

from typing import TYPE_CHECKING, Any

from gladiator_engine.runs.setup import PIT
from gladiator_tui.environments.single import GladiatorEnv
from gladiator_tui.environments.vector import GladiatorVectorEnv

if TYPE_CHECKING:
    from gladiator_tui.environments.parallel import GladiatorParallelEnv

__all__ = ["GladiatorEnv", "GladiatorVectorEnv", "parallel_env"]


def parallel_env(mission: Any = PIT, **keywords: Any) -> "GladiatorParallelEnv":
    """A PettingZoo environment for a mission of several agents. docs/environments.md lists the keywords."""
    from gladiator_tui.environments.parallel import GladiatorParallelEnv  # PettingZoo is optional

    return GladiatorParallelEnv(mission=mission, **keywords)
