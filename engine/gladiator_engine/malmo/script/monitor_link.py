"""Holds a script to a speed, and keeps a monitor in another process informed.

The monitor cannot share the script's process: each needs the main thread, and the terminal.
"""

import math
import time
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.malmo.script.playing import RunningMission
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.server.log import LogEntry
from gladiator_engine.malmo.server.snapshots import ServerSnapshot, snapshot_of

_STATUS_SECONDS = 0.05
_MOST_LATENESS = 0.25  # seconds that are made up for
CURVES = ("reward", "kills", "health", "seconds")
Figures = list[tuple[float, ...]]  # the CURVES of one mission, by role


@dataclass(frozen=True)
class SpeedControls:
    """From the monitor."""

    speed: float
    paused: bool = False
    stop: bool = False


@dataclass(frozen=True)
class ScriptStatus:
    """For the monitor."""

    snapshot: ServerSnapshot | None  # it has a stage only if that is new
    notes: tuple[LogEntry, ...]
    seconds: float  # by the virtual clock
    ended: list[Figures]  # for each newly ended mission


class MonitorLink:
    def __init__(self, run: ScriptRun, monitor: Connection | None) -> None:
        self._run, self._monitor = run, monitor
        self._controls = SpeedControls(run.options.speed or math.inf)
        self._due = self._status_at = 0.0  # in real time
        self._ended: list[Figures] = []
        self._stage: object = None
        self._mission: RunningMission | None = None

    def follow(self, mission: RunningMission, last: bool) -> None:
        now, self._mission = time.monotonic(), mission
        share = mission.state.ms_per_tick / 1000 / len(self._run.clock.missions)
        self._due = max(self._due + share / self._controls.speed, now - _MOST_LATENESS)
        if last and self._monitor:
            rows = (mission.results(role)[0] for role in mission.roles)
            self._ended.append(
                [
                    (*(float(row[name]) for name in CURVES[:3]), int(row["ticks"]) / TICKS_PER_SECOND)
                    for row in rows
                ]
            )
        if self._monitor and now >= self._status_at:
            self._status_at = now + _STATUS_SECONDS
            self.send()
            self._read_controls(0.0)
        while (left := self._due - time.monotonic()) > 0 or self._controls.paused:
            self._read_controls(_STATUS_SECONDS if self._controls.paused else left)

    def send(self) -> None:
        if not self._monitor:
            return
        snapshot, mission = None, self._mission
        if mission:
            snapshot = snapshot_of(mission.state, mission.logs, mission.number)
            if (stage := snapshot.stage) is self._stage:
                snapshot = replace(snapshot, stage=None)
            self._stage = stage
        try:
            self._monitor.send(
                ScriptStatus(snapshot, tuple(self._run.log.notes), self._run.seconds, self._ended)
            )
        except OSError:
            self._lose_monitor()
        self._ended = []

    def _read_controls(self, seconds: float) -> None:
        if not self._monitor:
            time.sleep(seconds)
            return
        try:
            while self._monitor.poll(seconds):
                self._controls, self._due, seconds = self._monitor.recv(), time.monotonic(), 0.0
        except (OSError, EOFError):
            self._lose_monitor()
        if self._controls.stop:
            self._lose_monitor()

    def _lose_monitor(self) -> None:
        """The script is stopped at its next wait, and not here, in the middle of a tick."""
        self._monitor, self._controls, self._due = None, SpeedControls(math.inf), 0.0
        if self._run.on_stop:
            self._run.on_stop("from the monitor", 0)
