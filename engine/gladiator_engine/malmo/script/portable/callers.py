"""Tells a script's own code from its libraries, whose timeouts and background threads need real time."""

import os
import sys
import sysconfig
from functools import lru_cache
from pathlib import Path
from types import FrameType

_STANDARD = (sysconfig.get_path("stdlib"), "<frozen ")
_known: "dict[str, bool]" = {}


def is_ours(module: str) -> bool:
    return module.partition(".")[0] in ("gladiator_engine", "gladiator_tui", "gladiator_portable")


def is_library(file: str) -> bool:
    if file.startswith(_STANDARD) or "site-packages" in file or "dist-packages" in file:
        return True
    return any(file.startswith(f"{folder}{os.sep}") and _has_installations(folder) for folder in sys.path[1:])


@lru_cache(maxsize=None)
def _has_installations(folder: str) -> bool:
    """As after `pip install --target`."""
    return any(Path(folder).glob("*.dist-info"))


def is_script(frame: FrameType) -> bool:
    """An installed package that uses MalmoPython counts as part of the script."""
    file = frame.f_code.co_filename
    if file not in _known:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        _known[file] = not is_ours(package) and (not is_library(file) or _uses_malmo(package))
    return _known[file]


def _uses_malmo(package: str) -> bool:
    modules = [module for name, module in sys.modules.copy().items() if name.partition(".")[0] == package]
    return any({"MalmoPython", "AgentHost"} & getattr(module, "__dict__", {}).keys() for module in modules)
