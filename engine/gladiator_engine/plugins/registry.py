"""The measures and rewards that a user's code has added, and the decorators that add them."""

import inspect
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from msgspec.structs import replace

from gladiator_engine.bots.definition import MAX_BINS, Bot, PluginMeasure, PluginReward, Plugins
from gladiator_engine.bots.features import MEASURES
from gladiator_engine.bots.rewards import REWARDS
from gladiator_engine.errors import GladiatorError, unknown

if TYPE_CHECKING:
    from gladiator_engine.plugins.compiling import Code

F = TypeVar("F", bound=Callable[[Any, Any], Any])
Kind = Literal["measure", "reward"]

_BUILT_IN = {"measure": MEASURES.keys(), "reward": REWARDS.keys()}


@dataclass(frozen=True)
class PluginFunction:
    function: FunctionType
    up_to: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return Path(self.function.__code__.co_filename)


ADDED: dict[tuple[Kind, str], PluginFunction] = {}


def measure(*up_to: float, labels: Sequence[str] = ()) -> Callable[[F], F]:
    """Make a function of `(memory, seen)` a measure, which a bot file can name under [features].

    Give the top of each bin but the last; or only labels, for a function that counts from 0.
    """
    if not all(isinstance(top, Real) and abs(float(top)) <= 1e6 for top in up_to):
        raise GladiatorError("A measure needs its bins, as numbers within ±1,000,000: @measure(2, 4).")
    if isinstance(labels, str) or not all(isinstance(label, str) for label in labels):
        raise GladiatorError('A measure\'s labels are a name for each bin, such as labels=("no", "yes").')
    edges = tuple(map(float, up_to or range(len(labels) - 1)))
    if not 1 <= len(edges) < MAX_BINS:
        raise GladiatorError(f"A measure needs 2 to {MAX_BINS} bins. Give their edges, or their labels.")
    if any(low >= high for low, high in pairwise(edges)):
        raise GladiatorError("A measure's edges must rise from each number to the next.")
    if labels and len(labels) != len(edges) + 1:
        raise GladiatorError(f"This measure has {len(edges) + 1} bins but {len(labels)} labels.")
    return lambda function: _add("measure", function, edges, tuple(labels))


def reward(function: F) -> F:
    """Make a function of `(memory, seen)` a part of the reward, which a bot file can price under [reward]."""
    return _add("reward", function)


def _add(kind: Kind, function: F, up_to: tuple[float, ...] = (), labels: tuple[str, ...] = ()) -> F:
    if not isinstance(function, FunctionType) or not function.__name__.isidentifier():
        raise GladiatorError(f"A {kind} must be a function that is written with def, as it needs a name.")
    name, added = function.__name__.casefold(), PluginFunction(function, up_to, labels)
    if function.__code__.co_argcount != 2 or len(inspect.signature(function).parameters) != 2:
        raise GladiatorError(f"A {kind} takes two arguments: def {function.__name__}(memory, seen).")
    if name in _BUILT_IN[kind]:
        raise GladiatorError(f"{name!r} is a built-in {kind}. Give yours another name.")
    earlier = ADDED.get((kind, name), added)  # a notebook may define it again, in a cell of another name
    if earlier.path != added.path and earlier.function.__module__ != function.__module__:
        raise GladiatorError(f"{earlier.path} has a {kind} {name!r} already. Rename one of them.")
    ADDED[kind, name] = added
    return function


def with_plugins_noted(bot: Bot) -> Bot:
    """Notes what it takes from plugins. A note that it has already stands, as do the bins in it."""
    measures, rewards = {}, {}
    for name in (feature.measure or key for key, feature in bot.features.items()):
        if name in bot.plugins.measures:
            measures[name] = bot.plugins.measures[name]
        elif added := ADDED.get(("measure", name)):
            measures[name] = PluginMeasure(added.path.name, added.up_to, added.labels)
    for name in bot.reward:
        if name in bot.plugins.rewards:
            rewards[name] = bot.plugins.rewards[name]
        elif added := ADDED.get(("reward", name)):
            rewards[name] = PluginReward(added.path.name)
    return replace(bot, plugins=Plugins(measures, rewards))


def needs_of(bot: Bot) -> dict[tuple[Kind, str], str]:
    """Each of its measures and rewards that is not built in, with the name of the file that had it."""
    needs: dict[tuple[Kind, str], str] = {}
    needs |= {("measure", name): note.file for name, note in bot.plugins.measures.items()}
    needs |= {("reward", name): note.file for name, note in bot.plugins.rewards.items()}
    return needs


def missing_plugins(bot: Bot) -> str | None:
    """What to tell the user, if the bot needs any that have not been loaded."""
    if not (missing := {key: file for key, file in needs_of(bot).items() if key not in ADDED}):
        return None
    names = ", ".join(dict.fromkeys(repr(name) for _, name in missing))
    options = " ".join(f"--plugin {shlex.quote(file)}" for file in dict.fromkeys(missing.values()))
    return f"To fight, {bot.name} needs the code of {names}. Add {options}, or import that in Python."


def plugin_code(bot: Bot) -> "dict[tuple[Kind, str], Code]":
    """The machine code of all that the bot takes from plugins, which must have been loaded."""
    if not (needs := needs_of(bot)):
        return {}
    if message := missing_plugins(bot):
        raise GladiatorError(message)
    from gladiator_engine.plugins.compiling import code_of

    return {(kind, name): code_of(ADDED[kind, name].function, kind) for kind, name in needs}


def unknown_function(kind: Kind, name: str, place: str = "") -> GladiatorError:
    choices = [*_BUILT_IN[kind], *(own for its_kind, own in ADDED if its_kind == kind)]
    return GladiatorError(
        f"{unknown(kind + place, name, choices)} For one of your own, add --plugin FILE.py."
    )
