"""The chat commands that change a player's inventory."""

from typing import Any

from gladiator_engine.game.enchantments import ENCHANTMENTS, HIGHEST_LEVEL, UNBREAKING
from gladiator_engine.game.items import (
    BOOTS_SLOT,
    HOTBAR_SLOTS,
    ITEMS,
    OFF_HAND_SLOT,
    OTHER_ITEM,
    item_id,
)
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.parsing import Rejected, Tags, compounds, game_id, whole
from gladiator_engine.malmo.server.selectors import Selectors
from gladiator_engine.malmo.server.stacks import DYED, EMPTY, ItemStack, lack_of
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.grammar import CHOICES
from gladiator_engine.missions.names import BLOCKS, COLOURS
from gladiator_engine.sim import cheats

_SLOTS = {
    **{f"slot.hotbar.{slot}": slot for slot in range(HOTBAR_SLOTS)},
    **{f"slot.inventory.{slot - HOTBAR_SLOTS}": slot for slot in range(HOTBAR_SLOTS, BOOTS_SLOT)},
    **{
        f"slot.armor.{part}": BOOTS_SLOT + index
        for index, part in enumerate(("feet", "legs", "chest", "head"))
    },
    "slot.weapon.offhand": OFF_HAND_SLOT,
}


class ItemCommands:
    def __init__(self, state: MissionState, select: Selectors) -> None:
        self._state, self._select = state, select

    def give(self, words: list[str], tags: Tags) -> None:
        for agent in self._select.agents(words[0]):
            stack = self._stack(words[1:], tags)
            for left in range(stack.quantity, 0, -stack.limit):
                agent.take(stack._replace(quantity=min(left, stack.limit)))

    def enchant(self, words: list[str], _: Tags) -> None:
        for agent in self._select.agents(words[0]):
            cheats.enchant(
                self._state.simulator, agent.role, words[1], whole(words[2], 1, 32767) if words[2:] else 1
            )

    def replaceitem(self, words: list[str], tags: Tags) -> None:
        if words[0] != "entity" or words[2] not in (*_SLOTS, "slot.weapon", "slot.weapon.mainhand"):
            raise Rejected(
                "use /replaceitem entity, with a slot such as slot.hotbar.0 or slot.weapon.offhand"
            )
        for agent in self._select.agents(words[1]):
            agent.put(_SLOTS.get(words[2], agent.player.client.slot), self._stack(words[3:], tags))

    def clear(self, words: list[str], _: Tags) -> None:
        for agent in self._select.agents(words[0] if words else None):
            for slot, stack in enumerate(agent.stacks()):
                if not words[1:] or stack.name == game_id(words[1]):
                    agent.put(slot, EMPTY)

    def _stack(self, words: list[str], tags: Tags) -> ItemStack:
        return stack_from(self._state.log, words, tags or {})


def stack_from(log: Log, words: list[str], tags: dict[str, Any]) -> ItemStack:
    """The words are ITEM [COUNT] [DATA]."""
    if (name := game_id(words[0])) not in CHOICES["item"]:
        raise Rejected(f"there is no item {name[:30]!r}")
    stack = ItemStack(name, whole(words[1], 1, 64) if words[1:] else 1)
    data = whole(words[2], 0, len(COLOURS) - 1 if name in DYED else 32767) if words[2:] else 0
    if name in DYED:
        stack = stack._replace(colour=COLOURS[data])
    elif ITEMS[item_id(name)].durability:
        stack = stack._replace(wear=data)
    elif name == "golden_apple" and data == 1:
        stack = stack._replace(key="enchanted_golden_apple")
    elif data:
        log.add_once("ignored", f"The data value of the {name} is not simulated.")
    if item_id(name) == OTHER_ITEM and (name not in BLOCKS or lack_of(name)):
        log.add_once("ignored", f"{name} can be held but not used, and hits like a bare hand.")
    for tag, value in sorted(tags.items(), key=lambda tag: tag[0] != "ench"):
        if tag == "ench":
            stack = stack._replace(enchantments=_levels(log, value))
        elif tag == "Potion" and name in ("potion", "splash_potion"):
            stack = stack._replace(key=name.replace("potion", f"{game_id(value)}_potion"))
            if item_id(stack.key) == OTHER_ITEM:
                raise Rejected(f"the potion {game_id(value)[:30]!r} is not simulated")
        elif tag == "Unbreakable" and value:  # near enough: one point of wear in 32,768
            levels = (
                HIGHEST_LEVEL if one == UNBREAKING else level for one, level in enumerate(stack.enchantments)
            )
            stack = stack._replace(enchantments=tuple(levels))
        elif tag not in ("display", "HideFlags", "Unbreakable"):
            log.add_once("ignored", f"The tag {tag[:30]!r} does nothing to the {name} here.")
    return stack


def _levels(log: Log, listed: Any) -> tuple[int, ...]:
    levels = dict.fromkeys((one.number for one in ENCHANTMENTS), 0)
    for one in compounds(listed):
        if (number := whole(one.get("id"), 0, 255)) in levels:
            levels[number] = whole(one.get("lvl"), 0, HIGHEST_LEVEL)
        else:
            log.add_once("ignored", f"The enchantment with the id {number} is not simulated.")
    return tuple(levels.values())
