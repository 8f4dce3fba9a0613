"""What each mob drops when it dies."""

from typing import NamedTuple

MAX_DROPS = 4
MAX_CHOICES = 8


class Drop(NamedTuple):
    items: str  # one of them, at random
    least: int = 0
    most: int = 2
    chance: float = 1.0  # below 1, Looting adds to the chance instead of the count
    needs_player: bool = False  # to have hit the mob within 100 ticks
    most_draws: int = 1
    widens: bool = False  # under 1.8 Looting widens the range, instead of adding a draw of its own


def _rare(items: str) -> Drop:
    return Drop(items, 1, 1, chance=0.025, needs_player=True)


_ZOMBIE = Drop("rotten_flesh"), _rare("iron_ingot carrot potato")
_SKELETON = Drop("arrow", widens=True), Drop("bone", widens=True)
_SPIDER = Drop("string"), Drop("spider_eye", 1, 1, chance=1 / 3, needs_player=True)
_COW = Drop("leather"), Drop("beef", 1, 3)

LOOT: dict[str, tuple[Drop, ...]] = {
    "blaze": (Drop("blaze_rod", 0, 1, needs_player=True, widens=True),),
    "cave_spider": _SPIDER,
    "creeper": (Drop("gunpowder"),),
    "ghast": (Drop("ghast_tear", 0, 1), Drop("gunpowder")),
    "skeleton": _SKELETON,
    "spider": _SPIDER,
    "witch": (
        Drop("stick stick glowstone_dust sugar redstone spider_eye glass_bottle gunpowder", most_draws=3),
    ),
    "zombie": _ZOMBIE,
    "zombie_pigman": (
        Drop("rotten_flesh", 0, 1, widens=True),
        Drop("gold_nugget", 0, 1, widens=True),
        _rare("gold_ingot"),
    ),
    "husk": _ZOMBIE,
    "zombie_villager": _ZOMBIE,
    "stray": _SKELETON,
    "wither_skeleton": (Drop("coal", -1, 1, widens=True), Drop("bone", widens=True)),
    "enderman": (Drop("ender_pearl", 0, 1, widens=True),),
    "chicken": (Drop("feather"), Drop("chicken", 1, 1)),
    "cow": _COW,
    "mooshroom": _COW,
    "horse": (Drop("leather"),),
    "pig": (Drop("porkchop", 1, 3),),
    "rabbit": (Drop("rabbit_hide", 0, 1), Drop("rabbit", 0, 1)),
    "sheep": (Drop("mutton", 1, 2),),
}
