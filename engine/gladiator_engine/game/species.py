"""The mobs' figures. To add a mob, add a row and name its behaviour (see `sim/mobs/behaviours.py`)."""

import re
from dataclasses import dataclass, replace
from typing import Any

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.rules import PLAYER_EYE, PLAYER_HEALTH, PLAYER_HEIGHT, PLAYER_WIDTH, rule_column

# What comes with a behaviour, so that a row need not repeat it.
_TRAITS_OF_BEHAVIOUR = {
    "animal": "animal passive",
    "blaze": "changes_blocks",
    "chicken": "animal passive",
    "creeper": "changes_blocks explodes",
    "enderman": "neutral teleports steps_high",
    "ghast": "changes_blocks",
    "horse": "animal passive horse steps_high",
    "pigman": "gets_angry infects may_be_baby",
    "rabbit": "animal passive livestock",
    "silverfish": "changes_blocks hides_in_stone",
    "skeleton": "hunted_by_wolves may_have_armour",
    "spider": "may_have_effect",
    "villager": "animal passive villager",
    "witch": "resists_magic",
    "wolf": "animal hunts_skeletons resists_mobs",
    "zombie": "calls_help calls_reinforcements spreads_fire hunts_villagers infects "
    "may_have_tool may_have_armour may_be_baby",
}


@dataclass(frozen=True)
class Species:
    key: str  # the id that /summon takes
    malmo_name: str  # in mission files and observations
    behaviour: str
    width: float
    height: float
    eye: float
    health: float
    speed: float
    melee: float = 0.0
    armour: float = 0.0
    follow_range: float = 16.0
    wander_pace: float = 1.0
    panic_pace: float = 0.0
    since: str = "1.8"  # the first of the rule sets that has it
    undead: bool = False
    fireproof: bool = False
    flies: bool = False
    hovers: bool = False
    climbs: bool = False  # the spiders, which also shrug off poison and bite from further away
    venomous: bool = False
    chases_without_path: bool = False
    neutral: bool = False
    calls_help: bool = False
    burns_by_day: bool = False
    animal: bool = False  # stays on the peaceful difficulty, and wanders towards light and grass
    changes_blocks: bool = False
    explodes: bool = False
    gets_angry: bool = False  # for a while, when a player hits it or its kind calls it
    calls_reinforcements: bool = False
    spreads_fire: bool = False  # by its blows, while it burns
    resists_magic: bool = False
    resists_mobs: bool = False  # takes about half the damage from them
    hides_in_stone: bool = False
    hunts_skeletons: bool = False  # which run from it
    hunted_by_wolves: bool = False
    passive: bool = False  # never attacks
    livestock: bool = False  # wolves hunt it before skeletons
    villager: bool = False
    hunts_villagers: bool = False
    infects: bool = False  # villagers run from it, and one that it kills may rise as a zombie
    horse: bool = False  # its health and speed vary, and it takes half the harm of a fall
    likes_mycelium: bool = False  # instead of grass
    steps_high: bool = False  # up a whole block
    teleports: bool = False
    starves: bool = False  # its empty-handed blows give hunger
    withers: bool = False
    slows: bool = False  # by its arrows
    # What /summon without a tag may give it
    weapon: str = "air"
    extra_melee: int = 0
    varies: bool = True  # if not, it gets nothing
    may_have_tool: bool = False
    may_have_armour: bool = False
    may_have_effect: bool = False
    may_be_baby: bool = False  # and may be a leader, and resists knockback a little

    def __post_init__(self) -> None:
        for trait in _TRAITS_OF_BEHAVIOUR.get(self.behaviour, "").split():
            object.__setattr__(self, trait, True)


