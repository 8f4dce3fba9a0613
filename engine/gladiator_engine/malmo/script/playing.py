"""A script's mission while it runs: what `serve` does over sockets, this does by calls."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from gladiator_engine.fights.results import Results
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.script.clock import MILLISECOND
from gladiator_engine.malmo.script.filming import Filming
from gladiator_engine.malmo.script.inbox import Inbox
from gladiator_engine.malmo.script.recording import MissionRecordSpec, Recording
from gladiator_engine.malmo.script.values import TimestampedString
from gladiator_engine.malmo.server.log import MissionLog
from gladiator_engine.missions.support import PICTURES

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.run import ScriptRun
    from gladiator_engine.malmo.server.session import Session, Tick

_FIRST_LOOK = 99 * MILLISECOND  # most scripts sleep for 100 ms until their mission has begun


@dataclass
class Role:
    """One agent's part in a mission."""

    session: "Session"
    inbox: Inbox
    log: MissionLog
    mission_init: str
    filming: Filming | None = None
    recording: Recording | None = None

    def deliver(self, tick: "Tick", now: int, observed: bool) -> None:
        inbox, recording = self.inbox, self.recording
        if tick.observation:
            inbox.add_observation(message := TimestampedString(now, _encode(tick.observation).decode()))
            if recording:
                recording.add("observations", message)
        elif tick.observation is None:
            inbox.observation_count += 1
        if tick.rewards:
            inbox.add_reward(now, tick.rewards)
            if recording:
                recording.add("rewards", TimestampedString(now, wire.rewards_text(tick.rewards)))
        if self.filming and tick.ending is None:
            if observed or inbox.keeps_frames or self.session.may_end_next():
                for frame in self.filming.frames(now):
                    inbox.add_frame(frame)
            else:
                inbox.frame_count += len(self.filming.formats)


class RunningMission:
    def __init__(self, run: "ScriptRun", number: int, sessions: list["Session"]) -> None:
        self.number, self.state, self.roles = number, sessions[0].state, list[Role]()
        self.length = self.state.ms_per_tick * MILLISECOND
        # By that first look it has played two ticks, since the first one's observation lacks the stats.
        self.due = run.clock.now + max(MILLISECOND, _FIRST_LOOK - 5 * self.length // 2)
        self.begun = self.ended = False
        self._run, self._sessions = run, sessions

    def join(self, inbox: Inbox, record: MissionRecordSpec) -> Role:
        """As the next role. The clock may tick the mission once all have joined."""
        mission_init = wire.mission_init(self.state.mission.root, self._run.version, {})
        role = Role(self._sessions[len(self.roles)], inbox, MissionLog(None), mission_init)
        if any(node.tag in PICTURES for node in self.state.mission.handlers):
            role.filming = Filming(self.state, self._run.clock.lock)
        if record.path and (record.parts or record.video):
            role.recording = Recording(record.path, record.parts, mission_init)
            if record.video:
                self._run.log.add_once(
                    "ignored", "Recordings hold no video: recordMP4 and recordBitmaps do nothing."
                )
        self.roles.append(role)
        return role

    def tick(self, observed: bool) -> None:
        now = self._run.clock.epoch + self.due
        if self.end_if_abandoned():
            return
        if not self.begun:
            self._begin(now)
            return
        self.due += self.length
        for role in self.roles:
            session = role.session
            tick = session.tick(observed or role.inbox.keeps_observations or role.recording is not None)
            role.deliver(tick, now, observed)
            role.log.note(tick.rewards, session.obey(()) if tick.ending is None else [])
        if self._run.watcher:
            self._run.watcher.follow(self, tick.ending is not None)
        if tick.ending is not None:
            self.end(tick.ending, tick.rewards)

    def end_if_abandoned(self) -> bool:
        for role in self.roles:
            if role.inbox.abandoned:
                self.end(wire.UNREACHABLE, {})
                break
        return self.ended

    def end(self, ending: str, rewards: dict[int, float]) -> None:
        self.ended, clock = True, self._run.clock
        clock.missions.remove(self)
        text = wire.mission_ended(wire.status_of(ending), ending, rewards).decode()
        for role in self.roles:
            role.inbox.running = False
            role.inbox.messages.append(TimestampedString(clock.epoch + clock.now, text))
        self._run.count(self)
        for role in self.roles:
            if role.recording:
                role.recording.save(text)

    def results(self) -> Results:
        """One row, for the first role. A decision is a tick in which it sent commands."""
        results, log = self.state.results(), self.roles[0].log
        results["reward"], results["decisions"] = log.total_reward, log.ticks_with_commands
        return results

    def _begin(self, now: int) -> None:
        self.begun, self.due = True, self.due + self.length // 2
        for role in self.roles:
            role.inbox.begun = role.inbox.running = True
            role.inbox.messages.append(TimestampedString(now, role.mission_init))


_encode = msgspec.json.Encoder().encode
