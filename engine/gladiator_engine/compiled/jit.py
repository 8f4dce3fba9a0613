"""The decorators of compiled code. Importing this does not load Numba.

A `@kernel` is compiled into whatever calls it, and stays an ordinary function to Python, which helps in
tests and in a debugger. An `@entry` is compiled once, by itself. Python calls its machine code, which runs
without the GIL, and so do kernels. Both are typed by their annotations: int, float, bool, a Record, or an
Array of those.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, ParamSpec, TypeVar, cast

from gladiator_engine.compiled.cache import Progress, fill_cache

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

KERNELS: dict[Callable[..., Any], bool] = {}  # and whether each is always inlined
BY_ADDRESS: dict[int, Callable[[Any, Any], float]] = {}  # what `call_at` runs when it is not compiled
RARE: set[Callable[..., Any]] = set()


def kernel(function: F) -> F:
    KERNELS[function] = False
    return function


def inlined(function: F) -> F:
    """A kernel that is copied into each caller: for the few that run on every tick."""
    KERNELS[function] = True
    return function


def rare(function: F) -> F:
    """A kernel that most ticks do not run. It is kept out of the way of the code that they do."""
    RARE.add(function)
    return kernel(function)


class entry(Generic[P, R]):
    def __init__(self, function: Callable[P, R]) -> None:
        self.function, self.name = function, f"{function.__module__}.{function.__name__}"
        self._compiled: Callable[P, R] | None = None

    def prepare(self, progress: Progress = lambda share: None) -> Callable[P, R]:
        """Load the machine code, compiling it first if need be. `progress` may raise to give up."""
        if self._compiled is None:
            entries = [one for one in self._with_callees() if one._compiled is None]
            fill_cache({one.name: len(one.callees()[0]) for one in entries}, progress)
            from gladiator_engine.compiled.backend import load

            for one in entries:
                one._compiled = load(one)
        return cast(Callable[P, R], self._compiled)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return (self._compiled or self.prepare())(*args, **kwargs)

    def address(self) -> int:
        """For `call_at`. An entry that is called in that way is not compiled with its caller."""
        from llvmlite.binding import address_of_symbol

        self.prepare()
        BY_ADDRESS[address := int(address_of_symbol(self.name))] = cast(Any, self)
        return address

    def callees(self) -> tuple[list[Callable[..., Any]], list["entry[..., Any]"]]:
        """The kernels that are compiled into it, and the entries that those call."""
        kernels: list[Callable[..., Any]] = [self.function]
        entries: list[entry[..., Any]] = []
        for function in kernels:
            for named in map(function.__globals__.get, function.__code__.co_names):
                if isinstance(named, entry) and named not in (self, *entries):
                    entries.append(named)
                elif callable(named) and named in KERNELS and named not in kernels:
                    kernels.append(named)
        return kernels[1:], entries

    def _with_callees(self) -> list["entry[..., Any]"]:
        """Each before those that call it."""
        deeper = [one for callee in self.callees()[1] for one in callee._with_callees()]
        return list(dict.fromkeys([*deeper, self]))


def call_at(address: int, first: Any, second: Any) -> float:
    """Call a function of two records that was compiled later than its caller, such as a plugin's."""
    return BY_ADDRESS[address](first, second)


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
