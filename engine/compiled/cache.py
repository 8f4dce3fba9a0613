"""Where machine code is kept between launches, and how it gets there."""

import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

Progress = Callable[[float], None]  # told the share done, about ten times a second

_ENGINE = Path(__file__).parent.parent
_COMPILED_PACKAGES = ("compiled", "game", "sim", "bots", "fights")
_POLL_SECONDS = 0.1


@cache
def cache_folder() -> Path:
    """Numba notices an edit only in a function's own file, so the folder is named after all of them."""
    digest = hashlib.sha256(f"{sys.version} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode())
    sources = [path for name in _COMPILED_PACKAGES for path in sorted((_ENGINE / name).rglob("*.py"))]
    numba = find_spec("numba")
    assert numba and numba.origin
    for path in (*sources, Path(numba.origin).with_name("_version.py")):
        digest.update(path.read_bytes())
    root = os.environ.get("GLADIATOR_CACHE") or user_cache_path("gladiator", appauthor=False)
    return Path(root) / digest.hexdigest()[:16]


def fill_cache(function: Callable[..., Any], kernels: int, progress: Progress) -> None:
    """Compile an entry in a child process, which can be stopped at any moment and takes its memory with it.

    Whatever goes wrong here shows again, with its reason, when the caller compiles for itself.
    """
    name = f"{function.__module__}.{function.__name__}"
    done, tally = cache_folder() / f"{name}.done", cache_folder() / f"{name}.tally"
    if done.exists():
        return

    def wait() -> None:
        progress(0.95 * min(1.0, tally.stat().st_size / kernels))
        time.sleep(_POLL_SECONDS)

    from filelock import FileLock, Timeout

    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        tally.touch()
        while not done.exists():
            try:
                with FileLock(cache_folder() / f"{name}.lock", blocking=False):
                    if not done.exists() and _compile_in_child(name, tally, wait):
                        done.touch()
                    return
            except Timeout:  # another launch is compiling it
                wait()


def _compile_in_child(name: str, tally: Path, wait: Callable[[], None]) -> bool:
    command = [sys.executable, "-P", "-m", "engine.compiled.backend", name]
    environment = os.environ | {"PYTHONPATH": str(_ENGINE.parent)}
    with tally.open("wb") as marks:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=marks, stderr=subprocess.DEVNULL, env=environment
        )
        try:
            while child.poll() is None:
                wait()
            if child.returncode != 0:
                wait()  # Ctrl+C reaches the child too, and the caller must get its chance to give up
        finally:
            child.kill()
            child.wait()
    return child.returncode == 0
