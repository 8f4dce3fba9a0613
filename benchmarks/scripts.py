"""How fast `gladiator run` plays a Malmo script, and how soon the script sees its first observation."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import ENVIRONMENT, GLADIATOR, Figure, one_core

SCRIPT = Path(__file__).with_name("malmo_script.py")
MISSIONS = 100


def _run(missions: int, *options: str) -> tuple[float, float]:
    """The seconds to the first observation, and the multiple of real time from there on."""
    command = [*GLADIATOR, "run", "--headless", *options, str(SCRIPT), str(missions)]
    began = time.perf_counter()
    with subprocess.Popen(
        command, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as script:
        assert script.stdout and script.stdout.readline()
        first = time.perf_counter()
        game_seconds = float(script.stdout.readline())
        return first - began, game_seconds / (time.perf_counter() - first)


def measure() -> Iterator[Figure]:
    _run(1)  # which compiles
    for name, options in (("", ()), (", with --seed", ("--seed", "1"))):
        seconds = statistics.median(_run(1, *options)[0] for _ in range(5))
        yield Figure(f"a script's first observation{name}", seconds, "s", at_most=2)
    with one_core():
        speed = statistics.median(_run(MISSIONS, "--seed", "1")[1] for _ in range(3))
    note = f"{MISSIONS} missions of 30 s, with their starts"
    yield Figure("a script that sleeps 100 ms a step", speed, "× real time", at_least=500, note=note)
