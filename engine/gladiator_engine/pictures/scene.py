"""All that the ray caster reads and writes, as one record. A colour is 0xRRGGBB."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Byte, Float32, Int32, Record
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.observation import MAX_MOBS, MAX_PROJECTILES, PROJECTILES
from gladiator_engine.game.species import PLAYER_KIND, SPECIES

VIEWS = ("first", "behind", "above")
FIRST, BEHIND, ABOVE, MALMO_FIRST, MALMO_BEHIND, MALMO_FRONT = range(6)

FIELD_OF_VIEW = 70.0  # degrees from top to bottom
FAR = 135.8  # the depth of the sky
TEXELS = 16  # across a texture
BLURS = 4  # each texture is kept sharp, and blurred for greater distances
CLEAR = -1  # the colour of a hole in a texture
MAX_BODIES = 8 + MAX_MOBS + MAX_PROJECTILES
MAX_BLOCK_BOXES = 3

# Indexes of `Scene.shapes`: a mob's is its kind, and these follow.
PLAYER_SHAPE = PLAYER_KIND
FLAME_SHAPE, FIRST_PROJECTILE_SHAPE = range(len(SPECIES), len(SPECIES) + 2)
FIRST_ITEM_SHAPE = FIRST_PROJECTILE_SHAPE + len(PROJECTILES)
ARM_SHAPE = FIRST_ITEM_SHAPE + len(ITEMS)
ALLY_SHAPE = ARM_SHAPE + 1  # for those who look on; in an agent's pixels all players are alike

# A pixel's label is SKY, an index of the palette, or FIRST_SHAPE_LABEL plus a shape.
SKY, FIRST_SHAPE_LABEL = -1, 256


class Bounds(Record):
    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float


class Gap(Record):
    """A box of empty cells, which a ray crosses in one step."""

    x0: Int32
    y0: Int32
    z0: Int32
    x1: Int32
    y1: Int32
    z1: Int32


class Face(Record):
    """A rectangle where air meets blocks."""

    axis: int  # which it lies across
    side: int  # 1 if the air is further along that axis, or else -1
    level: int  # along that axis
    left: int  # these four are along the axes of its texture
    right: int
    top: int
    bottom: int


class BlockLook(Record):
    texture: int  # of its sides, and the next is of its top
    solid: bool  # it fills its cell, and has no holes
    water: bool
    glows: bool
    flows: bool
    box_count: int  # 0 if it is invisible
    boxes: Annotated[Array[Bounds], MAX_BLOCK_BOXES]


class Part(Record):
    """A `shapes.Box`. Its bounds are measured from its joint."""

    bounds: Bounds
    x: float
    y: float
    z: float
    pitch: float
    roll: float
    yaw: float
    stride: float
    head: bool
    holds: bool
    hollow: bool  # it has no top or bottom
    glows: bool
    texture: int  # of its sides, and the next is of its front


class Shape(Record):
    first: int  # of `Scene.parts`
    end: int
    width: float  # in blocks; 0 for what casts no shadow
    height: float


class Body(Record):
    """The player, a mob or a projectile. The fields from `yaw` on are those of `fights.frames.Figure`."""

    form: int  # an index of `Scene.shapes`
    x: float
    y: float
    z: float
    held: int  # an index of `items.ITEMS`
    pitch: float
    yaw: float
    stride: float
    swing: float
    fallen: float
    hurt: bool
    fuse: float
    burning: bool
    baby: bool
    using: bool  # it draws a bow, or blocks


class ChangedBlock(Record):
    """A cell that differs from the stage's."""

    x: Int32
    y: Int32
    z: Int32
    block: Byte
    original: Byte  # noted while a picture is drawn


class Scene(Record):
    # The stage. As in a `Landscape`, x varies fastest, then z.
    x0: int
    y0: int
    z0: int
    nx: int
    ny: int
    nz: int
    ground: int  # the level of the flat world's surface
    ground_block: int
    cells: Array[Byte]
    light: Array[Byte]
    gap_of: Array[Int32]  # for each cell, an index of `gaps`, or 0
    gaps: Array[Gap]
    faces: Array[Face]
    blocks: Array[BlockLook]

    # The art
    textures: Array[Int32]
    shapes: Array[Shape]
    parts: Array[Part]

    # The moment
    tick: int
    darkness: int  # taken off the sky's light
    eye: float  # above the player's feet
    zoom: float  # times the field of view
    body_count: int
    bodies: Annotated[Array[Body], MAX_BODIES]  # the player first
    change_count: int
    changes: Array[ChangedBlock]

    # The picture
    viewpoint: int
    width: int
    height: int
    spread: float  # of the rays: the width of a pixel that is one block away
    top: int  # no cell is drawn this far above y0
    dry: bool  # no water can be in view, and `water_depths` is not filled in
    brightness: Annotated[Array[Int32], 256]  # out of 256, for each value of `light`
    colours: Array[Int32]
    depths: Array[Float32]  # along the axis of the view
    water_depths: Array[Float32]
    labels: Array[Int32]
