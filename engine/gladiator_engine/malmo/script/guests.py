"""Roles of one mission that a script plays in several processes.

The first role's process holds the world. The others are its guests, and send it their commands once a tick.
"""

import hashlib
import secrets
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from platformdirs import user_cache_path

from gladiator_engine.malmo.script.inbox import Inbox
from gladiator_engine.malmo.script.recording import MissionRecordSpec
from gladiator_engine.malmo.script.values import RewardsPolicy, TimestampedString, WorldState

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.playing import ScriptRole
    from gladiator_engine.malmo.script.run import ScriptRun

GUEST_SECONDS, HOST_SECONDS = 10.0, 60.0  # real ones, for which each is waited for
LATE_GUEST_SECONDS = 0.05  # once it has been late
_LATE = (
    "An agent's process was blocked, or busy for long, and the game went on without it. "
    "Such a run may not repeat exactly."
)
_HOST_LOST = (
    "The process of role 0 holds the game, and has ended or stopped polling. "
    "Agents whose processes wait for each other need `gladiator serve --agents N`."
)


class JoinRequest(NamedTuple):
    role: int
    record: MissionRecordSpec
    link: Connection


class _GuestCommands(NamedTuple):
    """From a guest, before each tick."""

    commands: list[str]
    observed: bool
    keeps_observations: bool
    keeps_frames: bool


def users_key() -> str:
    """The same for all of this user's runs, and unknown to anyone else."""
    from filelock import FileLock  # slow to load

    path = user_cache_path("gladiator", appauthor=False, ensure_exists=True) / "together.key"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            path.touch(0o600)
            path.write_text(secrets.token_hex())
        return path.read_text()


def _address(key: str, experiment: str) -> str:
    name = "gladiator-" + hashlib.sha256(f"{key} {experiment}".encode()).hexdigest()[:24]
    return rf"\\.\pipe\{name}" if sys.platform == "win32" else f"{tempfile.gettempdir()}/{name}"


class JoinListener:
    """Where guests ask to join. Only the processes of one run know its `key`."""

    def __init__(self, key: str, experiment: str) -> None:
        self._listener = Listener(_address(key, experiment), backlog=16, authkey=key.encode())
        self._requests: SimpleQueue[JoinRequest] = SimpleQueue()
        self._open = True
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def next_request(self, seconds: float) -> JoinRequest | None:
        with suppress(Empty):
            return self._requests.get(timeout=seconds)
        return None

    def close(self) -> None:
        self._open = False
        with suppress(OSError):
            Client(self._listener.address).close()  # wakes the thread
        self._thread.join(1.0)
        self._listener.close()
        while request := self.next_request(0):
            request.link.close()

    def _listen(self) -> None:
        while self._open:
            with suppress(OSError, EOFError, AuthenticationError):
                link = self._listener.accept()
                role, record = link.recv()
                self._requests.put(JoinRequest(role, record, link))


class Guest:
    """As the host sees one."""

    def __init__(self, run: "ScriptRun", role: "ScriptRole", link: Connection, tick_length: int) -> None:
        self.observed = True
        self._run, self._role, self._link = run, role, link
        self._timeout, self._asking = GUEST_SECONDS, False
        role.inbox.rewards_policy = RewardsPolicy.KEEP_ALL_REWARDS
        self._send(tick_length)

    def listen(self, now: int) -> None:
        """Before a tick."""
        inbox = self._role.inbox
        try:
            if not self._link.poll(self._timeout):
                self._run.log.add_once("trap", _LATE)
                self._timeout = LATE_GUEST_SECONDS
                return
            commands, self.observed, inbox.keeps_observations, inbox.keeps_frames = self._link.recv()
        except (OSError, EOFError):
            inbox.abandoned = True
            return
        self._asking = True
        for command in commands:
            self._role.send(command, now)

    def answer(self, last: bool = False) -> None:
        """After a tick."""
        if self._asking or last:
            state, self._asking = self._role.inbox.state(), False
            self._role.inbox.empty()
            state.video_frames[:] = [
                replace(one, content=partial(bytes, one.content())) for one in state.video_frames
            ]
            self._send((state, last))
        if last:
            self._link.close()

    def _send(self, message: object) -> None:
        try:
            self._link.send(message)
        except OSError:
            self._role.inbox.abandoned = True


class GuestMission:
    """A mission as a guest sees it. Its own clock ticks it."""

    def __init__(self, run: "ScriptRun", inbox: Inbox, link: Connection, length: int) -> None:
        self.inbox, self.length, self.due = inbox, length, run.clock.now + length // 2
        self._run, self._link, self._commands = run, link, list[str]()

    def send(self, command: str, now: int) -> int:
        self._commands.append(command)
        return len(self._commands)

    def tick(self, observed: bool) -> None:
        inbox, link, now = self.inbox, self._link, self._run.clock.epoch + self.due
        self.due += self.length
        if inbox.abandoned:
            self._leave()
            return
        with suppress(OSError):  # the last state may be waiting all the same
            link.send(_GuestCommands(self._commands, observed, inbox.keeps_observations, inbox.keeps_frames))
        self._commands = []
        try:
            if not link.poll(HOST_SECONDS):
                raise TimeoutError
            state, last = link.recv()
        except (OSError, EOFError):
            self._run.log.add_once("error", _HOST_LOST)
            inbox.errors.append(TimestampedString(now, _HOST_LOST))
            self._leave()
            return
        self._take(state, now)
        if last:
            self._leave()

    def _take(self, state: WorldState, now: int) -> None:
        inbox = self.inbox
        inbox.begun, inbox.running = state.has_mission_begun, state.is_mission_running
        for observation in state.observations:
            inbox.add_observation(replace(observation, nanoseconds=now))
        for reward in state.rewards:
            inbox.add_reward(now, reward.values)
        for frame in state.video_frames:
            inbox.add_frame(replace(frame, nanoseconds=now))
        inbox.observation_count += state.number_of_observations_since_last_state - len(state.observations)
        inbox.frame_count += state.number_of_video_frames_since_last_state - len(state.video_frames)
        inbox.messages += state.mission_control_messages
        inbox.errors += state.errors

    def _leave(self) -> None:
        self.inbox.running = False
        self._link.close()
        self._run.clock.missions.remove(self)
        self._run.ended += 1


def join_host(
    run: "ScriptRun", experiment: str, role: int, inbox: Inbox, record: MissionRecordSpec, seconds: float
) -> GuestMission | None:
    """Waits that many real seconds for another process to start the mission."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, EOFError):
            link = Client(_address(run.key, experiment), authkey=run.key.encode())
            link.send((role, record))
            if link.poll(HOST_SECONDS):
                return GuestMission(run, inbox, link, link.recv())
        time.sleep(0.005)
    return None
