"""The control port, where agents reserve the game and hand in their missions."""

import os
import queue
import re
import socket
import socketserver
import threading
import time
from contextlib import suppress
from typing import Any

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import LAST_PORT, Address
from gladiator_engine.malmo.server.host import MissionHost
from gladiator_engine.malmo.server.lobby import Lobby, Party, Request
from gladiator_engine.missions.document import parse_xml, write_xml
from gladiator_engine.missions.files import MAX_FILE_BYTES
from gladiator_engine.missions.findings import MissionError

_MOST_CONNECTIONS = 64
_REQUEST_SECONDS = 10.0
_LONGEST_RESERVATION_SECONDS = 60.0
_LONGEST_REPLY = 1000  # the official client drops longer ones
_MALMOENV_HELLO = b"<MalmoEnv"  # after four bytes of length
_MALMOENV = (
    "A script that uses the malmoenv package connected. That is another protocol, which is not served. "
    "Use MalmoPython, or one of Gladiator's Gymnasium environments."
)
_LATER_PORTS = ("AgentDepthPort", "AgentLuminancePort", "AgentColourMapPort")  # than Malmo 0.22
_TOO_FEW = "Each agent needs a port of its own: start `gladiator serve` with --agents {}."


class ControlPort(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = _MOST_CONNECTIONS
    allow_reuse_address = os.name == "posix"  # on Windows it would let two servers share the port

    def __init__(self, address: Address, game: MissionHost, lobby: Lobby) -> None:
        try:
            super().__init__(address, socketserver.BaseRequestHandler)
        except (OSError, TypeError) as error:
            why = getattr(error, "strerror", None) or error
            raise GladiatorError(
                f"Cannot listen on {address}: {why}. Choose another --port or --host."
            ) from None
        self.parties: queue.SimpleQueue[Party] = queue.SimpleQueue()  # those that it is to host
        self.address = Address(address.host, self.server_address[1])
        self.idle = True
        self._log, self.game, self._lobby = game.log, game, lobby
        self._reserved_for, self._reserved_until = "", 0.0
        self._lock = threading.Lock()
        self._connections: list[socket.socket] = []  # the oldest first

    def release(self, experiment: str) -> None:
        """Drop a reservation for a mission that will not take place."""
        if self._reserved_for == experiment:
            self._reserved_until = 0.0

    def finish_request(self, request: Any, client_address: Any) -> None:
        with self._lock, suppress(OSError):
            self._connections.append(request)
            if len(self._connections) > _MOST_CONNECTIONS:  # an agent speaks at once, so the oldest is idle
                self._connections.pop(0).shutdown(socket.SHUT_RDWR)
        request.settimeout(_REQUEST_SECONDS)
        with suppress(OSError), request.makefile("rb") as stream:
            # A request is a line, but malmoenv starts with a length and may never send a line's end.
            framed = stream.peek(1).startswith(b"\0")
            line = stream.readline(4 + len(_MALMOENV_HELLO) if framed else MAX_FILE_BYTES + 1)
            with self._lock:
                reply = (
                    self._answer(line, client_address[0]) if line and request in self._connections else None
                )
            if reply:
                request.sendall(wire.framed(reply.encode()[:_LONGEST_REPLY]))
        with self._lock, suppress(ValueError):
            self._connections.remove(request)

    def _answer(self, data: bytes, host: str) -> str | None:
        if len(data) > MAX_FILE_BYTES:
            return self._refuse([f"The mission is larger than the limit of {MAX_FILE_BYTES >> 20} MB."])
        if data[4:] == _MALMOENV_HELLO:
            self._log.add_once("refused", _MALMOENV)
            return None
        line = data.decode(errors="replace").strip()
        reserved = time.monotonic() < self._reserved_until
        if line.startswith(f"{wire.RESERVE}{wire.NO_VERSION}:"):
            return f"{wire.WRONG_VERSION} (expected {wire.VERSION}, with {wire.RULES}{self.game.rules})"
        if wanted := re.fullmatch(rf"{wire.RESERVE}[^:]*:([0-9]{{1,12}}):(.*)", line):
            if reserved or not self.idle:
                return wire.BUSY
            seconds = min(int(wanted[1]) / 1000, _LONGEST_RESERVATION_SECONDS)
            self._reserved_for, self._reserved_until = wanted[2], time.monotonic() + seconds
            return wire.OK
        if line == wire.CANCEL:
            if not reserved:
                return f"{wire.ERROR}There is no reservation to cancel."
            self._reserved_until = 0.0
            text = "An agent withdrew, as one does that finds too few games. "
            self._log.add("refused", text + _TOO_FEW.format("N"))
            return wire.OK
        if line.startswith(wire.FIND_SERVER):
            if party := self._lobby.find(experiment := line.removeprefix(wire.FIND_SERVER)):
                return f"{wire.SERVER_AT}{party.address.host}:{party.address.port}"
            if self._lobby.ports == 1:
                self._log.add_once("refused", f"A second agent asked to join. {_TOO_FEW.format('N')}")
            return wire.NO_SERVER_YET if reserved and self._reserved_for == experiment else wire.NO_SERVER
        if line == "MALMO_KILL_CLIENT":
            return "MALMOERRORNOTKILLABLE"
        if "<MissionInit" in line:
            return self._take_mission(line, host, reserved)
        self._log.add("ignored", f"{host} sent something that is not a Malmo request: {line[:40]!r}")
        return None

    def _take_mission(self, line: str, host: str, reserved: bool) -> str:
        try:
            document = parse_xml(line, "mission")
            if (root := document.first("Mission")) is None:
                return self._refuse(["<MissionInit> holds no <Mission>."])
            mission = self.game.accept(write_xml(root))
        except MissionError as error:
            return self._refuse([finding.text for finding in error.findings if finding.fatal])
        agents = len(mission.roles)
        if agents > self._lobby.ports:
            return self._refuse([f"The mission has {agents} agents. {_TOO_FEW.format(agents)}"])
        if (role := document.findtext("ClientRole", "0").strip()) not in map(str, range(agents)):
            return self._refuse([f"<ClientRole> is {role[:20]!r}, but the roles are 0 to {agents - 1}."])
        if document.get("PlatformVersion") is None:  # any version will do, but there must be one
            return f"{wire.WRONG_VERSION} (got none, expected {wire.VERSION})"
        texts = {
            name: document.findtext(f"ClientAgentConnection/{name}", "0" * (name in _LATER_PORTS)).strip()
            for name in wire.CONNECTION_FIELDS
            if name.endswith("Port")
        }
        for name, text in texts.items():
            if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > LAST_PORT:
                return self._refuse([f"<{name}> must be a port number, not {text[:20]!r}."])
        experiment = document.findtext("ExperimentUID", "")
        if not self.idle or (reserved and self._reserved_for != experiment):
            return wire.BUSY
        ports = {name: int(text) for name, text in texts.items()}
        request = Request(host, ports, document, mission, int(role), experiment, self.address)
        self.idle, self._reserved_until = False, 0.0
        if request.role == 0:
            self.parties.put(self._lobby.open(request))
        elif not self._lobby.join(request):
            self.idle = True
            return self._refuse(
                [f"No mission of this experiment is waiting for role {role}. Start role 0 first."]
            )
        return wire.OK

    def _refuse(self, reasons: list[str]) -> str:
        """The official client hides the reason from its script, so the log must show it."""
        self._reserved_until = 0.0
        for reason in reasons:
            self._log.add("refused", reason)
        return wire.ERROR + " ".join(reasons)
