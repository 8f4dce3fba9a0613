"""The error that users see as a message instead of a traceback."""

import difflib
from collections.abc import Iterable


class GladiatorError(Exception):
    """Something that the user can put right. The message names the place, the cause and the remedy."""


class PluginFault(GladiatorError):
    """A user's measure or reward has failed in the middle of a fight."""


def unknown(what: str, name: str, choices: Iterable[str]) -> GladiatorError:
    """The error for a mistyped name, with the nearest valid one."""
    valid = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(name.casefold(), valid, n=1, cutoff=0.5)
    hint = f"Did you mean {valid[nearest[0]]!r}?" if nearest else f"Choose from: {', '.join(valid.values())}."
    return GladiatorError(f"Unknown {what} {name!r}. {hint}")
