"""A stack of items, as Malmo reports it."""

from typing import NamedTuple, Self

from gladiator_engine.game.items import ITEMS, item_id
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.names import COLOURS

DYED = ("wool", "carpet", "stained_glass", "stained_glass_pane", "stained_hardened_clay")


class ItemStack(NamedTuple):
    name: str
    quantity: int
    wear: int = 0
    colour: str = ""
    variant: str = ""

    @property
    def limit(self) -> int:
        return ITEMS[item_id(self.name)].stack_size

    def stacks_with(self, other: Self) -> bool:
        return self._replace(quantity=other.quantity) == other


EMPTY = ItemStack("air", 0)


def drawn_stack(node: Node) -> ItemStack:
    name = node.attrib["type"]
    colour = node.get("colour", COLOURS[0] if name in DYED else "")
    return ItemStack(name, node.whole("quantity"), 0, colour, node.get("variant", ""))
