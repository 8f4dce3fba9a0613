"""What can be eaten, drunk and thrown."""

from collections.abc import Iterator
from typing import NamedTuple

from gladiator_engine.game import rules

# Besides `rules.EFFECTS`, a potion may have one of these, which take no time.
HARMING, HEALING, NO_EFFECT = -1, -2, -3
MAX_DOSES = 4
EATING_TICKS = 32


class Dose(NamedTuple):
    effect: int
    ticks: tuple[int, int] = (0, 0)  # under 1.8 and under 1.11.2
    level: tuple[int, int] = (1, 1)
    chance: float = 1.0


class Food(NamedTuple):
    food: int
    saturation: float
    doses: tuple[Dose, ...] = ()


FOODS = {
    "apple": Food(4, 2.4),
    "baked_potato": Food(5, 6),
    "beef": Food(3, 1.8),
    "bread": Food(5, 6),
    "carrot": Food(3, 3.6),
    "chicken": Food(2, 1.2, (Dose(rules.HUNGRY, (600, 600), chance=0.3),)),
    "cooked_beef": Food(8, 12.8),
    "cooked_chicken": Food(6, 7.2),
    "cooked_fish": Food(5, 6),
    "cooked_mutton": Food(6, 9.6),
    "cooked_porkchop": Food(8, 12.8),
    "cooked_rabbit": Food(5, 6),
    "cookie": Food(2, 0.4),
    "fish": Food(2, 0.4),
    "golden_carrot": Food(6, 14.4),
    "melon": Food(2, 1.2),
    "mushroom_stew": Food(6, 7.2),
    "mutton": Food(2, 1.2),
    "porkchop": Food(3, 1.8),
    "potato": Food(1, 0.6),
    "pumpkin_pie": Food(8, 4.8),
    "rabbit": Food(3, 1.8),
    "rabbit_stew": Food(10, 12),
    "rotten_flesh": Food(4, 0.8, (Dose(rules.HUNGRY, (600, 600), chance=0.8),)),
    "spider_eye": Food(2, 3.2, (Dose(rules.POISONED, (100, 100)),)),
    "golden_apple": Food(
        4, 9.6, (Dose(rules.REGENERATION, (100, 100), (2, 2)), Dose(rules.ABSORPTION, (2400, 2400)))
    ),
    "enchanted_golden_apple": Food(  # a golden apple with the data value 1
        4,
        9.6,
        (
            Dose(rules.REGENERATION, (600, 400), (5, 2)),
            Dose(rules.ABSORPTION, (2400, 2400), (1, 4)),
            Dose(rules.RESISTANCE, (6000, 6000)),
            Dose(rules.FIRE_RESISTANCE, (6000, 6000)),
        ),
    ),
}

# The effect, and the ticks of the plain, the long and the strong potion, where there is one.
_USUAL = (3600, 3600), (9600, 9600), (1800, 1800)
_HINDERING = (1800, 1800), (4800, 4800), None
_POTIONS: dict[str, tuple[int, tuple[tuple[int, int] | None, ...]]] = {
    "healing": (HEALING, ((0, 0), None, (0, 0))),
    "harming": (HARMING, ((0, 0), None, (0, 0))),
    "swiftness": (rules.SPEED, _USUAL),
    "strength": (rules.STRENGTH, _USUAL),
    "leaping": (rules.JUMP_BOOST, _USUAL),
    "fire_resistance": (rules.FIRE_RESISTANCE, (*_USUAL[:2], None)),
    "invisibility": (rules.INVISIBILITY, (*_USUAL[:2], None)),
    "water_breathing": (rules.WATER_BREATHING, (*_USUAL[:2], None)),
    "regeneration": (rules.REGENERATION, ((900, 900), (2400, 1800), (450, 450))),
    "poison": (rules.POISONED, ((900, 900), (2400, 1800), (450, 432))),
    "slowness": (rules.SLOWNESS, _HINDERING),
    "weakness": (rules.WEAKNESS, _HINDERING),
}


def potions(splash: bool) -> Iterator[tuple[str, Dose]]:
    """Each is named after its tag `Potion`, as in `strong_healing_potion` and `splash_long_poison_potion`."""
    prefix = "splash_" if splash else ""
    yield f"{prefix}potion", Dose(NO_EFFECT)
    for name, (effect, all_ticks) in _POTIONS.items():
        for form, ticks in zip(("", "long_", "strong_"), all_ticks, strict=True):
            if ticks:
                old, level = int(0.75 * ticks[0]) + 1 if splash else ticks[0], 2 if form == "strong_" else 1
                yield f"{prefix}{form}{name}_potion", Dose(effect, (old, ticks[1]), (level, level))
