"""The script's end of `other_python.py`. Each thread has a connection, and asks in lines of JSON."""

import json
import os
import socket
import sys
import threading
from contextlib import suppress
from typing import Any, NamedTuple

VARIABLE = "GLADIATOR_LINK"  # holds the port, the key and the clock's epoch
CLOCK, MODULE = 0, 1  # the numbers of the objects that are there from the start
released: "list[tuple[int, int]]" = []  # the objects that Gladiator may forget, with the process that says so
_own = threading.local()


class Question(NamedTuple):
    target: int
    name: str
    arguments: Any  # None to read an attribute
    place: Any  # the chain of calls that polls
    released: Any


def settings() -> Any:
    return json.loads(os.environ[VARIABLE])


def connect() -> socket.socket:
    """Once this returns, the clock knows of one more thread, which must `adopt` the connection."""
    port, key, _ = settings()
    connection = socket.create_connection(("127.0.0.1", port), None)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"{key}\n".encode())
    connection.recv(1)
    return connection


def adopt(connection: socket.socket) -> None:
    """Returns when it is this thread's turn."""
    _own.process, _own.connection, _own.lines = os.getpid(), connection, connection.makefile("rb")
    ask(CLOCK, "connections")


def leave() -> None:
    if getattr(_own, "process", None) == os.getpid():
        _own.process = None
        with _own.connection, _own.lines, suppress(OSError):
            _own.connection.shutdown(socket.SHUT_RDWR)  # a forked child may hold a copy


def ask(target: int, name: str, arguments: Any = None, place: Any = ()) -> Any:
    """Returns the value, as JSON gives it, or raises Gladiator's error."""
    process = os.getpid()
    if getattr(_own, "process", None) != process:
        adopt(connect())
    forgotten = []
    with suppress(IndexError):
        while True:
            number, owner = released.pop()
            forgotten += [number] * (owner == process)
    question = _encode(Question(target, name, arguments, place, forgotten))
    try:
        _own.connection.sendall(f"{question}\n".encode())
        line = _own.lines.readline()
    except ConnectionError:
        line = b""
    except BaseException:  # such as Ctrl+C. The late answer must not be taken for the next one's.
        leave()
        raise
    if not line:  # Gladiator has gone
        os._exit(1)
    error, value = json.loads(line)
    if error:
        home = sys.modules["builtins" if error != "mission_exception" else f"{__package__}.remote_malmo"]
        raise getattr(home, error)(*value)
    return value


def _plain(value: Any) -> Any:
    if hasattr(value, "_number"):
        return {"object": value._number}
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # NumPy's numbers
        return value.tolist()
    raise TypeError(f"MalmoPython takes no {type(value).__name__}.")


_encode = json.JSONEncoder(default=_plain).encode
