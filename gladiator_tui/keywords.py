"""The command line's options, as the keywords of Python functions and environments."""

import json
import os
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from engine.errors import GladiatorError, unknown
from engine.runs.options import Options

_KEYWORDS = ("mission", "mob", "count", "armed", "rules", "jitter", "seed", "set")


def options_from(keywords: Mapping[str, Any]) -> Options:
    """`set` is a mapping such as {"alpha": 0.1}, or what --set takes. `mob` may be a list."""
    for name in keywords.keys() - _KEYWORDS:
        raise unknown("keyword", name, _KEYWORDS)
    given = {name: _plain(value) for name, value in keywords.items() if value is not None}
    settings = given.pop("set", [])
    if isinstance(settings, Mapping):
        settings = [f"{key}={json.dumps(_plain(value))}" for key, value in settings.items()]
    if isinstance(given.get("mob"), list | tuple):
        given["mob"] = ",".join(given["mob"])
    if isinstance(given.get("rules"), float):
        given["rules"] = str(given["rules"])
    try:
        return msgspec.convert(
            given | {"settings": [settings] if isinstance(settings, str) else settings}, Options
        )
    except msgspec.ValidationError as error:
        raise GladiatorError(str(error).replace("`", "").replace("- at $.", "for ")) from None


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if isinstance(value, np.generic) else value
