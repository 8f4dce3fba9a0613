"""What a user asks of a script's run."""

import sys
from pathlib import Path

import msgspec

from gladiator_engine.malmo.server.versions import LATEST

VARIABLE = "GLADIATOR_SCRIPT"  # holds them as JSON, for the script's child processes


class ScriptOptions(msgspec.Struct, frozen=True):
    rules: str | None = None
    version: str = LATEST
    seed: int | None = None
    missions: int | None = None  # after which to stop the script
    speed: float | None = None  # a multiple of real time; by default, flat out
    out: str | None = None  # a run folder
    monitor: tuple[str, bytes] | None = None  # its address and key
    python: str | None = None  # the interpreter for the script, if it is not ours
    together: bool = False  # with the user's other runs that say so
    key: str | None = None  # by which the processes of one run know each other


def command_for(script: Path, arguments: list[str], options: ScriptOptions) -> list[str]:
    """To launch it in a process of its own."""
    text = msgspec.json.encode(options).decode()
    return [sys.executable, "-P", "-m", str(__package__), text, str(script), *arguments]
