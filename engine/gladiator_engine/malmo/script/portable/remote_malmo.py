"""MalmoPython in another Python. Its objects stand for Gladiator's, whose classes it is told on import."""

import base64
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from .link import CLOCK, MODULE, VARIABLE, ask, released
from .malmo_types import MalmoEnum, MissionException, MissionExceptionDetails  # noqa: F401

_POLLS = ("getWorldState", "peekWorldState")
_names = globals()


def mission_exception(message: str, code: Any) -> MissionException:
    return MissionException(message, _decode(code))


class _Remote:
    _kind: str

    def __init__(self, *arguments: Any) -> None:
        self._take(ask(MODULE, self._kind, self._sendable(arguments)))

    def _sendable(self, arguments: Any) -> Any:
        """A recording is written by Gladiator's process, which does not follow the script's `chdir`."""
        if self._kind != "MissionRecordSpec":
            return arguments
        return [Path(one).absolute() if one and isinstance(one, (str, Path)) else one for one in arguments]

    def _take(self, found: Any) -> Any:
        self._number, self._process = found["object"], os.getpid()
        vars(self).update({name: _decode(value) for name, value in found["fields"].items()})
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _decode(ask(self._number, name))

    def __str__(self) -> str:
        return str(ask(self._number, "__str__", ()))

    def __reduce__(self) -> Any:
        raise RuntimeError(f"As in Malmo, a {self._kind} cannot be pickled or copied.")

    def __del__(self, release: Any = released.append) -> None:
        if "_number" in vars(self):
            release((self._number, self._process))


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value["kind"] == "bytearray":
        return bytearray(base64.b64decode(value["value"]))
    if value["kind"] == "datetime":
        return datetime(*value["value"])
    kind = _names[value["kind"]]
    return object.__new__(kind)._take(value) if "object" in value else kind(value["value"])


def _method(name: str) -> Any:
    def method(self: _Remote, *arguments: Any) -> Any:
        place = []
        frame: Any = sys._getframe(1) if name in _POLLS else None
        while frame:
            place.append(id(frame.f_code) + frame.f_lasti)
            frame = frame.f_back
        return _decode(ask(self._number, name, self._sendable(arguments), place))

    return method


def _function(name: str) -> Any:
    return lambda *arguments: _decode(ask(MODULE, name, arguments))


def _define(name: str, sort: str, members: Any) -> Any:
    if sort == "enum":
        return MalmoEnum(name, members)  # type: ignore[call-arg, arg-type]
    if sort == "class":
        return type(name, (_Remote,), {"_kind": name, **{member: _method(member) for member in members}})
    return list if sort == "list" else _function(name)


if VARIABLE in os.environ:  # or there is nobody to ask
    for _entry in ask(CLOCK, "describe_module", ()):
        _names.setdefault(_entry[0], _define(*_entry))
