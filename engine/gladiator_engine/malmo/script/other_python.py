"""Runs a script under another Python, and answers its calls to MalmoPython and the clock from here.

Each of its threads, in whichever process, has a connection and a thread here, which takes its turns for it.
"""

import base64
import builtins
import itertools
import json
import os
import secrets
import signal
import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from enum import Enum
from typing import Any

from msgspec import Struct

from gladiator_engine.malmo.addresses import LOOPBACK
from gladiator_engine.malmo.script import malmo_python
from gladiator_engine.malmo.script.clock import Clock
from gladiator_engine.malmo.script.installing import children_path
from gladiator_engine.malmo.script.portable.link import CLOCK, MODULE, VARIABLE, Question
from gladiator_engine.malmo.script.portable.malmo_types import MissionException

_WAIT_SECONDS = 2.0  # for a key, and for a stopped script to end by itself


class _Services:
    """What a script may ask for besides MalmoPython."""

    def __init__(self, clock: Clock, fail: Callable[[str], None]) -> None:
        self.read, self.sleep, self.fail = clock.read, clock.sleep, fail
        self.connections = 0  # so far

    def describe_module(self) -> list[tuple[str, str, object]]:
        return [(name, *_describe(getattr(malmo_python, name))) for name in _public(malmo_python)]


class OtherPython:
    def __init__(self, clock: Clock, fail: Callable[[str], None]) -> None:
        """`fail` is given the last lines of each traceback."""
        self._clock, self._key = clock, secrets.token_hex()
        self._services = _Services(clock, fail)
        self._objects: dict[int, Any] = {CLOCK: self._services, MODULE: malmo_python}
        self._numbers = itertools.count(len(self._objects))

    def run(self, command: list[str]) -> int:
        """Returns the exit code."""
        listener = socket.create_server((LOOPBACK, 0))
        settings = json.dumps([listener.getsockname()[1], self._key, self._clock.epoch])
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()
        self._clock.leave()
        signal.signal(signal.SIGINT, lambda *_: None)  # the script gets it too, and decides
        process = subprocess.Popen(
            command, env=os.environ | {VARIABLE: settings, "PYTHONPATH": children_path()}
        )
        try:
            code = process.wait()
        finally:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_WAIT_SECONDS)
            process.kill()
        return code if code >= 0 else 128 - code

    def _accept(self, listener: socket.socket) -> None:
        while True:
            threading.Thread(target=self._serve, args=(listener.accept()[0],), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        clock, me, key = self._clock, threading.current_thread(), f"{self._key}\n".encode()
        with suppress(OSError), connection, connection.makefile("rb") as lines:
            connection.settimeout(_WAIT_SECONDS)
            if not secrets.compare_digest(lines.readline(len(key)), key):
                return
            connection.settimeout(None)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                clock.register(me)
                clock.remote_places[me] = []
                self._services.connections += 1
                connection.sendall(b"\n")
                with suppress(SystemExit):  # the script is told at its next wait
                    clock.await_turn()
                for line in lines:
                    question = Question(*json.loads(line))
                    clock.remote_places[me] = question.place
                    connection.sendall(f"{json.dumps(self._answer(question))}\n".encode())
            finally:
                clock.leave()

    def _answer(self, question: Question) -> tuple[str, object]:
        """The name of an error and its arguments, or no name and a value."""
        for number in question.released:
            del self._objects[number]
        try:
            value = getattr(self._objects[question.target], question.name)
            if question.arguments is not None:
                value = value(*map(self._decode, question.arguments))
            return "", self._encode(value)
        except MissionException as error:
            return "mission_exception", [str(error), self._encode(error.details.errorCode)]
        except SystemExit as ending:
            return "SystemExit", [ending.code]
        except Exception as error:
            known = (kind.__name__ for kind in type(error).__mro__ if hasattr(builtins, kind.__name__))
            return next(known), [str(error)]

    def _decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._decode(item) for item in value]
        return self._objects[value["object"]] if isinstance(value, dict) else value

    def _encode(self, value: Any) -> Any:
        kind = type(value).__name__
        if isinstance(value, list | tuple):
            return [self._encode(item) for item in value]
        if isinstance(value, Enum):
            return {"kind": kind, "value": value.value}
        if isinstance(value, bytearray):
            return {"kind": kind, "value": base64.b64encode(value).decode()}
        if isinstance(value, datetime):
            return {"kind": kind, "value": [*value.timetuple()[:6], value.microsecond]}
        if getattr(malmo_python, kind, None) is not type(value):
            return value
        self._objects[number := next(self._numbers)] = value
        # What cannot change goes along at once, to save questions.
        names = value.__struct_fields__ if isinstance(value, Struct) else ()
        parts = {name: getattr(value, name) for name in names}
        fields = {name: self._encode(part) for name, part in parts.items() if not callable(part)}
        fields.pop("values", None)  # a reward's, which are read through its methods
        return {"kind": kind, "object": number, "fields": fields}


def _public(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def _describe(value: Any) -> tuple[str, object]:
    if value is list or not isinstance(value, type):
        return "list" if value is list else "function", None
    if issubclass(value, Enum):
        return "enum", [(member.name, member.value) for member in value]
    return "class", [name for name in _public(value) if callable(getattr(value, name))]
