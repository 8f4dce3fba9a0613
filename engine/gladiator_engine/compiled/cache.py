"""Where machine code is kept between launches, and how it gets there."""

import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

Progress = Callable[[float], None]  # told the share done, about ten times a second

_ENGINE = Path(__file__).parent.parent
# Compiled code imports only leftwards.
_LAYERS = ("compiled", "game", "sim", "bots", "agents", "fights", "pictures")
_POLL_SECONDS = 0.1


def cache_folder(name: str) -> Path:
    """For the entry or the module with that full name. An edit to a later layer leaves it as it is."""
    package = name.removeprefix(f"{_ENGINE.name}.").partition(".")[0]
    return _folder_of(_LAYERS[: _LAYERS.index(package) + 1] if package in _LAYERS else (*_LAYERS, package))


@cache
def _folder_of(packages: tuple[str, ...]) -> Path:
    """Numba notices an edit only in a function's own file, so the folder is named after all that it uses."""
    from llvmlite.binding import get_host_cpu_name  # a classroom's machines may share one home folder

    settings = sys.version, get_host_cpu_name(), os.environ.get("NUMBA_BOUNDSCHECK")
    digest = hashlib.sha256(repr(settings).encode())
    sources = [path for name in packages for path in sorted((_ENGINE / name).rglob("*.py"))]
    numba = find_spec("numba")
    assert numba and numba.origin
    for path in (*sources, Path(numba.origin).with_name("_version.py")):
        digest.update(path.read_bytes())
    root = os.environ.get("GLADIATOR_CACHE") or user_cache_path("gladiator", appauthor=False)
    return Path(root) / digest.hexdigest()[:16]


def fill_cache(entries: Mapping[str, int], progress: Progress) -> None:
    """Compile entries, given by name with their number of kernels, in a child process for each layer.

    A child can be stopped at any moment, and takes its memory with it. Whatever goes wrong here shows
    again, with its reason, when the caller compiles for itself.
    """
    if not (missing := [name for name in entries if not _file_of(name, "done").exists()]):
        return
    from filelock import FileLock, Timeout

    def wait() -> None:
        done = sum(min(entries[name], _file_of(name, "tally").stat().st_size) for name in missing)
        progress(0.95 * done / max(1, sum(entries[name] for name in missing)))
        time.sleep(_POLL_SECONDS)

    with suppress(OSError):
        for name in missing:
            cache_folder(name).mkdir(parents=True, exist_ok=True)
            _file_of(name, "tally").touch()
        while True:
            try:
                with ExitStack() as locks:
                    for name in missing:
                        locks.enter_context(FileLock(_file_of(name, "lock"), blocking=False))
                    _compile_in_children([one for one in missing if not _file_of(one, "done").exists()], wait)
                    return
            except Timeout:  # another launch is compiling one of them
                wait()


def count_kernel(name: str) -> None:
    """Tell the launch that waits for an entry that one more of its kernels is done."""
    with _file_of(name, "tally").open("ab") as file:
        file.write(b".")


def _file_of(name: str, suffix: str) -> Path:
    return cache_folder(name) / f"{name}.{suffix}"


def _compile_in_children(names: list[str], wait: Callable[[], None]) -> None:
    command = [sys.executable, "-P", "-m", f"{__package__}.backend"]
    environment = os.environ | {"PYTHONPATH": str(_ENGINE.parent)}
    silent = subprocess.DEVNULL
    children: dict[subprocess.Popen[bytes], list[str]] = {}
    try:
        for folder in dict.fromkeys(map(cache_folder, names)):
            own = [name for name in names if cache_folder(name) == folder]
            for name in own:
                _file_of(name, "tally").write_bytes(b"")
            child = subprocess.Popen(
                command + own, stdin=silent, stdout=silent, stderr=silent, env=environment
            )
            children[child] = own
        while any(child.poll() is None for child in children):
            wait()
        if any(child.returncode for child in children):
            wait()  # Ctrl+C reaches the children too, and the caller must get its chance to give up
    finally:
        for child, own in children.items():
            child.kill()
            if child.wait() == 0:
                for name in own:
                    _file_of(name, "done").touch()
