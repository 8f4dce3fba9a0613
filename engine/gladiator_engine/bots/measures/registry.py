"""The list of measures, and the decorators that add to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.errors import GladiatorError

F = TypeVar("F", bound=Callable[..., float])

SIDES = ("front", "right", "back", "left")  # quarter turns to the right of the view


@dataclass(frozen=True)
class Measure:
    function: Callable[..., float]
    up_to: tuple[float, ...]
    labels: tuple[str, ...]
    tracked: bool  # it reads `memory.history`, which is kept only for bots that need it
    side: int | None = None  # the third argument, of a function that takes one
    grid: bool = False  # it reads `seen.grid`, which is asked for only by bots that need it


MEASURES: dict[str, Measure] = {}


def measure(
    *up_to: float,
    labels: tuple[str, ...] = (),
    tracked: bool = False,
    grid: bool = False,
    sides: dict[str, int] | None = None,
) -> Callable[[F], F]:
    """Give the top of each bin but the last; or only labels, for a function that counts from 0.

    With `sides`, one function makes a measure under each name, and is told the number that goes with it.
    """

    def register(function: F) -> F:
        check_built_in(function, "measure")
        edges = up_to or tuple(range(len(labels) - 1))
        for name, side in sides.items() if sides else [(function.__name__, None)]:
            MEASURES[name] = Measure(function, edges, labels, tracked, side, grid)
        return kernel(function)

    return register


def check_built_in(function: Callable[..., float], kind: str) -> None:
    """The cached machine code knows built-in functions by number. Any other would run one of theirs."""
    if not function.__module__.startswith("gladiator_engine.bots."):
        raise GladiatorError(f"{function.__name__} is not built in. Add it with @gladiator_tui.{kind}.")


def each_side(prefix: str) -> dict[str, int]:
    return {f"{prefix}_{name}": side for side, name in enumerate(SIDES)}


NO_YES = ("no", "yes")
