"""What the benchmarks share. Each has a `measure()` that yields Figures."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.yardstick import decisions_per_second

ROOT = Path(__file__).parent.parent
GLADIATOR = (sys.executable, "-m", "gladiator_tui")
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "engine")))}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value >= self.at_least
        return None if self.at_most is None else self.value <= self.at_most


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts."""
    process = psutil.Process()
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[-1:])
    try:
        yield
    finally:
        process.cpu_affinity(cores)


def against_yardstick(
    name: str, rate: Callable[[], float], at_least: float | None = None, unit: str = "steps"
) -> Figure:
    """The median of three rates, each divided by the yardstick as timed just before it on the same core."""
    with one_core():
        pairs = [(decisions_per_second(seed), rate()) for seed in range(3)]
    multiple = statistics.median(ours / yardstick for yardstick, ours in pairs)
    note = f"{statistics.median(ours for _, ours in pairs):,.0f} {unit} a second"
    return Figure(name, multiple, "× yardstick", at_least, note=note)


def rate_of(step: Callable[[], object], steps_a_call: int = 1, seconds: float = 1.0) -> float:
    step()
    calls, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        for _ in range(1 + calls // 20):
            step()
            calls += 1
    return calls * steps_a_call / elapsed


def gladiator(*arguments: object, **environment: str) -> tuple[str, float]:
    """The command's output, and the seconds that it took."""
    began = time.perf_counter()
    done = subprocess.run(
        [*GLADIATOR, *map(str, arguments)],
        env=ENVIRONMENT | environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout, time.perf_counter() - began
