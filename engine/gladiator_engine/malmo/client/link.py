"""What the two routes to the game have in common."""

import re
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import Address, MalmoSettings

CONNECT_SECONDS = 3.0
REPLY_SECONDS = 20.0
NO_WORLD = "the first game has no world for it to join"


class Event(NamedTuple):
    """A start is answered by accepted, busy, early, refused or lost. The rest follow an accepted one.

    It is early for a later role while the first role's game is still opening the world.
    """

    kind: Literal[
        "accepted", "busy", "early", "refused", "lost", "alive", "began", "observation", "closed", "ended"
    ]
    text: str = ""


class Link(ABC):
    def __init__(self, game: MalmoSettings) -> None:
        self.game = game
        self.address, self.pool = game.address, game.pool

    def open(self) -> None:
        """Raise GladiatorError unless the game can be reached."""
        self.address = reach(self.game.address)
        self.pool = tuple(map(reach, self.game.pool))

    def cancel(self, games: Sequence[Address]) -> None:
        """A reservation that is left standing keeps its game busy."""
        for game in games:
            with suppress(OSError):
                wire.ask(game, wire.CANCEL, REPLY_SECONDS)

    @abstractmethod
    def start(self, mission: Element) -> None:
        """Ask for a mission, without waiting for the answer."""

    @abstractmethod
    def poll(self, seconds: float) -> list[Event]:
        """What has happened, waiting at most that long for something to."""

    @abstractmethod
    def send(self, commands: list[str]) -> None:
        """A failure shows in a later `poll`."""

    @abstractmethod
    def drop(self) -> None:
        """Let go of the game and of any mission. A later `start` begins afresh."""

    @abstractmethod
    def where_we_listen(self) -> str: ...


def reach(address: Address) -> Address:
    """The address in numbers. Raises GladiatorError unless something listens there."""
    try:
        found = Address(socket.gethostbyname(address.host), address.port)
        wire.connect_to(found, CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise GladiatorError(
            f"No game answers at {address} ({reason(error)}). In Malmo's Minecraft folder, run "
            f"`launchClient.sh -port {address.port}` (.bat on Windows) and wait for the main menu. "
            f"Without Minecraft, run `gladiator serve --port {address.port}`."
        ) from None
    return found


def reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def version_expected(reply: str) -> str | None:
    found = re.search(rf"expected (?:{wire.RESERVE})?(\d{{1,9}}\.\d{{1,9}}\.\d{{1,9}})", reply)
    return found[1] if found and reply.startswith(wire.WRONG_VERSION) else None


def in_background(request: Callable[[], Event]) -> "Future[Event]":
    """On a thread that cannot hold up the program's exit, since a hung game never answers."""
    future: Future[Event] = Future()

    def run() -> None:
        try:
            future.set_result(request())
        except OSError as error:
            future.set_result(Event("lost", reason(error)))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
