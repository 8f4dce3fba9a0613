"""The items that matter in a fight. Any other is `OTHER_ITEM`, which hits like a bare hand."""

from dataclasses import dataclass

PLAIN, SWORD, AXE, BOW, ARROWS, SHIELD, ARMOUR = range(7)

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


# Sword damage under 1.11.2, axe damage, axe attacks a second, durability.
_WEAPONS = {
    "wooden": (4, 7, 0.8, 59),
    "golden": (4, 7, 1.0, 32),
    "stone": (5, 9, 0.8, 131),
    "iron": (6, 9, 0.9, 250),
    "diamond": (7, 9, 1.0, 1561),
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

ITEMS = (
    Item("air"),
    Item("other"),
    Item("bow", BOW, durability=384),
    Item("arrow", ARROWS),
    Item("shield", SHIELD, durability=336),
    Item("iron_shovel", damage=(4, 4.5), attacks_per_second=1.0, durability=250),  # zombies may carry one
    *(
        Item(f"{name}_sword", SWORD, (hit + 1, hit), 1.6, life)
        for name, (hit, _, _, life) in _WEAPONS.items()
    ),
    *(Item(f"{name}_axe", AXE, (hit, axe), rate, life) for name, (hit, axe, rate, life) in _WEAPONS.items()),
    *(
        Item(f"{name}_{piece}", ARMOUR, durability=factor * base, armour=points, toughness=toughness)
        for name, (all_points, toughness, factor) in ARMOUR_MATERIALS.items()
        for (piece, base), points in zip(_PIECES.items(), all_points, strict=True)
    ),
)
NO_ITEM, OTHER_ITEM = 0, 1

_IDS = {item.name: index for index, item in enumerate(ITEMS)}


def item_id(name: str) -> int:
    return _IDS.get(name.removeprefix("minecraft:"), OTHER_ITEM)
