"""Agents in Python: one that does nothing, and Double Q-learning with and without the screen."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import ROOT, Figure, against_yardstick
from benchmarks.monitor import FIGHTING, answer_times, flat_out
from benchmarks.terminal import Terminal
from benchmarks.training import decisions_a_second

LEARNER = ("--bot", ROOT / "examples/double_q.py")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        idle = Path(name) / "idle.py"
        idle.write_text("def act(observation):\n    return 0, 0\n")
        yield against_yardstick(
            "train: a Python agent that does nothing",
            lambda: decisions_a_second(5000, "--bot", idle),
            1.5,
            "decisions",
        )
        yield against_yardstick(
            "train: Double Q-learning", lambda: decisions_a_second(300, *LEARNER), unit="decisions"
        )
        yield from flat_out(Path(name), "Double Q-learning", LEARNER, 500, at_least=80)
        options = ("--set", "epsilon=0.2", "--speed", "max")  # the epsilon that `answer_times` starts from
        with Terminal("train", *LEARNER, *options, folder=Path(name)) as terminal:
            terminal.wait_for(FIGHTING)
            answer = statistics.median(answer_times(terminal))
        yield Figure("key answered flat out, Double Q-learning", answer, "ms", at_most=50)
