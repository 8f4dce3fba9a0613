"""Numba's compiler, made safe for a user's code: it may only read, and each fault names its line."""

import math
import re
from types import CodeType
from typing import Any

from numba.core import cgutils, compiler, ir, lowering, typed_passes, types
from numba.core.callconv import CPUCallConv, create_error_model
from numba.core.compiler_machinery import AnalysisPass, PassManager, register_pass
from numba.core.cpu import CPUContext

from gladiator_engine.compiled.backend import with_class_names
from gladiator_engine.errors import GladiatorError, PluginFault

MOST_BRANCHES = 10_000_000  # in one call; a loop without end could not be stopped from outside

_BUILT_INS = (abs, bool, divmod, enumerate, float, int, len, max, min, pow, range, round, sum, zip)
_CALLABLE = {*_BUILT_INS, slice, *filter(callable, vars(math).values())}
_READ_ONLY = "A plugin may only read `memory`, `seen` and its constants"
_FEW_CALLS = f"A plugin may call its own functions, math's, and {', '.join(f.__name__ for f in _BUILT_INS)}"
_NO_CONTAINERS = "A plugin cannot make lists, sets, dictionaries, arrays or text. Use a loop or a tuple"


def place_of(where: CodeType | ir.Loc) -> str:
    if isinstance(where, CodeType):
        return f"{where.co_filename}, line {where.co_firstlineno}"
    return f"{where.filename}, line {where.line}"


class CheckedCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_RefuseWriting, typed_passes.NopythonTypeInference)
        passes.passes = [
            (_CheckedLowering if one is typed_passes.NativeLowering else one, about)
            for one, about in passes.passes
        ]
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        try:
            return super().compile_extra(function)
        except GladiatorError:
            raise
        except Exception as error:  # Numba raises many kinds, and not all are its own
            where, cause = self._explained(error, function.__code__)
            raise GladiatorError(f"{where}: {function.__name__} cannot be compiled. {cause}.") from None

    def _explained(self, error: Exception, code: CodeType) -> tuple[str, str]:
        if isinstance(error, KeyError) and self.state.func_ir:
            for block in self.state.func_ir.blocks.values():
                for read in block.find_exprs("getattr"):
                    if (read.attr,) == error.args:
                        return place_of(read.loc), f"There is no field {read.attr!r} here"
        text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        line = getattr(getattr(error, "loc", None), "line", None)
        if not line and (found := re.search(r"(?:[Ll]ine |\.py \()(\d+)", text)):
            line = found[1]
        lines = [
            one.strip() for one in with_class_names(text).splitlines() if not one.startswith("Failed in")
        ]
        first, *rest = [one for one in lines if one] or [type(error).__name__]
        cause = f"{first} {rest[0].lstrip('> ')}" if first.endswith(":") and rest else first
        return f"{code.co_filename}, line {line or code.co_firstlineno}", cause.rstrip(".")


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseWriting(AnalysisPass):
    _name = "gladiator_refuse_writing"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in block.body:
                if fault := _fault_in(statement, state.typemap):
                    raise GladiatorError(f"{place_of(statement.loc)}: {fault}.")
        return False


def _fault_in(statement: Any, kinds: Any) -> str | None:
    if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem | ir.DelAttr | ir.DelItem):
        return _READ_ONLY
    if not (isinstance(statement, ir.Assign) and isinstance(value := statement.value, ir.Expr)):
        return None
    if value.op in ("build_list", "build_set", "build_map"):
        return _NO_CONTAINERS
    if value.op == "inplace_binop" and isinstance(kinds[value.lhs.name], types.Array):
        return _READ_ONLY
    if value.op == "getattr" and isinstance(kinds[value.value.name], types.Array):
        return f"A plugin can index an array, loop over it and take its len, but not use .{value.attr}"
    if value.op == "call" and not isinstance(called := kinds[value.func.name], types.Dispatcher):
        key = getattr(called, "typing_key", None)
        if key not in _CALLABLE and not isinstance(called, types.ExceptionClass):
            return _FEW_CALLS
    return None


class _Convention(CPUCallConv):
    """Turns whatever the user's code raises into a message with its line."""

    def __init__(self, context: Any, lower: Any) -> None:
        super().__init__(context)
        self._lower = lower

    def return_user_exc(self, builder: Any, exc: Any, exc_args: Any = None, *more: Any, **named: Any) -> None:
        if builder is self._lower.builder:  # and not one of Numba's own functions, which others share
            cause = ": ".join([getattr(exc, "__name__", "Error"), *map(str, exc_args or ())])
            exc, exc_args = PluginFault, (f"{place_of(self._lower.loc)}: {cause}.",)
        super().return_user_exc(builder, exc, exc_args, *more, **named)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        if builder is self._lower.builder and not self._lower.calls_helper:  # which names its own line
            self.return_user_exc(builder, ValueError, ("a built-in function cannot take these values",))
        else:
            super().return_status_propagate(builder, status)


class _Context(CPUContext):
    call_conv: Any = None  # in place of a property, so that it can be set


class _Lower(lowering.Lower):
    context: Any

    def pre_lower(self) -> None:
        super().pre_lower()
        self.context = self.context.subtarget()
        self.context.__class__ = _Context
        self.context.call_conv = _Convention(self.context, self)
        self.context.error_model = create_error_model("python", self.context)
        self._branches = cgutils.alloca_once_value(self.builder, cgutils.intp_t(0))

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, ir.Branch | ir.Jump):
            builder = self.builder
            builder.store(
                count := builder.add(builder.load(self._branches), cgutils.intp_t(1)), self._branches
            )
            with cgutils.if_unlikely(builder, builder.icmp_signed(">", count, cgutils.intp_t(MOST_BRANCHES))):
                self.context.call_conv.return_user_exc(builder, RuntimeError, ("this loop does not end",))
        is_call = getattr(getattr(inst, "value", None), "op", None) == "call"
        self.calls_helper = is_call and isinstance(self.typeof(inst.value.func.name), types.Dispatcher)
        try:
            super().lower_inst(inst)
        except Exception as error:
            cause = _NO_CONTAINERS if "NRT" in str(error) else "This line cannot be compiled"
            raise GladiatorError(f"{place_of(inst.loc)}: {cause}.") from None


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(typed_passes.NativeLowering):
    _name = "gladiator_checked_lowering"

    @property
    def lowering_class(self) -> type[_Lower]:
        return _Lower
