"""Follows a run that another process is training, by reading its checkpoints. It writes nothing."""

import shlex
import time
from collections.abc import Callable
from pathlib import Path

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.live.base import IDLE_SECONDS, BaseWorker
from gladiator_engine.live.decisions import LiveDecisions
from gladiator_engine.live.demo import Demo
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.latest import LatestFights
from gladiator_engine.live.pacing import FASTEST_TO_PLAY
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.plugins.registry import missing_plugins
from gladiator_engine.runs.carrying import missing_code
from gladiator_engine.runs.folders import checkpoint_stamp, is_training
from gladiator_engine.runs.games import agent_for
from gladiator_engine.runs.pool import Rating, stored_ratings
from gladiator_engine.runs.rivals import stored_rivals
from gladiator_engine.runs.saved import SavedRun, read_run
from gladiator_engine.runs.spans import FightSpan
from gladiator_engine.runs.storage import reading

_POLL_SECONDS = 1.0


class Follower(BaseWorker):
    def __init__(self, folder: Path, speed: float = 1.0, paused: bool = False) -> None:
        super().__init__(min(speed, FASTEST_TO_PLAY), paused)
        self._run = read_run(folder)
        self._scenario = self._run.saved.setup.scenario()
        policy = self._run.saved.policy
        self._notes: tuple[str, ...] = ()
        self._stand_ins: tuple[str, ...] = ()
        self._ratings: tuple[Rating, ...] = ()
        self._fights: Demo | LatestFights
        if policy.bot.agent:
            remedy = f"run `gladiator watch {{file}} --from {shlex.quote(str(folder))}`"
            self._notes = ("These are its latest saved fights. " + missing_code(policy.bot, remedy),)
            self._fights = LatestFights(folder)
        elif missing := missing_plugins(policy.bot):
            self._notes, self._fights = (missing,), LatestFights(folder)
        else:
            seed = self._run.settings.seed
            agent, others = agent_for(policy, False, seed), self._others(policy, seed)
            self._fights = Demo(SimulatedGame(self._scenario), agent, seed, others)
        self._history, self._decisions = RunHistory.empty(), LiveDecisions()
        self._stamp: tuple[int, int] | None = None
        self._polled_at, self._saved_at = 0.0, time.monotonic()
        self._training, self._problem = True, ""
        self.publish()

    def shift_speed(self, shift: Callable[[float], float]) -> None:
        self.speed = min(shift(self.speed), FASTEST_TO_PLAY)

    def toggle_greedy(self) -> None:
        raise GladiatorError(self._notes[0] if self._notes else "These fights are greedy already.")

    def _prepare(self) -> None:
        self._poll()
        if isinstance(self._fights, Demo):
            self._fights.series.prepare(self._compiling)

    def _others(self, own: Policy, seed: int) -> list[BaseAgent]:
        """Those that the run keeps. The bot itself stands in for any that needs code."""
        with reading(self._run.folder):
            rivals = stored_rivals(self._run.saved.setup.versus, self._run.versus)
        others, count = [], len(self._scenario.stage.others)
        for rival in rivals:
            policy = rival.saved.policy if rival.saved else own
            if policy.bot.agent or missing_plugins(policy.bot):
                self._stand_ins += (f"A run holds no code, so the bot fights itself here, not {rival.name}.",)
                policy = own
            others.append(agent_for(policy, False, seed))
        return (others * count)[:count]

    def _shown_series(self) -> Series | None:
        return self._fights.series if isinstance(self._fights, Demo) else None

    def _step(self) -> None:
        self._fights.step()

    def _turn(self) -> float:
        if self.paused:
            return IDLE_SECONDS
        frame, wait = self._fights.frame, self._fights.play(self.speed)
        if polls := time.monotonic() - self._polled_at >= _POLL_SECONDS:
            self._poll()
        if polls or self._fights.frame is not frame:
            self.publish()
        return wait

    def _poll(self) -> None:
        folder, self._polled_at = self._run.folder, time.monotonic()
        try:
            self._training = is_training(folder)
            if (stamp := checkpoint_stamp(folder)) != self._stamp:
                self._take(read_run(folder))
                self._stamp, self._saved_at = stamp, time.monotonic() - (time.time() - stamp[0] / 1e9)
            if isinstance(self._fights, LatestFights):
                self._fights.look()
            self._problem = ""
        except GladiatorError as error:
            self._problem = str(error)

    def _take(self, run: SavedRun) -> None:
        known, mob_keys = self._run, run.progress.mob_keys
        if run.settings != known.settings or run.progress.fights < self._history.last_fight:
            raise GladiatorError(f"{run.folder} now holds another run. Start again to follow that one.")
        after = self._history.last_fight
        first = next(run.log.parts(after), None)
        if first is not None and first.dtype == FightSpan.dtype and first["first"][0] <= after:
            # Fights that were counted have since been summed up with ones that were not.
            self._history = RunHistory.empty().plus(run.log.parts(), mob_keys)
        else:
            self._history = self._history.plus(run.log.parts(after), mob_keys)
        if run.saved.setup != known.saved.setup:
            self._scenario = run.saved.setup.scenario()
        with reading(run.folder):
            self._run, self._ratings = (
                run,
                stored_ratings(run.versus) if self._scenario.against_players else (),
            )
        if isinstance(self._fights, Demo):
            self._fights.keep_up_with(self._scenario, run.saved.policy)

    def _describe(self) -> RunSnapshot:
        run, fights, series = self._run, self._fights, self._shown_series()
        return RunSnapshot(
            role="following",
            policy=run.saved.policy,
            setup=run.saved.setup,
            stage=self._scenario.stage,
            most_mobs=max(map(len, self._scenario.lineups)) + len(self._scenario.stage.others),
            winnable=not self._scenario.endless,
            folder=run.folder,
            phase="compiling" if not self._ready else "paused" if self.paused else "running",
            compiled=self.compiled,
            speed=self.speed,
            paused=self.paused,
            status="" if self._training else "Its training has stopped",
            problem=self._problem or None,
            fights_done=run.progress.fights,
            epsilon=run.progress.epsilon,
            saved_at=self._saved_at,
            frame=self._fights.frame,
            decisions=self._decisions.up_to(fights.frame, fights.series)
            if isinstance(fights, Demo)
            else fights.decisions,
            demo=isinstance(fights, Demo),
            notes=self._notes + self._stand_ins,
            replays=() if isinstance(fights, Demo) else fights.replays,
            history=self._history,
            changes=run.progress.changes,
            ratings=self._ratings,
            other_side=self._sides.other(fights.frame, series, run.saved.setup.versus) if series else None,
            side=self._sides.shown,
        )
