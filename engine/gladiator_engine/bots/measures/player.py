"""Measures of the player."""

import numpy as np

from gladiator_engine.bots.measures.registry import NO_YES, measure
from gladiator_engine.bots.senses import USE_OF_ITEM
from gladiator_engine.bots.state import Memory
from gladiator_engine.bots.tracking import on_ground
from gladiator_engine.compiled.angles import sin_cos
from gladiator_engine.compiled.jit import rare
from gladiator_engine.game.items import AXE, BLOCK, BOW, DRINK, FOOD, ITEMS, SPLASH, SWORD
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.rules import PLAYER_HEALTH, TICKS_PER_SECOND

_CHARGE_TICKS = np.ceil([TICKS_PER_SECOND / item.attacks_per_second - 0.5 for item in ITEMS])


@measure(5, 10, 15)
def health(memory: Memory, seen: Observation) -> float:
    """The player's, out of 20."""
    return seen.life


@measure(0, 5, 10, 15)
def health_lost(memory: Memory, seen: Observation) -> float:
    """20 less the player's health."""
    return PLAYER_HEALTH - seen.life


@measure(labels=NO_YES)
def was_hit(memory: Memory, seen: Observation) -> float:
    """Whether the player has lost health since the last decision."""
    return memory.taken > 0


@measure(3, 6, 9, tracked=True)
def since_hurt(memory: Memory, seen: Observation) -> float:
    """Ticks since the player lost health. A sword that struck it is strong again after 11."""
    return seen.tick - memory.history.wounded_at


@measure(0, 6, 17)
def food(memory: Memory, seen: Observation) -> float:
    """Out of 20. The player heals from 18, sprints from 7 and starves at 0."""
    return seen.food


@measure(labels=("none", "burning", "poisoned", "slowed"), tracked=True)
def effect(memory: Memory, seen: Observation) -> float:
    """An estimate of what ails the player, from the rhythm of small wounds and the pace of walking."""
    history = memory.history
    if seen.tick <= history.ailing_until:
        return 2 if history.poisoned else 1
    return 3 if history.slowed else 0


@measure(labels=("first", "second"), sides={"last_action": 0})
def last_action(memory: Memory, seen: Observation, table: int) -> float:
    """The last choice of the table that `table` names; a bin for each of its actions."""
    return memory.last_actions[table]


@measure(labels=("hand", "blade", "bow"))
def holding(memory: Memory, seen: Observation) -> float:
    """What is in the hand: a sword or an axe, a bow, or anything else."""
    use = USE_OF_ITEM[seen.hotbar[memory.slot]]
    return 1 if use == SWORD or use == AXE else 2 if use == BOW else 0


@measure(labels=NO_YES)
def has_sword(memory: Memory, seen: Observation) -> float:
    """Whether there is a sword in the hotbar."""
    swords = 0
    for slot in range(len(seen.hotbar)):
        swords += USE_OF_ITEM[seen.hotbar[slot]] == SWORD
    return swords > 0


@measure(0, sides={"foods": FOOD, "potions": DRINK, "splash_potions": SPLASH, "blocks": BLOCK})
@rare
def supplies(memory: Memory, seen: Observation, use: int) -> float:
    """How many slots of the hotbar hold such an item."""
    slots = 0
    for slot in range(len(seen.hotbar)):
        slots += USE_OF_ITEM[seen.hotbar[slot]] == use
    return slots


@measure(0, 8)
def arrows(memory: Memory, seen: Observation) -> float:
    """How many are left."""
    return seen.arrows


@measure(4, 8, 10, 12, tracked=True)
def charge(memory: Memory, seen: Observation) -> float:
    """Ticks since the last click or change of item. Under 1.11.2 a sword is strong from 11 and full at 13."""
    return seen.tick - memory.history.swung_at


@measure(0, 2, 6, tracked=True)
def recharge(memory: Memory, seen: Observation) -> float:
    """Ticks until the item in hand hits at full strength. Always 0 under 1.8."""
    full = _CHARGE_TICKS[seen.hotbar[memory.slot]] if memory.attacks_charge else 0.0
    return max(0.0, full - (seen.tick - memory.history.swung_at))


@measure(0, 7, 11, 15, 19, tracked=True)
def draw(memory: Memory, seen: Observation) -> float:
    """Ticks for which `use` has been held. A bow is full, and its arrow critical, from 20."""
    return seen.tick - memory.history.using_since if memory.history.using else 0


@measure(-2, 2, tracked=True, sides={"forward_speed": 0, "sideways_speed": 1})
def own_speed(memory: Memory, seen: Observation, side: int) -> float:
    """Blocks a second along the view, or to its right. Walking is 4.3."""
    sin, cos = sin_cos(seen.yaw + 90 * side)
    return (memory.history.player.vz * cos - memory.history.player.vx * sin) * TICKS_PER_SECOND


@measure(-0.01, 0.01, labels=("falling", "ground", "rising"))
def vertical_speed(memory: Memory, seen: Observation) -> float:
    """Blocks a second upwards; 0 on the ground. A hit is critical while falling."""
    return 0.0 if on_ground(seen) else seen.vy * TICKS_PER_SECOND


@measure(1, 2, 5)
def time(memory: Memory, seen: Observation) -> float:
    """Seconds since the fight began."""
    return seen.tick / TICKS_PER_SECOND
