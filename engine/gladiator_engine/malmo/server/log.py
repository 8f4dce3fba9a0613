"""What the server tells its user."""

import re
from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from gladiator_engine.missions.findings import Level

Kind = Level | Literal["info"]
_KEPT = 200
_LONGEST = 300
_MOST_REMEMBERED = 1000


class LogEntry(NamedTuple):
    kind: Kind
    text: str


class Log:
    def __init__(self, listener: Callable[[LogEntry], None] = lambda entry: None) -> None:
        self.entries: deque[LogEntry] = deque(maxlen=_KEPT)
        self.notes: deque[LogEntry] = deque(maxlen=_KEPT)  # all but info, which would crowd them out
        self._listener = listener
        self._seen: set[str] = set()

    def add(self, kind: Kind, text: str) -> None:
        self.entries.append(entry := LogEntry(kind, printable(text)))
        if kind != "info":
            self.notes.append(entry)
        self._listener(entry)

    def add_once(self, kind: Kind, text: str) -> None:
        """For what a script repeats on every tick or in every mission. Numbers do not make a message new."""
        gist = re.sub(r"-?[0-9][0-9.]*", "0", text)
        if gist not in self._seen:
            if len(self._seen) == _MOST_REMEMBERED:
                self._seen.clear()
            self._seen.add(gist)
            self.add(kind, text)


class LoggedCommand(NamedTuple):
    tick: int
    text: str
    accepted: bool


class LoggedReward(NamedTuple):
    tick: int
    text: str


class MissionLog:
    """The commands and rewards of one mission. `trace` is given a line for each."""

    def __init__(self, trace: Callable[[str], None] | None) -> None:
        self.commands: deque[LoggedCommand] = deque(maxlen=_KEPT)
        self.rewards: deque[LoggedReward] = deque(maxlen=_KEPT)
        self.total_reward = 0.0  # in dimension 0
        self._ticks = self._accepted = self._declined = 0
        self._trace = trace

    def note(self, rewards: dict[int, float], commands: list[tuple[str, bool]]) -> None:
        """Once a tick."""
        self._ticks += 1
        if rewards:
            self.total_reward += rewards.get(0, 0.0)
            text = "  ".join(
                f"{value:+g}" + (f" in dimension {at}" if at else "") for at, value in rewards.items()
            )
            self.rewards.append(LoggedReward(self._ticks, text))
            if self._trace:
                self._trace(f"tick {self._ticks}: reward {text}")
        for line, accepted in commands:
            self.commands.append(command := LoggedCommand(self._ticks, printable(line[:_LONGEST]), accepted))
            self._accepted, self._declined = self._accepted + accepted, self._declined + (not accepted)
            if self._trace:
                self._trace(f"tick {self._ticks}: {command.text}{'' if accepted else '  (not accepted)'}")

    def totals(self) -> str:
        declined = f" and {self._declined} not accepted" if self._declined else ""
        return f"{self._ticks} ticks, {self._accepted} commands{declined}, reward {self.total_reward:g}"


def printable(text: str) -> str:
    """An agent's text must not steer the terminal."""
    return text if text.isprintable() else "".join(one if one.isprintable() else "?" for one in text)
