"""Malmo's JSON as the Observation that a bot reads. Every number is bounded before compiled code sees it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from gladiator_engine.compiled.records import raw
from gladiator_engine.game.grid import CELL_BITS, LEVELS, SOLID, cell_of, column_indexes
from gladiator_engine.game.items import BLOCK_ITEM, HOTBAR_SLOTS, item_id
from gladiator_engine.game.observation import (
    CLEARANCE_RANGE,
    FIRE_RANGE,
    GRID_RANGE,
    MAX_MOBS,
    MAX_PROJECTILES,
    Observation,
)
from gladiator_engine.game.species import KIND_NAMED, PLAYER_KIND
from gladiator_engine.game.stage import PlayerStart
from gladiator_engine.malmo.client.equipment import game_item
from gladiator_engine.malmo.client.mission import AGENT_NAMES
from gladiator_engine.malmo.wire import PROJECTILE_NAMES
from gladiator_engine.missions.blocks import BURNING, make_block
from gladiator_engine.missions.mission import can_be_placed
from gladiator_engine.missions.names import BLOCKS

Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Count = Annotated[int, Meta(ge=0, le=1 << 16)]
Line = Annotated[list[str], Meta(min_length=2 * CLEARANCE_RANGE + 1, max_length=2 * CLEARANCE_RANGE + 1)]
Square = Annotated[list[str], Meta(max_length=(2 * FIRE_RANGE + 1) ** 2)]
_NEAR_CELLS = LEVELS * (2 * GRID_RANGE + 1) ** 2
Near = Annotated[list[str], Meta(min_length=_NEAR_CELLS, max_length=_NEAR_CELLS)]


class ReportedEntity(Struct):
    name: str
    id: str
    x: Number
    y: Number
    z: Number
    yaw: Number = 0.0
    pitch: Number = 0.0
    life: Number = 0.0
    vx: Number = field(default=0.0, name="motionX")
    vy: Number = field(default=0.0, name="motionY")
    vz: Number = field(default=0.0, name="motionZ")


class ReportedStack(Struct):
    type: str
    index: Count
    quantity: Count
    inventory: str = "inventory"  # or that of a chest in view


class MalmoObservation(Struct):
    entities: list[ReportedEntity]
    row: Line
    column: Line
    around: Square
    inventory: list[ReportedStack]
    x: Number = field(name="XPos")
    y: Number = field(name="YPos")
    z: Number = field(name="ZPos")
    food: Count = field(name="Food")
    near: Near | None = None


_DECODER = msgspec.json.Decoder(MalmoObservation)


class ObservationReader:
    """Follows the mobs of one fight. Any in its first report are left from another, and never shown."""

    def __init__(
        self,
        seen: Observation,
        reach: float = math.inf,
        role: int = 0,
        teams: Sequence[int] = (0,),
        player: PlayerStart | None = None,
    ) -> None:
        """A mob is taken up once it is within `reach`, so that far ones fill no slots.

        Malmo does not report a potion's kind, so it is taken from what the `player` started with.
        """
        kit = player.inventory if player else {}
        self._names = {(slot, game_item(name)[0]): name for slot, (name, _) in kit.items()}
        self.seen, self._reach, self._name = seen, reach, AGENT_NAMES[role]
        self._roles = {AGENT_NAMES[other]: other for other in range(len(teams)) if other != role}
        self._allies = {name for name, other in self._roles.items() if teams[other] == teams[role]}
        self.fallen: list[int] = []  # the other roles that the latest report shows dead
        self.fault = ""  # why the latest report could not be read
        self._left_over: set[str] | None = None
        self._slots: dict[str, tuple[int, int]] = {}  # the game's id: a slot, and our id
        self._ids = count(1)
        self._arrows: dict[str, tuple[float, float, float]] = {}
        raw(seen.mobs)[:] = 0
        seen.tick = seen.mob_slots = 0

    def has_seen(self, kinds: list[int]) -> bool:
        """Whether there is a mob for each of those."""
        mobs = raw(self.seen.mobs)
        return Counter(kinds) <= Counter(mobs["kind"][mobs["id"] != 0].tolist())

    def read(self, text: str) -> bool:
        """Return whether the report was whole. The first few of a mission lack what the server supplies."""
        try:
            report = _DECODER.decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            self.fault = str(error)
            return False
        me = next((entity for entity in report.entities if entity.name == self._name), None)
        if me is None:
            self.fault = "the player is not among the entities"
            return False
        if self.seen.has_grid and report.near is None:
            self.fault = "the grid is missing"
            return False
        seen = self.seen
        seen.x, seen.y, seen.z, seen.vx, seen.vy, seen.vz = me.x, me.y, me.z, me.vx, me.vy, me.vz
        seen.yaw, seen.pitch, seen.life, seen.food = me.yaw, me.pitch, max(0.0, me.life), report.food
        self._read_blocks(report)
        self._read_inventory([stack for stack in report.inventory if stack.inventory == "inventory"])
        if self._left_over is None:
            self._left_over = {entity.id for entity in report.entities}
        others = [entity for entity in report.entities if entity.id not in self._left_over]
        players = [entity for entity in report.entities if entity.name in self._roles]
        mobs = [entity for entity in others if entity.name in KIND_NAMED]
        self.fallen = [self._roles[player.name] for player in players if player.life <= 0]
        self._read_mobs({entity.id: entity for entity in (*players, *mobs)})
        self._read_projectiles([entity for entity in others if entity.name in PROJECTILE_NAMES])
        return True

    def _read_blocks(self, report: MalmoObservation) -> None:
        seen, middle = self.seen, CLEARANCE_RANGE
        seen.cell_x, seen.cell_y, seen.cell_z = (
            math.floor(report.x),
            math.floor(report.y),
            math.floor(report.z),
        )
        south, north = report.column[middle + 1 :], report.column[middle - 1 :: -1]
        east, west = report.row[middle + 1 :], report.row[middle - 1 :: -1]
        raw(seen.clearance)[:] = [_free_cells(tuple(names)) for names in (south, west, north, east)]
        seen.fires = sum(1 << bit for bit, name in enumerate(report.around) if name in BURNING)
        if report.near:
            cells = np.fromiter(map(_cell_named, report.near), int).reshape(LEVELS, -1)
            columns = (cells << CELL_BITS * np.arange(LEVELS)[:, None]).sum(axis=0)
            raw(seen.grid)[column_indexes(seen.cell_x, seen.cell_z).ravel()] = columns

    def _read_inventory(self, stacks: list[ReportedStack]) -> None:
        held = {
            stack.index: _item_named(self._names.get((stack.index, stack.type), stack.type))
            for stack in stacks
        }
        raw(self.seen.hotbar)[:] = [held.get(slot, 0) for slot in range(HOTBAR_SLOTS)]
        self.seen.arrows = sum(stack.quantity for stack in stacks if stack.type == "arrow")

    def _read_mobs(self, listed: dict[str, ReportedEntity]) -> None:
        mobs = raw(self.seen.mobs)
        for gone in self._slots.keys() - listed.keys():
            mobs[self._slots.pop(gone)[0]] = 0
        for name, mob in listed.items():
            if name not in self._slots:
                far = math.hypot(mob.x - self.seen.x, mob.z - self.seen.z) > self._reach
                if len(self._slots) == MAX_MOBS or (far and mob.name not in self._roles):
                    continue
                free = set(range(MAX_MOBS)) - {slot for slot, _ in self._slots.values()}
                self._slots[name] = min(free), next(self._ids)
            slot, number = self._slots[name]
            kind = KIND_NAMED.get(mob.name, PLAYER_KIND)
            view = (math.remainder(mob.yaw, 360), mob.pitch) if kind == PLAYER_KIND else (0, 0)
            mobs[slot] = (
                number,
                kind,
                mob.x,
                mob.y,
                mob.z,
                max(0.0, mob.life),
                *view,
                mob.name in self._allies,
            )
            self.seen.mob_slots = max(self.seen.mob_slots, slot + 1)

    def _read_projectiles(self, listed: list[ReportedEntity]) -> None:
        # An arrow stuck in a block still reports its last motion, but stays where it is.
        before, self._arrows = (
            self._arrows,
            {one.id: (one.x, one.y, one.z) for one in listed if one.name == "Arrow"},
        )
        flying = [one for one in listed if before.get(one.id) != (one.x, one.y, one.z)][:MAX_PROJECTILES]
        self.seen.projectile_count = len(flying)
        for index, one in enumerate(flying):
            kind = PROJECTILE_NAMES.index(one.name)
            raw(self.seen.projectiles)[index] = kind, one.x, one.y, one.z, one.vx, one.vy, one.vz


@lru_cache(maxsize=512)
def _item_named(name: str) -> int:
    return BLOCK_ITEM if can_be_placed(name) else item_id(name)


@lru_cache(maxsize=512)
def _cell_named(name: str) -> int:
    return cell_of(make_block(name)) if name in BLOCKS else SOLID


@lru_cache(maxsize=256)
def _free_cells(names: tuple[str, ...]) -> int:
    solid = (name not in BLOCKS or make_block(name).is_obstacle for name in names)
    return next((index for index, blocked in enumerate(solid) if blocked), len(names))
