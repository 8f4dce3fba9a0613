"""Gladiator: teach an agent to fight in Minecraft. docs/python.md describes what this package offers."""

from typing import TYPE_CHECKING, Any

from engine.errors import GladiatorError
from gladiator_tui.registration import register_when_loaded

if TYPE_CHECKING:
    from gladiator_tui.api import Policy, evaluate, load_policy, train

__all__ = ["GladiatorError", "Policy", "evaluate", "load_policy", "train"]

register_when_loaded()


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    """The functions need NumPy, which the command line would rather not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gladiator_tui import api

    return getattr(api, name)
