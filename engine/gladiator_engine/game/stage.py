"""Where a fight takes place: what a mission file comes to once it has been read."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_CELLS = 1 << 21
WORLD_HEIGHT = 256
AIR, FIRE_BLOCK = 0, 1  # every palette starts with these two

# Lowest x, y, z and highest x, y, z within a cell.
Box = tuple[float, float, float, float, float, float]
CUBE: Box = (0, 0, 0, 1, 1, 1)


@dataclass(frozen=True)
class Block:
    name: str  # as Malmo's grid reports it
    boxes: tuple[Box, ...] = (CUBE,)  # what collides: none for air or a torch, two at most for a fence
    resistance: float = 6.0  # to blasts
    opaque: bool = True  # suffocates, and stops light
    glow: int = 0
    slipperiness: float = 0.6
    dig_ticks: float = 150.0  # by hand

    @property
    def is_obstacle(self) -> bool:
        """To a mob's path and to `Observation.clearance`. A carpet is not, nor a ladder."""
        return self.name != "ladder" and any(box[4] > 0.2 for box in self.boxes)

    @property
    def acts_on_bodies(self) -> bool:
        """Otherwise than by being solid or hot."""
        return self.name in ("water", "flowing_water", "ladder", "vine", "web", "soul_sand", "cactus")


@dataclass(frozen=True)
class Landscape:
    """A box of cells within an endless flat world. Cells hold indexes of the palette."""

    palette: tuple[Block, ...]  # at most 256
    layers: NDArray[np.uint8]  # the flat world outside the box, one for each of WORLD_HEIGHT levels
    origin: tuple[int, int, int]  # x, y, z of cells[0, 0, 0]
    cells: NDArray[np.uint8]  # indexed [y, z, x]; at most MAX_CELLS
    light: NDArray[np.uint8]  # the same shape: 16 times the light from the sky, plus that from blocks


@dataclass(frozen=True)
class Placement:
    x: float
    y: float
    z: float
    yaw: float = 0.0
    pitch: float = 0.0


class SpawnerBlock(NamedTuple):
    x: int
    y: int
    z: int
    kind: int


@dataclass(frozen=True)
class PlayerStart:
    """How one player starts."""

    start: Placement
    inventory: dict[int, tuple[str, int]] = field(default_factory=dict)  # slot: item name and quantity
    team: str | None = None  # None is hostile to everyone. Allies can hurt each other too, as under Malmo.
    turn_speed: float = 180.0  # degrees a second at `turn 1`
    may_dig: bool = True  # not in adventure mode
    creative: bool = False
    enchantments: dict[int, dict[str, int]] = field(default_factory=dict)  # slot: each one's name and level


@dataclass(frozen=True)
class LyingItem:
    name: str
    at: Placement
    count: int = 1


@dataclass(frozen=True)
class Stage:
    landscape: Landscape
    players: tuple[PlayerStart, ...]
    frame_ticks: float = 0.0  # how long a frame lasts, up to 1; a turn reaches the player a frame late
    time_of_day: int = 0
    time_passes: bool = False
    plain_hurt_timer: bool = False  # Malmo cuts a player's from 20 ticks to 1
    plain_armour: bool = False  # under Malmo each point takes off 4%, however big the hit
    items: tuple[LyingItem, ...] = ()
    drops: bool = False  # whether the dead leave items
    spawning: bool = False  # AllowSpawning
    allowed_mobs: tuple[str, ...] = ()  # the keys of those that may spawn; if none are listed, all may
    spawners: tuple[SpawnerBlock, ...] = ()
    rebuilt: bool = False  # each fight adds blocks of its own
    most_arrows: int = 0  # that a varied fight gives each player

    @property
    def start(self) -> Placement:
        """The first player's."""
        return self.players[0].start

    @property
    def others(self) -> tuple[PlayerStart, ...]:
        return self.players[1:]

    def with_first(self, **changes: Any) -> "Stage":
        """With those fields of the first player changed."""
        return replace(self, players=(replace(self.players[0], **changes), *self.others))
