"""What the server tells its user."""

import re
from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from engine.missions.findings import Level

Kind = Level | Literal["info"]
_KEPT = 200
_MOST_REMEMBERED = 1000


class Entry(NamedTuple):
    kind: Kind
    text: str


class Journal:
    def __init__(self, listener: Callable[[Entry], None] = lambda entry: None) -> None:
        self.entries: deque[Entry] = deque(maxlen=_KEPT)
        self._listener = listener
        self._said: set[str] = set()

    def say(self, kind: Kind, text: str) -> None:
        self.entries.append(entry := Entry(kind, printable(text)))
        self._listener(entry)

    def say_once(self, kind: Kind, text: str) -> None:
        """For what a script repeats on every tick or in every mission. Numbers do not make a message new."""
        gist = re.sub(r"-?[0-9][0-9.]*", "0", text)
        if gist not in self._said:
            if len(self._said) == _MOST_REMEMBERED:
                self._said.clear()
            self._said.add(gist)
            self.say(kind, text)


def printable(text: str) -> str:
    """An agent's text must not steer the terminal."""
    return text if text.isprintable() else "".join(one if one.isprintable() else "?" for one in text)
