"""Teaches Numba what `records.py` adds to NumPy's records, and to call a function by its address."""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, lower_getattr, lower_getattr_generic, lower_setattr_generic
from numba.np.arrayobj import record_getattr, record_setattr

from gladiator_engine.compiled.jit import call_at
from gladiator_engine.compiled.records import overwrite, prefetch, span_of

_CACHE_LINE = 64  # bytes
_LONGEST = 1 << 48  # more than any array holds


def declare_function(function: Any, signature_for: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """`signature_for` takes the types of a call's arguments, and `emit` writes the call's code."""

    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return signature_for(*arguments)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def declare_record(record: Any, attached: dict[str, Any]) -> None:
    """Make each field that refers to an attached array read as that array, and tell its fields apart."""
    lower_getattr_generic(record)(_read_field)
    lower_setattr_generic(record)(_write_field)
    if not attached:
        return

    @infer_getattr
    class Template(AttributeTemplate):
        key = record

        def generic_resolve(self, _: Any, name: str) -> Any:
            return attached.get(name) or record.typeof(name)

    for name, array in attached.items():
        lower_getattr(record, name)(partial(_read_attached, array, record.offset(name)))


def _labelled(access: Any, offset: int, name: str) -> Any:
    """LLVM then knows that writing one field changes no other, and keeps those in registers."""
    module, zero = access.module, cgutils.intp_t(0)
    field = module.add_metadata([f"{name} at {offset}", module.add_metadata(["fields"]), zero])
    access.set_metadata("tbaa", module.add_metadata([field, field, zero]))
    return access


def _within(load: Any, limit: int) -> Any:
    """Tells LLVM that the number is from 0 up to, but not including, the limit."""
    load.set_metadata("range", load.module.add_metadata([load.type(0), load.type(limit)]))
    return load


def _read_field(context: Any, builder: Any, record: Any, value: Any, name: str) -> Any:
    kind, offset = record.typeof(name), record.offset(name)
    if not isinstance(kind, types.Number | types.Boolean):
        return record_getattr(context, builder, record, value, name)
    pointer = cgutils.get_record_member(builder, value, offset, context.get_data_type(kind))
    field = _labelled(builder.load(pointer), offset, name)
    if kind != types.boolean:
        return field
    return builder.icmp_unsigned("!=", _within(field, 2), field.type(0))


def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    kind, offset = signature.args[0].typeof(name), signature.args[0].offset(name)
    if not isinstance(kind, types.Number | types.Boolean):
        record_setattr(context, builder, signature, arguments, name)
        return
    value = context.get_value_as_data(
        builder, kind, context.cast(builder, arguments[1], signature.args[1], kind)
    )
    pointer = cgutils.get_record_member(builder, arguments[0], offset, value.type)
    _labelled(builder.store(value, pointer), offset, name)


def _read_attached(kind: Any, offset: int, context: Any, builder: Any, _: Any, record: Any) -> Any:
    element = context.get_data_type(kind.dtype)
    data = builder.load(cgutils.get_record_member(builder, record, offset, element.as_pointer()))
    length = builder.load(cgutils.get_record_member(builder, record, offset + 8, cgutils.intp_t))
    _labelled(data, offset, "address")
    _within(_labelled(length, offset + 8, "length"), _LONGEST)
    size, array = cgutils.intp_t(context.get_abi_sizeof(element)), context.make_array(kind)(context, builder)
    context.populate_array(array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def _with_field_names(*arguments: Any) -> Any:
    """A signature. Numba asks first with the names as plain strings, and then with their values."""
    return None if types.unicode_type in arguments else types.none(*arguments)


def _copy_bytes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    record, source, *fields = signature.args
    if not source.fields.items() <= record.fields.items():
        raise TypingError("overwrite needs a source of the record's class or of its base class")
    span = span_of(source.dtype, [field.literal_value for field in fields])
    starts = [cgutils.get_record_member(builder, one, span.start, cgutils.int8_t) for one in arguments[:2]]
    cgutils.raw_memmove(builder, *starts, cgutils.intp_t(len(span)), 1)
    return context.get_dummy_value()


def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    record, *fields = signature.args
    span = span_of(record.dtype, [field.literal_value for field in fields])
    whole = cgutils.int32_t
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, whole, whole, whole])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in (*span[:-8:_CACHE_LINE], span[-1]):  # no line ends within eight bytes
        line = cgutils.get_record_member(builder, arguments[0], offset, cgutils.int8_t)
        builder.call(function, [line, whole(0), whole(3), whole(1)])  # to read, into every level, data
    return context.get_dummy_value()


def emit_call(context: Any, builder: Any, function: Any, returns: Any, kinds: Any, arguments: Any) -> Any:
    """An exception in the function goes on to whatever called the caller.

    Numba's own call clears room for the result on entering the caller, even if the call is never made.
    """
    convention = context.call_conv
    with builder.goto_entry_block():
        result = builder.alloca(convention.get_return_type(returns).pointee)
    exception = convention._get_excinfo_argument(builder.function)
    values = context.get_arg_packer(kinds).as_arguments(builder, arguments)
    code = builder.call(function, [result, exception, *values])
    failed = convention._get_return_status(builder, code, exception.type.pointee(None)).is_error
    with cgutils.if_unlikely(builder, failed):
        builder.ret(code)
    return context.get_returned_value(builder, returns, builder.load(result))


def _call_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    returns, kinds = signature.return_type, signature.args[1:]
    pointer = context.call_conv.get_function_type(returns, kinds).as_pointer()
    return emit_call(context, builder, builder.inttoptr(arguments[0], pointer), returns, kinds, arguments[1:])


declare_function(call_at, lambda _, *records: types.float64(types.int64, *records), _call_address)
declare_function(prefetch, _with_field_names, _prefetch)
declare_function(overwrite, _with_field_names, _copy_bytes)
