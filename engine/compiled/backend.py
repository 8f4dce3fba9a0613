"""Hands kernels and entries to Numba. Run as a program, it compiles the entry that it is given."""

import gc
import importlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import llvmlite.binding
import llvmlite.ir
import numba
from numba.core import caching, cgutils, compiler, types
from numba.core.errors import NumbaError, TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

from engine.compiled.cache import cache_folder
from engine.compiled.jit import KERNELS
from engine.compiled.machine import fetch_add, fetch_max, prefetch
from engine.compiled.pipeline import Pipeline
from engine.compiled.records import Array, Record, dtype_of, overwrite
from engine.errors import GladiatorError

Function = Callable[..., Any]

_declared: set[Function] = set()
_tally_kernels = __name__ == "__main__"


def load(function: Function) -> Any:
    for kernel in KERNELS.keys() - _declared:
        _declare(kernel)
    dispatcher = numba.njit(
        function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, pipeline_class=Pipeline
    )
    with suppress(RuntimeError):  # no folder to write to: every launch compiles
        dispatcher._cache = _Cache(function)
    dispatcher.compile(_argument_types(function))
    dispatcher.disable_compile()
    return dispatcher


@cache
def _type_of(hint: Any) -> Any:
    if hint is type(None):
        return types.none
    if get_origin(hint) is tuple:
        return types.Tuple([_type_of(part) for part in get_args(hint)])
    if get_origin(hint) is Array:
        return types.Array(_type_of(get_args(hint)[0]), 1, "C")
    return numba.from_dtype(dtype_of(hint))


@cache
def _argument_types(function: Function) -> tuple[Any, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(_type_of(hint) for name, hint in hints.items() if name != "return")


def _declare(kernel: Function) -> None:
    _declared.add(kernel)

    class Template(AbstractTemplate):
        key = staticmethod(kernel)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _translate(kernel).signature

    infer_global(kernel, types.Function(Template))

    @numba.extending.lower_builtin(kernel, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = _translate(kernel)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)


@cache
def _translate(kernel: Function) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = KERNELS[kernel]
    typing, target = cpu_target.typing_context, cpu_target.target_context
    returns = _type_of(get_type_hints(kernel)["return"])
    try:
        result = compiler.compile_extra(
            typing, target, kernel, _argument_types(kernel), returns, flags, {}, pipeline_class=Pipeline
        )
    except KeyError as error:
        raise GladiatorError(f"{kernel.__name__} uses a field {error} that its record lacks.") from None
    except NumbaError as error:  # which each caller in turn would wrap in pages of its own
        raise GladiatorError(
            f"{kernel.__name__} cannot be compiled. {_with_class_names(str(error))}"
        ) from None
    if _tally_kernels:
        os.write(sys.stdout.fileno(), b".")
    return result


def _with_class_names(message: str) -> str:
    """Numba names a record by listing all its fields."""
    records: list[Any] = Record.__subclasses__()
    for record in reversed(records):  # outer records are defined after inner ones
        message = message.replace(str(_type_of(record)), record.__name__)
    return message


def _intrinsic(function: Function, returns: Any) -> Function:
    """Decorates what emits a function's code. Whole numbers arrive as 64 bits."""

    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return returns(*(types.int64 if isinstance(one, types.Integer) else one for one in arguments))

    infer_global(function, types.Function(Template))
    decorator: Function = numba.extending.lower_builtin(function, types.VarArg(types.Any))
    return decorator


@_intrinsic(overwrite, types.none)
def _copy_bytes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if signature.args[0] != signature.args[1]:
        raise TypingError("overwrite needs two records of one class")
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memmove(builder, arguments[0], arguments[1], size, 1)
    return context.get_dummy_value()


@_intrinsic(prefetch, types.none)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, number = cgutils.pointer_add(builder, *arguments, cgutils.voidptr_t), cgutils.int32_t
    kind = llvmlite.ir.FunctionType(llvmlite.ir.VoidType(), [address.type, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(
        function, [address, number(0), number(2), number(1)]
    )  # data, to be read, into the second cache
    return context.get_dummy_value()


def _atomically(operation: str, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    counters = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.atomic_rmw(operation, builder.gep(counters.data, [arguments[1]]), arguments[2], "acq_rel")


_intrinsic(fetch_add, types.int64)(lambda *arguments: _atomically("add", *arguments))
_intrinsic(fetch_max, types.int64)(lambda *arguments: _atomically("max", *arguments))


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(cache_folder())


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


def _hurry() -> None:
    """Settings that would not be ours to make in a user's process."""
    gc.disable()
    types.Record.__repr__ = lambda record: "Record"  # Numba spells out every argument's type at every pass
    llvmlite.binding.set_option("", "-unroll-runtime=false")  # the loops are short
    typing = cpu_target.typing_context
    resolve = typing.resolve_function_type
    remembered = cache(lambda function, arguments: resolve(function, arguments, {}))
    typing.resolve_function_type = lambda function, arguments, keywords: (
        resolve(function, arguments, keywords) if keywords else remembered(function, tuple(arguments))
    )


if __name__ == "__main__":
    _hurry()
    module, _, name = sys.argv[1].rpartition(".")
    load(getattr(importlib.import_module(module), name).function)
