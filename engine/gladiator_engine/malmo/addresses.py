"""Where the game is, and how to reach it."""

import re
import shutil
from dataclasses import dataclass
from typing import NamedTuple, Self

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path

DEFAULT_PORT = 10000
LOOPBACK = "127.0.0.1"
LAST_PORT = 65535
SPEED_WARNING = (
    "Malmo turns the view by the wall clock, so at any speed but 1 a bot may aim worse in Minecraft. "
    "Judge it at --speed 1."
)


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class MalmoSettings:
    address: Address
    python: str | None = None  # an interpreter that has the official package
    listen: Address | None = None  # the first of three ports here; the game takes commands on the fourth

    @classmethod
    def parse(cls, malmo: str, python: str | None = None, listen: str | None = None) -> Self:
        """From the text of --malmo, --malmo-python and --listen."""
        if python is not None and listen is not None:
            raise GladiatorError("--listen cannot go with --malmo-python: that package picks its own ports.")
        found = python and shutil.which(user_path(python))
        if python is not None and not found:
            raise GladiatorError(f"--malmo-python: there is no program {python!r}.")
        listening = _address("--listen", listen, None, LAST_PORT - 3) if listen is not None else None
        return cls(
            _address("--malmo", malmo, DEFAULT_PORT, LAST_PORT), str(found) if found else None, listening
        )


def _address(option: str, text: str, default_port: int | None, last_port: int) -> Address:
    found = re.fullmatch(r"(?:([\w.-]*):)?([0-9]{1,5})|([\w.-]+)", text.strip(), re.ASCII)
    port = found and (int(found[2]) if found[2] else default_port)
    if not found or not port or port > last_port:
        raise GladiatorError(f"{option} takes HOST:PORT, such as {LOOPBACK}:{DEFAULT_PORT}, not {text!r}.")
    return Address(found[1] or found[3] or LOOPBACK, port)
