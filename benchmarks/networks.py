"""`gladiator eval` of the shipped networks on one core, with the simulator. A step is a decision."""

import json
from collections.abc import Iterator

from benchmarks.measuring import Figure, against_yardstick, gladiator


def _figure(name: str, fights: int, *options: object) -> Figure:
    def decisions_a_second() -> float:
        summary = json.loads(gladiator("eval", "--json", "--seed", 1, "--fights", fights, *options)[0])
        return float(summary["decisions"] / summary["seconds"])

    return against_yardstick(f"eval: {name}", decisions_a_second, 2, "decisions")


def measure() -> Iterator[Figure]:
    yield _figure("veteran against a zombie", 10_000, "veteran", "--mob", "zombie")
    yield _figure("veteran against all twelve", 9_600, "veteran", "--mob", "all")
    yield _figure("veteran in horde", 3_000, "veteran", "--mission", "horde")
    yield _figure("veteran in wilds", 2_000, "veteran", "--mission", "wilds")
    yield _figure("fencer against rusher", 5_000, "fencer", "--versus", "rusher")
