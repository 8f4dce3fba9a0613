"""Runs the files that `--plugin` names."""

import os
import shlex
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from gladiator_engine.bots.definition import Bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_engine.plugins.registry import ADDED, needs_of


@dataclass(frozen=True)
class Plugin:
    """With its text, so that another process or machine runs the same code, even if the file is edited."""

    path: Path
    source: bytes


_LOADED: dict[Path, Plugin] = {}


def load_plugin(name: str) -> None:
    path = user_path(name)
    if path.suffix.casefold() != ".py":
        raise GladiatorError(f"A plugin is a .py file, and {name} is not.")
    try:
        plugin = Plugin(path.resolve(), path.read_bytes())
    except OSError as error:
        raise GladiatorError(f"{path}: {error.strerror}.") from None
    run_plugin(plugin)


def run_plugin(plugin: Plugin) -> None:
    """Unless this process has run it already. It may import the files beside it."""
    if _LOADED.get(path := plugin.path) == plugin:
        return
    module = ModuleType(f"gladiator_plugin_{len(_LOADED)}")
    module.__file__, sys.modules[module.__name__], before = str(path), module, dict(ADDED)
    sys.path.append(str(path.parent))
    try:
        exec(compile(plugin.source, path, "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise GladiatorError(f"{error.filename or path}, line {error.lineno or 1}: {error.msg}.") from None
    except (Exception, SystemExit) as error:
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
        cause = error if isinstance(error, GladiatorError) else f"{type(error).__name__}: {error}"
        raise GladiatorError(f"{path}, line {lines[-1] if lines else 1}: {cause}") from None
    finally:
        sys.path.remove(str(path.parent))
    if before == ADDED:
        raise GladiatorError(f"{path} adds nothing. Mark a function with @gladiator_tui.measure or .reward.")
    _LOADED[path] = plugin


def loaded_plugins() -> tuple[Plugin, ...]:
    return tuple(_LOADED.values())


def plugin_options() -> str:
    """What a suggested command must end with, to load the same plugins."""
    return "".join(f" --plugin {shlex.quote(os.path.relpath(path))}" for path in _LOADED)


def unused_plugins(bot: Bot) -> dict[str, list[str]]:
    """The loaded files of which the bot uses nothing, with the names that each has added."""
    keys = {path.name: [key for key, added in ADDED.items() if added.path == path] for path in _LOADED}
    used = needs_of(bot).keys()
    return {file: [name for _, name in own] for file, own in keys.items() if own and used.isdisjoint(own)}
