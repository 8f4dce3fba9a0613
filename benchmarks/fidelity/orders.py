"""A script as numbers, for compiled code. To add an action, list it here and carry it out in `world.py`."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from benchmarks.fidelity.setups import Action, NotSimulated, Setup
from benchmarks.fidelity.stages import start_of
from gladiator_engine.compiled.records import Array, Record, raw
from gladiator_engine.game import items
from gladiator_engine.game.rules import EFFECTS
from gladiator_engine.sim import damage

NAMES = "ABCDEFGH"  # of the players

# The verbs of a script, in four groups that take their turns in this order, with their numbers of values.
_DIRECT = {"restore": 0, "bot": 0, "effect": 3, "hurt": 2, "ignite": 1, "set_health": 1}
_DIRECT |= {"world explode": 4, "world fireball": 6, "world clear": 0, "set_air": 1, "world item": 7}
_MESSAGES = {"attack": 1, "strike_nearest": 2, "swing": 0, "wait": 0, "sprint": 0, "use": 0}
_MESSAGES |= {"use_off_hand": 0, "release": 0, "slot": 1, "place": 4, "drop": 0}
_LOOKS = {"aim": 2}
_KEYS = {"client move": 1, "client jump": 1, "client sprint": 0, "client attack": 1, "client wait": 0}
_GROUPS = (_DIRECT, _MESSAGES, _LOOKS, _KEYS)
_VERBS = [verb for group in _GROUPS for verb in group]
RESTORE, BOT, EFFECT, HURT, IGNITE, SET_HEALTH, EXPLODE, FIREBALL, CLEAR, SET_AIR, ITEM = range(11)
ATTACK, STRIKE_NEAREST, SWING, WAIT, SPRINT, USE, USE_OFF_HAND, RELEASE, SLOT, PLACE, DROP = range(11, 22)
AIM, MOVE_KEY, JUMP_KEY, SPRINT_KEY, ATTACK_KEY = range(22, 27)

_ZOMBIES_HARMS = {"melee": damage.BITE, "arrow": damage.ARROW, "fireball": damage.FIREBALL}
_HARMS = _ZOMBIES_HARMS | {"blast": damage.BLAST, "fire": damage.FLAMES, "lava": damage.FLAMES}
_HARMS |= {"burning": damage.BURNING, "fall": damage.FALL, "magic": damage.POTION, "starve": damage.STARVING}
_HARMS |= {"wither": damage.WITHERING, "drown": damage.DROWNING}


class Order(Record):
    tick: int
    verb: int
    who: int
    values: Annotated[Array[float], 7]


def index_of(names: Sequence[str], name: str, what: str) -> int:
    if name not in names:
        raise NotSimulated(f"{what} {name}")
    return names.index(name)


def slot_of(setup: Setup, who: str) -> int:
    mobs = [f"m{number + 1}" for number in range(len(setup.mobs))]
    return index_of([*NAMES[: len(setup.players)], *mobs], who, "the thing")


def orders_of(setup: Setup) -> Array[Order]:
    rows = [_order_of(setup, action) for action in setup.script if 1 <= action.tick <= setup.ticks]
    _check_items_used(setup)
    rows.sort(key=_turn_of)
    orders = Order.many(len(rows))
    raw(orders)[:] = np.array([(at, *rest) for at, _, *rest in rows], Order.dtype)
    return orders


def _turn_of(row: tuple[int, int, int, int, list[float]]) -> tuple[int, ...]:
    """Each player's messages and its look come before the next player's."""
    tick, group, _, who, _ = row
    return (tick, 1, who, group) if _GROUPS[group] in (_MESSAGES, _LOOKS) else (tick, group)


def _check_items_used(setup: Setup) -> None:
    """An item that the simulator does not know hits like a hand, but using it might do anything."""
    for name, player in zip(NAMES, setup.players, strict=False):
        inventory, held = start_of(player).inventory, 0
        for action in sorted((one for one in setup.script if one.who == name), key=lambda one: one.tick):
            held = action.values[0] if action.verb == "slot" else held
            slot = {"use": held, "use_off_hand": items.OFF_HAND_SLOT}.get(action.verb)
            if slot in inventory and items.item_id(inventory[slot][0]) == items.OTHER_ITEM:
                raise NotSimulated(f"using {inventory[slot][0]}")


def _order_of(setup: Setup, action: Action) -> tuple[int, int, int, int, list[float]]:
    """The tick, the verb's group, and the rest of an `Order`."""
    has_body = action.who not in ("world", "client")
    verb, values = action.verb if has_body else f"{action.who} {action.verb}", list(action.values)
    number, who = index_of(_VERBS, verb, "the action"), slot_of(setup, action.who) if has_body else 0
    turn = next(turn for turn, group in enumerate(_GROUPS) if verb in group)
    if len(values) != _GROUPS[turn][verb] or (turn > 0 and who >= len(setup.players)):
        raise NotSimulated(f"this form of the action {verb}")
    if number in (ATTACK, AIM, ATTACK_KEY):
        values[0] = slot_of(setup, values[0])
    elif number == EFFECT:
        values[0] = index_of(EFFECTS, values[0], "the effect")
    elif number == HURT:
        index_of(list(_HARMS), values[0], "harm by")
        values = [_HARMS[values[0]], values[1], values[0] in _ZOMBIES_HARMS]
    elif number == SLOT and values[0] not in range(items.HOTBAR_SLOTS):
        raise NotSimulated(f"the slot {values[0]}")
    return action.tick, turn, number, who, values + [0] * (7 - len(values))
