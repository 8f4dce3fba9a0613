"""One script's time on the simulator: its clock, its games, and what has come of its missions."""

import multiprocessing
import secrets
import threading
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, ClassVar, NoReturn, Protocol

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.script.clock import SECOND, Clock
from gladiator_engine.malmo.script.guests import GuestMission, join_host, users_key
from gladiator_engine.malmo.script.inbox import Inbox
from gladiator_engine.malmo.script.options import ScriptOptions
from gladiator_engine.malmo.script.portable.malmo_types import MissionException
from gladiator_engine.malmo.script.portable.patches import is_scripts_thread
from gladiator_engine.malmo.script.recording import MissionRecordSpec
from gladiator_engine.malmo.script.values import ClientPool, MissionErrorCode
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.versions import rules_for
from gladiator_engine.missions.findings import MissionError

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.playing import RunningMission, ScriptRole
    from gladiator_engine.malmo.server.host import MissionHost

MOST_REFUSALS = 100  # of a mission that can never start
MOST_BUSY_REFUSALS = MOST_IDLE_POLLS = 100_000  # in a row
_NO_CLIENT = MissionErrorCode.MISSION_INSUFFICIENT_CLIENTS_AVAILABLE
_HOST_SECONDS = 30.0  # real ones, for another process to start a mission
_NO_HOST = (
    "No mission of this experiment is waiting for role {}. Start role 0 first, with the same id. "
    "Scripts that are started apart need `gladiator run --together`."
)
_CHILD = "A child process holds a game of its own. Its missions are not shown, counted or saved."


class Watcher(Protocol):
    def follow(self, mission: "RunningMission", last: bool) -> None:
        """After each tick."""


