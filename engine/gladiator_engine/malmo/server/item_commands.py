"""The chat commands that change a player's inventory."""

from gladiator_engine.game.items import (
    BOOTS_SLOT,
    HOTBAR_SLOTS,
    ITEMS,
    OFF_HAND_SLOT,
    OTHER_ITEM,
    SLOTS,
    item_id,
)
from gladiator_engine.malmo.server.agent import Agent
from gladiator_engine.malmo.server.parsing import Rejected, Tags, game_id, whole
from gladiator_engine.malmo.server.selectors import Selectors
from gladiator_engine.malmo.server.stacks import DYED, EMPTY, ItemStack
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.grammar import CHOICES
from gladiator_engine.missions.names import COLOURS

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
            self._add_stack(agent, self._stack(words[1:], tags))

    def _add_stack(self, agent: Agent, given: ItemStack) -> None:
        stacks, left = agent.stacks(), given.quantity
        for slot in sorted(range(BOOTS_SLOT), key=lambda slot: not stacks[slot].stacks_with(given)):
            held = stacks[slot]
            if (held == EMPTY or held.stacks_with(given)) and (
                added := min(left, given.limit - held.quantity)
            ) > 0:
                agent.put(slot, given._replace(quantity=held.quantity + added))
                left -= added
        if left:
            raise Rejected(f"the inventory has no room for {left} of them, and items are not dropped")

    def replaceitem(self, words: list[str], tags: Tags) -> None:
        if words[0] != "entity" or words[2] not in (*_SLOTS, "slot.weapon", "slot.weapon.mainhand"):
            raise Rejected(
                "use /replaceitem entity, with a slot such as slot.hotbar.0 or slot.weapon.offhand"
            )
        for agent in self._select.agents(words[1]):
            agent.put(_SLOTS.get(words[2], agent.player.client.slot), self._stack(words[3:], tags))

    def clear(self, words: list[str], _: Tags) -> None:
        for agent in self._select.agents(words[0] if words else None):
            for slot in range(SLOTS):
                agent.put(slot, EMPTY)

    def _stack(self, words: list[str], tags: Tags) -> ItemStack:
        if (name := game_id(words[0])) not in CHOICES["item"]:
            raise Rejected(f"there is no item {name[:30]!r}")
        if tags:
            self._state.log.add_once(
                "ignored", f"Enchantments and other tags of the {name} are not simulated."
            )
        if item_id(name) == OTHER_ITEM:
            self._state.log.add_once(
                "ignored", f"{name} can be held but not used, and hits like a bare hand."
            )
        quantity = whole(words[1], 1, 64) if words[1:] else 1
        data = whole(words[2], 0, len(COLOURS) - 1 if name in DYED else 32767) if words[2:] else 0
        if name in DYED:
            return ItemStack(name, quantity, colour=COLOURS[data])
        if ITEMS[item_id(name)].durability:
            return ItemStack(name, quantity, wear=data)
        if data:
            self._state.log.add_once("ignored", f"The data value of the {name} is not simulated.")
        return ItemStack(name, quantity)
