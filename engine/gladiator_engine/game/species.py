"""The mobs' figures. To add a mob, add a row and name its behaviour (see `sim/mobs/behaviours.py`)."""

import re
from dataclasses import dataclass, replace

from gladiator_engine.errors import unknown
from gladiator_engine.game.rules import PLAYER_EYE, PLAYER_HEALTH, PLAYER_HEIGHT, PLAYER_WIDTH, rule_column

# What comes with a behaviour, so that a row need not repeat it.
_TRAITS_OF_BEHAVIOUR = {
    "blaze": "changes_blocks",
    "creeper": "changes_blocks explodes",
    "ghast": "changes_blocks",
    "pigman": "gets_angry may_be_baby",
    "silverfish": "changes_blocks hides_in_stone",
    "skeleton": "hunted_by_wolves may_have_armour",
    "spider": "may_have_effect",
    "witch": "resists_magic",
    "wolf": "animal hunts_skeletons resists_mobs",
    "zombie": "calls_help calls_reinforcements spreads_fire may_have_tool may_have_armour may_be_baby",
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
    # What /summon without a tag may give it
    weapon: str = "air"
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
)
# fmt: on

_HEIGHT_AND_EYE_UNDER_1_8 = {"creeper": (1.8, 1.53), "skeleton": (1.8, 1.74), "wolf": (0.8, 0.64)}

MOB_KEYS = tuple(species.key for species in SPECIES)
PLAYER_KIND = MOB_KEYS.index("player")  # another player is seen among the mobs
SUMMONABLE = tuple(key for key in MOB_KEYS if key != "player")
# The duel study's twelve. `--mob all`, the measure `mob` and the `-v0` environments keep to them.
STUDY_MOBS = MOB_KEYS[:12]


def study_mob_like(kind: int) -> int:
    """Itself, or for a newer mob the last of the twelve that behaves as it does, or else the zombie."""
    alike = [old for old in range(len(STUDY_MOBS)) if SPECIES[old].behaviour == SPECIES[kind].behaviour]
    return kind if kind in alike else alike[-1] if alike else MOB_KEYS.index("zombie")


def species_under(rules: str) -> tuple[Species, ...]:
    boxes = (_HEIGHT_AND_EYE_UNDER_1_8, {})[rule_column(rules)]
    return tuple(
        replace(one, height=boxes[one.key][0], eye=boxes[one.key][1]) if one.key in boxes else one
        for one in SPECIES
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
