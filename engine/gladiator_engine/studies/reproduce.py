"""Runs every experiment of both studies over many seeds, on all cores."""

import time
from collections.abc import Callable
from multiprocessing.pool import ThreadPool

import numpy as np
from msgspec import Struct

from gladiator_engine.fights.results import Results
from gladiator_engine.studies import experiments
from gladiator_engine.studies.findings import AsReported, AsRun, findings_as_reported, findings_as_run
from gladiator_engine.studies.published import RULES

AS_RUN_SEEDS = 2  # times as many: their bands need more seeds than a mean does, and they cost little


class Reproduction(Struct, frozen=True):
    rules: str
    seed: int  # the first
    seconds: float
    as_reported: AsReported
    as_run: AsRun


def reproduce(seed: int, seeds: int, long: bool, progress: Callable[[float], None]) -> Reproduction:
    """The results do not depend on the number of cores. `progress` is told the share done."""
    started = time.monotonic()
    parts = ((experiments.as_reported(long), 1), (experiments.as_run(), AS_RUN_SEEDS))
    fights: list[dict[str, list[Results]]] = [{name: [] for name in named} for named, _ in parts]
    jobs = [  # seed by seed, so that the progress is even
        (experiment, seed + number * times + extra, found[name])
        for number in range(seeds)
        for (named, times), found in zip(parts, fights, strict=True)
        for name, experiment in named.items()
        for extra in range(times)
    ]
    with ThreadPool() as pool:  # unlike an executor's, its threads do not hold up Ctrl+C
        for done, results in enumerate(pool.imap(lambda job: job[0](job[1]), jobs)):
            jobs[done][2].append(results)
            progress((done + 1) / len(jobs))
    reported, run = ({name: np.stack(by_seed) for name, by_seed in found.items()} for found in fights)
    seconds = round(time.monotonic() - started, 2)
    return Reproduction(RULES, seed, seconds, findings_as_reported(reported), findings_as_run(run))
