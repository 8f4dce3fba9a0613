"""What a screen shows of a mission."""

from dataclasses import dataclass

from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.stage import Stage
from gladiator_engine.malmo.server.log import LoggedCommand, LoggedReward, MissionLog, printable, summary_of
from gladiator_engine.malmo.server.state import MissionState


@dataclass(frozen=True)
class AgentSnapshot:
    """Commands and rewards are the latest of the mission."""

    name: str = ""
    frame: Frame | None = None
    commands: tuple[LoggedCommand, ...] = ()
    rewards: tuple[LoggedReward, ...] = ()
    total_reward: float = 0.0


@dataclass(frozen=True)
class ServerSnapshot:
    missions: int = 0
    running: bool = False
    summary: str = ""
    stage: Stage | None = None
    ticks_per_second: float = 0.0
    agents: tuple[AgentSnapshot, ...] = (AgentSnapshot(),)  # by role


def snapshot_of(state: MissionState, logs: list[MissionLog], number: int) -> ServerSnapshot:
    """Of a running mission."""
    agents = tuple(
        AgentSnapshot(printable(agent.name), agent.frame(number), log.commands, log.rewards, log.total_reward)
        for agent, log in zip(state.agents, logs, strict=True)
    )
    return ServerSnapshot(
        number, True, summary_of(state.mission), state.catalogue.mission.stage, agents=agents
    )
