"""Tells a script's own code from its libraries, whose timeouts and background threads need real time."""

import sys
import sysconfig
from types import FrameType

_STANDARD = (sysconfig.get_path("stdlib"), "<frozen ")
_known: dict[str, bool] = {}


def is_library(file: str) -> bool:
    return file.startswith(_STANDARD) or "site-packages" in file or "dist-packages" in file


def is_script(frame: FrameType) -> bool:
    """An installed package that uses MalmoPython counts as part of the script."""
    file = frame.f_code.co_filename
    if file not in _known:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        ours = package in ("gladiator_engine", "gladiator_tui")
        _known[file] = not ours and (not is_library(file) or _uses_malmo(package))
    return _known[file]


def _uses_malmo(package: str) -> bool:
    modules = [module for name, module in sys.modules.copy().items() if name.partition(".")[0] == package]
    return any({"MalmoPython", "AgentHost"} & getattr(module, "__dict__", {}).keys() for module in modules)
