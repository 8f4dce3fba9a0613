"""One script's time on the simulator: its clock, its games, and what has come of its missions."""

import multiprocessing
import secrets
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, ClassVar, NoReturn, Protocol

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.script.clock import SECOND, Clock
from gladiator_engine.malmo.script.inbox import Inbox
from gladiator_engine.malmo.script.options import ScriptOptions
from gladiator_engine.malmo.script.values import ClientPool, MissionErrorCode, MissionException
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.versions import rules_for
from gladiator_engine.missions.findings import MissionError

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.playing import RunningMission
    from gladiator_engine.malmo.server.game import Game

MOST_REFUSALS = 100  # of a mission that can never start
MOST_BUSY_REFUSALS = MOST_IDLE_POLLS = 100_000  # in a row
_NO_CLIENT = MissionErrorCode.MISSION_INSUFFICIENT_CLIENTS_AVAILABLE
_CHILD = "A child process plays in a game of its own. Its missions are not shown, counted or saved."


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
        self.is_child = False
        self.watcher: Watcher | None = None
        self.on_ending: list[Callable[[RunningMission], None]] = []
        self.on_stop: Callable[[str, int], None] | None = None
        self._games: dict[tuple[str, int], Game] = {}  # one for each client that the script names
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
        return [mission for mission in self._latest.values() if not mission.ended]

    def is_playing(self, inbox: Inbox) -> bool:
        return any(role.inbox is inbox for mission in self.playing for role in mission.roles)

    def start(self, xml: str, pool: ClientPool) -> "RunningMission":
        """On the first client of the pool that is free. No address is ever dialled."""
        from gladiator_engine.malmo.script.playing import RunningMission

        for running in self.playing:
            running.end_if_abandoned()
        clients = [(client.ip_address, client.control_port) for client in pool.clients]
        free = [client for client in clients if client not in self._latest or self._latest[client].ended]
        if not free:
            raise self.refusal("Every client in the pool is busy." if clients else "The pool is empty.")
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
        running = self._latest[free[0]] = RunningMission(self, self.started, game.start(mission))
        self.clock.missions.append(running)
        return running

    def count(self, mission: "RunningMission") -> None:
        """It has ended."""
        self.ended += 1
        for listener in self.on_ending:
            listener(mission)

    def check_limit(self) -> None:
        """At the start of the next mission, so that the script has saved what it learned in the last."""
        if (most := self.options.missions) and self.started >= most:
            if self.ended >= most:
                self.stop("as --missions asks", 0)
            raise self.refusal("The last of --missions is still running.")

    def poll(self, caller: FrameType) -> None:
        if not self.clock.missions:
            self._idle_polls += 1
            if self._idle_polls > MOST_IDLE_POLLS:
                self._idle_polls = 0
                self.stop("because it kept waiting for news, although no mission was running", 1)
        # With the caller's caller, since many scripts look through one function of their own.
        self.clock.poll((caller.f_code, caller.f_lasti, caller.f_back and caller.f_back.f_lasti))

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

    def _game_at(self, client: tuple[str, int]) -> "Game":
        from gladiator_engine.malmo.server.game import Game  # slow, and many child processes never need it

        if client not in self._games:
            seed = self.seed + (len(self._games) << 32)
            if self.is_child:
                seed += int.from_bytes(f"{multiprocessing.current_process().name} {client}".encode()) << 64
            self._games[client] = Game(self.log, self.rules, self.options.version, seed)
        return self._games[client]
