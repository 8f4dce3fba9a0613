"""The two decorators of compiled code. Importing this does not load Numba.

A `@kernel` is compiled into whatever calls it, and stays an ordinary function to Python, which helps in
tests and in a debugger. An `@entry` is a door from Python into compiled code, which runs without the GIL.
Both are typed by their annotations: int, float, bool, a Record, or an Array of those.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, ParamSpec, TypeVar, cast

from engine.compiled.cache import Progress, fill_cache

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

KERNELS: dict[Callable[..., Any], bool] = {}  # and whether each is always inlined


def kernel(function: F) -> F:
    KERNELS[function] = False
    return function


def inlined(function: F) -> F:
    """A kernel that is copied into each caller: for the few that run on every tick."""
    KERNELS[function] = True
    return function


class entry(Generic[P, R]):
    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self._compiled: Callable[P, R] | None = None

    def prepare(self, progress: Progress = lambda share: None) -> Callable[P, R]:
        """Load the machine code, compiling it first if need be. `progress` may raise to give up."""
        if self._compiled is None:
            fill_cache(self.function, len(KERNELS), progress)
            from engine.compiled.backend import load

            self._compiled = load(self.function)
        return self._compiled

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return (self._compiled or self.prepare())(*args, **kwargs)


def switch(functions: Sequence[Callable[..., R]]) -> Callable[..., R]:
    """A kernel that takes an index, and hands its other arguments to the kernel at that index.

    Compiled code cannot look a function up in a list, so this writes out the chain of `if`s.
    """
    annotations = functions[0].__annotations__
    arguments = ", ".join(name for name in annotations if name != "return")
    last = len(functions) - 1
    source = f"def choose(index, {arguments}):\n"
    source += "".join(f"    if index == {i}: return case{i}({arguments})\n" for i in range(last))
    source += f"    return case{last}({arguments})\n"
    scope: dict[str, Any] = {f"case{i}": function for i, function in enumerate(functions)}
    scope["__name__"] = functions[0].__module__
    exec(source, scope)
    scope["choose"].__annotations__ = {"index": int, **annotations}
    return cast(Callable[..., R], inlined(scope["choose"]))
