"""Items and blocks as Malmo reports them, with the colours and variants that the simulator does without."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

from gladiator_engine.compiled.records import assign
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.enchantments import ENCHANTMENTS
from gladiator_engine.game.items import DRINK, ITEMS, OTHER_ITEM, SPLASH, item_id
from gladiator_engine.missions.blocks import make_block, matches, missing_mechanic
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.mission import Mission
from gladiator_engine.missions.names import BLOCKS, COLOURS
from gladiator_engine.missions.shapes import Material
from gladiator_engine.sim import cheats
from gladiator_engine.sim.building import write_block
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.state.items import Stack

DYED = ("wool", "carpet", "stained_glass", "stained_glass_pane", "stained_hardened_clay")
_REDSTONE = (
    "redstone_wire *redstone_torch *piston* lever *repeater *comparator dispenser dropper *command_block"
)
_MALMO_NAMES = {
    **{item.name: "potion" for item in ITEMS if item.use == DRINK},
    **{item.name: "splash_potion" for item in ITEMS if item.use == SPLASH},
    "enchanted_golden_apple": "golden_apple",
}


class ItemStack(NamedTuple):
    key: str  # the simulator's name, which tells potions apart
    quantity: int
    wear: int = 0
    colour: str = ""
    variant: str = ""
    enchantments: tuple[int, ...] = (0,) * len(ENCHANTMENTS)  # the level of each

    @property
    def name(self) -> str:
        return _MALMO_NAMES.get(self.key, self.key)

    @property
    def material(self) -> Material:
        return Material(self.name, self.variant, self.colour)

    @property
    def limit(self) -> int:
        return ITEMS[item_id(self.key)].stack_size

    def stacks_with(self, other: Self) -> bool:
        return self._replace(quantity=other.quantity) == other


EMPTY = ItemStack("air", 0)


def drawn_stack(node: Node) -> ItemStack:
    name = node.attrib["type"]
    colour = node.get("colour", COLOURS[0] if name in DYED else "")
    return ItemStack(name, int(node.get("quantity", 1)), 0, colour, node.get("variant", ""))


def labelled_stack(label: str, quantity: int, wear: int) -> ItemStack:
    """The simulator's label of an item is its name, its colour and its variant."""
    key, colour, variant, *_ = *label.split(" "), "", ""
    return ItemStack(key, quantity, wear, colour, variant)


def lack_of(block: str) -> str | None:
    """What the simulator would need for that block to work."""
    return "redstone" if matches(block, _REDSTONE) else missing_mechanic(block)


class Catalogue:
    """The kinds of item and block in one world. Commands add to them."""

    def __init__(self, mission: Mission, game: Simulator) -> None:
        self.mission, self._game = mission, game  # with every block in its stage's palette
        drawn = mission.terrain.materials
        self.materials = [*drawn, *(Material(block.name) for block in game.palette[len(drawn) :])]

    def index_of(self, material: Material) -> int:
        """In the palette. Raises GladiatorError if that is full."""
        if material not in self.materials:
            game, stage = self._game, self.mission.stage
            if len(self.materials) == len(game.world.terrain.blocks):
                raise GladiatorError(f"A world holds at most {len(self.materials)} kinds of block.")
            block = make_block(material.name, material.variant, material.face)
            write_block(game.world.terrain.blocks[len(self.materials)], block, game.world.rules)
            self.materials.append(material)
            game.palette.append(block)
            landscape = replace(stage.landscape, palette=tuple(game.palette))
            self.mission = replace(self.mission, stage=replace(stage, landscape=landscape))
        return self.materials.index(material)

    def record_of(self, stack: ItemStack) -> Stack:
        if not stack.quantity:
            return Stack.new()
        known = item_id(stack.key) != OTHER_ITEM
        label = stack.key if known else f"{stack.key} {stack.colour} {stack.variant}".strip()
        record = cheats.make_stack(self._game, label, stack.quantity)
        assign(record, wear=stack.wear, enchantments=stack.enchantments)
        placeable = not known and stack.key in BLOCKS and not lack_of(stack.key)
        record.block = self.index_of(stack.material) if placeable else 0
        return record

    def stack_of(self, fields: Any) -> ItemStack:
        """From the fields of a Stack, in their order."""
        kind, count, wear, label, _, levels = fields
        if not count:
            return EMPTY
        stack = labelled_stack(self._game.labels[label] or ITEMS[kind].name, count, wear)
        return stack._replace(enchantments=tuple(levels.tolist()))
