"""A script's mission while it runs: what `serve` does over sockets, this does by calls."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from gladiator_engine.fights.results import Results
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.script.clock import MILLISECOND, SECOND
from gladiator_engine.malmo.script.guests import Guest, JoinListener
from gladiator_engine.malmo.script.inbox import Inbox
from gladiator_engine.malmo.script.recording import MissionRecordSpec, Recording
from gladiator_engine.malmo.script.values import TimestampedString
from gladiator_engine.malmo.script.video_producer import VideoProducer
from gladiator_engine.malmo.server.lobby import absence_of
from gladiator_engine.malmo.server.log import MissionLog, logs_for
from gladiator_engine.missions.support import PICTURES

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.run import ScriptRun
    from gladiator_engine.malmo.server.session import Session, Tick

_FIRST_LOOK = 99 * MILLISECOND  # most scripts sleep for 100 ms until their mission has begun
_GATHERING_SECONDS = 100  # by the script's clock, for the other roles to join the first
_APART = " Scripts that are started apart need `gladiator run --together`."


@dataclass
class ScriptRole:
    """One agent's part in a mission."""

    session: "Session"
    inbox: Inbox
    log: MissionLog
    mission_init: str
    video: VideoProducer | None = None
    recording: Recording | None = None
    guest: Guest | None = None  # if another process plays it
    last: "Tick | None" = None  # once it has finished

    def send(self, command: str, now: int) -> int:
        """Returns how many commands are waiting."""
        if self.last is None:
            self.session.waiting.extend(command.removesuffix("\n").split("\n"))
        if self.recording:
            self.recording.add("commands", TimestampedString(now, command))
        return len(self.session.waiting)

    def play(self, now: int, observed: bool) -> "Tick":
        """A last reward is held back, since it comes with the end of the whole mission."""
        observed = self.guest.observed if self.guest else observed
        tick = self.session.tick(observed or self.inbox.keeps_observations or self.recording is not None)
        if tick.ending is None:
            self.deliver(tick, now, observed)
        else:
            self.last = tick
            self.session.waiting.clear()
        return tick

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
        if self.video and tick.ending is None:
            if observed or inbox.keeps_frames or self.session.may_end_next():
                for frame in self.video.frames(now):
                    inbox.add_frame(frame)
            else:
                inbox.frame_count += len(self.video.formats)


class RunningMission:
    def __init__(self, run: "ScriptRun", number: int, experiment: str, sessions: list["Session"]) -> None:
        self.number, self.experiment, self.state = number, experiment, sessions[0].state
        self.roles: dict[int, ScriptRole] = {}
        self.logs = logs_for(self.state.mission)
        self.length = self.state.ms_per_tick * MILLISECOND
        self.begun = self.ended = False
        self._run, self._sessions, self._guests = run, sessions, list[Guest]()
        self._given_up_at = run.clock.now + _GATHERING_SECONDS * SECOND
        self._listener: JoinListener | None = None

    def lacks(self, role: int) -> bool:
        return role < len(self._sessions) and role not in self.roles

    def join(self, number: int, inbox: Inbox, record: MissionRecordSpec) -> ScriptRole:
        """The mission begins soon after the last role has joined."""
        session = self._sessions[number]
        mission_init = wire.mission_init(self.state.mission.root, self._run.version, {})
        role = ScriptRole(session, inbox, self.logs[number], mission_init)
        if any(node.tag in PICTURES for node in session.agent.handlers):
            role.video = VideoProducer(self.state, session.agent, self._run.clock.lock)
        if record.path and (record.parts or record.video):
            role.recording = Recording(record.path, record.parts, mission_init)
            if record.video:
                self._run.log.add_once(
                    "ignored", "Recordings hold no video: recordMP4 and recordBitmaps do nothing."
                )
        self.roles = dict(sorted({**self.roles, number: role}.items()))
        # By that first look it has played two ticks, since the first one's observation lacks the stats.
        self.due = self._run.clock.now + max(MILLISECOND, _FIRST_LOOK - 5 * self.length // 2)
        return role

    def tick(self, observed: bool) -> None:
        now = self._run.clock.epoch + self.due
        for guest in self._guests:
            guest.listen(now)
        if self.end_if_abandoned():
            return
        if self.begun:
            self._play(now, observed)
        elif len(self.roles) == len(self._sessions):
            self._begin(now)
        else:
            self._gather()
        if not self.ended:
            for guest in self._guests:
                guest.answer()

    def end_if_abandoned(self) -> bool:
        for role in self.roles.values():
            if role.inbox.abandoned:
                self.end(wire.UNREACHABLE, wire.ABORTED if self._sessions[1:] else "ENDED")
                break
        return self.ended

    def end(self, text: str = "", status: str = "ENDED") -> None:
        """The text and the status are for the roles that have not finished."""
        self.ended, clock = True, self._run.clock
        clock.missions.remove(self)
        self._stop_listening()
        now, messages = clock.epoch + clock.now, []
        for role in self.roles.values():
            if role.last and role.last.ending is not None:
                role.deliver(role.last, now, True)
                message = wire.mission_ended(
                    wire.status_of(role.last.ending), role.last.ending, role.last.rewards
                )
            else:
                message = wire.mission_ended(status, text, {})
                if status == wire.ABORTED:
                    role.inbox.errors.append(TimestampedString(now, f"Mission ended abnormally: {text}"))
            messages.append(message.decode())
            role.inbox.running = False
            role.inbox.messages.append(TimestampedString(now, messages[-1]))
        self._run.count(self)
        for role, ended in zip(self.roles.values(), messages, strict=True):
            if role.recording:
                role.recording.save(ended)
        for guest in self._guests:
            guest.answer(last=True)

    def results(self, role: int = 0) -> Results:
        """One row. A decision is a tick in which the agent sent commands."""
        results, log = self.state.results(self.state.agents[role]), self.logs[role]
        results["reward"], results["decisions"] = log.total_reward, log.ticks_with_commands
        return results

    def _play(self, now: int, observed: bool) -> None:
        self.due += self.length
        ticks = [(role, role.play(now, observed)) for role in self.roles.values() if role.last is None]
        for role, tick in ticks:
            role.log.note(tick.rewards, role.session.obey(()) if tick.ending is None else [])
        over = len(self.state.agent_endings) == len(self.roles)
        if self._run.watcher:
            self._run.watcher.follow(self, over)
        if over:
            self.end()

    def _gather(self) -> None:
        """While a role may come from another process, the wait is in real time."""
        run = self._run
        self.due += self.length
        if self._listener is None and run.expects_guests:
            with suppress(OSError):  # another process hosts the same experiment
                self._listener = JoinListener(run.key, self.experiment)
        if self._listener and (request := self._listener.next_request(self.length / SECOND)):
            if self.lacks(request.role):
                role = self.join(request.role, Inbox(), request.record)
                role.guest = Guest(run, role, request.link, self.length)
                self._guests.append(role.guest)
            else:
                request.link.close()
        elif self.due > self._given_up_at:
            run.log.add_once("refused", (text := absence_of(self.state.mission, self.roles)) + _APART)
            self.end(text, wire.ABORTED)

    def _begin(self, now: int) -> None:
        self.begun, self.due = True, self.due + self.length // 2
        self._stop_listening()
        for role in self.roles.values():
            role.inbox.begun = role.inbox.running = True
            role.inbox.messages.append(TimestampedString(now, role.mission_init))

    def _stop_listening(self) -> None:
        if self._listener:
            self._listener.close()
            self._listener = None


_encode = msgspec.json.Encoder().encode
