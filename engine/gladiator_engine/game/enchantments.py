"""The enchantments that matter in a fight."""

from typing import NamedTuple

from gladiator_engine.errors import unknown
from gladiator_engine.game.items import ARMOUR, AXE, BOW, SWORD, Item


class Enchantment(NamedTuple):
    name: str
    number: int  # in the tag `ench`
    top_level: int  # that /enchant gives; a tag may give any
    uses: tuple[int, ...]  # of the items that it suits; none for any item that wears
    family: str = ""  # an item takes only one of a family


ENCHANTMENTS = (
    Enchantment("protection", 0, 4, (ARMOUR,), "protection"),
    Enchantment("fire_protection", 1, 4, (ARMOUR,), "protection"),
    Enchantment("feather_falling", 2, 4, (ARMOUR,)),
    Enchantment("blast_protection", 3, 4, (ARMOUR,), "protection"),
    Enchantment("projectile_protection", 4, 4, (ARMOUR,), "protection"),
    Enchantment("thorns", 7, 3, (ARMOUR,)),
    Enchantment("sharpness", 16, 5, (SWORD, AXE), "damage"),
    Enchantment("smite", 17, 5, (SWORD, AXE), "damage"),
    Enchantment("bane_of_arthropods", 18, 5, (SWORD, AXE), "damage"),
    Enchantment("knockback", 19, 2, (SWORD,)),
    Enchantment("fire_aspect", 20, 2, (SWORD,)),
    Enchantment("looting", 21, 3, (SWORD,)),
    Enchantment("sweeping", 22, 3, (SWORD,)),
    Enchantment("unbreaking", 34, 3, ()),
    Enchantment("power", 48, 5, (BOW,)),
    Enchantment("punch", 49, 2, (BOW,)),
    Enchantment("flame", 50, 1, (BOW,)),
    Enchantment("infinity", 51, 1, (BOW,)),
)
PROTECTION, FIRE_PROTECTION, FEATHER_FALLING, BLAST_PROTECTION, PROJECTILE_PROTECTION, THORNY = range(6)
SHARPNESS, SMITE, BANE_OF_ARTHROPODS, KNOCKBACK, FIRE_ASPECT, LOOTING, SWEEPING = range(6, 13)
UNBREAKING, POWER, PUNCH, FLAME, INFINITY = range(13, len(ENCHANTMENTS))
HIGHEST_LEVEL = 32767


def enchantment_id(name: str | int) -> int:
    """The place in `ENCHANTMENTS` of the one with that name or number."""
    wanted = str(name).strip().casefold().removeprefix("minecraft:")
    for index, one in enumerate(ENCHANTMENTS):
        if wanted in (one.name, str(one.number)):
            return index
    raise unknown("enchantment", str(name), [one.name for one in ENCHANTMENTS])


def suits(enchantment: Enchantment, item: Item) -> bool:
    if enchantment.name == "feather_falling":
        return item.name.endswith("_boots")
    return item.use in enchantment.uses if enchantment.uses else item.durability > 0
