"""What a script gets for `import MalmoPython`."""

# ruff: noqa: F401

from gladiator_engine.malmo.script.arguments import ArgumentParser
from gladiator_engine.malmo.script.host import AgentHost
from gladiator_engine.malmo.script.portable.malmo_types import MissionException, MissionExceptionDetails
from gladiator_engine.malmo.script.recording import MissionRecordSpec
from gladiator_engine.malmo.script.spec import MissionSpec
from gladiator_engine.malmo.script.values import (
    ClientInfo,
    ClientPool,
    FrameType,
    LoggingComponent,
    LoggingSeverityLevel,
    MissionErrorCode,
    ObservationsPolicy,
    ParameterSet,
    RewardsPolicy,
    TimestampedReward,
    TimestampedString,
    TimestampedVideoFrame,
    VideoPolicy,
    WorldState,
)

StringVector = ClientInfoVector = list
TimestampedStringVector = TimestampedRewardVector = TimestampedVideoFrameVector = list


def setLogging(*_: object) -> None:
    """Malmo's log is of its traffic, and there is none."""


setLoggingComponent = appendToLog = setLogging
