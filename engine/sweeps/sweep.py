"""A sweep in its folder: the search, and then the winner and the unchanged bot again on fresh seeds."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from filelock import BaseFileLock
from msgspec.structs import replace

from engine.bots.files import bot_from_data, bot_to_toml, with_settings
from engine.errors import GladiatorError
from engine.runs import folders
from engine.runs.storage import reading, write_atomically, writing
from engine.sweeps import records, search
from engine.sweeps.designing import for_cores, with_trials
from engine.sweeps.jobs import Job, Outcome
from engine.sweeps.pools import Pool
from engine.sweeps.records import Design, Trial
from engine.sweeps.scores import SCORES, score_named
from engine.sweeps.search import Search, seed_for

LEAST_FRESH_SEEDS = 8
UNCHANGED = 0  # in place of a trial's number
_POLL_SECONDS = 0.1


class Sweep:
    def __init__(self, folder: Path, lock: BaseFileLock, design: Design, trials: dict[int, Trial]) -> None:
        self.folder, self._lock, self.design, self.trials = folder, lock, design, trials
        self.fresh: dict[int, Trial] = {}  # the winner and UNCHANGED, once they have been scored again
        self.runs: list[Path] = []  # their training runs
        self.fresh_seeds = max(LEAST_FRESH_SEEDS, design.seeds)
        self.jobs_done = len(trials) * design.seeds
        self.stopping = False
        self._running: dict[int, tuple[Trial, dict[int, Outcome]]] = {}

    @classmethod
    def create(cls, design: Design, folder: Path | None) -> Self:
        folder = folder or folders.new_folder("sweep", str(design.bot["name"]))
        if (folder / records.DESIGN).exists():
            raise GladiatorError(
                f"{folder} already holds a sweep. Go on with --resume, or name another folder."
            )
        lock = folders.claim_new(folder, lambda place: records.write_design(place, design))
        return cls(folder, lock, design, {})

    @classmethod
    def resume(cls, folder: Path, trials: int | None = None) -> Self:
        """Trials that failed are tried again. With more `trials` than before, it searches further."""
        design = records.read_design(folder)
        with reading(folder / records.DESIGN):
            bot_from_data(design.bot)
            score_named(design.score, design.setup.scenario())
        lock = folders.claim(folder)
        done = records.read_trials(folder, design)
        if trials is not None:
            design = with_trials(design, max([trials, *done]))
            records.write_design(folder, design)
        return cls(folder, lock, design, {number: trial for number, trial in done.items() if not trial.error})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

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
        if (design := for_cores(self.design, pool.size)) != self.design:
            records.write_design(self.folder, design)
            self.design = design
        self._search(pool, report)
        if ranking := self.ranking():
            self._write_best(ranking[0])
            self._score_again(ranking[0], pool, report)
        elif not self.stopping:
            raise GladiatorError(f"Every trial failed. The first: {self.trials[1].error}")

    def _search(self, pool: Pool, report: Callable[[], None]) -> None:
        chooser, ahead = Search(self.design), self.design.lag + 1
        while not self.stopping and (self._running or chooser.proposed < self.design.trials):
            with reading(self.folder / records.TRIALS):  # Optuna refuses values that are not in the space
                trial = chooser.propose(self.trials) if len(self._running) < ahead else None
            if trial and trial.number not in self.trials:
                self._submit(pool, trial, fresh=False)
            for finished in self._collect(pool, self.design.seeds, 0 if trial else _POLL_SECONDS):
                records.write_trial(self.folder, finished)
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
            job = Job(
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
            )
            pool.submit(job)

    def _collect(self, pool: Pool, seeds: int, timeout: float) -> list[Trial]:
        """The trials whose last seed has now come in."""
        finished = []
        for job, outcome in pool.finished(timeout) if self._running else ():
            self.jobs_done += 1
            if outcome.files:
                self._keep_run(job, outcome.files)
                outcome.files.clear()
            trial, outcomes = self._running[job.trial]
            outcomes[job.index] = outcome
            if len(outcomes) == seeds:
                del self._running[job.trial]
                finished.append(_scored(trial, [outcomes[index] for index in range(seeds)]))
        return finished

    def _keep_run(self, job: Job, files: dict[str, bytes]) -> None:
        name = "unchanged" if job.trial == UNCHANGED else f"trial-{job.trial}"
        folder = self.folder / records.RUNS / f"{name}-seed-{job.seed}"
        if not (folder / folders.CHECKPOINT).exists():  # the user may have trained that one further
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
            for part in (folders.SETTINGS, folders.LOG, folders.CHECKPOINT):
                with write_atomically(folder / part) as file:
                    file.write(files[part])
        self.runs.append(folder)

    def _write_best(self, winner: Trial) -> None:
        bot = with_settings(bot_from_data(self.design.bot), winner.overrides)
        with write_atomically(self.folder / records.BEST_BOT) as file:
            file.write(bot_to_toml(bot).encode())


def _scored(trial: Trial, outcomes: list[Outcome]) -> Trial:
    error = next((outcome.error for outcome in outcomes if outcome.error), None)
    scores = () if error else tuple(outcome.score for outcome in outcomes)
    return replace(
        trial, scores=scores, decisions=sum(outcome.decisions for outcome in outcomes), error=error
    )
