"""How well a sweep uses the cores. This takes about five minutes."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measuring import Figure, gladiator, one_core
from gladiator_engine.studies.published import ARENA_FIGHTS

WHOLE_RUN = ("--bot", "gladiator-2017", "--fights", ARENA_FIGHTS, "--json")
RUNS, FEWER_RUNS, SEEDS = 1000, 100, 4


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        with one_core():
            trainings = (("train", *WHOLE_RUN, "--seed", n, "--out", Path(folder, str(n))) for n in range(8))
            plain = [json.loads(gladiator(*words)[0]) for words in trainings]
            on_one, _ = _sweep(Path(folder, "one"), FEWER_RUNS, cores=1)
        on_two, _ = _sweep(Path(folder, "two"), FEWER_RUNS, cores=2)
        whole, seconds = _sweep(Path(folder, "whole"), RUNS, cores=2)
    per_core = whole["decisions"] / seconds / 2
    training = sum(run["decisions"] for run in plain) / sum(run["seconds"] for run in plain)
    gain, note = on_one["seconds"] / on_two["seconds"], f"{FEWER_RUNS} runs, from the first to the last"
    yield Figure("sweep on two cores against one", gain, "×", at_least=1.8, note=note)
    yield Figure(
        f"sweep of {RUNS:,} gladiator-2017 runs, each core against plain training",
        100 * per_core / training,
        "%",
        at_least=80,
        note=f"{per_core:,.0f} against {training:,.0f} decisions a second, greedy ones included",
    )


def _sweep(folder: Path, runs: int, cores: int) -> tuple[dict[str, Any], float]:
    """Its summary, and the seconds of the whole command."""
    space = ("alpha=0.1..0.3", "gamma=0.85..0.95", "--trials", runs // SEEDS, "--seeds", SEEDS)
    output, seconds = gladiator("sweep", *space, *WHOLE_RUN, "--seed", 1, "--jobs", cores, "--out", folder)
    return json.loads(output), seconds
