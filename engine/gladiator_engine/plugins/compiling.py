"""Compiles a user's function by itself. The loop of fights calls it by its address, and stays as it is."""

import dis
import math
from collections.abc import Hashable
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType
from typing import Any

import numba
import numpy as np

from gladiator_engine.bots.state import Memory
from gladiator_engine.compiled.backend import type_of
from gladiator_engine.compiled.jit import BY_ADDRESS
from gladiator_engine.errors import GladiatorError, PluginFault
from gladiator_engine.game.observation import Observation
from gladiator_engine.plugins.checking import CheckedCompiler, place_of

_LARGEST_REWARD = 1e9


@dataclass(frozen=True)
class Code:
    address: int
    names: set[Any]  # that it uses, such as `history`, which is kept up only for bots that read it
    owner: Any  # keeps the machine code in memory


_COMPILED: dict[Hashable, Code] = {}


def code_of(function: FunctionType, kind: str) -> Code:
    """It is compiled again if a constant or a helper has changed since the last time."""
    if (key := (kind, _key_of(function))) not in _COMPILED:
        _COMPILED[key] = _compile(function, kind)
        BY_ADDRESS[_COMPILED[key].address] = function
    return _COMPILED[key]


def _compile(function: FunctionType, kind: str) -> Code:
    helpers: dict[FunctionType, Any] = {}
    own, records = _compilable(function, helpers), (type_of(Memory), type_of(Observation))
    named = f"{place_of(function.__code__)}: {function.__name__}"
    own.compile(records)
    if not isinstance(own.overloads[records].signature.return_type, numba.types.Number | numba.types.Boolean):
        raise GladiatorError(f"{named} must return a number, whichever way it goes.")
    largest = _LARGEST_REWARD if kind == "reward" else math.inf
    complaint = f"{named} gave nan" + f", or a number beyond ±{largest:,.0f}" * (kind == "reward") + "."

    def checked(memory: Memory, seen: Observation) -> float:
        value: float = own(memory, seen) * 1.0
        if not abs(value) <= largest:
            raise PluginFault(complaint)
        return value

    outer = _jit(checked)
    outer.compile(numba.float64(*records))
    result = outer.overloads[records]
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return Code(address, {name for one in helpers for name in _names_in(one.__code__)}, outer)


def _jit(function: Any, **options: Any) -> Any:
    return numba.jit(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options)


def _compilable(value: Any, helpers: dict[FunctionType, Any]) -> Any:
    """A constant or a helper as Numba needs it. The user's own stay as they are."""
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        mixed = {type(part) for part in value} == {int, float}  # which a variable could not index
        return tuple(float(part) if mixed else _compilable(part, helpers) for part in value)
    value = getattr(value, "py_func", value)  # so that a helper with its own @njit is checked too
    if not isinstance(value, FunctionType):
        return value
    if value not in helpers:
        helpers[value] = None
        used = {name: _compilable(part, helpers) for name, part in _used_by(value).items()}
        cells = tuple(CellType(used[name]) for name in value.__code__.co_freevars)
        copy = FunctionType(value.__code__, value.__globals__ | used, None, value.__defaults__, cells)
        helpers[value] = _jit(copy, boundscheck=True, pipeline_class=CheckedCompiler)
    if helpers[value] is None:  # it could overflow the stack
        raise GladiatorError(f"{place_of(value.__code__)}: {value.__name__} calls itself. Use a loop.")
    return helpers[value]


def _used_by(function: FunctionType) -> dict[str, Any]:
    """The constants and functions that it names."""
    code, scope = function.__code__, function.__globals__
    names = [
        one.argval for part in _parts_of(code) for one in dis.Bytecode(part) if one.opname == "LOAD_GLOBAL"
    ]
    enclosed = zip(code.co_freevars, function.__closure__ or (), strict=True)
    return {name: scope[name] for name in names if name in scope} | {n: c.cell_contents for n, c in enclosed}


def _parts_of(code: CodeType) -> list[CodeType]:
    """With that of the functions inside it."""
    return [code, *(part for one in code.co_consts if isinstance(one, CodeType) for part in _parts_of(one))]


def _names_in(code: CodeType) -> set[Any]:
    return {name for part in _parts_of(code) for name in (*part.co_names, *part.co_consts)}


def _key_of(value: Any, callers: tuple[FunctionType, ...] = ()) -> Hashable:
    if isinstance(value, FunctionType) and value not in callers:
        parts = [*_used_by(value).values(), value.__defaults__]
        return value, *(_key_of(part, (*callers, value)) for part in parts)
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value)
