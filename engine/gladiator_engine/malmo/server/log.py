"""What the server tells its user."""

import re
from collections import deque
from collections.abc import Callable
from itertools import islice, starmap
from typing import TYPE_CHECKING, Literal, NamedTuple

from gladiator_engine.missions.findings import Level

if TYPE_CHECKING:
    from gladiator_engine.missions.mission import Mission

Kind = Level | Literal["info"]
_KEPT = 200
_NUMBER = re.compile(r"-?[0-9][0-9.e-]*")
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
        gist = _NUMBER.sub("0", text)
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
    """One agent's commands and rewards in one mission. `trace` is given a line for each."""

    def __init__(self, trace: Callable[[str], None] | None, name: str = "") -> None:
        """`name` is the agent's, where there are several."""
        self._whose = name and f"{name}: "
        self.total_reward = 0.0  # in dimension 0
        self.ticks_with_commands = 0
        # By tick, and put into words only when somebody looks.
        self._commands: deque[tuple[int, list[tuple[str, bool]]]] = deque(maxlen=_KEPT)
        self._rewards: deque[tuple[int, dict[int, float]]] = deque(maxlen=_KEPT)
        self._ticks = self._sent = self._accepted = 0
        self._trace = trace

    @property
    def commands(self) -> tuple[LoggedCommand, ...]:
        latest = ((tick, *one) for tick, commands in reversed(self._commands) for one in reversed(commands))
        return tuple(starmap(_logged_command, islice(latest, _KEPT)))[::-1]

    @property
    def rewards(self) -> tuple[LoggedReward, ...]:
        return tuple(LoggedReward(tick, _reward_text(rewards)) for tick, rewards in self._rewards)

    def note(self, rewards: dict[int, float], commands: list[tuple[str, bool]]) -> None:
        """Once a tick."""
        self._ticks += 1
        if rewards:
            self.total_reward += rewards.get(0, 0.0)
            self._rewards.append((self._ticks, rewards))
            if self._trace:
                self._trace(f"tick {self._ticks}: {self._whose}reward {_reward_text(rewards)}")
        if commands:
            self._commands.append((self._ticks, commands))
            self.ticks_with_commands, self._sent = self.ticks_with_commands + 1, self._sent + len(commands)
            for line, accepted in commands:
                self._accepted += accepted
                if self._trace:
                    text = _logged_command(self._ticks, line, accepted).text
                    self._trace(
                        f"tick {self._ticks}: {self._whose}{text}{'' if accepted else '  (not accepted)'}"
                    )

    def totals(self) -> str:
        declined = f" and {self._sent - self._accepted} not accepted" if self._sent > self._accepted else ""
        commands = f"{self._accepted} commands{declined}"
        return f"{self._whose}{self._ticks} ticks, {commands}, reward {self.total_reward:g}"


def logs_for(mission: "Mission", trace: Callable[[str], None] | None = None) -> list[MissionLog]:
    """One for each role."""
    names = [printable(node.text or "") for node in mission.root.every("AgentSection/Name")]
    return [MissionLog(trace, name if names[1:] else "") for name in names]


def _logged_command(tick: int, line: str, accepted: bool) -> LoggedCommand:
    return LoggedCommand(tick, printable(line[:_LONGEST]), accepted)


def _reward_text(rewards: dict[int, float]) -> str:
    return "  ".join(f"{value:+g}" + (f" in dimension {at}" if at else "") for at, value in rewards.items())


def summary_of(mission: "Mission") -> str:
    return printable(mission.root.findtext("About/Summary", "").strip()[:80])


def printable(text: str) -> str:
    """An agent's text must not steer the terminal."""
    return text if text.isprintable() else "".join(one if one.isprintable() else "?" for one in text)
