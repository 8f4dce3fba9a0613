"""MalmoPython's AgentHost."""

import sys
from typing import TYPE_CHECKING, Any

from gladiator_engine.malmo.script.arguments import ArgumentParser
from gladiator_engine.malmo.script.inbox import Inbox
from gladiator_engine.malmo.script.recording import MissionRecordSpec
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.script.spec import MissionSpec
from gladiator_engine.malmo.script.values import (
    ClientInfo,
    ClientPool,
    MissionErrorCode,
    ObservationsPolicy,
    RewardsPolicy,
    TimestampedString,
    VideoPolicy,
    WorldState,
)

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.guests import GuestMission
    from gladiator_engine.malmo.script.playing import ScriptRole

_FLOOD = 1000  # commands in one tick
_NOT_CONNECTED = "AgentHost::sendCommand : commands connection is not open. Is the mission running?"


class AgentHost(ArgumentParser):
    def __init__(self) -> None:
        self._run, self._inbox = ScriptRun.current(), Inbox()
        self._role: ScriptRole | GuestMission | None = None
        super().__init__(f"Malmo version: {self._run.version}")
        self.addOptionalFlag("help,h", "show description of allowed options")
        self.addOptionalFlag("test", "run this as an integration test")

    def __del__(self) -> None:
        """Malmo ends a mission whose agent has gone."""
        if inbox := vars(self).get("_inbox"):
            inbox.abandoned = True

    def startMission(self, mission: MissionSpec, *rest: Any) -> None:
        """Takes (mission, record) or (mission, pool, record, role, experiment's id)."""
        if len(rest) == 1:
            rest = (ClientPool([ClientInfo()]), rest[0], 0, "")
        if (
            len(rest) != 4
            or not isinstance(mission, MissionSpec)
            or not isinstance(rest[1], MissionRecordSpec)
        ):
            raise TypeError("startMission takes (mission, record) or (mission, pool, record, role, id).")
        pool, record, role, experiment = rest
        run = self._run = ScriptRun.current()
        if role == 0:
            run.check_limit()
        if not 0 <= role < (agents := mission.getNumberOfAgents()):
            text = f"Role {role} is invalid: this mission has roles 0 to {agents - 1}."
            raise run.refusal(text, MissionErrorCode.MISSION_BAD_ROLE_REQUEST)
        if mission.isVideoRequested(role) and (
            mission.getVideoWidth(role) % 4 or mission.getVideoHeight(role) % 2
        ):
            text = "A video's width must be divisible by 4, and its height by 2."
            raise run.refusal(text, MissionErrorCode.MISSION_BAD_VIDEO_REQUEST)
        if run.is_playing(self._inbox):
            raise run.refusal("A mission is already running.", MissionErrorCode.MISSION_ALREADY_RUNNING)
        with run.clock.lock:
            if role == 0:
                self._role = run.start(mission.text, pool, experiment, agents).join(0, self._inbox, record)
            else:
                self._role = run.join(experiment, role, self._inbox, record)
            self._inbox.begun = self._inbox.running = False
            self._inbox.empty()

    def peekWorldState(self) -> WorldState:
        self._run.poll(self, sys._getframe(1))
        with self._run.clock.lock:
            return self._inbox.state()

    def getWorldState(self) -> WorldState:
        self._run.poll(self, sys._getframe(1))
        with self._run.clock.lock:
            state = self._inbox.state()
            self._inbox.empty()
        return state

    def sendCommand(self, command: str, key: str = "") -> None:
        role, clock, text = self._role, self._run.clock, f"{key} {command}" if key else command
        if not (role and self._inbox.running):
            self._inbox.errors.append(TimestampedString(clock.epoch + clock.now, _NOT_CONNECTED))
            return
        if role.send(text, clock.epoch + clock.now) > _FLOOD:
            clock.poll()  # sending takes time too, or this would never end

    def setObservationsPolicy(self, policy: ObservationsPolicy) -> None:
        self._inbox.keeps_observations = policy == ObservationsPolicy.KEEP_ALL_OBSERVATIONS

    def setRewardsPolicy(self, policy: RewardsPolicy) -> None:
        self._inbox.rewards_policy = policy

    def setVideoPolicy(self, policy: VideoPolicy) -> None:
        self._inbox.keeps_frames = policy == VideoPolicy.KEEP_ALL_FRAMES

    def killClient(self, client: ClientInfo) -> bool:
        code = MissionErrorCode.MISSION_CAN_NOT_KILL_IRREPLACEABLE_CLIENT
        raise self._run.refusal("The simulator cannot be killed and replaced.", code)

    def getRecordingTemporaryDirectory(self) -> str:
        """There is none: a recording is kept in memory until its mission ends."""
        return ""

    def setDebugOutput(self, on: bool) -> None:
        """There is no traffic to log."""
