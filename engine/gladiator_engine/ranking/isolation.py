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
from typing import Self

import numpy as np

from gladiator_engine.plugins.loading import run_plugin
from gladiator_engine.ranking.jobs import Job, Played, failure, play_job
from gladiator_engine.ranking.playing import WATCHED_TICKS

_JOB, _RESULT, _STACK, _OWN = "job", "result", "stack", "own"
_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


def play_apart(job: Job) -> Played:
    with Child(job, "gladiator_engine.ranking.isolation") as child:
        child.process.wait()
        with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError):
            played: Played = pickle.loads((child.folder / _RESULT).read_bytes())
            return failure(child.explained(played.error)) if played.error else played
        return failure(child.why_it_ended())


class Child:
    """Runs a module, which begins with `enter_child`."""

    def __init__(self, job: Job, module: str, *, piped: bool = False) -> None:
        self._job, self.folder = job, Path(tempfile.mkdtemp(prefix="gladiator-"))
        (self.folder / _JOB).write_bytes(pickle.dumps(job))
        (own := self.folder / _OWN).mkdir()
        paths = [Path(one).absolute() for one in os.environ.get("PYTHONPATH", "").split(os.pathsep) if one]
        paths += [Path(str(resources.files(name))).parent for name in ("gladiator_engine", "gladiator_tui")]
        places = {"PYTHONPATH": os.pathsep.join(map(str, paths)), "TMPDIR": str(own)}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-B", "-m", module, self.folder],
            cwd=own,
            env=os.environ | _SETTINGS | places,
            stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
            stdout=subprocess.PIPE if piped else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self.process:
            self.process.kill()
            if sys.platform != "win32":
                os.killpg(self.process.pid, signal.SIGKILL)  # whatever the entry has started
        shutil.rmtree(self.folder, ignore_errors=True)

    def explained(self, error: str) -> str:
        if re.search(r"^[\w.]*MemoryError", error, re.MULTILINE):
            return f"It asked for more than {self._job.limits.gigabytes:g} GB of memory (--memory)."
        return error

    def why_it_ended(self) -> str:
        code, agent, stack = self.process.wait(), self._job.entry.agent, ""
        with suppress(FileNotFoundError):
            stack = (self.folder / _STACK).read_text(errors="replace")
        line = agent and re.search(rf'{re.escape(agent.path.name)}", line (\d+)', stack)
        place = f", at line {line[1]} of {agent.path.name}" if agent and line else ""
        if stack.startswith("Timeout"):
            return (
                f"It hung{place}: it took over {self._job.limits.seconds:g} s to start, "
                f"or to play {WATCHED_TICKS:,} ticks (--timeout)."
            )
        return f"Its process ended{place}: {signal.strsignal(-code) if code < 0 else f'exit code {code}'}."


class ChildTimer:
    """`faulthandler` works even while the entry holds the interpreter's lock, and says where it was."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder, self._seconds, self._parent = folder, seconds, os.getppid()
        self._stack = (folder / _STACK).open("w")
        faulthandler.enable(self._stack)

    def restart(self, used: float = 0.0) -> None:
        if os.getppid() != self._parent:
            self.leave()
        faulthandler.dump_traceback_later(max(0.001, self._seconds - used), exit=True, file=self._stack)

    def stop(self) -> None:
        faulthandler.cancel_dump_traceback_later()

    def leave(self) -> None:
        """When the ranking has been stopped, so that nobody else will tidy up."""
        shutil.rmtree(self._folder, ignore_errors=True)
        os._exit(1)


def enter_child(folder: Path) -> tuple[Job, ChildTimer]:
    job: Job = pickle.loads((folder / _JOB).read_bytes())
    timer = ChildTimer(folder, job.limits.seconds)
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
    for plugin in job.plugins:
        run_plugin(plugin)
    return job, timer


if __name__ == "__main__":
    (Path(sys.argv[1]) / _RESULT).write_bytes(pickle.dumps(play_job(*enter_child(Path(sys.argv[1])))))
    os._exit(0)  # without waiting for the entry's threads
