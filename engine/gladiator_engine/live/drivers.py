"""What a turn of the worker means: in the simulator, which waits for it, and in Minecraft, which does not."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, cast

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.results import Results, no_results
from gladiator_engine.fights.series import KEPT_STEPS, UNLIMITED, Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.live.base import IDLE_SECONDS
from gladiator_engine.live.demo import Demo
from gladiator_engine.live.pacing import END_PAUSE_TICKS, FASTEST_TO_FOLLOW, Rate, SliceSize, TickClock
from gladiator_engine.live.replay import ReplayRecorder
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.spans import joined

if TYPE_CHECKING:
    from gladiator_engine.malmo.game import MalmoGame

_SLICE_SECONDS = 0.05
_SLICE_SECONDS_SHOWN = 0.008  # a key waits for the end of a slice
_MOST_SLICES_SHOWN = 4  # in one turn, while no key is waiting


class Driver(ABC):
    def __init__(self, run: Run, shown: bool, undisturbed: Callable[[], bool]) -> None:
        self.run, self.shown, self._undisturbed = run, shown, undisturbed
        self.frame: Frame | None = None
        self.is_demo = False  # the frame is no part of the run
        self.rate, self.recorder = Rate(), ReplayRecorder()

    @abstractmethod
    def turn(self, speed: float, fights: int, greedy: bool) -> tuple[Results, float]:
        """Play for a moment, at most `fights` of the run. Returns those that ended, and seconds to wait."""

    @abstractmethod
    def step(self, greedy: bool) -> Results: ...

    @property
    def shown_series(self) -> Series:
        """The one that `frame` is of."""
        return self.run.series

    def set_speed(self, speed: float) -> None:  # noqa: B027
        """Tell the game, if it keeps its own time."""

    def leave_demo(self) -> None:  # noqa: B027
        """Go back to the run's own frame, without playing."""

    @property
    def cannot_wait(self) -> bool:
        return False

    @property
    def warning(self) -> str | None:
        return None

    @property
    def status(self) -> tuple[str, str | None]:
        """What the game is doing, and what is wrong with it."""
        return "", None

    def _advance(self, ticks: int, decisions: int, fights: int, slices: int = 1) -> tuple[Results, int]:
        """Each slice has the limits of ticks and decisions to itself. Returns the ticks played too."""
        series, batches = self.run.series, []
        before = series.game.seen.tick if series.in_fight else 0
        for _ in range(slices):
            batches.append(self.run.advance(ticks=ticks, decisions=decisions, fights=fights))
            if not (fights := fights - len(batches[-1])) or not self._undisturbed():
                break
        results = joined(batches) if len(batches) > 1 else batches[0]
        played = max(
            0, int(results["ticks"].sum() + (series.game.seen.tick if series.in_fight else 0) - before)
        )
        self.rate.count(played)
        return results, played


