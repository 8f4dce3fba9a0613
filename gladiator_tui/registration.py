"""Registers the environments with Gymnasium, without loading it: that would double the command's start-up."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

MISSIONS = {"Gladiator/Duel-v0": "duel", "Gladiator/Arena-v0": "arena", "Gladiator/Horde-v0": "horde"}


def register_when_loaded() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _Watcher())


def _register(gymnasium: ModuleType) -> None:
    for name, mission in MISSIONS.items():
        gymnasium.register(
            name,
            entry_point="gladiator_tui.environments:GladiatorEnv",
            vector_entry_point="gladiator_tui.environments:GladiatorVectorEnv",
            kwargs={"mission": mission},
        )


class _Watcher:
    """Finds Gymnasium as usual, and registers as soon as it has been loaded."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "gymnasium" else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                _register(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec
