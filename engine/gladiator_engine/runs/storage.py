"""Writing a file whole or not at all, and reading our archives without trusting them."""

import io
import os
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from gladiator_engine.errors import GladiatorError

T = TypeVar("T")

MAX_JSON_BYTES = 40 << 20  # room for the largest mission, escaped
_MAX_JSON_ITEMS = 1 << 20  # each becomes an object, many times its size in the file
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(msgspec.DecodeError, ValueError, OverflowError, KeyError),
)


class _Versioned(msgspec.Struct):
    version: int


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Explains a full disk or a folder that cannot be written."""
    try:
        yield
    except OSError as error:
        raise GladiatorError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Explains whatever a missing or damaged file makes a reader raise."""
    try:
        yield
    except OSError as error:
        raise GladiatorError(f"Cannot read {path}: {error.strerror or error}.") from None
    except GladiatorError as error:
        raise GladiatorError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise GladiatorError(f"{path} is damaged, or is not one of Gladiator's files ({error}).") from None


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """What was at `path` stays until the new content is safely on the disk."""
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    with writing(path):
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left."""
    for draft in folder.glob(".*.part"):
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    for _ in range(20):
        with suppress(PermissionError):  # Windows refuses while a reader has the old file open
            draft.replace(path)
            return
        time.sleep(0.1)
    draft.replace(path)


def write_archive(path: Path, members: Mapping[str, bytes | memoryview], level: int) -> None:
    with write_atomically(path) as file:
        _write_members(file, members, level)


def pack(members: Mapping[str, bytes | memoryview]) -> bytes:
    """An archive, to be a member of another."""
    _write_members(file := io.BytesIO(), members, level=1)
    return file.getvalue()


def _write_members(file: BinaryIO, members: Mapping[str, bytes | memoryview], level: int) -> None:
    """A *.policy is compressed already. To compress *.rows would take longer than playing their fights."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            method = zipfile.ZIP_STORED if name.endswith((".rows", ".policy")) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method, level)


def read_member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > most_bytes or member.compress_type not in (
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    ):
        raise ValueError(f"{name} is too large")
    with archive.open(member) as file:
        return file.read(most_bytes + 1)


def _version_of(kind: type) -> int:
    return getattr(kind, "VERSION", 1)


def encode(value: msgspec.Struct) -> bytes:
    try:
        fields = {"version": _version_of(type(value)), **msgspec.structs.asdict(value)}
        return msgspec.json.format(msgspec.json.encode(fields))
    except UnicodeEncodeError as error:
        raise GladiatorError(f"The name {error.object!r} is not valid text, so it cannot be saved.") from None


def decode(content: bytes, kind: type[T]) -> T:
    if content.count(b",") + content.count(b"[") > _MAX_JSON_ITEMS:
        raise ValueError("it holds too much")
    if msgspec.json.decode(content, type=_Versioned).version > _version_of(kind):
        raise GladiatorError("It was written by a later version of Gladiator. Upgrade to open it.")
    return msgspec.json.decode(content, type=kind)


def write_json(path: Path, value: msgspec.Struct) -> None:
    with write_atomically(path) as file:
        file.write(encode(value))


def load_json(path: Path, kind: type[T]) -> T:
    with reading(path), path.open("rb") as file:
        return decode(file.read(MAX_JSON_BYTES), kind)


def read_json(archive: zipfile.ZipFile, name: str, kind: type[T]) -> T:
    return decode(read_member(archive, name, MAX_JSON_BYTES), kind)
