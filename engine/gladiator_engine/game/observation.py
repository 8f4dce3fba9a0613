"""All that a bot may know: what Malmo reports at the end of one tick."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Float32, Int32, Record
from gladiator_engine.game.items import HOTBAR_SLOTS

MAX_MOBS = 32
MAX_PROJECTILES = 128
WILD_RANGE = 48  # blocks within which a mob that spawned naturally is seen; further than any notices a player

# Indexes of `Observation.clearance`, in the order of yaw 0, 90, 180 and 270.
SOUTH, WEST, NORTH, EAST = range(4)
CLEARANCE_RANGE = 8
FIRE_RANGE = 3
GRID_RANGE, GRID_DEPTH = 7, 2  # cells to each side of the player's, and above and below it
GRID_SIDE = 16  # a power of two that holds them

PROJECTILES = ("arrow", "fireball", "small_fireball", "potion")
FLYING_ARROW, FIREBALL, SMALL_FIREBALL, THROWN_POTION = range(len(PROJECTILES))


class SeenMob(Record):
    """A mob, or another player."""

    id: int  # 0 in an empty slot. A mob keeps its slot and id until its corpse has gone.
    kind: int
    x: float
    y: float
    z: float
    life: float  # 0 for a corpse
    yaw: Float32  # of a player only, as is the pitch
    pitch: Float32
    ally: bool  # a player of the same team, or a creature that is no opponent; any other is hostile


class SeenProjectile(Record):
    kind: int
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float


class Observation(Record):
    tick: int  # of this fight, from 1

    # ObservationFromNearbyEntities: the client's copies, of the player too
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    yaw: float  # not wrapped
    pitch: float
    life: float
    mob_slots: int  # no mob is in a later slot
    projectile_count: int  # in flight; arrows stuck in blocks are left out

    # ObservationFromFullStats and ObservationFromGrid: the server's, so a tick older
    food: int
    cell_x: int
    cell_y: int
    cell_z: int
    clearance: Annotated[Array[int], 4]  # free cells from that cell to a solid one, at most CLEARANCE_RANGE
    fires: int  # a bit for each cell of fire or lava within FIRE_RANGE at that level; x varies fastest
    has_grid: bool  # `grid` is filled in only for a bot that reads it

    # ObservationFromFullInventory
    arrows: int
    hotbar: Annotated[Array[int], HOTBAR_SLOTS]  # indexes of `items.ITEMS`

    mobs: Annotated[Array[SeenMob], MAX_MOBS]
    grid: Annotated[Array[Int32], GRID_SIDE**2]  # round the cell above; see `grid.py`
    projectiles: Annotated[Array[SeenProjectile], MAX_PROJECTILES]
