"""What either format comes to: who stands where, and what is done in which tick."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import msgspec

T = TypeVar("T")

FLOOR = 4
Cuboid = tuple[str, int, int, int, int, int, int]  # a block, and two corners that are both included
Mob = tuple[str, float, float, float, float]  # kind, x, y, z, yaw

# What may end a run before its last tick.
NOTHING, MOBS_GONE, DUEL_OVER, DEATH = range(4)


def _hall(roof: str) -> list[Cuboid]:
    return [
        ("obsidian", 0, 3, 0, 30, 3, 30),
        ("bedrock", 0, 4, 0, 30, 11, 30),
        (roof, 0, 12, 0, 30, 14, 30),
        ("air", 1, 4, 1, 29, 11, 29),
    ]


_ARENA: list[Cuboid] = [
    ("iron_block", -10, 3, -10, 10, 9, 10),
    ("glowstone", -10, 10, -10, 10, 10, 10),
    ("air", -9, 4, -9, 9, 9, 9),
]
# The time of day, and the blocks.
ROOMS = {"hall": (18000, _hall("glowstone")), "dark_hall": (18000, _hall("bedrock")), "arena": (6000, _ARENA)}


class NotSimulated(Exception):
    """The message names what is needed, such as "enchantments"."""


class Spec(msgspec.Struct, forbid_unknown_fields=True):
    """A key that is not declared must not be passed over, as it may change the result."""


def read_spec(spec: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(spec, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise NotSimulated(f"an unknown spec ({error})") from None


class Player(Spec):
    x: float
    z: float
    y: float = FLOOR
    yaw: float = 180
    pitch: float = 0
    health: float = 20
    food: int = 20
    saturation: float = 20
    free: bool = False  # moved by its client, instead of standing where it is put
    creative: bool = False
    items: dict[int, str] = msgspec.field(default_factory=dict)
    armour: str = "none"


class Action(NamedTuple):
    tick: int
    who: str
    verb: str
    values: tuple[Any, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Setup:
    time_of_day: int
    blocks: list[Cuboid]
    players: list[Player]
    mobs: list[Mob]
    script: list[Action]
    idle_ticks: int
    ticks: int
    ending: int = NOTHING
    armed: bool = False
    mob_health: float | None = None
    difficulty: str = "normal"
    hurt_timer: int = 1
    regeneration: bool = False
    drops: bool = False
    bot: str | None = None
    sword_height: float = 0.0
    bow_height: float = 0.0
    turn_speed: float = 180.0
    frame: float = 0.0


def room_named(name: str) -> tuple[int, list[Cuboid]]:
    if name not in ROOMS:
        raise NotSimulated(f"the room {name}")
    return ROOMS[name]
