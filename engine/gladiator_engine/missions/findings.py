"""What there is to say about a mission file, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from gladiator_engine.errors import GladiatorError

# error: Malmo would refuse it too. refused: the fight would be wrong in the simulator.
# ignored: the simulator runs without it. trap: it runs, but not as its author meant.
Level = Literal["error", "refused", "ignored", "trap"]
# Whom it concerns. A script's run leaves out what is for bots, and what it finds out by itself as it goes
# ("check"). Malmo 0.21 and 0.22 lack the habits that only "new scripts" meet.
Audience = Literal["all", "bots", "check", "new scripts"]


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    column: int
    level: Level
    text: str
    concerns: Audience = "all"

    @property
    def fatal(self) -> bool:
        return self.level in ("error", "refused")

    def describe(self, file: str) -> str:
        return f"{file}:{self.line}:{self.column}: {self.level}: {self.text}"


class MissionError(GladiatorError):
    """The mission cannot be run. The message is the first reason, and `findings` has them all."""

    def __init__(self, file: str, findings: Iterable[Finding]) -> None:
        self.findings = sorted(findings)
        first, *others = (finding for finding in self.findings if finding.fatal)
        more = f" `gladiator check` lists {len(others)} more." if others else ""
        super().__init__(first.describe(file) + more)
