"""Classes that describe NumPy records, so that mypy and Numba read the same declaration.

    class Arrow(Record):
        x: float
        hits: Annotated[Array[int], 4]

`Arrow.new()` is a zeroed record. Compiled code takes it by reference, and never allocates.
"""

from collections.abc import Iterator
from typing import (
    Annotated,
    Any,
    ClassVar,
    Protocol,
    Self,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

T = TypeVar("T")

# Plain `int` and `float` are 64 bits wide. These are for long arrays, where size matters.
Byte = Annotated[int, np.uint8]
Int32 = Annotated[int, np.int32]
UInt32 = Annotated[int, np.uint32]
Float32 = Annotated[float, np.float32]

_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}


class Array(Protocol[T]):
    """A one-dimensional NumPy array, as compiled code sees it."""

    def __getitem__(self, index: int) -> T: ...
    def __setitem__(self, index: int, value: T) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


class Record:
    dtype: ClassVar[np.dtype[Any]]
    # The same, with fields as attributes. Numba knows a dtype quickly only if it is the very same object.
    attribute_dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        del hints["dtype"], hints["attribute_dtype"]
        if taken := [name for name in hints if hasattr(np.record, name)]:
            raise TypeError(f"{cls.__name__}: NumPy already uses the names {taken}")
        fields = [(name, dtype_of(hint)) for name, hint in hints.items()]
        cls.dtype = np.dtype(fields, align=True)
        cls.attribute_dtype = np.dtype((np.record, cls.dtype))

    @classmethod
    def new(cls, **values: Any) -> Self:
        record = cls.many(1)[0]
        assign(record, **values)
        return record

    @classmethod
    def many(cls, count: int) -> Array[Self]:
        return cast(Array[Self], np.zeros(count, cls.dtype).view(cls.attribute_dtype))


def assign(record: Record, **values: Any) -> None:
    """Set fields from Python. A sequence fills the start of its array."""
    fields = raw(record)
    for name, value in values.items():
        if isinstance(value, list | tuple | np.ndarray):
            fields[name][: len(value)] = value
        else:
            fields[name] = value


def overwrite(record: T, source: T) -> None:
    """Copy a whole record. Compiled code must use this: Numba copies an assigned record byte by byte."""
    fields, values = cast(Any, record), cast(Any, source)
    for name in fields.dtype.names:
        fields[name] = values[name]


def raw(value: Record | Array[Any]) -> Any:
    """The same record or array, for NumPy's own operations."""
    return value


def dtype_of(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is not Annotated:
        return hint.dtype if issubclass(hint, Record) else np.dtype(_PLAIN.get(hint, hint))
    inner, detail = get_args(hint)
    return np.dtype((dtype_of(get_args(inner)[0]), detail) if get_origin(inner) is Array else detail)
