"""Where the game is, and how to reach it."""

import re
import secrets
import shutil
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path

DEFAULT_PORT = 10000
LOOPBACK = "127.0.0.1"
LAST_PORT = 65535
PORTS_A_ROLE = 4  # of --listen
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
    pool: tuple[Address, ...] = ()  # with several agents, the game of each
    role: int = 0
    experiment: str = "gladiator"  # the name by which the games of one mission know each other

    def roles(self) -> list[Self]:
        """The settings of each agent's link."""
        name, listen = f"{self.experiment}-{secrets.token_hex(4)}", self.listen
        return [
            replace(
                self,
                address=address,
                listen=listen and Address(listen.host, listen.port + role * PORTS_A_ROLE),
                role=role,
                experiment=name,
            )
            for role, address in enumerate(self.pool)
        ] or [self]

    @classmethod
    def parse(cls, malmo: str, python: str | None = None, listen: str | None = None) -> Self:
        """From the text of --malmo, --malmo-python and --listen."""
        if python is not None and listen is not None:
            raise GladiatorError("--listen cannot go with --malmo-python: that package picks its own ports.")
        found = python and shutil.which(user_path(python))
        if python is not None and not found:
            raise GladiatorError(f"--malmo-python: there is no program {python!r}.")
        games: list[Address] = []
        for text in malmo.split(","):  # a port by itself is on the host before it
            same_host = games and text.strip().isdecimal()
            address = _address("--malmo", text, DEFAULT_PORT, LAST_PORT)
            games.append(Address(games[-1].host, address.port) if same_host else address)
        if len(set(games)) < len(games):
            raise GladiatorError(f"--malmo names a game twice in {malmo!r}. Each agent needs its own.")
        last_port = LAST_PORT + 1 - PORTS_A_ROLE * len(games)
        listening = _address("--listen", listen, None, last_port) if listen is not None else None
        return cls(games[0], str(found) if found else None, listening, tuple(games) if games[1:] else ())


def _address(option: str, text: str, default_port: int | None, last_port: int) -> Address:
    found = re.fullmatch(r"(?:([\w.-]*):)?([0-9]{1,5})|([\w.-]+)", text.strip(), re.ASCII)
    port = found and (int(found[2]) if found[2] else default_port)
    if not found or not port or port > last_port:
        raise GladiatorError(f"{option} takes HOST:PORT, such as {LOOPBACK}:{DEFAULT_PORT}, not {text!r}.")
    return Address(found[1] or found[3] or LOOPBACK, port)
