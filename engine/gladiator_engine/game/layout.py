"""What has been drawn for one varied fight. The simulator builds it, and Malmo is sent it as a mission."""

from typing import Annotated, Literal, get_args

from gladiator_engine.compiled.records import Array, Int16, Int32, Record
from gladiator_engine.game.controls import Spawn
from gladiator_engine.game.observation import MAX_MOBS

MAX_PILLARS, MAX_WALLS, MAX_POOLS = 32, 8, 16
BlockName = Literal["bedrock", "lava"]  # of what stands on the floor, and of what lies in it
BLOCKS: tuple[BlockName, ...] = get_args(BlockName)
SIDES = 4  # the walls of a room that is smaller than the mission's
SWORD_SLOT, BOW_SLOT, ARROWS_SLOT = range(3)
_MAX_PLAYERS = 8
_MAX_ITEMS = 7  # those three, and the armour


class Patch(Record):
    """A box of cells, from x0 up to but not including x1, and so on."""

    x0: Int32
    z0: Int32
    x1: Int32
    z1: Int32
    y0: Int16
    y1: Int16
    block: Int16  # an index of the palette


class StartingItem(Record):
    """What every player has in a slot."""

    slot: Int16
    kind: Int16
    count: Int16  # 0 empties it


class FightLayout(Record):
    room: Patch  # within its walls
    side_count: int  # the first of the patches
    patch_count: int
    patches: Annotated[Array[Patch], SIDES + MAX_PILLARS + MAX_WALLS + MAX_POOLS]
    moves_players: bool
    player_count: int
    players: Annotated[Array[Spawn], _MAX_PLAYERS]
    item_count: int
    items: Annotated[Array[StartingItem], _MAX_ITEMS]
    mob_count: int
    mobs: Annotated[Array[Spawn], MAX_MOBS]
