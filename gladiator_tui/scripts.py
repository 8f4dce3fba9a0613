"""Malmo scripts on the simulator, from a notebook or a test."""

from typing import Self

from gladiator_engine.malmo.script.installing import install
from gladiator_engine.malmo.script.options import ScriptOptions
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.malmo.server.log import Log, LogEntry
from gladiator_engine.malmo.server.versions import LATEST
from gladiator_tui.terminal import tell


class SimulatedMalmo:
    """It lasts until `close`, the end of its `with` block, or the next `simulate_malmo`."""

    def __init__(self, run: ScriptRun) -> None:
        self._run, self._undo = run, install(run)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Malmo {self._run.options.version} on the simulator, seed {self.seed}>"

    @property
    def seed(self) -> int:
        return self._run.seed

    @property
    def missions(self) -> int:
        """How many have ended."""
        return self._run.ended

    @property
    def notes(self) -> list[str]:
        """What the code needed and did not get, or may not have meant."""
        return [f"{kind}: {text}" for kind, text in self._run.log.notes]

    def close(self) -> None:
        self._undo.close()


def simulate_malmo(
    *, seed: int | None = None, rules: str | None = None, malmo_version: str = LATEST
) -> SimulatedMalmo:
    """Make `import MalmoPython` give the simulator, and put your code's sleeps and clocks on game time."""
    return SimulatedMalmo(ScriptRun(ScriptOptions(rules, str(malmo_version), seed), Log(_warn)))


def _warn(entry: LogEntry) -> None:
    tell(f"gladiator: {entry.kind}: {entry.text}")
