"""Malmo's messages as bytes. The game sends frames, each after its length; the agent sends lines."""

import socket
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement

from gladiator_engine.missions.document import write_xml

VERSION, NO_VERSION = "0.37.0", "none"
RULES = "the rules of Minecraft "  # `serve` names them when it is asked under NO_VERSION
OK, BUSY, ERROR = "MALMOOK", "MALMOBUSY", "MALMOERROR"
WRONG_VERSION = "MALMOERRORVERSIONMISMATCH"
RESERVE, CANCEL = "MALMO_REQUEST_CLIENT:", "MALMO_CANCEL_REQUEST"
FIND_SERVER, SERVER_AT = "MALMO_FIND_SERVER", "MALMOS"  # before an experiment's id, and before HOST:PORT
NO_SERVER, NO_SERVER_YET = "MALMONOSERVER", "MALMONOSERVERYET"
ABORTED = "MOD_SERVER_ABORTED_MISSION"  # a status
PLAYER_DIED, DIED = "PLAYER_DIED", "MALMO_AGENT_DIED"  # the status and the quit text of a death
UNREACHABLE = "MALMO_AGENT_NOT_RESPONDING"  # the quit text when the agent has gone
PING = b'<?xml version="1.0" encoding="UTF-8"?><ping/>'
PROJECTILE_NAMES = ("Arrow", "Fireball", "SmallFireball", "ThrownPotion")  # as `observation.PROJECTILES`
MAX_FRAME_BYTES = 32 << 20
CONNECTION_FIELDS = (
    "ClientIPAddress",
    "ClientMissionControlPort",
    "ClientCommandsPort",
    "AgentIPAddress",
    "AgentMissionControlPort",
    "AgentVideoPort",
    "AgentDepthPort",
    "AgentLuminancePort",
    "AgentObservationsPort",
    "AgentRewardsPort",
    "AgentColourMapPort",
)


class NotMalmo(ConnectionError):
    """The other end does not keep to the protocol."""


def framed(payload: bytes) -> bytes:
    return len(payload).to_bytes(4, "big") + payload


class Frames:
    """Cuts a stream into frames."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        self._buffer += data
        frames = []
        while len(self._buffer) >= 4:
            end = 4 + int.from_bytes(self._buffer[:4], "big")
            if end > MAX_FRAME_BYTES:
                raise NotMalmo("it does not speak Malmo's protocol")
            if end > len(self._buffer):
                break
            frames.append(bytes(self._buffer[4:end]))
            del self._buffer[:end]
        return frames


def connect_to(address: tuple[str, int], timeout: float) -> socket.socket:
    connection = socket.create_connection(address, timeout)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return connection


def ask(address: tuple[str, int], request: str, timeout: float) -> str:
    """Send a line to a game's control port, and return its reply."""
    with connect_to(address, timeout) as connection:
        connection.sendall(request.encode() + b"\n")
        frames = Frames()
        while data := connection.recv(1 << 16):
            for reply in frames.feed(data):
                return reply.decode(errors="replace")
    raise NotMalmo("it closed the connection without an answer")


def mission_init(
    mission: Element,
    version: str | None,
    connection: Mapping[str, object],
    experiment: str = "gladiator",
    role: int = 0,
    server: str = "",
) -> str:
    """Ports that `connection` leaves out are 0. A role after the first joins `server`, a HOST:PORT."""
    root = Element("MissionInit", SchemaVersion="")
    if version:
        root.set("PlatformVersion", version)
    root.append(mission)
    SubElement(root, "ExperimentUID").text = experiment
    if server:
        host, _, port = server.rpartition(":")
        SubElement(root, "MinecraftServerConnection", address=host, port=port)
    SubElement(root, "ClientRole").text = str(role)
    fields = SubElement(root, "ClientAgentConnection")
    for name in CONNECTION_FIELDS:
        SubElement(fields, name).text = str(connection.get(name, 0))
    return write_xml(root)


def rewards_text(rewards: Mapping[int, float]) -> str:
    return ",".join(f"{dimension}:{value}" for dimension, value in rewards.items())


def status_of(ending: str) -> str:
    """Of a mission that ended in the ordinary way, with that quit text."""
    return PLAYER_DIED if ending == DIED else "ENDED"


def mission_ended(status: str, text: str, rewards: Mapping[int, float]) -> bytes:
    root = Element("MissionEnded")
    SubElement(root, "Status").text = status
    SubElement(root, "HumanReadableStatus").text = text
    if rewards:  # an empty <Reward/> aborts the official client
        values = SubElement(root, "Reward")
        for dimension, value in rewards.items():
            SubElement(values, "Value", dimension=str(dimension), value=f"{value:f}")
    SubElement(root, "MissionDiagnostics")
    return write_xml(root).encode()
