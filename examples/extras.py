"""Two measures and a reward of one's own. From this folder:

gladiator train --plugin extras.py --bot extras.toml
"""

import math
from typing import Any

import gladiator_tui

SWORD_REACH = 3.0  # blocks


def distance_to(seen: Any, mob: Any) -> float:
    return math.hypot(mob.x - seen.x, mob.z - seen.z)


@gladiator_tui.measure(labels=("none", "one", "several"))
def within_reach(memory: Any, seen: Any) -> float:
    """How many living mobs are near enough to hit."""
    count = 0
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        if mob.id != 0 and mob.life > 0 and distance_to(seen, mob) < SWORD_REACH:
            count += 1
    return count


@gladiator_tui.measure(-5, 5, labels=("losing", "even", "winning"))
def lead(memory: Any, seen: Any) -> float:
    """By how much the player's health exceeds the target's."""
    if memory.target < 0:
        return 0
    return float(seen.life - seen.mobs[memory.target].life)


@gladiator_tui.reward
def healthy(memory: Any, seen: Any) -> float:
    """Each decision, by the share of the player's health that is left."""
    return float(seen.life / 20)
