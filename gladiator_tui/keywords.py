"""The command line's options, as the keywords of Python functions and environments."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
import numpy as np

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.runs.setup import Options

_KEYWORDS = ("mission", "mob", "count", "armed", "rules", "jitter", "seed", "set", "versus", "versus_from")


def options_from(keywords: Mapping[str, Any]) -> Options:
    """`set` is a mapping such as {"alpha": 0.1}, or what --set takes. `mob` may be a list."""
    for name in keywords.keys() - _KEYWORDS:
        raise unknown("keyword", name, _KEYWORDS)
    given = {name: _plain(value) for name, value in keywords.items() if value is not None}
    settings = given.pop("set", [])
    if isinstance(settings, Mapping):
        settings = list(_settings_in(settings))
    if not isinstance(versus := given.get("versus", []), list):
        versus = [versus]
    given["versus"] = [_player_from(one) for one in versus]
    if "versus_from" in given:
        given["versus_from"] = _player_from(given["versus_from"])
    if isinstance(given.get("rules"), float):
        given["rules"] = str(given["rules"])
    try:
        return msgspec.convert(
            given | {"settings": [settings] if isinstance(settings, str) else settings}, Options
        )
    except msgspec.ValidationError as error:
        raise GladiatorError(str(error).replace("`", "").replace("- at $.", "for ")) from None


def name_from(source: Any, what: str) -> str:
    """The name or path of a bot or a policy."""
    if not isinstance(source, str | os.PathLike):
        raise GladiatorError(f"A {what} is given by its name or path, not by a {type(source).__name__}.")
    return str(os.fspath(source))


def _player_from(source: Any) -> Any:
    """A name or a path, a `Policy`, or an agent in Python."""
    if isinstance(source, str):
        return source
    from gladiator_engine.python_agents.loading import as_agent, policy_of
    from gladiator_tui.api import Policy

    return source._saved if isinstance(source, Policy) else policy_of(as_agent(source))


def _settings_in(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _settings_in(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={msgspec.json.encode(_plain(value), enc_hook=repr).decode()}"


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
