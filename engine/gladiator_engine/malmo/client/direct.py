"""The route that speaks Malmo's protocol itself."""

import selectors
import socket
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import cast
from xml.etree.ElementTree import Element

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import LAST_PORT, Address, MalmoSettings
from gladiator_engine.malmo.client.link import (
    CONNECT_SECONDS,
    NO_WORLD,
    REPLY_SECONDS,
    Event,
    Link,
    in_background,
    reason,
    version_expected,
)
from gladiator_engine.missions.document import parse_xml

MISSION, OBSERVATIONS, REWARDS = _CHANNELS = (
    "AgentMissionControlPort",
    "AgentObservationsPort",
    "AgentRewardsPort",
)
_MAX_SOCKETS = 32
_RESERVED_MS = 20_000  # as the official client asks


class DirectLink(Link):
    def __init__(self, game: MalmoSettings) -> None:
        super().__init__(game)
        self._version = wire.VERSION
        self._selector = (
            selectors.DefaultSelector()
        )  # each key's data: its channel, and Frames unless it listens
        self._listeners: dict[str, socket.socket] = {}
        self._commands: socket.socket | None = None
        self._answer: Future[Event] | None = None

    def open(self) -> None:
        super().open()
        try:
            self._listen()
        except (OSError, UnicodeError) as error:
            raise GladiatorError(
                f"Cannot listen for the game on {self.where_we_listen()}: {reason(error)}."
            ) from None

    def start(self, mission: Element) -> None:
        self._close_mission()
        try:
            self._listen()
        except OSError as error:
            self._answer = Future()
            self._answer.set_result(Event("lost", f"cannot listen for it: {reason(error)}"))
            return
        fields = {
            "ClientIPAddress": self.address.host,
            "ClientMissionControlPort": self.address.port,
            "ClientCommandsPort": self.game.listen.port + len(_CHANNELS) if self.game.listen else 0,
            "AgentIPAddress": self._listeners[MISSION].getsockname()[0],
            **{channel: listener.getsockname()[1] for channel, listener in self._listeners.items()},
        }
        self._answer = in_background(lambda: self._request(mission, fields))

    def poll(self, seconds: float) -> list[Event]:
        if answer := self._answer:  # the game's calls wait in the listeners until it has answered
            if not wait([answer], seconds).done:
                return []
            self._answer = None
            return [answer.result()]
        events: list[Event] = []
        for key, _ in self._selector.select(seconds):
            try:
                events += self._read(cast(socket.socket, key.fileobj), *key.data)
            except OSError as error:
                return [*events, Event("lost", reason(error))]
        return events

    def send(self, commands: list[str]) -> None:
        if self._commands:
            try:
                self._commands.sendall("".join(f"{command}\n" for command in commands).encode())
            except OSError:  # the mission has ended or the game has gone, and `poll` will say which
                self._commands.close()
                self._commands = None

    def drop(self) -> None:
        self._close_mission()
        while self._listeners:
            self._close(self._listeners.popitem()[1])

    def where_we_listen(self) -> str:
        if listen := self.game.listen:
            return f"{listen.host}, ports {listen.port} to {listen.port + len(_CHANNELS) - 1}"
        ports = ", ".join(str(listener.getsockname()[1]) for listener in self._listeners.values())
        return f"{self._local_host()}, ports {ports or 'of any number'}"

    def _request(self, mission: Element, fields: dict[str, object]) -> Event:
        game, server, reserved = self.game, "", list[Address]()
        if game.role:
            found = wire.ask(self.pool[0], wire.FIND_SERVER + game.experiment, REPLY_SECONDS)
            if not found.startswith(wire.SERVER_AT):
                return Event("early") if found == wire.NO_SERVER_YET else Event("lost", NO_WORLD)
            server = found.removeprefix(wire.SERVER_AT)

        def reservation(version: str) -> str:
            return f"{wire.RESERVE}{version}:{_RESERVED_MS}:{game.experiment}"

        def start(version: str) -> str:
            return wire.mission_init(mission, version, fields, game.experiment, game.role, server)

        reply = ""
        try:
            # The first role reserves every game, so that no other program takes one. One agent needs none.
            for address in () if game.role else self.pool:
                if not (reply := self._ask(address, reservation)).startswith(wire.OK):
                    break
                reserved.append(address)
            else:
                if (reply := self._ask(self.address, start)) == wire.OK:
                    reserved.clear()
                    return Event("accepted")
        finally:
            self.cancel(reserved)
        return Event("busy") if reply == wire.BUSY else Event("refused", reply.removeprefix(wire.ERROR))

    def _ask(self, address: Address, request: Callable[[str], str]) -> str:
        """Under the game's own version, if it turns out to have another."""
        reply = wire.ask(address, request(self._version), REPLY_SECONDS)
        if version := version_expected(reply):
            self._version = version
            reply = wire.ask(address, request(version), REPLY_SECONDS)
        return reply

    def _local_host(self) -> str:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(self.address)  # sends nothing, but chooses the interface
            return str(probe.getsockname()[0])

    def _listen(self) -> None:
        listen = self.game.listen
        for offset, channel in enumerate(_CHANNELS):
            if channel not in self._listeners:
                listener = socket.create_server(
                    (listen.host, listen.port + offset) if listen else (self._local_host(), 0)
                )
                listener.setblocking(False)
                self._listeners[channel] = listener
                self._selector.register(listener, selectors.EVENT_READ, (channel, None))

    def _read(self, connection: socket.socket, channel: str, frames: wire.Frames | None) -> list[Event]:
        if frames is None:
            with suppress(BlockingIOError, ConnectionAbortedError):
                caller, _ = connection.accept()
                self._selector.register(caller, selectors.EVENT_READ, (channel, wire.Frames()))
            if len(self._selector.get_map()) > _MAX_SOCKETS:
                raise wire.NotMalmo("too many connections came back")
            return [Event("alive")]
        try:
            data = connection.recv(1 << 16)
        except ConnectionError:
            data = b""
        if not data:
            self._close(connection)
            return [Event("closed")] if channel == OBSERVATIONS else []
        texts = [frame.decode(errors="replace") for frame in frames.feed(data)]
        if channel == OBSERVATIONS:
            return [Event("observation", text) for text in texts]
        return [self._mission_message(text) for text in texts] if channel == MISSION else []

    def _mission_message(self, text: str) -> Event:
        if text == wire.PING.decode():
            return Event("alive")
        try:
            root = parse_xml(text, "message")
        except GladiatorError:
            raise wire.NotMalmo("it sent a message that is not Malmo's XML") from None
        if root.tag == "MissionEnded":
            return Event(
                "ended", f"{root.findtext('Status')} {root.findtext('HumanReadableStatus', '')}".strip()
            )
        if root.tag != "MissionInit" or self._commands:
            return Event("alive")
        port = root.findtext("ClientAgentConnection/ClientCommandsPort", "").strip()
        if not (port.isdecimal() and len(port) < 6 and 0 < int(port) <= LAST_PORT):
            raise wire.NotMalmo("it named no port for commands")
        try:
            self._commands = wire.connect_to((self.address.host, int(port)), CONNECT_SECONDS)
        except OSError as error:
            raise wire.NotMalmo(
                f"its port for commands, {port}, cannot be reached: {reason(error)}"
            ) from None
        return Event("began")

    def _close_mission(self) -> None:
        """Close what is left of an earlier mission, so that none of it is taken for the next."""
        self._answer = None
        if self._commands:
            self._commands.close()
            self._commands = None
        for key in list(self._selector.get_map().values()):
            connection = cast(socket.socket, key.fileobj)
            if key.data[1] is not None:
                self._close(connection)
                continue
            with suppress(OSError):
                for _ in range(_MAX_SOCKETS):
                    connection.accept()[0].close()

    def _close(self, connection: socket.socket) -> None:
        self._selector.unregister(connection)
        connection.close()
