"""Takes missions from the control port one after another, and runs each by the clock."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.stage import Stage
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import Address
from gladiator_engine.malmo.server.connection import AgentConnection
from gladiator_engine.malmo.server.control import ControlPort, Request
from gladiator_engine.malmo.server.game import Game
from gladiator_engine.malmo.server.log import Log, LoggedCommand, LoggedReward, MissionLog, summary_of
from gladiator_engine.malmo.server.session import Session
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.versions import LATEST
from gladiator_engine.missions.mission import MS_PER_TICK

SHORTEST_TICK = 0.001
_FASTEST = MS_PER_TICK / 1000 / SHORTEST_TICK
_MOST_LATENESS = 0.05  # seconds of lateness that are made up for
_SNAPSHOT_SECONDS = 0.05
_IDLE_SECONDS = 0.1
_STOPPED = "The server was stopped."


@dataclass(frozen=True)
class ServerSnapshot:
    """What a screen shows. Commands and rewards are the latest of the mission."""

    missions: int = 0
    running: bool = False
    summary: str = ""
    stage: Stage | None = None
    frame: Frame | None = None
    ticks_per_second: float = 0.0
    commands: tuple[LoggedCommand, ...] = ()
    rewards: tuple[LoggedReward, ...] = ()
    total_reward: float = 0.0


def snapshot_of(state: MissionState, log: MissionLog, number: int) -> ServerSnapshot:
    """Of a running mission."""
    return ServerSnapshot(
        missions=number,
        running=True,
        summary=summary_of(state.mission),
        stage=state.mission.stage,
        frame=state.frame(number),
        commands=log.commands,
        rewards=log.rewards,
        total_reward=log.total_reward,
    )


class _Stopped(Exception):
    pass


class Server:
    def __init__(
        self,
        address: Address,
        log: Log,
        *,
        rules: str | None = None,
        version: str = LATEST,
        speed: float | None = None,
        seed: int | None = None,
        shown: bool = False,
        trace: Callable[[str], None] | None = None,
    ) -> None:
        """`speed` overrides each mission's MsPerTick. `shown` keeps the fight in `snapshot`."""
        self._game = Game(log, rules, version, seed)
        self.log, self.rules, self.speed, self.snapshot = log, self._game.rules, speed, ServerSnapshot()
        self._control_port = ControlPort(address, self._game)
        self.address = Address(address.host, self._control_port.server_address[1])
        self._shown, self._trace = shown, trace
        self._stopping = threading.Event()

    def stop(self) -> None:
        """From any thread or a signal handler. A running mission is ended first."""
        self._stopping.set()

    def prepare(self, progress: Progress) -> None:
        """Load the machine code, unless `stop` comes first."""

        def report(share: float) -> None:
            if self._stopping.is_set():
                raise _Stopped
            progress(share)

        with suppress(_Stopped):
            Game.prepare(report)

    def run(self) -> None:
        """Serve until stopped."""
        with self._control_port:
            self.prepare(lambda share: None)
            threading.Thread(
                target=self._control_port.serve_forever, args=(_IDLE_SECONDS,), daemon=True
            ).start()
            self.log.add("info", f"Listening on {self.address}, under the rules of Minecraft {self.rules}.")
            if self.speed and _FASTEST < self.speed < math.inf:
                self.log.add("ignored", f"A tick lasts at least 1 ms, so the speed is {_FASTEST:g}.")
            try:
                while not self._stopping.is_set():
                    with suppress(Empty):
                        self._run_mission(self._control_port.requests.get(timeout=_IDLE_SECONDS))
            finally:
                self._control_port.shutdown()
                with suppress(Empty):  # one may have been accepted at the last moment
                    self._run_mission(self._control_port.requests.get_nowait())

    def _run_mission(self, request: Request) -> None:
        agent, mission_log, number = (
            AgentConnection(request),
            MissionLog(self._trace),
            self.snapshot.missions + 1,
        )
        summary = summary_of(request.mission)
        self.snapshot = replace(self.snapshot, missions=number, running=True, summary=summary)
        status, text, rewards = "MOD_CRASHED", "The server failed.", dict[int, float]()
        try:
            [session] = self._game.start(request.mission)
            agent.connect(self.address.host, self._stopping, session.state.world)
            text, rewards = self._run_ticks(session, agent, mission_log)
            status = "MOD_SERVER_ABORTED_MISSION" if text == _STOPPED else wire.status_of(text)
        except OSError as error:
            status, text = "ENDED", wire.UNREACHABLE
            self.log.add("info", f"The agent was lost: {error.strerror or error}.")
        finally:
            self._control_port.idle = (
                not self._stopping.is_set()
            )  # first, since a script may ask again at once
            agent.end(status, text, rewards)
        self.log.add("info", f"Mission {number} ended{f' ({text})' if text else ''}: {mission_log.totals()}.")
        self.snapshot = replace(self.snapshot, running=False)

    def _run_ticks(
        self, session: Session, agent: AgentConnection, mission_log: MissionLog
    ) -> tuple[str, dict[int, float]]:
        """Returns the quit text and the last rewards."""
        state = session.state
        length = max(SHORTEST_TICK, (MS_PER_TICK / self.speed if self.speed else state.ms_per_tick) / 1000)
        due = began = show_at = time.perf_counter()
        while not self._stopping.is_set():
            started, tick, dealt_with = time.perf_counter(), session.tick(), []
            if tick.ending is None:
                # Read first, so that the answer to this observation cannot act a tick too soon.
                lines = [] if session.waiting else agent.commands()
                agent.send(tick.observation or {}, tick.rewards, state.view)
                dealt_with = session.obey(lines)
            mission_log.note(tick.rewards, dealt_with)
            if self._shown and (tick.ending is not None or started >= show_at):
                show_at = started + _SNAPSHOT_SECONDS
                self.snapshot = replace(
                    snapshot_of(state, mission_log, self.snapshot.missions),
                    ticks_per_second=(session.ticks - 1) / max(started - began, length),
                )
            if tick.ending is not None:
                return tick.ending, tick.rewards
            # A late tick is made up for gradually, so that the agent always has time to answer.
            due = max(due + length, started - _MOST_LATENESS)
            self._sleep_until(max(due, started + 0.75 * length))
        return _STOPPED, {}

    def _sleep_until(self, moment: float) -> None:
        while (left := moment - time.perf_counter()) > 0 and not self._stopping.is_set():
            time.sleep(min(left, _IDLE_SECONDS))
