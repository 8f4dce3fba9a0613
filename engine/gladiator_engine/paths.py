"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. `Path.expanduser` would raise for a name such as `~draft.xml`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
