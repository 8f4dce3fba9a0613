"""What ten times as many fights cost, in the commands that read or play a whole run."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Figure, gladiator
from gladiator_engine.fights.simulation import play
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.live.worker import Worker
from gladiator_engine.runs.run import Run

SMALL, LARGE = 100_000, 1_000_000


def measure() -> Iterator[Figure]:
    play.prepare()
    with tempfile.TemporaryDirectory() as folder:
        runs, page = (
            {fights: Path(folder, str(fights)) for fights in (SMALL, LARGE)},
            Path(folder, "page.html"),
        )
        for fights, run in runs.items():
            gladiator("train", "--json", "--seed", 1, "--fights", fights, "--out", run)
        timers: dict[str, Callable[[int], float]] = {
            "eval": lambda fights: gladiator("eval", runs[SMALL], "--seed", 2, "--fights", fights)[1],
            "export": lambda fights: gladiator("export", runs[fights])[1],
            "report": lambda fights: gladiator("report", runs[fights], "--out", page)[1],
            "opening a run in the monitor": lambda fights: min(_open_shown(runs[fights]) for _ in range(3)),
            "--resume": lambda fights: gladiator("train", "--json", "--resume", runs[fights], "--fights", 1)[
                1
            ],
        }
        for name, seconds in timers.items():
            small, large = seconds(SMALL), seconds(LARGE)
            note = f"{small:.2f} s, then {large:.2f} s"
            yield Figure(
                f"{name}, a million fights against 100,000", large / small, "×", at_most=12, note=note
            )
            if name == "report":
                yield Figure("report of a million fights", large, "s", at_most=10)
                yield Figure("its page", page.stat().st_size / 1e6, "MB", at_most=5)


def _open_shown(folder: Path) -> float:
    """Seconds until the monitor's worker has the run's whole history ready to draw."""
    began, ready = time.perf_counter(), []
    worker = Worker(Run.resume(folder, explain=True), paused=True, shown=True)

    def stop_when_ready(snapshot: RunSnapshot) -> None:
        if snapshot.phase != "compiling" and snapshot.history.last_fight == snapshot.fights_done:
            ready.append(time.perf_counter())
            worker.stop()

    worker.work(stop_when_ready)
    return ready[0] - began
