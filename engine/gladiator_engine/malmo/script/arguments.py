"""MalmoPython's ArgumentParser."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RuntimeError(message)


class ArgumentParser:
    def __init__(self, title: str) -> None:
        self._parser = _Parser(
            usage=argparse.SUPPRESS, description=title, add_help=False, conflict_handler="resolve"
        )
        self._values: dict[str, Any] = {}

    def addOptionalIntArgument(self, name: str, description: str, default: int) -> None:
        self._add(name, description, type=int, default=default)

    def addOptionalFloatArgument(self, name: str, description: str, default: float) -> None:
        self._add(name, description, type=float, default=float(default))

    def addOptionalStringArgument(self, name: str, description: str, default: str) -> None:
        self._add(name, description, default=default)

    def addOptionalFlag(self, name: str, description: str) -> None:
        self._add(name, description, action="store_true", default=argparse.SUPPRESS)

    def parse(self, words: Sequence[str]) -> None:
        values, others = self._parser.parse_known_args(list(words)[1:])
        if unknown := [word for word in others if word.startswith("-") and word.strip("-")]:
            raise RuntimeError(f"unrecognised option {unknown[0]!r}")
        self._values = vars(values)

    def receivedArgument(self, name: str) -> bool:
        return name in self._values

    def getStringArgument(self, name: str) -> Any:
        if name not in self._values:
            raise RuntimeError(f"There is no argument {name!r}. Add it, and then call parse.")
        return self._values[name]

    getIntArgument = getFloatArgument = getStringArgument

    def getUsage(self) -> str:
        return self._parser.format_help()

    def _add(self, name: str, description: str, **how: Any) -> None:
        """`name` may be "long,s"."""
        long, _, short = name.partition(",")
        flags = [f"--{long}", *[f"-{short}"] * bool(short)]
        self._parser.add_argument(*flags, dest=long, help=description.replace("%", "%%"), **how)
