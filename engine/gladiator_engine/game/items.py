"""The items that matter in a fight. Any other is `OTHER_ITEM`, which hits like a bare hand."""

from dataclasses import dataclass

from gladiator_engine.game.food import FOODS, Dose, potions
from gladiator_engine.game.loot import LOOT

PLAIN, SWORD, AXE, BOW, ARROWS, SHIELD, ARMOUR, FOOD, DRINK, SPLASH, BLOCK = range(11)

HOTBAR_SLOTS = 9
BOOTS_SLOT, LEGGINGS_SLOT, CHESTPLATE_SLOT, HELMET_SLOT, OFF_HAND_SLOT = range(36, 41)
SLOTS = 41


@dataclass(frozen=True)
class Item:
    name: str
    use: int = PLAIN
    damage: tuple[float, float] = (1, 1)  # under 1.8 and under 1.11.2
    attacks_per_second: float = 4.0
    durability: int = 0
    armour: int = 0
    toughness: int = 0
    hit_wear: tuple[int, int] = (0, 0)  # for each hit that it lands, under 1.8 and under 1.11.2
    food: int = 0
    saturation: float = 0.0
    doses: tuple[Dose, ...] = ()
    leaves: str = "air"  # in the hand, once it is eaten or drunk

    @property
    def stack_size(self) -> int:
        return 1 if self.durability or self.use == SPLASH or self.leaves != "air" else 64


# What the material adds to a hit, durability, and an axe's damage and attacks a second under 1.11.2.
_TOOL_MATERIALS = {
    "wooden": (0, 59, 7, 0.8),
    "golden": (0, 32, 7, 1.0),
    "stone": (1, 131, 9, 0.8),
    "iron": (2, 250, 9, 0.9),
    "diamond": (3, 1561, 9, 1.0),
}
# Points from boots to helmet, toughness, durability factor; in the order of a mob's equipment roll.
ARMOUR_MATERIALS = {
    "leather": ((1, 2, 3, 1), 0, 5),
    "golden": ((1, 3, 5, 2), 0, 7),
    "chainmail": ((1, 4, 5, 2), 0, 15),
    "iron": ((2, 5, 6, 2), 0, 15),
    "diamond": ((3, 6, 8, 3), 2, 33),
}
_PIECES = {"boots": 13, "leggings": 15, "chestplate": 16, "helmet": 11}


def _tools(material: str) -> tuple[Item, ...]:
    bonus, durability, axe_damage, axe_rate = _TOOL_MATERIALS[material]
    return (
        Item(f"{material}_sword", SWORD, (5 + bonus, 4 + bonus), 1.6, durability, hit_wear=(1, 1)),
        Item(f"{material}_axe", AXE, (4 + bonus, axe_damage), axe_rate, durability, hit_wear=(2, 2)),
        Item(f"{material}_pickaxe", PLAIN, (3 + bonus, 2 + bonus), 1.2, durability, hit_wear=(2, 2)),
        Item(f"{material}_shovel", PLAIN, (2 + bonus, 2.5 + bonus), 1.0, durability, hit_wear=(2, 2)),
        Item(f"{material}_hoe", PLAIN, (1, 1), 1 + bonus, durability, hit_wear=(0, 1)),
    )


_DROPPED = {name for drops in LOOT.values() for drop in drops for name in drop.items.split()}

# Files hold an item's name or its use, never its place here.
ITEMS = (
    Item("air"),
    Item("other"),
    Item("bow", BOW, durability=384),
    Item("arrow", ARROWS),
    Item("shield", SHIELD, durability=336),
    *(tool for material in _TOOL_MATERIALS for tool in _tools(material)),
    *(
        Item(f"{name}_{piece}", ARMOUR, durability=factor * base, armour=points, toughness=toughness)
        for name, (all_points, toughness, factor) in ARMOUR_MATERIALS.items()
        for (piece, base), points in zip(_PIECES.items(), all_points, strict=True)
    ),
    *(
        Item(
            name, FOOD, food=food, saturation=filling, doses=doses, leaves="bowl" if "stew" in name else "air"
        )
        for name, (food, filling, doses) in FOODS.items()
    ),
    *(Item(name, DRINK, doses=(dose,), leaves="glass_bottle") for name, dose in potions(splash=False)),
    *(Item(name, SPLASH, doses=(dose,)) for name, dose in potions(splash=True)),
    *map(Item, sorted((_DROPPED | {"bowl", "pumpkin"}) - {"arrow", *FOODS})),
    Item("block", BLOCK),  # what a bot sees of an `OTHER_ITEM` that can be placed
)
NO_ITEM, OTHER_ITEM, BLOCK_ITEM = 0, 1, len(ITEMS) - 1

_IDS = {item.name: index for index, item in enumerate(ITEMS)}


def item_id(name: str) -> int:
    return _IDS.get(name.removeprefix("minecraft:"), OTHER_ITEM)
