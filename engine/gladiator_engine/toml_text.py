"""TOML as users write it."""

import tomllib
from typing import Any

from gladiator_engine.errors import GladiatorError


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Text pasted from a page has these, and no editor shows them.
        hint = ". The file has no-break spaces: type plain ones." if "\N{NO-BREAK SPACE}" in text else ""
        raise GladiatorError(f"{error}{hint}") from None
