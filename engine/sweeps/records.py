"""What a sweep's folder holds: its design, and a file for each finished trial."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.runs.folders import SWEEP
from engine.runs.setup import Setup
from engine.runs.storage import MAX_JSON_BYTES, decode, encode, reading, write_atomically, writing
from engine.runs.summaries import Interval, mean_interval
from engine.sweeps.space import Axis

DESIGN, TRIALS, RUNS, BEST_BOT, PAGE = SWEEP, "trials", "runs", "best.toml", "report.html"
MAX_TRIALS, MAX_SEEDS = 100_000, 1000

Positive = Annotated[int, Meta(ge=1, le=10**15)]


class Design(Struct, frozen=True):
    bot: dict[str, Any]
    setup: Setup
    axes: Annotated[tuple[Axis, ...], Meta(min_length=1)]
    score: str
    seed: Annotated[int, Meta(ge=0)]
    trials: Annotated[int, Meta(ge=1, le=MAX_TRIALS)]
    seeds: Annotated[int, Meta(ge=1, le=MAX_SEEDS)]  # for each trial
    fights: Positive  # of training, for each seed
    eval_fights: Positive
    lag: Positive  # a trial is chosen without the scores of this many before it, which may still be running


class Trial(Struct, frozen=True):
    number: int  # from 1
    settings: dict[str, str]
    scores: tuple[float, ...] = ()  # one for each seed
    decisions: int = 0  # in training and evaluation
    error: str | None = None

    @property
    def overrides(self) -> list[str]:
        return [f"{key}={value}" for key, value in self.settings.items()]

    @property
    def mean(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def interval(self) -> Interval | None:
        return mean_interval(self.scores)


def write_design(folder: Path, design: Design) -> None:
    with write_atomically(folder / DESIGN) as file:
        file.write(encode(design))


def read_design(folder: Path) -> Design:
    with reading(folder / DESIGN), (folder / DESIGN).open("rb") as file:
        return decode(file.read(MAX_JSON_BYTES), Design)


def write_trial(folder: Path, trial: Trial) -> None:
    with writing(folder / TRIALS):
        (folder / TRIALS).mkdir(exist_ok=True)
    with write_atomically(folder / TRIALS / f"{trial.number}.json") as file:
        file.write(encode(trial))


def read_trials(folder: Path, design: Design) -> dict[int, Trial]:
    trials, keys = {}, [axis.key for axis in design.axes]
    for path in (folder / TRIALS).glob("[0-9]*.json"):
        with reading(path), path.open("rb") as file:
            trial = decode(file.read(MAX_JSON_BYTES), Trial)
            if list(trial.settings) != keys or not (trial.error or len(trial.scores) == design.seeds):
                raise ValueError("it is not a trial of this sweep")
        trials[trial.number] = trial
    return trials