# A mob's place here is its `kind`, which saved policies rely on: add new ones at the end.
# fmt: off
SPECIES = (
    #       key              Malmo's name  behaviour     width height eye    health speed melee
    Species("blaze",         "Blaze",      "blaze",      0.6,  1.8,   1.53,  20,    0.23, 6,
            follow_range=48, fireproof=True, hovers=True, calls_help=True),
    Species("cave_spider",   "CaveSpider", "spider",     0.7,  0.5,   0.45,  12,    0.30, 2,
            wander_pace=0.8, climbs=True, chases_without_path=True, venomous=True, varies=False),
    Species("creeper",       "Creeper",    "creeper",    0.6,  1.7,   1.445, 20,    0.25, wander_pace=0.8),
    Species("endermite",     "Endermite",  "endermite",  0.4,  0.3,   0.1,   8,     0.25, 2, calls_help=True),
    Species("ghast",         "Ghast",      "ghast",      4.0,  4.0,   2.6,   10,    0.0,
            follow_range=100, fireproof=True, flies=True),
    Species("silverfish",    "Silverfish", "silverfish", 0.4,  0.3,   0.1,   8,     0.25, 1, calls_help=True),
    Species("skeleton",      "Skeleton",   "skeleton",   0.6,  1.99,  1.74,  20,    0.25, 2,
            undead=True, burns_by_day=True, weapon="bow"),
    Species("spider",        "Spider",     "spider",     1.4,  0.9,   0.65,  16,    0.30, 2,
            wander_pace=0.8, climbs=True, chases_without_path=True),
    Species("witch",         "Witch",      "witch",      0.6,  1.95,  1.62,  26,    0.25),
    Species("wolf",          "Wolf",       "wolf",       0.6,  0.85,  0.68,  8,     0.30, 4,
            chases_without_path=True, neutral=True, calls_help=True),
    Species("zombie",        "Zombie",     "zombie",     0.6,  1.95,  1.74,  20,    0.23, 3,
            armour=2, follow_range=35, undead=True, burns_by_day=True),
    Species("zombie_pigman", "PigZombie",  "pigman",     0.6,  1.95,  1.74,  20,    0.23, 5,
            armour=2, follow_range=35, undead=True, fireproof=True, neutral=True, calls_help=True,
            weapon="golden_sword"),
    Species("player", "Player", "", PLAYER_WIDTH, PLAYER_HEIGHT, PLAYER_EYE, PLAYER_HEALTH, 0.1, 1),
    Species("husk",          "Husk",       "zombie",     0.6,  1.95,  1.74,  20,    0.23, 3,
            armour=2, follow_range=35, undead=True, starves=True, since="1.11.2"),
    Species("stray",         "Stray",      "skeleton",   0.6,  1.99,  1.74,  20,    0.25, 2,
            undead=True, burns_by_day=True, weapon="bow", slows=True, since="1.11.2"),
    Species("wither_skeleton", "WitherSkeleton", "skeleton", 0.7, 2.4, 2.1,  20,    0.25, 2,
            undead=True, fireproof=True, withers=True, weapon="stone_sword", extra_melee=2),
    Species("zombie_villager", "ZombieVillager", "zombie", 0.6, 1.95, 1.74,  20,    0.23, 3,
            armour=2, follow_range=35, undead=True, burns_by_day=True),
    Species("enderman",      "Enderman",   "enderman",   0.6,  2.9,   2.55,  40,    0.30, 7, follow_range=64),
    Species("chicken",       "Chicken",    "chicken",    0.4,  0.7,   0.7,   4,     0.25, panic_pace=1.4),
    Species("cow",           "Cow",        "animal",     0.9,  1.4,   1.3,   10,    0.20, panic_pace=2),
    Species("horse",         "Horse",      "horse",   1.3965,  1.6,   1.6,   53,    0.225,
            wander_pace=0.7, panic_pace=1.2),
    Species("mooshroom",     "MushroomCow", "animal",    0.9,  1.4,   1.3,   10,    0.20,
            panic_pace=2, likes_mycelium=True),
    Species("pig",           "Pig",        "animal",     0.9,  0.9,   0.765, 10,    0.25, panic_pace=1.25),
    Species("rabbit",        "Rabbit",     "rabbit",     0.4,  0.5,   0.425, 3,     0.30,
            wander_pace=0.6, panic_pace=2.2),
    Species("sheep",         "Sheep",      "animal",     0.9,  1.3,   1.235, 8,     0.23,
            panic_pace=1.25, livestock=True),
    Species("villager",      "Villager",   "villager",   0.6,  1.95,  1.62,  20,    0.50, wander_pace=0.6),
)
# fmt: on

_UNDER_1_8: dict[str, dict[str, Any]] = {
    "cow": {"height": 1.3},
    "creeper": {"height": 1.8, "eye": 1.53},
    "horse": {"width": 1.4},
    "mooshroom": {"height": 1.3},
    "rabbit": {"width": 0.6, "height": 0.7, "eye": 0.595, "health": 10, "panic_pace": 1.33},
    "skeleton": {"height": 1.8},
    "villager": {"height": 1.8},
    "wither_skeleton": {"width": 0.72, "height": 2.535, "eye": 2.15475},
    "wolf": {"height": 0.8, "eye": 0.64},
}

MOB_KEYS = tuple(species.key for species in SPECIES)
PLAYER_KIND = MOB_KEYS.index("player")  # another player is seen among the mobs
KIND_NAMED = {species.malmo_name: kind for kind, species in enumerate(SPECIES) if kind != PLAYER_KIND}
ZOMBIE_KIND = MOB_KEYS.index("zombie")
SUMMONABLE = tuple(key for key in MOB_KEYS if key != "player")
# The duel study's twelve. `--mob all`, the measure `mob` and the `-v0` environments keep to them.
STUDY_MOBS = MOB_KEYS[:12]


def study_mob_like(kind: int) -> int:
    """Itself, or for a newer mob the last of the twelve that behaves as it does, or else the zombie."""
    alike = [old for old in range(len(STUDY_MOBS)) if SPECIES[old].behaviour == SPECIES[kind].behaviour]
    return kind if kind in alike else alike[-1] if alike else ZOMBIE_KIND


def species_under(rules: str) -> tuple[Species, ...]:
    changes = (_UNDER_1_8, {})[rule_column(rules)]
    return tuple(replace(one, **changes[one.key]) if one.key in changes else one for one in SPECIES)


def exists_under(kind: int, rules: str) -> bool:
    return rule_column(SPECIES[kind].since) <= rule_column(rules)


def require_under(kind: int, rules: str) -> None:
    if not exists_under(kind, rules):
        species = SPECIES[kind]
        raise GladiatorError(
            f"Minecraft {rules} has no {species.key}. It needs the rules of {species.since}."
        )


def mob_kind(name: str) -> int:
    """The kind that `cave_spider`, `CaveSpider`, `Cave Spider` or `minecraft:cave_spider` names."""
    wanted = _squeezed(name)
    for kind, species in enumerate(SPECIES):
        if kind != PLAYER_KIND and wanted in (_squeezed(species.key), _squeezed(species.malmo_name)):
            return kind
    raise unknown("mob", name, SUMMONABLE)


def _squeezed(name: str) -> str:
    return re.sub(r"^minecraft:|[\s_-]", "", name.strip().casefold())
