"""A sweep in its folder: the search, and then the winner and the unchanged bot again on fresh seeds."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from gladiator_engine.bots.files import bot_from_data, bot_to_toml, with_settings
from gladiator_engine.errors import GladiatorError
from gladiator_engine.plugins.registry import plugin_code
from gladiator_engine.python_agents.loading import AgentFile
from gladiator_engine.runs import folders
from gladiator_engine.runs.rivals import Rival
from gladiator_engine.runs.storage import load_json, reading, write_atomically, write_json, writing
from gladiator_engine.sweeps import records, search
from gladiator_engine.sweeps.designing import for_cores, with_trials
from gladiator_engine.sweeps.jobs import JobResult, TrialJob
from gladiator_engine.sweeps.pools import Pool
from gladiator_engine.sweeps.records import Design, Trial
from gladiator_engine.sweeps.scores import SCORES, score_named
from gladiator_engine.sweeps.search import TrialChooser, seed_for

LEAST_FRESH_SEEDS = 8
UNCHANGED = 0  # in place of a trial's number
_POLL_SECONDS = 0.1


class Sweep:
    def __init__(self, lock: folders.FolderLock, design: Design, rivals: tuple[Rival, ...]) -> None:
        self._lock, self.design, self._rivals = lock, design, rivals
        self.trials: dict[int, Trial] = {}
        self.best_bot: Path | None = None  # the winner's file, once it is written
        self.notices: list[str] = []  # what the user must be told
        self.fresh: dict[int, Trial] = {}  # the winner and UNCHANGED, once they have been scored again
        self.runs: list[Path] = []  # their training runs
        self.fresh_seeds = max(LEAST_FRESH_SEEDS, design.seeds)
        self.jobs_done = 0
        self.agent: AgentFile | None = None  # if its bot is an agent in Python, which no folder holds
        self.stopping = False
        self._running: dict[int, tuple[Trial, dict[int, JobResult]]] = {}

    @classmethod
    def create(cls, design: Design, folder: Path | None, rivals: tuple[Rival, ...] = ()) -> Self:
        folder = folder or folders.new_folder("sweep", str(design.bot["name"]))
        if (folder / records.DESIGN).exists():
            raise GladiatorError(
                f"{folder} already holds a sweep. Go on with --resume, or name another folder."
            )
        lock = folders.claim_new(folder, lambda place: records.write_design(place, design, rivals))
        return cls(lock, design, rivals)

    @classmethod
    def resume(cls, folder: Path, trials: int | None = None) -> Self:
        """Trials that failed are tried again. With more `trials` than before, it searches further."""
        design = load_json(folder / records.DESIGN, Design)
        with reading(folder / records.DESIGN):
            bot = bot_from_data(design.bot)
            score_named(design.score, design.setup.scenario())
        plugin_code(bot)
        rivals = records.read_rivals(folder, design)
        with ExitStack() as on_error:
            on_error.push(sweep := cls(folders.FolderLock(folder), design, rivals))
            done = records.read_trials(folder, design)
            sweep.trials = {number: trial for number, trial in done.items() if not trial.error}
            sweep.jobs_done = len(sweep.trials) * design.seeds
            if trials is not None and trials < max(done, default=0):
                raise GladiatorError(f"{folder} has reached trial {max(done):,}, so --trials cannot be less.")
            if sweep.trials and not (design.best_digest or "agent" in design.bot):  # version 1 kept none
                design = replace(design, best_digest=sweep._digest_if_unedited())
            sweep._redesign(design if trials is None else with_trials(design, trials))
            on_error.pop_all()
        return sweep

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    @property
    def folder(self) -> Path:
        return self._lock.folder

    def own_folder(self) -> Path:
        """Where to write. If its folder is no longer its own, the sweep first moves to a new one."""
        with writing(self.folder):
            lost = self._lock.is_lost() or not (self.folder / records.DESIGN).exists()
        if lost:
            self.notices.append(self._lock.move())
            self.runs = []
            records.write_design(self.folder, self.design, self._rivals)
            for trial in self.trials.values():
                records.write_trial(self.folder, trial)
            if self.best_bot:
                self._write_best()
        return self.folder

    @property
    def jobs(self) -> int:
        return self.design.trials * self.design.seeds + 2 * self.fresh_seeds

    def stop(self) -> None:
        """Safe in a signal handler."""
        self.stopping = True

    def ranking(self) -> list[Trial]:
        """The trials that did not fail, the best first."""
        sign = -1 if SCORES[self.design.score].higher_is_better else 1
        scored = (trial for trial in self.trials.values() if not trial.error)
        return sorted(scored, key=lambda trial: (sign * trial.mean, trial.number))

    def run(self, pool: Pool, report: Callable[[], None] = lambda: None) -> None:
        """Until it is done or stopped. `report` is called several times a second."""
        self._redesign(for_cores(self.design, pool.size))
        self._search(pool, report)
        if ranking := self.ranking():
            self._write_best()
            self._score_again(ranking[0], pool, report)
        elif not self.stopping:
            raise GladiatorError(f"Every trial failed. The first: {self.trials[1].error}")

    def _redesign(self, design: Design) -> None:
        if design != self.design:
            write_json(self.own_folder() / records.DESIGN, design)
            self.design = design

    def _search(self, pool: Pool, report: Callable[[], None]) -> None:
        chooser, ahead = TrialChooser(self.design), self.design.lag + 1
        while not self.stopping and (self._running or chooser.proposed < self.design.trials):
            with reading(self.folder / folders.TRIALS):  # Optuna refuses values that are not in the space
                trial = chooser.propose(self.trials) if len(self._running) < ahead else None
            if trial and trial.number not in self.trials:
                self._submit(pool, trial, fresh=False)
            for finished in self._collect(pool, self.design.seeds, 0 if trial else _POLL_SECONDS):
                records.write_trial(self.own_folder(), finished)
                self.trials[finished.number] = finished
            report()

    def _score_again(self, winner: Trial, pool: Pool, report: Callable[[], None]) -> None:
        """The best of many noisy scores is flattered by its luck, which fresh seeds do not share."""
        for trial in () if self.stopping else (winner, Trial(UNCHANGED, {})):
            self._submit(pool, trial, fresh=True)
        while self._running and not self.stopping:
            self.fresh |= {t.number: t for t in self._collect(pool, self.fresh_seeds, _POLL_SECONDS)}
            report()

    def _submit(self, pool: Pool, trial: Trial, *, fresh: bool) -> None:
        design, self._running[trial.number] = self.design, (trial, {})
        training, evaluation = (
            (search.FRESH_TRAINING, search.FRESH_EVALUATION)
            if fresh
            else (search.TRAINING, search.EVALUATION)
        )
        for index in range(self.fresh_seeds if fresh else design.seeds):
            job = TrialJob(
                trial=trial.number,
                index=index,
                bot=design.bot,
                overrides=trial.overrides,
                setup=design.setup,
                score=design.score,
                fights=design.fights,
                seed=seed_for(design, training, index),
                eval_fights=design.eval_fights,
                eval_seed=seed_for(design, evaluation, index),
                keep=fresh and index < LEAST_FRESH_SEEDS,
                agent=self.agent,
                rivals=self._rivals,
            )
            pool.submit(job)

    def _collect(self, pool: Pool, seeds: int, timeout: float) -> list[Trial]:
        """The trials whose last seed has now come in."""
        finished = []
        for job, result in pool.finished(timeout) if self._running else ():
            self.jobs_done += 1
            if result.files:
                self._keep_run(job, result.files)
                result.files.clear()
            trial, results = self._running[job.trial]
            results[job.index] = result
            if len(results) == seeds:
                del self._running[job.trial]
                finished.append(_scored(trial, [results[index] for index in range(seeds)]))
        return finished

    def _keep_run(self, job: TrialJob, files: dict[str, bytes]) -> None:
        name = "unchanged" if job.trial == UNCHANGED else f"trial-{job.trial}"
        folder = self.own_folder() / records.RUNS / f"{name}-seed-{job.seed}"
        if not (folder / folders.CHECKPOINT).exists():  # the user may have trained that one further
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
            for part in (folders.SETTINGS, folders.LOG, folders.CHECKPOINT):
                with write_atomically(folder / part) as file:
                    file.write(files[part])
        self.runs.append(folder)

    def _best_text(self) -> bytes:
        return bot_to_toml(
            with_settings(bot_from_data(self.design.bot), self.ranking()[0].overrides)
        ).encode()

    def _digest_if_unedited(self) -> str:
        """Of a best.toml that was written when bots had fewer settings, and has stayed as it was."""
        with suppress(OSError, ValueError, GladiatorError):
            text = (self.folder / "best.toml").read_bytes()
            data = msgspec.toml.decode(text)
            same_bot = bot_to_toml(bot_from_data(data)).encode() == self._best_text()
            if same_bot and msgspec.toml.encode(data) == text:
                return _digest(text)
        return _digest(self._best_text())

    def _write_best(self) -> None:
        """As best.toml or, if the user has edited that, as best-2.toml and so on."""
        if self.agent:  # no bot file can stand for it
            return
        folder, text = self.own_folder(), self._best_text()
        unedited = (self.design.best_digest, _digest(text))
        with reading(folder):
            paths = folders.numbered(folder, "best", ".toml")
            path = next(path for path in paths if not path.exists() or _digest(path.read_bytes()) in unedited)
        with write_atomically(path) as file:
            file.write(text)
        self.best_bot = path
        self._redesign(replace(self.design, best_digest=_digest(text)))
        if path.stem != "best":
            self.notices.append(f"Your edits to best.toml are kept. The winner is in {path}.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _scored(trial: Trial, results: list[JobResult]) -> Trial:
    error = next((result.error for result in results if result.error), None)
    scores = () if error else tuple(result.score for result in results)
    return replace(trial, scores=scores, decisions=sum(result.decisions for result in results), error=error)
