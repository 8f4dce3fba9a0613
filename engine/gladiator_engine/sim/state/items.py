"""Items: what each kind is like, a stack of them, and a stack on the ground."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Int16, Int32, Record
from gladiator_engine.game.enchantments import ENCHANTMENTS
from gladiator_engine.game.food import MAX_DOSES
from gladiator_engine.game.loot import MAX_CHOICES, MAX_DROPS

MAX_DROPPED = 256
MAX_PICKUPS = 64


class DoseTraits(Record):
    effect: Int16
    level: Int16
    ticks: Int32
    chance: float  # 0 in an empty place


class ItemTraits(Record):
    use: int
    damage: float
    charge_ticks: float
    durability: int
    hit_wear: int
    armour: int
    toughness: int
    stack_size: int
    food: int
    saturation: float
    always_edible: bool
    leaves: Int16
    cooked: Int16  # what a burning mob drops instead
    doses: Annotated[Array[DoseTraits], MAX_DOSES]


class Stack(Record):
    kind: Int16  # an index of `items.ITEMS`
    count: Int16
    wear: Int32
    label: Int16  # tells one `OTHER_ITEM` from another; see `Simulator.labels`
    block: Int16  # the index in the palette of what it places, or 0
    enchantments: Annotated[Array[Int16], len(ENCHANTMENTS)]  # the level of each


class DroppedItem(Record):
    id: Int32
    age: Int32
    delay: Int32  # before it can be picked up
    health: Int32
    on_ground: bool
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    stack: Stack  # with a count of 0 once it has gone


class Pickup(Record):
    player: int
    stack: Stack


class DropTraits(Record):
    """A `loot.Drop`."""

    choices: int  # 0 in an empty place
    kinds: Annotated[Array[Int16], MAX_CHOICES]
    least: int
    most: int
    most_draws: int
    chance: float
    needs_player: bool
    widens: bool


class LootTraits(Record):
    drops: Annotated[Array[DropTraits], MAX_DROPS]
