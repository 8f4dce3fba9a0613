"""Logs the fights of environments as a run, which `watch`, `report` and `export` open."""

import math
import os
import time
import warnings
import weakref
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import AgentSettings, Learner
from gladiator_engine.compiled.records import raw, rows_of
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.environments.worlds import Worlds
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result, Results
from gladiator_engine.game.outcomes import OUTCOMES, TIMEOUT
from gladiator_engine.runs.folders import holds_run
from gladiator_engine.runs.headers import Progress
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.replays import LATEST_TICKS
from gladiator_engine.runs.run import SAVE_EVERY
from gladiator_engine.runs.writer import RunWriter

_REPLAY_SHARE = 0.02  # of the time, at most, goes into recording replays

_open_runs: dict[tuple[int, Path], "_SharedRun"] = {}  # by process and folder


class _SharedRun:
    """The environments of one process that name the same folder write one run."""

    def __init__(self, folder: Path, plan: Plan, minecraft: bool) -> None:
        self.plan, self.users, self.mob_keys = plan, 0, list[str]()
        self.writer = RunWriter.create(folder, plan, Progress(0, 0.0, (), ()), minecraft=minecraft)
        self.save_at = self.record_at = time.monotonic()

    def add(self, results: Results, mob_keys: list[str]) -> None:
        self.mob_keys += [key for key in mob_keys if key not in self.mob_keys]
        results["mob"] = np.array([self.mob_keys.index(key) for key in mob_keys])[results["mob"]]
        results["fight"] = self.writer.log.fights + 1 + np.arange(len(results))
        self.writer.log.add(results)

    def save(self) -> None:
        fights, notice = self.writer.log.fights, self.writer.notice
        saved = SavedPolicy(self.plan.policy, self.plan.setup, fights)
        self.writer.checkpoint(saved, Progress(fights, 0.0, tuple(self.mob_keys), ()))
        self.save_at = time.monotonic() + SAVE_EVERY
        if self.writer.notice != notice:
            warnings.warn(str(self.writer.notice), stacklevel=2)


class WorldsLog:
    """While it is `recording`, call `record_step` in place of the worlds' `step`."""

    def __init__(self, folder: Path, plan: Plan, spaces: BotSpaces, worlds: Worlds, minecraft: bool) -> None:
        about = AgentSettings(
            "", spaces.observation, "continuous" if spaces.continuous else "discrete", True, False, {}
        )
        bot = replace(plan.policy.bot, name=folder.resolve().name, learner=Learner(rule="none"), agent=about)
        plan = Plan(Policy.untrained(bot), plan.setup, plan.seed, learning=True, overrides=plan.overrides)
        self._key = os.getpid(), folder.resolve()
        if not (run := _open_runs.get(self._key)):
            try:
                run = _open_runs[self._key] = _SharedRun(folder, plan, minecraft)
            except GladiatorError:
                if not holds_run(folder):
                    raise
                remedy = "Give `out` a new folder, and each process one of its own."
                raise GladiatorError(f"{folder} already holds a run. {remedy}") from None
        elif (run.plan.policy.bot, run.plan.setup) != (bot, plan.setup):
            raise GladiatorError(
                f"{folder} logs an environment with other keywords. Give each its own folder."
            )
        run.users += 1
        self._run, self._worlds, self._waiting = run, worlds, list[bytes]()
        self._results = rows_of(worlds.matches[0], "results").view(np.uint8)
        self._frames: list[Frame] = []
        self.recording, self._recorded_seconds = True, 0.0
        # Few programs close their environments, so this also happens when they go, or at the exit.
        self.close = weakref.finalize(self, _close, self._key, self._waiting, worlds.mob_keys)

    def note_endings(self, ended: NDArray[np.bool_] | int) -> None:
        """Of the worlds whose fights have just ended, or of the only one."""
        first_role = ended if isinstance(ended, int) else ended[: len(self._results)]
        self._waiting.append(self._results[first_role].tobytes())
        if (now := time.monotonic()) >= self._run.save_at and self._key[0] == os.getpid():
            _hand_over(self._run, self._waiting, self._worlds.mob_keys)
            self._run.save()
        if now >= self._run.record_at and not self.recording and not self._worlds.matches[0].in_fight:
            self.recording, self._run.record_at = True, now + SAVE_EVERY

    def note_given_up(self, which: NDArray[np.bool_]) -> None:
        """A fight that is cut short counts as a timeout, or else the log would flatter the agent."""
        matches = raw(self._worlds.matches)
        steps = matches["fighter"]["next_step"] - matches["fighter"]["first_step"]
        for index in np.flatnonzero(which[: len(matches)] & matches["in_fight"] & (steps > 0)).tolist():
            match, seen = self._worlds.matches[index], self._worlds.game(index).seen
            memory = match.fighter.memory
            result = Result.new(mob=match.referee.lineup.key, outcome=TIMEOUT, killed_by=UNKNOWN_CAUSE)
            result.kills, result.decisions, result.ticks = memory.kills, steps[index], seen.tick
            result.reward, result.health = match.fighter.total_reward, seen.life
            result.damage_dealt, result.damage_taken = memory.total_dealt, memory.total_taken
            self._waiting.append(raw(result).tobytes())
            if index == 0 and self._frames:
                self._save_replay()
        if time.monotonic() >= self._run.save_at:
            self.note_endings(np.zeros(len(which), bool))
            self.recording |= bool(which[0]) and time.monotonic() >= self._run.record_at

    def record_step(self) -> None:
        """The first world's fight becomes the run's latest replay."""
        began = time.monotonic()
        self._frames += self._worlds.step_first_by_ticks()
        self._recorded_seconds += time.monotonic() - began
        self._worlds.step_the_others()
        if self._frames and (len(self._frames) >= LATEST_TICKS or not self._worlds.matches[0].in_fight):
            self._save_replay()

    def _save_replay(self) -> None:
        run, match, began = self._run, self._worlds.matches[0], time.monotonic()
        if self._key[0] != os.getpid():
            self.recording, run.record_at = False, math.inf
            return
        _hand_over(run, self._waiting, self._worlds.mob_keys)
        frames = [replace(frame, fight=run.writer.log.fights + 1) for frame in self._frames]
        if self._worlds.reports[0]["over"]:
            frames[-1] = replace(frames[-1], outcome=OUTCOMES[match.fighter.memory.outcome])
        run.save()  # which first checks that the folder is still its own
        run.writer.save_latest(run.plan.setup, self._worlds.mob_keys[match.referee.lineup.key], frames)
        seconds = self._recorded_seconds + time.monotonic() - began
        run.record_at = time.monotonic() + max(SAVE_EVERY, seconds / _REPLAY_SHARE)
        self.recording, self._frames, self._recorded_seconds = False, [], 0.0


def _hand_over(run: _SharedRun, waiting: list[bytes], mob_keys: list[str]) -> None:
    run.add(np.frombuffer(bytearray().join(waiting), Result.dtype), mob_keys)
    waiting.clear()


def _close(key: tuple[int, Path], waiting: list[bytes], mob_keys: list[str]) -> None:
    if key[0] != os.getpid():  # a forked process must leave its parent's run alone
        return
    run = _open_runs[key]
    run.users -= 1
    try:
        _hand_over(run, waiting, mob_keys)
        run.save()
    finally:
        if not run.users:
            del _open_runs[key]
            run.writer.close()
            if not run.writer.log.fights:  # so that the same program can be tried again
                run.writer.discard()
