"""Takes missions from the control ports, gathers their agents, and runs each mission by the clock."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count
from queue import Empty

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import LAST_PORT, Address
from gladiator_engine.malmo.server.connection import AgentConnection
from gladiator_engine.malmo.server.control import ControlPort
from gladiator_engine.malmo.server.host import MissionHost
from gladiator_engine.malmo.server.lobby import Lobby, Party, absence_of
from gladiator_engine.malmo.server.log import (
    Log,
    MissionLog,
    logs_for,
    summary_of,
)
from gladiator_engine.malmo.server.session import Session, Tick
from gladiator_engine.malmo.server.snapshots import ServerSnapshot, snapshot_of
from gladiator_engine.malmo.server.versions import LATEST
from gladiator_engine.missions.mission import MS_PER_TICK

SHORTEST_TICK = 0.001
_FASTEST = MS_PER_TICK / 1000 / SHORTEST_TICK
_MOST_LATENESS = 0.05  # seconds of lateness that are made up for
_SNAPSHOT_SECONDS = 0.05
_IDLE_SECONDS = 0.1
GATHERING_SECONDS = 120.0  # for the other roles to join the first
_STOPPED = "The server was stopped."


class _ServerClosed(Exception):
    pass


class Server:
    def __init__(
        self,
        address: Address,
        log: Log,
        *,
        agents: int = 1,
        rules: str | None = None,
        version: str = LATEST,
        speed: float | None = None,
        seed: int | None = None,
        shown: bool = False,
        trace: Callable[[str], None] | None = None,
    ) -> None:
        """It has a port for each of `agents`, from the address's upwards.

        `speed` overrides each mission's MsPerTick. `shown` keeps the fight in `snapshot`.
        """
        if address.port + agents - 1 > LAST_PORT:
            raise GladiatorError(f"There are no ports above {LAST_PORT}. Choose a lower --port.")
        self._lobby, self._ports = Lobby(agents), list[ControlPort]()
        with ExitStack() as opened:
            for index in range(agents):
                game = MissionHost(log, rules, version, None if seed is None else seed + (index << 32))
                own = Address(address.host, address.port and address.port + index)
                self._ports.append(opened.enter_context(ControlPort(own, game, self._lobby)))
            self._opened = opened.pop_all()
        self.log, self.rules, self.speed, self.snapshot = log, game.rules, speed, ServerSnapshot()
        self.addresses = [port.address for port in self._ports]
        self.address = self.addresses[0]
        self._numbers = count(1)
        self._shown, self._trace = shown, trace
        self._stopping = threading.Event()

    @property
    def where(self) -> str:
        return ", ".join([str(self.address), *(str(address.port) for address in self.addresses[1:])])

    def stop(self) -> None:
        """From any thread or a signal handler. A running mission is ended first."""
        self._stopping.set()

    def prepare(self, progress: Progress) -> None:
        """Load the machine code, unless `stop` comes first."""

        def report(share: float) -> None:
            if self._stopping.is_set():
                raise _ServerClosed
            progress(share)

        with suppress(_ServerClosed):
            MissionHost.prepare(report)

    def run(self) -> None:
        """Serve until stopped."""
        with self._opened, ThreadPoolExecutor(len(self._ports)) as threads:
            self.prepare(lambda share: None)
            for port in self._ports:
                threading.Thread(target=port.serve_forever, args=(_IDLE_SECONDS,), daemon=True).start()
            self.log.add("info", f"Listening on {self.where}, under the rules of Minecraft {self.rules}.")
            if self.speed and _FASTEST < self.speed < math.inf:
                self.log.add("ignored", f"A tick lasts at least 1 ms, so the speed is {_FASTEST:g}.")
            others = threads.map(self._host, self._ports[1:])
            self._host(self._ports[0])
            list(others)

    def _host(self, port: ControlPort) -> None:
        """Each port is a game of its own, which hosts the missions whose first role came to it."""
        try:
            while not self._stopping.is_set():
                with suppress(Empty):
                    self._run_mission(port.game, port.parties.get(timeout=_IDLE_SECONDS))
        finally:
            self.stop()
            port.shutdown()
            with suppress(Empty):  # one may have been accepted at the last moment
                self._run_mission(port.game, port.parties.get_nowait())

    def _run_mission(self, game: MissionHost, party: Party) -> None:
        mission, number = party.requests[0].mission, next(self._numbers)
        agents, logs = {0: AgentConnection(party.requests[0])}, logs_for(mission, self._trace)
        self.snapshot = replace(self.snapshot, missions=number, running=True, summary=summary_of(mission))
        status, text, last_ticks = "MOD_CRASHED", "The server failed.", dict[int, Tick]()
        try:
            if self._gather(party, agents):
                sessions = game.start(mission)
                for agent in agents.values():
                    agent.connect(self.address.host, self._stopping, sessions[0].state)
                self._run_ticks(sessions, agents, logs, last_ticks, number)
            status, text = wire.ABORTED, _STOPPED
            if len(agents) < len(logs) and not self._stopping.is_set():
                self.log.add("refused", text := absence_of(mission, agents))
        except OSError as error:
            status, text = "ENDED" if len(logs) == 1 else wire.ABORTED, wire.UNREACHABLE
            self.log.add("info", f"The agent was lost: {error.strerror or error}.")
        finally:
            self._close_party(party)  # first, since a script may ask again at once
            for role, request in party.requests.items():
                agent = agents.get(role) or AgentConnection(request)
                if (last := last_ticks.get(role)) and last.ending is not None:
                    agent.end(wire.status_of(last.ending), last.ending, last.rewards)
                else:
                    agent.end(status, text, {})
        if len(last_ticks) == len(logs):
            text = next(iter(last_ticks.values())).ending or ""
        totals = "; ".join(log.totals() for log in logs)
        self.log.add("info", f"Mission {number} ended{f' ({text})' if text else ''}: {totals}.")
        if self.snapshot.missions == number:
            self.snapshot = replace(self.snapshot, running=False)

    def _gather(self, party: Party, agents: dict[int, AgentConnection]) -> bool:
        """Returns whether all came."""
        deadline = time.monotonic() + GATHERING_SECONDS
        while not (whole := party.is_whole) and time.monotonic() < deadline and not self._stopping.is_set():
            agents[0].ping()
            self._stopping.wait(_IDLE_SECONDS / 10)
        joined = party.requests.copy()
        agents |= {role: AgentConnection(joined[role]) for role in sorted(joined) if role}
        return whole

    def _close_party(self, party: Party) -> None:
        self._lobby.close(party)
        for port in self._ports:
            if not party.is_whole:
                port.release(party.experiment)
            if any(request.address == port.address for request in party.requests.values()):
                port.idle = not self._stopping.is_set()

    def _run_ticks(
        self,
        sessions: list[Session],
        agents: dict[int, AgentConnection],
        logs: list[MissionLog],
        last_ticks: dict[int, Tick],
        number: int,
    ) -> None:
        """Fills `last_ticks`, by role, as the agents finish."""
        state = sessions[0].state
        length = max(SHORTEST_TICK, (MS_PER_TICK / self.speed if self.speed else state.ms_per_tick) / 1000)
        due = began = show_at = time.perf_counter()
        while not self._stopping.is_set():
            started = time.perf_counter()
            ticks = {role: one.tick() for role, one in enumerate(sessions) if one.ending is None}
            # Read first, so that the answer to an observation cannot act a tick too soon.
            lines = {role: [] if sessions[role].waiting else agents[role].commands() for role in ticks}
            for role, tick in ticks.items():
                if tick.ending is None:
                    agents[role].send(tick.observation or {}, tick.rewards, sessions[role].agent.view)
                else:
                    last_ticks[role] = tick
            for role, tick in ticks.items():
                logs[role].note(tick.rewards, sessions[role].obey(lines[role]) if tick.ending is None else [])
            over = len(last_ticks) == len(sessions)
            if self._shown and (over or started >= show_at) and self.snapshot.missions == number:
                show_at = started + _SNAPSHOT_SECONDS
                rate = (state.ticks - 1) / max(started - began, length)
                self.snapshot = replace(snapshot_of(state, logs, number), ticks_per_second=rate)
            if over:
                return
            # A late tick is made up for gradually, so that the agent always has time to answer.
            due = max(due + length, started - _MOST_LATENESS)
            self._sleep_until(max(due, started + 0.75 * length))

    def _sleep_until(self, moment: float) -> None:
        while (left := moment - time.perf_counter()) > 0 and not self._stopping.is_set():
            time.sleep(min(left, _IDLE_SECONDS))
