"""A job that runs an entry's code gets a new process and a folder of its own. This is no sandbox."""

import faulthandler
import os
import pickle
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import resources
from pathlib import Path

import numpy as np

from gladiator_engine.fights.simulation import play
from gladiator_engine.ranking.jobs import WATCHED_TICKS, Job, Played, failure, play_job
from gladiator_engine.sweeps.pools import Work

_JOB, _RESULT, _STACK, _OWN = "job", "result", "stack", "own"
_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


def attempt(job: Job) -> Played:
    if not (job.entry.agent or job.plugins):
        return play_job(job)
    with tempfile.TemporaryDirectory(prefix="gladiator-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / _JOB).write_bytes(pickle.dumps(job))
        (folder / _OWN).mkdir()
        code = _run_child(folder)
        with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):
            played: Played = pickle.loads((folder / _RESULT).read_bytes())
            if re.search(r"^[\w.]*MemoryError", played.error or "", re.MULTILINE):
                return failure(f"It asked for more than {job.limits.gigabytes:g} GB of memory (--memory).")
            return played
        stack = (folder / _STACK).read_text(errors="replace") if (folder / _STACK).exists() else ""
    return failure(_why_it_ended(job, code, stack))


WORK = Work(attempt, failure)


def _run_child(folder: Path) -> int:
    ours = [str(Path(str(resources.files(name))).parent) for name in ("gladiator_engine", "gladiator_tui")]
    theirs = [str(Path(one).absolute()) for one in os.environ.get("PYTHONPATH", "").split(os.pathsep) if one]
    places = {"PYTHONPATH": os.pathsep.join(theirs + ours), "TMPDIR": str(folder / _OWN)}
    child = subprocess.Popen(
        [sys.executable, "-P", "-B", "-m", __name__, folder],
        cwd=folder / _OWN,
        env=os.environ | _SETTINGS | places,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return child.wait()
    finally:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)  # whatever the entry has started


def _why_it_ended(job: Job, code: int, stack: str) -> str:
    name = job.entry.agent.path.name if job.entry.agent else ""
    line = name and re.search(rf'{re.escape(name)}", line (\d+)', stack)
    place = f", at line {line[1]} of {name}" if line else ""
    if stack.startswith("Timeout"):
        return (
            f"It hung{place}: it took over {job.limits.seconds:g} s to start, "
            f"or to play {WATCHED_TICKS:,} ticks (--timeout)."
        )
    return f"Its process ended{place}: {signal.strsignal(-code) if code < 0 else f'exit code {code}'}."


class _Timer:
    """`faulthandler` works even while the entry holds the interpreter's lock, and says where it was."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder, self._seconds, self._parent = folder, seconds, os.getppid()
        self._stack = (folder / _STACK).open("w")
        faulthandler.enable(self._stack)

    def restart(self) -> None:
        if os.getppid() != self._parent:  # the ranking was stopped
            shutil.rmtree(self._folder, ignore_errors=True)
            os._exit(1)
        faulthandler.dump_traceback_later(self._seconds, exit=True, file=self._stack)

    def stop(self) -> None:
        faulthandler.cancel_dump_traceback_later()


def _child(folder: Path) -> None:
    job: Job = pickle.loads((folder / _JOB).read_bytes())
    timer = _Timer(folder, job.limits.seconds)
    play.prepare()
    for name, content in job.entry.files.items():
        Path(name).write_bytes(content)
    seed = job.terms.seed_for("code", job.mission, job.index) % 2**32
    random.seed(seed)
    np.random.seed(seed)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (int(job.limits.gigabytes * 2**30),) * 2)
    timer.restart()
    (folder / _RESULT).write_bytes(pickle.dumps(play_job(job, timer)))
    os._exit(0)  # without waiting for the entry's threads


if __name__ == "__main__":
    _child(Path(sys.argv[1]))
