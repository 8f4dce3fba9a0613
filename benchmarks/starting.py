"""How long the commands take to start, from a shell."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure, gladiator


def measure() -> Iterator[Figure]:
    for command in ("--help", "list"):
        yield Figure(command, statistics.median(gladiator(command)[1] for _ in range(7)), "s", at_most=0.3)
    with tempfile.TemporaryDirectory() as folder:
        for launch, limit in (("first", 30), ("later", 2)):
            arguments = ("train", "--json", "--fights", 1, "--out", Path(folder, launch))
            _, seconds = gladiator(*arguments, GLADIATOR_CACHE=str(Path(folder, "cache")))
            yield Figure(f"one headless fight, {launch} launch", seconds, "s", at_most=limit)
