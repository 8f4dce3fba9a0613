"""The blocks of a world."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Byte, Int16, Int32, Record, UInt32
from gladiator_engine.game.layout import Patch


class BlockTraits(Record):
    box_count: int
    full: bool
    obstacle: bool  # to a mob's path
    opaque: bool
    suffocates: bool
    holds_fire: bool  # on its top
    fire: bool
    lava: bool
    acts_on_bodies: bool  # it is one of the next five
    water: bool
    ladder: bool
    web: bool
    soul_sand: bool
    cactus: bool
    replaceable: bool  # by a block that a player places
    grass: bool
    mycelium: bool
    bears_monsters: bool  # which may spawn on it
    stone: bool
    infestable: bool
    feeds_fire: bool  # for ever
    seen_as: Byte  # in `Observation.grid`
    top: float
    resistance: float
    slipperiness: float
    dig_ticks: float
    boxes: Annotated[Array[float], 12]


class Room(Record):
    """An empty box on a plain floor. Within it nothing need be looked up, which is most of the speed."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float
    walled: bool  # on all sides, and roofed
    sunless: bool


class Terrain(Record):
    """Worlds share their mission's cells, and each notes which have become air, fire or an egg.

    An editable world has cells of its own instead, which can become any block.
    """

    room: Room
    has_lava: bool
    has_fire: bool  # or has had
    has_surroundings: bool  # any block that acts on bodies
    editable: bool
    hazards: Int32  # cells of fire or lava
    changes: int
    eggs: Int32
    egg: Byte  # the block that hides a silverfish
    hazard_top: Int32  # no fire or lava is higher
    changed_from: Int32  # no cell has changed outside these two
    changed_to: Int32
    x0: Int32
    y0: Int32
    z0: Int32
    nx: UInt32
    ny: UInt32
    nz: UInt32
    blocks: Array[BlockTraits]
    cells: Array[Byte]
    overlay: Array[Byte]  # two bits for each cell, unless it is editable
    light: Array[Byte]
    layers: Array[Byte]
    pool_count: int  # of lava, in a varied fight; `light` does not have theirs
    pools: Array[Patch]

    first_room: Room
    first_hazards: Int32
    first_eggs: Int32
    first_cells: Array[Byte]  # only if it is editable


class Fire(Record):
    x: Int32
    z: Int32
    y: Int16
    age: Int16
    due: Int32
