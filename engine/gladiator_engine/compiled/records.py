"""Classes that describe NumPy records, so that mypy and Numba read the same declaration.

    class Arrow(Record):
        x: float
        hits: Annotated[Array[int], 4]  # four numbers within the record
        trail: Array[float]             # an array of any length, which `attach` gives it

`Arrow.new()` is a zeroed record. Compiled code takes it by reference, and never allocates.
"""

import ctypes
from collections.abc import Iterator, Sequence
from typing import (
    Annotated,
    Any,
    ClassVar,
    NamedTuple,
    Protocol,
    Self,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# Plain `int` and `float` are 64 bits wide. These are for where size matters. An unsigned field also
# makes a quicker index, as it cannot count from the end.
Byte = Annotated[int, np.uint8]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
UInt32 = Annotated[int, np.uint32]
Float32 = Annotated[float, np.float32]

_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}


class Array(Protocol[T]):
    """A one-dimensional NumPy array, as compiled code sees it."""

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __setitem__(self, index: int, value: T) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


class Record:
    dtype: ClassVar[np.dtype[Any]]
    # The same, with fields as attributes. Numba knows a dtype quickly only if it is the very same object.
    attribute_dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = field_hints(cls)
        if taken := [name for name in hints if hasattr(np.void, name)]:
            raise TypeError(f"{cls.__name__}: NumPy already uses the names {taken}")
        cls.dtype = plain = np.dtype([(name, dtype_of(hint)) for name, hint in hints.items()], align=True)
        layout: Any = {
            "names": plain.names,
            "formats": [dtype_of(hint, attributes=True) for hint in hints.values()],
            "offsets": [cast(Any, plain.fields)[name][1] for name in hints],
            "itemsize": plain.itemsize,
        }
        cls.attribute_dtype = np.dtype((_Fields, np.dtype(layout, align=True)))

    @classmethod
    def new(cls, **values: Any) -> Self:
        record = cls.many(1)[0]
        assign(record, **values)
        return record

    @classmethod
    def many(cls, count: int) -> Array[Self]:
        return cast(Array[Self], _allocate(count, cls.attribute_dtype))


def field_hints(record: type[Record]) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}


def dtype_of(hint: Any, attributes: bool = False) -> np.dtype[Any]:
    if get_origin(hint) is Array:
        element = {"element": dtype_of(get_args(hint)[0], attributes=True)}
        fields = np.dtype([("address", np.uint64), ("length", np.int64)], align=True)
        return np.dtype((_Reference, fields), metadata=element) if attributes else fields
    if get_origin(hint) is Annotated:
        inner, detail = get_args(hint)
        is_array = get_origin(inner) is Array
        return np.dtype((dtype_of(get_args(inner)[0], attributes), detail) if is_array else detail)
    if issubclass(hint, Record):
        return hint.attribute_dtype if attributes else hint.dtype  # type: ignore[no-any-return]
    return np.dtype(_PLAIN.get(hint, hint))


def assign(record: Record, **values: Any) -> None:
    """Set fields from Python. A sequence fills the start of its array."""
    for name, value in values.items():
        if isinstance(value, list | tuple | np.ndarray):
            getattr(record, name)[: len(value)] = value
        else:
            setattr(record, name, value)


def overwrite(record: T, source: T, *fields: str) -> None:
    """Copy from `source`, which is of the record's class or of its base class: those fields and all between
    them, or else the whole.

    Compiled code must use this: Numba copies an assigned record byte by byte.
    """
    target, values = cast(Any, record), cast(Any, source)
    span = span_of(values.dtype, fields)
    for name in values.dtype.names:
        if values.dtype.fields[name][1] in span:
            target[name] = values[name]


def prefetch(record: Record, *fields: str) -> None:
    """In compiled code, start to cache those fields and all between them, or else the whole record."""


def span_of(dtype: Any, fields: Sequence[str]) -> range:
    """The bytes of a record that those fields and all between them take, or else all its bytes."""
    places = [dtype.fields[name][:2] for name in fields] or [(dtype, 0)]
    return range(min(at for _, at in places), max(at + kind.itemsize for kind, at in places))


def raw(value: Record | Array[Any]) -> Any:
    """The same record or array, for NumPy's own operations."""
    return value


# Attached arrays. A record holds only their addresses, so the record's memory keeps them alive.


