"""What a sweep's folder holds: its design, its opponents, and a file for each finished trial."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from gladiator_engine.runs.folders import SWEEP, TRIALS
from gladiator_engine.runs.policies import load_policy, save_policy
from gladiator_engine.runs.rivals import SELF, Rival, rival_member
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.storage import load_json, reading, write_json, writing
from gladiator_engine.runs.summaries import Interval, mean_interval
from gladiator_engine.sweeps.space import Axis

DESIGN, RUNS, PAGE = SWEEP, "runs", "report.html"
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
    best_digest: str = ""  # of the winner's bot file as it was last written, to tell if it has been edited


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


def write_design(folder: Path, design: Design, rivals: Sequence[Rival]) -> None:
    """With a copy of each opponent, so that later trials meet the same."""
    for index, rival in enumerate(rivals):
        if rival.saved:
            with writing(path := folder / rival_member(index)):
                path.parent.mkdir(exist_ok=True)
            save_policy(path, rival.saved)
    write_json(folder / DESIGN, design)


def read_rivals(folder: Path, design: Design) -> tuple[Rival, ...]:
    return tuple(
        Rival(name, None if name == SELF else load_policy(folder / rival_member(index)))
        for index, name in enumerate(design.setup.versus)
    )


def write_trial(folder: Path, trial: Trial) -> None:
    with writing(folder / TRIALS):
        (folder / TRIALS).mkdir(exist_ok=True)
    write_json(folder / TRIALS / f"{trial.number}.json", trial)


def read_trials(folder: Path, design: Design) -> dict[int, Trial]:
    trials, keys = {}, [axis.key for axis in design.axes]
    for path in (folder / TRIALS).glob("[0-9]*.json"):
        trial = load_json(path, Trial)
        with reading(path):
            if list(trial.settings) != keys or not (trial.error or len(trial.scores) == design.seeds):
                raise ValueError("it is not a trial of this sweep")
        trials[trial.number] = trial
    return trials