class SimulatorDriver(Driver):
    def __init__(self, run: Run, shown: bool, undisturbed: Callable[[], bool]) -> None:
        super().__init__(run, shown, undisturbed)
        self._clock, self._slices = TickClock(), SliceSize(_SLICE_SECONDS_SHOWN if shown else _SLICE_SECONDS)
        self._demo: Demo | None = None

    def turn(self, speed: float, fights: int, greedy: bool) -> tuple[Results, float]:
        followed = self.shown and speed <= FASTEST_TO_FOLLOW
        for side in (self.run.series, *self.run.series.others):
            side.agent.explains = followed
        results, wait = self._train(speed, fights, followed) if fights else (no_results(), IDLE_SECONDS)
        if self.shown and (greedy or not followed):
            wait = min(wait, self._current_demo().play(speed if followed else 1.0))
            self._show_frame(demo=True)
        elif self.is_demo:
            self.leave_demo()
        return results, wait

    def step(self, greedy: bool) -> Results:
        results = no_results()
        if greedy:
            self._current_demo().step()
        else:
            self.run.series.agent.explains = True
            results, _ = self._advance(UNLIMITED, 1, 1)
        self._show_frame(demo=greedy)
        return results

    def leave_demo(self) -> None:
        self._show_frame(demo=False)

    @property
    def shown_series(self) -> Series:
        return self._demo.series if self.is_demo and self._demo else self.run.series

    def _train(self, speed: float, fights: int, followed: bool) -> tuple[Results, float]:
        flat_out, results = speed == math.inf, no_results()
        if ticks := min(self._slices.ticks, UNLIMITED if flat_out else self._clock.due(speed)):
            slices = _MOST_SLICES_SHOWN if flat_out and self.shown else 1
            started = time.perf_counter()
            results, played = self._advance(
                ticks, self._decisions_a_slice(slices), 1 if followed else fights, slices
            )
            self._slices.took(played / slices, (time.perf_counter() - started) / slices)
            if not flat_out:
                self._clock.spend(played + followed * len(results) * END_PAUSE_TICKS)
            if followed:
                self._show_frame(demo=False)
        return results, 0.0 if flat_out else self._clock.wait(speed)

    def _decisions_a_slice(self, slices: int) -> int:
        """The decisions for each slice, so that no fight drops out of the ring that replays are cut from."""
        room = (KEPT_STEPS - 1 - self.run.series.decisions_made) // slices
        return room if self.shown and room > 0 else UNLIMITED

    def _current_demo(self) -> Demo:
        series = self.run.series
        self._demo = self._demo or Demo(
            SimulatedGame(series.scenario), series.agent, series.seed, self.run.named_others
        )
        self._demo.keep_up_with(series.scenario, series.agent.policy)
        return self._demo

    def _show_frame(self, demo: bool) -> None:
        self.is_demo = demo
        self.frame = self._demo.frame if demo and self._demo else self.run.series.frame()


class MalmoDriver(Driver):
    """A pause, a new speed and greedy fights all begin when the fight in progress ends."""

    def __init__(self, run: Run, shown: bool, undisturbed: Callable[[], bool]) -> None:
        super().__init__(run, shown, undisturbed)
        self._game = cast("MalmoGame", run.series.game)
        run.series.agent.explains = shown
        self._unlogged = False  # the fight in progress is a demo

    @cached_property
    def _demo(self) -> Demo:
        return Demo(self._game, self.run.series.agent, self.run.series.seed, self.run.named_others)

    @property
    def shown_series(self) -> Series:
        return self._demo.series if self.is_demo else self.run.series

    @property
    def cannot_wait(self) -> bool:
        return self._game.engaged

    @property
    def warning(self) -> str | None:
        return self._game.warning

    @property
    def status(self) -> tuple[str, str | None]:
        return self._game.status, self._game.problem

    def turn(self, speed: float, fights: int, greedy: bool) -> tuple[Results, float]:
        game, problem = self._game, self._game.problem
        if not game.engaged:
            self._unlogged = greedy
            if not (fights or greedy):
                return no_results(), IDLE_SECONDS
        results = self._show() if self._unlogged else self._train()
        if game.problem and not problem:
            self.run.checkpoint()
        return results, 0.0

    def set_speed(self, speed: float) -> None:
        self._game.speed = speed

    def step(self, greedy: bool) -> Results:
        raise GladiatorError("Minecraft cannot be stepped. A replay of its fights can.")

    def _train(self) -> Results:
        results, played = self._advance(1 if self.shown else UNLIMITED, UNLIMITED, 1)
        if self.shown and (played or len(results)) and (frame := self.run.series.frame()):
            self.frame, self.is_demo = frame, False
            self.recorder.add_frame(frame)
        return results

    def _show(self) -> Results:
        series, tick = self._demo.series, self._game.seen.tick
        self._demo.keep_up_with(self.run.series.scenario, self.run.series.agent.policy)
        self._demo.advance(ticks=1, fights=1)
        if self._game.seen.tick > tick:
            self.frame, self.is_demo = series.frame(), True
        return no_results()