class ScriptRun:
    active: ClassVar["ScriptRun | None"] = None

    def __init__(self, options: ScriptOptions, log: Log | None = None) -> None:
        self.options, self.log = options, log or Log()
        self.rules, self.version = rules_for(options.version, options.rules), f"{options.version}.0"
        self.seed = secrets.randbelow(1 << 31) if options.seed is None else options.seed
        self.clock = Clock(lambda text: self.log.add_once("trap", text))
        self.started = self.ended = 0  # missions
        self.is_child = self._roles_meet_here = False
        self.key = options.key or (users_key() if options.together else secrets.token_hex())
        self.watcher: Watcher | None = None
        self.on_ending: list[Callable[[RunningMission], None]] = []
        self.on_stop: Callable[[str, int], None] | None = None
        self._games: dict[tuple[str, int], MissionHost] = {}  # one for each client that the script names
        self._latest: dict[tuple[str, int], RunningMission] = {}
        self._refusals: Counter[str] = Counter()
        self._idle_polls = 0

    @classmethod
    def current(cls) -> "ScriptRun":
        if cls.active is None:
            raise GladiatorError(
                "This MalmoPython is the simulator's. Call simulate_malmo() before using it."
            )
        return cls.active

    @property
    def seconds(self) -> float:
        return self.clock.now / SECOND

    @property
    def playing(self) -> list["RunningMission"]:
        return [mission for mission in dict.fromkeys(self._latest.values()) if not mission.ended]

    @property
    def expects_guests(self) -> bool:
        """Whether a mission's roles may be in several processes."""
        has_others = self.options.together or self.is_child or multiprocessing.active_children()
        return bool(has_others) and not self._roles_meet_here

    def is_playing(self, inbox: Inbox) -> bool:
        return inbox.running or any(
            role.inbox is inbox for one in self.playing for role in one.roles.values()
        )

    def join(
        self, experiment: str, role: int, inbox: Inbox, record: MissionRecordSpec
    ) -> "ScriptRole | GuestMission":
        """As any role but the first."""
        for mission in self.playing:
            if mission.experiment == experiment and mission.lacks(role):
                self._roles_meet_here = True
                self._refusals.clear()
                return mission.join(role, inbox, record)
        if self.expects_guests and not self._latest:
            self.check_limit()
            alone = not any(map(is_scripts_thread, threading.enumerate()))
            if found := join_host(self, experiment, role, inbox, record, _HOST_SECONDS if alone else 0.5):
                self.started, self._idle_polls = self.started + 1, 0
                self._refusals.clear()
                self.clock.missions.append(found)
                return found
            self._refusals[_NO_HOST.format(role)] += alone * MOST_REFUSALS // 2  # each try takes long
        raise self.refusal(_NO_HOST.format(role), MissionErrorCode.MISSION_SERVER_NOT_FOUND)

    def start(self, xml: str, pool: ClientPool, experiment: str, agents: int) -> "RunningMission":
        """On the first clients of the pool that are free. No address is ever dialled."""
        from gladiator_engine.malmo.script.playing import RunningMission

        for running in self.playing:
            running.end_if_abandoned()
        clients = dict.fromkeys((client.ip_address, client.control_port) for client in pool.clients)
        free = [client for client in clients if client not in self._latest or self._latest[client].ended]
        if len(clients) < agents:
            text = f"The mission has {agents} agents, but the pool has only {len(clients)} clients."
            raise self.refusal(text if clients else "The pool is empty.")
        if len(free) < agents:
            raise self.refusal("Too few clients are free." if free else "Every client in the pool is busy.")
        game = self._game_at(free[0])
        try:
            mission = game.accept(xml)
        except MissionError as error:
            for finding in (fatal := [finding for finding in error.findings if finding.fatal]):
                self.log.add_once(finding.level, finding.text)
            raise self.refusal(fatal[0].describe("mission")) from None
        if self.is_child:
            self.log.add_once("trap", _CHILD)
        self.started, self._idle_polls = self.started + 1, 0
        self._refusals.clear()
        running = RunningMission(self, self.started, experiment, game.start(mission))
        self._latest |= dict.fromkeys(free[:agents], running)
        self.clock.missions.append(running)
        return running

    def count(self, mission: "RunningMission") -> None:
        """It has ended, or has been given up."""
        self.ended += 1
        for listener in self.on_ending if mission.begun else ():
            listener(mission)

    def check_limit(self) -> None:
        """At the start of the next mission, so that the script has saved what it learned in the last."""
        if (most := self.options.missions) and self.started >= most:
            if self.ended >= most:
                self.stop("as --missions asks", 0)
            raise self.refusal("The last of --missions is still running.")

    def poll(self, host: object, caller: FrameType) -> None:
        if not self.clock.missions:
            self._idle_polls += 1
            if self._idle_polls > MOST_IDLE_POLLS:
                self._idle_polls = 0
                self.stop("because it kept waiting for news, although no mission was running", 1)
        self.clock.poll(host, caller)

    def refusal(self, text: str, code: MissionErrorCode = _NO_CLIENT) -> MissionException:
        """Stops a script that would ask for ever."""
        self._refusals[text] += 1
        if self._refusals[text] > (MOST_BUSY_REFUSALS if self.clock.missions else MOST_REFUSALS):
            self._refusals.clear()
            self.stop(f"because it kept asking for what was refused: {text.removesuffix('.')}", 1)
        if self.clock.missions:
            self.clock.poll()  # so that they come to an end, even if it never sleeps
        return MissionException(text, code)

    def stop(self, why: str, code: int) -> NoReturn:
        """Ends the script as `sys.exit` would."""
        if self.on_stop:
            self.on_stop(why, code)
        raise SystemExit(f"The script was stopped, {why}." if code and not self.on_stop else code)

    def become_child(self, log: Log) -> None:
        """In a child process, which has no part in its parent's missions, monitor or folder."""
        self.is_child, self.log, self.watcher, self.on_ending, self.on_stop = True, log, None, [], None
        self._games, self._latest, self.started, self.ended = {}, {}, 0, 0
        self.clock.missions.clear()
        self.clock.forget_threads()

    def _game_at(self, client: tuple[str, int]) -> "MissionHost":
        from gladiator_engine.malmo.server.host import (
            MissionHost,  # slow, and many child processes never need it
        )

        if client not in self._games:
            seed = self.seed + (len(self._games) << 32)
            if self.is_child:
                seed += int.from_bytes(f"{multiprocessing.current_process().name} {client}".encode()) << 64
            self._games[client] = MissionHost(self.log, self.rules, self.options.version, seed)
        return self._games[client]
