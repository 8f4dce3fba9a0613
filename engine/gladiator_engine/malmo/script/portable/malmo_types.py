"""The types of MalmoPython that are the same in Gladiator's Python and in a script's own."""

from enum import IntEnum
from typing import Any, NamedTuple


class MalmoEnum(IntEnum):
    def __str__(self) -> str:
        return self.name


class MissionExceptionDetails(NamedTuple):
    message: str
    errorCode: Any  # a MissionErrorCode, or None if the script itself raised the exception


class MissionException(RuntimeError):
    def __init__(self, message: str, code: Any = None) -> None:
        super().__init__(message)
        self.details = MissionExceptionDetails(message, code)
