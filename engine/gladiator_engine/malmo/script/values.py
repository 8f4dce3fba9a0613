"""MalmoPython's enums and plain values, under its own names."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct

from gladiator_engine.malmo.addresses import DEFAULT_PORT, LOOPBACK
from gladiator_engine.malmo.script.portable.malmo_types import MalmoEnum


class ObservationsPolicy(MalmoEnum):
    LATEST_OBSERVATION_ONLY, KEEP_ALL_OBSERVATIONS = range(2)


class RewardsPolicy(MalmoEnum):
    LATEST_REWARD_ONLY, SUM_REWARDS, KEEP_ALL_REWARDS = range(3)


class VideoPolicy(MalmoEnum):
    LATEST_FRAME_ONLY, KEEP_ALL_FRAMES = range(2)


class FrameType(MalmoEnum):
    VIDEO, DEPTH_MAP, LUMINANCE, COLOUR_MAP = range(4)


class MissionErrorCode(MalmoEnum):
    MISSION_BAD_ROLE_REQUEST = 0
    MISSION_BAD_VIDEO_REQUEST = 1
    MISSION_ALREADY_RUNNING = 2
    MISSION_INSUFFICIENT_CLIENTS_AVAILABLE = 3
    MISSION_TRANSMISSION_ERROR = 4
    MISSION_SERVER_WARMING_UP = 5
    MISSION_SERVER_NOT_FOUND = 6
    MISSION_NO_COMMAND_PORT = 7
    MISSION_BAD_INSTALLATION = 8
    MISSION_CAN_NOT_KILL_BUSY_CLIENT = 9
    MISSION_CAN_NOT_KILL_IRREPLACEABLE_CLIENT = 10


class LoggingSeverityLevel(MalmoEnum):
    LOG_OFF, LOG_ERRORS, LOG_WARNINGS, LOG_INFO, LOG_FINE, LOG_TRACE, LOG_ALL = range(7)


class LoggingComponent(MalmoEnum):
    LOG_TCP, LOG_RECORDING, LOG_VIDEO, LOG_AGENTHOST, LOG_ALL_COMPONENTS = 1, 2, 4, 8, 31


class _Timestamped(Struct, frozen=True):
    nanoseconds: int  # since 1970

    @property
    def timestamp(self) -> datetime:
        return datetime(1970, 1, 1) + timedelta(microseconds=self.nanoseconds // 1000)


class TimestampedString(_Timestamped, frozen=True):
    text: str

    def __str__(self) -> str:
        return f"TimestampedString: {self.timestamp}, {self.text}"


class TimestampedReward(_Timestamped, frozen=True):
    values: dict[int, float]

    def hasValueOnDimension(self, dimension: int) -> bool:
        return dimension in self.values

    def getValueOnDimension(self, dimension: int) -> float:
        if dimension not in self.values:
            raise RuntimeError(f"This reward has no value on dimension {dimension}.")
        return self.values[dimension]

    def getValue(self) -> float:
        return self.getValueOnDimension(0)

    def __str__(self) -> str:
        values = ", ".join(f"{dimension}:{value:g}" for dimension, value in self.values.items())
        return f"TimestampedReward: {self.timestamp}, {values}"


class TimestampedVideoFrame(_Timestamped, frozen=True):
    width: int
    height: int
    channels: int
    frametype: FrameType
    content: Callable[[], bytes]  # the top row first
    xPos: float
    yPos: float
    zPos: float
    yaw: float
    pitch: float

    @property
    def pixels(self) -> bytearray:
        return bytearray(self.content())

    def __repr__(self) -> str:
        return f"TimestampedVideoFrame: {self.timestamp}, {self.width} x {self.height} x {self.channels}"


class WorldState(Struct, frozen=True):
    has_mission_begun: bool
    is_mission_running: bool
    number_of_observations_since_last_state: int
    number_of_rewards_since_last_state: int
    number_of_video_frames_since_last_state: int
    observations: list[TimestampedString]
    rewards: list[TimestampedReward]
    video_frames: list[TimestampedVideoFrame]
    mission_control_messages: list[TimestampedString]
    errors: list[TimestampedString]

    def __str__(self) -> str:
        stage = "running" if self.is_mission_running else "ended" if self.has_mission_begun else "not running"
        return (
            f"WorldState ({stage}): {self.number_of_observations_since_last_state} obs, "
            f"{self.number_of_rewards_since_last_state} rewards, "
            f"{self.number_of_video_frames_since_last_state} frames since last state."
        )


@dataclass
class ClientInfo:
    ip_address: str = LOOPBACK
    control_port: int = DEFAULT_PORT
    command_port: int = 0

    @property
    def port(self) -> int:
        """Its name in Malmo 0.21 and 0.22."""
        return self.control_port


@dataclass
class ClientPool:
    clients: list[ClientInfo] = field(default_factory=list)

    def add(self, client: ClientInfo) -> None:
        self.clients.append(client)


class ParameterSet:
    """Malmo keeps every value as text."""

    def __init__(self, text: str = "{}") -> None:
        self._values: dict[str, Any] = json.loads(text)

    def toJson(self) -> str:
        return json.dumps(self._values)

    def set(self, key: str, value: object) -> None:
        self._values[key] = str(value).lower() if isinstance(value, bool) else str(value)

    setInt = setDouble = setBool = set

    def get(self, key: str) -> str:
        if key not in self._values:
            raise RuntimeError(f"There is no parameter {key!r}.")
        return str(self._values[key])

    def getInt(self, key: str) -> int:
        return int(self.get(key))

    def getDouble(self, key: str) -> float:
        return float(self.get(key))

    def getBool(self, key: str) -> bool:
        return self.get(key).lower() in ("true", "1")
