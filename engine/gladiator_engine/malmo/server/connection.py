"""One mission's connections to its agent."""

import socket
import struct
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress

import msgspec

from gladiator_engine.malmo import wire
from gladiator_engine.malmo.server.lobby import Request
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.video import PORTS, Video
from gladiator_engine.missions.document import write_xml

TIMEOUT_SECONDS = 10.0  # for an agent to connect, or to read what it is sent
MAX_COMMANDS_A_TICK = 1000
MAX_COMMAND_BYTES = 1 << 16
_SETTLING_SECONDS = 0.05  # the official client can crash if a mission ends while it is still connecting
_PING_SECONDS = 1.0
_FRAME_SECONDS = 1 / 60


class AgentConnection:
    """Any method but `end` raises OSError once the agent has gone."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._sockets = ExitStack()
        self._control: socket.socket | None = None
        self._pictures: dict[int, socket.socket] = {}  # by their kind
        self._unread = bytearray()
        self._next_ping = self._next_picture = 0.0

    def ping(self) -> None:
        """Once a second, however often it is called."""
        self._control = self._control or self._connect("AgentMissionControlPort")
        if (now := time.monotonic()) >= self._next_ping:
            self._next_ping = now + _PING_SECONDS
            self._control.sendall(wire.framed(wire.PING))

    def connect(self, our_host: str, stopping: threading.Event, state: MissionState) -> None:
        request = self._request
        self._video, self._state = Video(state.catalogue.mission, request.role), state
        self._control = self._control or self._connect("AgentMissionControlPort")
        with socket.create_server((our_host, request.ports["ClientCommandsPort"])) as listener:
            echo = request.document
            echo.set("SchemaVersion", echo.get("SchemaVersion", ""))  # the official client aborts without it
            echo.every("ClientAgentConnection/ClientCommandsPort")[0].text = str(listener.getsockname()[1])
            self._control.sendall(wire.framed(write_xml(echo).encode()))
            self._commands = self._sockets.enter_context(_accept(listener, stopping))
        self._commands.setblocking(False)
        self._observations, self._rewards = (
            self._connect("AgentObservationsPort"),
            self._connect("AgentRewardsPort"),
        )
        kinds = (kind for kind in self._video.kinds if request.ports.get(PORTS[kind]))
        self._pictures = {kind: self._connect(PORTS[kind]) for kind in kinds}
        time.sleep(_SETTLING_SECONDS)

    def commands(self) -> list[str]:
        """The whole lines that have arrived. A flood waits its turn in the socket."""
        if self._unread.count(b"\n") < MAX_COMMANDS_A_TICK:
            with suppress(BlockingIOError):
                if not (data := self._commands.recv(1 << 16)):
                    raise ConnectionError("it closed its connection")
                self._unread += data
        *lines, self._unread = self._unread.split(b"\n", MAX_COMMANDS_A_TICK)
        if not lines and len(self._unread) > MAX_COMMAND_BYTES:
            raise ConnectionError(f"it sent a command of more than {MAX_COMMAND_BYTES:,} bytes")
        return [line.decode(errors="replace") for line in lines]

    def send(
        self,
        observation: Mapping[str, object],
        rewards: Mapping[int, float],
        view: Callable[[], tuple[float, ...]],
    ) -> None:
        """`view` gives the x, y, z, yaw and pitch that head a picture."""
        if observation:
            self._observations.sendall(wire.framed(msgspec.json.encode(observation)))
        if rewards:
            self._rewards.sendall(wire.framed(wire.rewards_text(rewards).encode()))
        if self._pictures and time.monotonic() >= self._next_picture:
            self._video = self._video.of(self._state.catalogue.mission)
            for frame in self._video.frames(self._state.world):
                if connection := self._pictures.get(frame.kind):
                    connection.sendall(wire.framed(struct.pack(">5f", *view()) + frame.as_sent()))
            self._next_picture = time.monotonic() + _FRAME_SECONDS
        self.ping()

    def end(self, status: str, text: str, rewards: Mapping[int, float]) -> None:
        with self._sockets, suppress(OSError):
            self._control = self._control or self._connect("AgentMissionControlPort")
            self._control.sendall(wire.framed(wire.mission_ended(status, text, rewards)))

    def _connect(self, port: str) -> socket.socket:
        address = self._request.host, self._request.ports[port]
        return self._sockets.enter_context(wire.connect_to(address, TIMEOUT_SECONDS))


def _accept(listener: socket.socket, stopping: threading.Event) -> socket.socket:
    listener.settimeout(0.1)
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        try:
            return listener.accept()[0]
        except TimeoutError:
            if stopping.is_set():
                break
    raise TimeoutError("it never connected to the port for commands")