def attach(record: Record, name: str, array: Any, *, shared: bool = False) -> None:
    """Give an `Array` field its array, which is not copied.

    When the record is repeated, each repeat gets a copy of the array, unless it is `shared`. After that,
    attach to the first repeat an array with a row for each.
    """
    element = raw(record).dtype.fields[name][0].metadata["element"]
    if array.dtype != element or not array.flags.c_contiguous:
        raise TypeError(f"{name} needs an unbroken array of {element}")
    _memory_of(record).link(_offset_of(record, name), _Attached(np.atleast_2d(array), shared))


def repeated(records: Array[T], count: int, groups: tuple[int, ...] = ()) -> Array[T]:
    """Copies of an array's only record. All share its shared arrays, or each group of those sizes does."""
    memory, attached = _memory_of(records), {}
    for offset, (rows, shared, _) in memory.attached.items():
        copies = (len(groups) or 1) if shared else count
        # NumPy copies records field by field, and bytes far faster.
        rows = np.repeat(rows.view(np.uint8), copies, axis=0).view(rows.dtype)
        attached[offset] = _Attached(rows, shared, groups if shared else ())
    return cast(Array[T], unpacked((np.tile(memory, count), raw(records).dtype, attached)))


def rows_of(record: Record, name: str) -> NDArray[Any]:
    """The array in that field of a record and of each of its repeats, as the rows of one array."""
    return _memory_of(record).attached[_offset_of(record, name)].rows


def bytes_each(records: Array[Any]) -> int:
    """The memory that one more repeat would take."""
    own = [rows[0].nbytes for rows, shared, _ in _memory_of(records).attached.values() if not shared]
    return int(raw(records).itemsize) + sum(own)


class _Attached(NamedTuple):
    rows: NDArray[Any]  # one for each record, or for each group of them
    shared: bool
    groups: tuple[int, ...] = ()  # how many records have each row; by default, equally many


Packed = tuple[NDArray[np.uint8], np.dtype[Any], dict[int, _Attached]]


def packed(records: Array[Any]) -> Packed:
    """Records with their attached arrays, in a form that `pickle` and `copy.deepcopy` can take."""
    memory = _memory_of(records)
    return np.asarray(memory), raw(records).dtype, memory.attached


def unpacked(state: Packed) -> Array[Any]:
    content, dtype, attached = state
    records = _allocate(len(content) // dtype.itemsize, dtype)
    _memory_of(records)[:] = content
    for offset, one in attached.items():
        _memory_of(records).link(offset, one)
    return cast(Array[Any], records)


class _Memory(np.ndarray[Any, Any]):
    """The bytes of some records."""

    record_size: int
    attached: dict[int, _Attached]  # by the field's offset in a record

    def link(self, offset: int, attached: _Attached) -> None:
        self.attached[offset], rows, count = attached, attached.rows, self.size // self.record_size
        fields = np.ndarray((count, 2), np.uint64, self, offset, (self.record_size, 8))
        row_of_each = np.repeat(np.arange(len(rows)), attached.groups or count // len(rows))
        fields[:, 0] = rows.ctypes.data + row_of_each * rows[0].nbytes
        fields[:, 1] = rows.shape[1]


def _allocate(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    memory = _Memory(count * dtype.itemsize, np.uint8)
    memory[:], memory.record_size, memory.attached = 0, dtype.itemsize, {}
    return np.ndarray(count, dtype, memory)


def _memory_of(view: Any) -> _Memory:
    while not isinstance(view, _Memory):
        view = view.base
    return view


def _offset_of(record: Any, name: str) -> int:
    start = np.frombuffer(record, np.uint8).ctypes.data - _memory_of(record).ctypes.data
    return int(start + record.dtype.fields[name][1])


class _Fields(np.void):  # type: ignore[misc]
    """A record as Python sees it."""

    def __getattr__(self, name: str) -> Any:
        fields: Any = self.dtype.fields
        if name not in fields:
            raise AttributeError(f"This record has no field {name!r}")
        value = self[name]
        if type(value) is not _Reference:
            return value
        address, length = value.item()
        element = fields[name][0].metadata["element"]
        content = (ctypes.c_char * (length * element.itemsize)).from_address(address)
        content.owner = self
        return np.frombuffer(content, element)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class _Reference(np.void):  # type: ignore[misc]
    """Where an attached array lies."""
