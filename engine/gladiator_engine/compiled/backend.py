"""Hands kernels and entries to Numba. Run as a program, it compiles the entries that it is given."""

import gc
import pickle
import pkgutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import llvmlite.binding
import numba
from numba.core import caching, cgutils, compiler, types
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target

from gladiator_engine.compiled.cache import cache_folder, count_kernel
from gladiator_engine.compiled.extensions import declare_function, declare_record, emit_call
from gladiator_engine.compiled.jit import KERNELS, RARE, entry
from gladiator_engine.compiled.pipeline import Pipeline
from gladiator_engine.compiled.records import Array, Record, dtype_of, field_hints
from gladiator_engine.errors import GladiatorError

Function = Callable[..., Any]

_waited_for = ""  # in a child process, the entry that it is compiling


def load(one: entry[..., Any]) -> Any:
    """The entries that it calls must have been loaded."""
    function = one.function
    dispatcher = numba.njit(
        function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, pipeline_class=Pipeline
    )
    with suppress(RuntimeError):  # no folder to write to: every launch compiles
        dispatcher._cache = _Cache(function)
    kernels, entries = one.callees()
    for kernel in kernels:
        _declare_kernel(kernel)
    for callee in entries:
        _declare_entry(callee)
    dispatcher.compile(_signature_of(function))
    dispatcher.disable_compile()
    (result,) = dispatcher.overloads.values()
    llvmlite.binding.add_symbol(
        one.name, result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    )
    return dispatcher


@cache
def type_of(hint: Any) -> Any:
    if hint is type(None):
        return types.none
    if get_origin(hint) is tuple:
        return types.Tuple([type_of(part) for part in get_args(hint)])
    if get_origin(hint) is Array:
        return types.Array(type_of(get_args(hint)[0]), 1, "C")
    kind = numba.from_dtype(dtype_of(hint))
    if isinstance(hint, type) and issubclass(hint, Record):
        attached = {}
        for name, field in field_hints(hint).items():
            inner = get_args(field)[0] if get_origin(field) is Annotated else field
            inner_type = type_of(inner)  # which declares the records within this one
            if get_origin(field) is Array:
                attached[name] = inner_type
        declare_record(kind, attached)
    return kind


@cache
def _signature_of(function: Function) -> Any:
    hints = {name: type_of(hint) for name, hint in get_type_hints(function, include_extras=True).items()}
    return hints.pop("return")(*hints.values())


@cache
def _declare_kernel(kernel: Function) -> None:
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = _translate(kernel)
        context.add_linking_libs([result.library])
        function = context.declare_function(builder.module, result.fndesc)
        return emit_call(context, builder, function, signature.return_type, signature.args, arguments)

    declare_function(kernel, lambda *_: _translate(kernel).signature, call)


@cache
def _declare_entry(callee: entry[..., Any]) -> None:
    """The call goes to its name, which `load` gives an address in each process."""

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, returns = context.call_conv, signature.return_type
        kind = convention.get_function_type(returns, signature.args)
        function = cgutils.get_or_insert_function(builder.module, kind, callee.name)
        return emit_call(context, builder, function, returns, signature.args, arguments)

    declare_function(callee, lambda *_: _signature_of(callee.function), call)


@cache
def _translate(kernel: Function) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = KERNELS[kernel]
    typing, target = cpu_target.typing_context, cpu_target.target_context
    signature = _signature_of(kernel)
    try:
        result = compiler.compile_extra(
            typing, target, kernel, signature.args, signature.return_type, flags, {}, pipeline_class=Pipeline
        )
    except KeyError as error:
        raise GladiatorError(f"{kernel.__name__} uses a field {error} that its record lacks.") from None
    except NumbaError as error:  # which each caller in turn would wrap in pages of its own
        raise GladiatorError(
            f"{kernel.__name__} cannot be compiled. {with_class_names(str(error))}"
        ) from None
    if kernel in RARE:
        for attribute in ("cold", "noinline"):
            result.library.get_function(result.fndesc.llvm_func_name).add_function_attribute(attribute)
    if _waited_for:
        count_kernel(_waited_for)
    return result


def with_class_names(message: str) -> str:
    """Numba names a record by listing all its fields."""
    records: list[Any] = [one for base in Record.__subclasses__() for one in (base, *base.__subclasses__())]
    for record in reversed(records):  # outer records are defined after inner ones
        message = message.replace(str(type_of(record)), record.__name__)
    return message


class _Locator(caching.InTreeCacheLocator):
    def __init__(self, function: Function, file: str) -> None:
        super().__init__(function, file)
        self._folder = cache_folder(function.__module__)

    def get_cache_path(self) -> str:
        return str(self._folder)


class _CacheFiles(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheFiles

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except (EOFError, pickle.UnpicklingError):  # cut short, as by a power failure
            self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # a full disk costs the next launch its head start, and no more
            super().save_overload(signature, result)


def _speed_up_compiler() -> None:
    """Settings that would not be ours to make in a user's process."""
    gc.disable()
    types.Record.__repr__ = lambda record: "Record"  # Numba spells out every argument's type at every pass
    llvmlite.binding.set_option("", "-unroll-runtime=false")  # the loops are short
    llvmlite.binding.set_option("", "-disable-machine-licm")  # so short that moving constants out is a loss
    llvmlite.binding.set_option("", "-disable-lsr")  # as is giving each array in them a pointer of its own
    typing = cpu_target.typing_context
    resolve = typing.resolve_function_type
    remembered = cache(lambda function, arguments: resolve(function, arguments, {}))
    typing.resolve_function_type = lambda function, arguments, keywords: (
        resolve(function, arguments, keywords) if keywords else remembered(function, tuple(arguments))
    )


if __name__ == "__main__":
    _speed_up_compiler()
    for _waited_for in sys.argv[1:]:
        _entry = pkgutil.resolve_name(_waited_for)
        for _callee in _entry.callees()[1]:  # this process only compiles, so any address will do
            llvmlite.binding.add_symbol(_callee.name, 1)
        load(_entry)
