"""Where a spawner's mobs appear, and which of them are babies."""

import numpy as np

from benchmarks.fidelity import series
from benchmarks.fidelity.setups import Setup
from benchmarks.fidelity.traces import Trace, Values

_LARGEST_WAVE = 4
_MIDDLE = 15.5


def is_cleared(setup: Setup) -> bool:
    """Whether every tick removes the mobs that were born, so that each wave takes the first free slots."""
    return sum(action.verb == "clear" for action in setup.script) == setup.ticks


def of_newborn(name: str, trace: Trace) -> Values:
    """One number for each mob that was born in any run."""
    first, cases = len(trace.setup.players) + len(trace.setup.mobs), []
    for slot in range(first, first + _LARGEST_WAVE):
        ids, x, y, z, baby = (trace[f"world.slot{slot}_{field}"] for field in ("id", "x", "y", "z", "baby"))
        reach = np.maximum(abs(x - _MIDDLE), abs(z - _MIDDLE))
        cases.append({"dx": x - _MIDDLE, "reach": reach, "y": y, "child": baby}[name][series.rises(ids) > 0])
    return np.concatenate(cases)
