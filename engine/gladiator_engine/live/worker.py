"""The worker of a run: it plays the fights in short slices, with or without a screen."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from gladiator_engine.bots.files import with_settings
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.series import UNLIMITED, Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.live.base import IDLE_SECONDS, BaseWorker
from gladiator_engine.live.baseline import RandomBaseline
from gladiator_engine.live.decisions import LiveDecisions
from gladiator_engine.live.drivers import Driver, MalmoDriver, SimulatorDriver
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.learning import LearningMeter
from gladiator_engine.live.pacing import FASTEST_TO_FOLLOW
from gladiator_engine.live.replay_files import load_replay
from gladiator_engine.live.snapshot import Phase, RunSnapshot
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.spans import joined
from gladiator_engine.runs.storage import reading

_REPORT_SECONDS = 0.1
_CURVE_SECONDS = 0.5
_VALUE_SECONDS = 0.005
_MOST_UNCOUNTED = 40_000


class Worker(BaseWorker):
    def __init__(
        self,
        run: Run,
        fights: int | None = None,
        speed: float = math.inf,
        paused: bool = False,
        shown: bool = False,
    ) -> None:
        """If it is `shown`, it keeps frames, curves and replays, and stays on when its fights are done."""
        super().__init__(speed, paused)
        self.run, self.shown = run, shown
        self._notes = run.plan.notes if shown else ()
        self._last_fight = run.series.fights_done + (UNLIMITED if fights is None else fights)
        kind = SimulatorDriver if isinstance(run.series.game, SimulatedGame) else MalmoDriver
        self._driver: Driver = kind(run, shown, self._commands.empty)
        self._driver.set_speed(speed)
        self._history, self._decisions = RunHistory.empty(), LiveDecisions()
        self._meter, self._baseline = LearningMeter(), RandomBaseline()
        self._learning = self._meter.history()
        self._earlier: Iterator[Results] | None = None  # the log's fights, until they have been counted
        self._uncounted: list[Results] = []
        self._counted_at = self._valued_at = 0.0
        self.snapshot = self._describe()

    # Commands, for `ask`

    def nudge_epsilon(self, by: float) -> None:
        if self.run.series.agent.bot.is_network:
            raise GladiatorError("A neural network plays this bot, and it has no epsilon.")
        if (about := self.run.series.agent.bot.agent) and "epsilon" not in about.settings:
            raise GladiatorError("This agent has no setting named epsilon. Press t for those that it has.")
        epsilon = min(1.0, max(0.0, round(self.run.series.agent.epsilon + by, 6)))
        if epsilon == self.run.series.agent.epsilon:
            raise GladiatorError(f"Epsilon is {epsilon:g} already, and lies between 0 and 1.")
        self.run.change([f"epsilon={epsilon}"])

    def shift_speed(self, shift: Callable[[float], float]) -> None:
        super().shift_speed(shift)
        self._driver.set_speed(self.speed)

    def toggle_greedy(self) -> None:
        super().toggle_greedy()
        if not self.greedy:
            self._driver.leave_demo()

    def tune(self, settings: list[str], opponents: tuple[str | None, int | None, bool] | None) -> None:
        """All of it or, if any is refused, none."""
        series = self.run.series
        learner = with_settings(series.agent.bot, settings).learner
        unused = (
            structs.replace(learner, epsilon=series.agent.bot.learner.epsilon) != series.agent.bot.learner
        )
        if unused and not (series.agent.learning and series.agent.bot.learns):
            raise GladiatorError("This bot is not learning, so of the learner's settings only epsilon acts.")
        if opponents:
            self.run.change_opponents(*opponents)
            self._notes = replace(self.run.plan, setup=self.run.setup).notes
        if settings:
            self.run.change(settings)

    def save_policy(self, name: str | None = None) -> Path:
        path = self.run.save_policy(name)
        self.run.checkpoint()
        return path

    def saved_policies(self) -> list[tuple[Path, float]]:
        """The latest first, each with the time of its saving."""
        with reading(self.run.folder or Path()):
            return [(path, path.stat().st_mtime) for path in reversed(self.run.saved_policies())]

    def replay_file(self, path: Path) -> None:
        replay, setup = load_replay(path)
        if (layout_of(replay.bot), setup.mission) != (
            self.run.series.agent.policy.layout,
            self.run.setup.mission,
        ):
            raise GladiatorError(f"That is of another bot or mission. Open it with `gladiator watch {path}`.")
        self.replay(replay)

    def restore(self, path: Path) -> Path:
        newer = self.run.restore(path)
        self.run.checkpoint()
        return newer

    def close(self) -> None:
        self.run.close()

    # The loop

    @property
    def _fights_left(self) -> int:
        return self._last_fight - self.run.series.fights_done

    def _prepare(self) -> None:
        if self.shown and self.run.log:
            self._earlier = self.run.log.parts()
            self._count()  # before any new fight is logged, which fixes where the earlier ones end
        self.run.series.prepare(self._compiling)

    def _shown_series(self) -> Series:
        return self._driver.shown_series

    def _step(self) -> None:
        if not (self.greedy or self._fights_left):
            raise GladiatorError(
                "All the fights that were asked for are done. Press g for more, or r to replay."
            )
        self._take(self._driver.step(self.greedy))

    def _turn(self) -> float:
        driver, wait = self._driver, IDLE_SECONDS
        before = driver.frame, driver.status
        if driver.cannot_wait or not self.paused:
            training = self._fights_left > 0 and not self.greedy
            results, wait = driver.turn(self.speed, self._fights_left if training else 0, self.greedy)
            self._take(results)
        if self.shown and (now := time.monotonic()) - self._valued_at >= _CURVE_SECONDS and not self.paused:
            self._valued_at = now
            self.run.series.agent.update_values(_VALUE_SECONDS)
        if not self.shown:
            self._stopping |= not self._fights_left
            self.publish(_REPORT_SECONDS)
        elif self._catch_up() or driver.frame is not before[0] or driver.status != before[1]:
            self.publish()
        return 0.0 if self._earlier or self._baseline.is_playing else wait

    def _take(self, results: Results) -> None:
        if len(results) and self.shown:
            if not self._fights_left:
                self.run.checkpoint()
            self._uncounted.append(results)
            self._meter.read(self.run.series)
            self._driver.recorder.add_fights(results, self.run.series)

    def _catch_up(self) -> bool:
        """Whether the curves have changed."""
        if counted := self._count():
            self._learning = self._meter.history()
        return self._baseline.play(self.run.series) or counted

    def _count(self) -> bool:
        """Add the latest fights to the history. In a rush, let them gather for a while first."""
        if self._earlier and (part := next(self._earlier, None)) is not None:
            # A part at a time, so that a long run's first fight need not wait.
            self._history = self._history.plus([part], self.run.series.mob_keys)
            return True
        self._earlier = None
        rushing = self.speed > FASTEST_TO_FOLLOW and self._fights_left and not self.paused
        few = self.run.series.fights_done - self._history.last_fight < _MOST_UNCOUNTED
        if not self._uncounted or (rushing and few and time.monotonic() - self._counted_at < _CURVE_SECONDS):
            return False
        self._history = self._history.plus([joined(self._uncounted)], self.run.series.mob_keys)
        self._uncounted, self._counted_at = [], time.monotonic()
        return True

    def _phase(self) -> Phase:
        if not self._ready:
            return "compiling"
        if self.paused and not self._driver.cannot_wait:
            return "paused"
        return "running" if self._fights_left else "done"

    def _describe(self) -> RunSnapshot:
        run, series, driver = self.run, self.run.series, self._driver
        status, problem = driver.status
        series.agent.policy.bot = series.agent.bot  # an agent in Python may have changed its settings
        return RunSnapshot(
            role="training" if run.folder else "watching",
            policy=series.agent.policy,
            setup=run.setup,
            stage=series.scenario.stage,
            most_mobs=max(map(len, series.scenario.lineups)) + len(series.others),
            winnable=series.scenario.against_players or not series.scenario.endless,
            folder=run.folder,
            policy_name=run.plan.policy_name,
            in_minecraft=isinstance(driver, MalmoDriver),
            phase=self._phase(),
            compiled=self.compiled,
            speed=self.speed,
            paused=self.paused,
            greedy=self.greedy,
            status=status,
            problem=problem,
            notes=(*self._notes, *filter(None, (driver.warning, run.notice))),
            fights_done=series.fights_done,
            played=run.fights_played,
            broken_off=series.game.broken_off,
            epsilon=series.agent.epsilon,
            ticks_per_second=driver.rate.value,
            saved_at=run.saved_at if run.folder else None,
            frame=driver.frame,
            decisions=self._decisions.up_to(driver.frame, driver.shown_series),
            demo=driver.is_demo,
            history=self._history,
            learning=self._learning,
            baseline=self._baseline.history,
            changes=tuple(run.changes),
            replays=driver.recorder.replays,
            output=series.agent.output,
            ratings=run.ratings,
            other_side=self._sides.other(driver.frame, driver.shown_series, run.setup.versus),
            side=self._sides.shown,
        )
