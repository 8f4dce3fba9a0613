"""How Python 2 scripts use files, which `2to3` leaves alone."""

import io
import os
import pickle
from contextlib import ExitStack
from typing import Any

from .patches import replace

_fdopen, _dump, _load = os.fdopen, pickle.dump, pickle.load


def allow_old_files(undo: ExitStack) -> None:
    replace(undo, os, "fdopen", _unbuffered_text)
    replace(
        undo, pickle, "dump", lambda obj, file, *args, **kwargs: _dump(obj, _binary(file), *args, **kwargs)
    )
    replace(undo, pickle, "load", lambda file, **kwargs: _load(_binary(file), **kwargs))


def _unbuffered_text(fd: int, mode: str = "r", buffering: int = -1, *args: Any, **kwargs: Any) -> Any:
    """Malmo's samples all began with `sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 0)`."""
    if buffering == 0 and "b" not in mode:
        buffering, kwargs = 1, {"closefd": fd > 2, **kwargs}
    return _fdopen(fd, mode, buffering, *args, **kwargs)


def _binary(file: Any) -> Any:
    """Pickles were text."""
    return file.buffer if isinstance(file, io.TextIOWrapper) else file
