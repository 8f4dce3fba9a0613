"""What a bot can measure. A bot file cuts measures into bins, and the bins make its state.

To add one, write a function like those below. Its name is its name in bot files, and the decorator gives
the bins that it has unless the file says otherwise.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from engine.bots.senses import FAR, clearance_on, flat_distance
from engine.bots.state import NOBODY, Binning, Memory
from engine.compiled.jit import inlined, kernel, switch
from engine.game.observation import EAST, NORTH, SOUTH, WEST, Observation
from engine.game.rules import PLAYER_EYE, PLAYER_HEALTH
from engine.game.species import MOB_KEYS

Function = Callable[[Memory, Observation], float]


@dataclass(frozen=True)
class Measure:
    function: Function
    up_to: tuple[float, ...]
    labels: tuple[str, ...]


MEASURES: dict[str, Measure] = {}


def measure(*up_to: float, labels: tuple[str, ...] = ()) -> Callable[[Function], Function]:
    """Give the top of each bin but the last; or only labels, for a function that counts from 0."""

    def register(function: Function) -> Function:
        MEASURES[function.__name__] = Measure(function, up_to or tuple(range(len(labels) - 1)), labels)
        return kernel(function)

    return register


yes_or_no = measure(labels=("no", "yes"))


@measure(2, 4, 20)
def eye_distance(memory: Memory, seen: Observation) -> float:
    """Blocks from the eye to the target's mid-height."""
    if memory.target == NOBODY:
        return FAR
    mob = seen.mobs[memory.target]
    dx, dy, dz = mob.x - seen.x, mob.y + memory.target_height / 2 - seen.y - PLAYER_EYE, mob.z - seen.z
    return math.sqrt(dx * dx + dy * dy + dz * dz)


@measure(1.5, 2.5, 3.5, 6, 12)
def distance(memory: Memory, seen: Observation) -> float:
    """Blocks to the target, along the ground."""
    return flat_distance(seen, memory.target)


@measure(*range(-5, 5), labels=("≤-5", *map(str, range(-4, 5)), "≥5"))
def blocks_east(memory: Memory, seen: Observation) -> float:
    """How many cells east of the player's the target's is."""
    return FAR if memory.target == NOBODY else math.floor(seen.mobs[memory.target].x) - math.floor(seen.x)


@measure(*range(-5, 5), labels=("≤-5", *map(str, range(-4, 5)), "≥5"))
def blocks_south(memory: Memory, seen: Observation) -> float:
    """How many cells south of the player's the target's is."""
    return FAR if memory.target == NOBODY else math.floor(seen.mobs[memory.target].z) - math.floor(seen.z)


@measure(labels=MOB_KEYS)
def mob(memory: Memory, seen: Observation) -> float:
    """The target's kind, which outlasts it until another is seen."""
    return memory.target_kind


@measure(5, 10, 15)
def health(memory: Memory, seen: Observation) -> float:
    """The player's, out of 20."""
    return seen.life


@measure(0, 5, 10, 15)
def health_lost(memory: Memory, seen: Observation) -> float:
    """20 less the player's health."""
    return PLAYER_HEALTH - seen.life


@yes_or_no
def was_hit(memory: Memory, seen: Observation) -> float:
    """Whether the player has lost health since the last decision."""
    return memory.taken > 0


@yes_or_no
def landed_hit(memory: Memory, seen: Observation) -> float:
    """Whether a mob has lost health since the last decision."""
    return memory.dealt > 0


@measure(labels=("first", "second"))
def last_action(memory: Memory, seen: Observation) -> float:
    """The last choice of the table that `table` names; a bin for each of its actions."""
    return memory.last_actions[0]


def _free_cells(name: str, side: int, turns_with_view: bool) -> None:
    def free(memory: Memory, seen: Observation) -> float:
        return clearance_on(seen, side) if turns_with_view else seen.clearance[side]

    free.__name__ = free.__qualname__ = f"free_{name}"
    free.__doc__ = f"Free cells to the {name}, at most 8."
    measure(labels=("wall", "air"))(free)


for _side, _name in enumerate(("front", "right", "back", "left")):
    _free_cells(_name, _side, turns_with_view=True)
for _side, _name in ((SOUTH, "south"), (WEST, "west"), (NORTH, "north"), (EAST, "east")):
    _free_cells(_name, _side, turns_with_view=False)

_measured = switch([one.function for one in MEASURES.values()])
_LAST_ACTION = list(MEASURES).index("last_action")


@inlined
def bin_of(binning: Binning, memory: Memory, seen: Observation) -> int:
    if binning.measure == _LAST_ACTION:
        value = float(memory.last_actions[binning.table])
    else:
        value = _measured(binning.measure, memory, seen)
    index = 0
    for edge in range(binning.edge_count):
        index += value > binning.up_to[edge]
    return index
