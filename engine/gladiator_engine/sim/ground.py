"""Items on the ground: they fall, slide, merge, burn, and are picked up."""

import math

from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.sim.collision import slide
from gladiator_engine.sim.hazards import flames_on
from gladiator_engine.sim.inventory import are_alike, take
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.items import DroppedItem
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.surroundings import feel_surroundings
from gladiator_engine.sim.terrain import block_at

ITEM_SIZE = 0.25
_LIFETIME = 6000


@rare
def update_items(world: World) -> None:
    for index in range(world.dropped_count):
        item = world.dropped[index]
        if item.stack.count > 0:
            item.delay, item.age = max(0, item.delay - 1), item.age + 1
            cell = math.floor(item.x), math.floor(item.y), math.floor(item.z)
            _move(world, item)
            if item.age % 25 == 0 or cell != (math.floor(item.x), math.floor(item.y), math.floor(item.z)):
                _merge(world, item)
            if item.age >= _LIFETIME or item.health <= 0 or item.y < -64:
                item.stack.count = 0
    _close_gaps(world)


@kernel
def _move(world: World, item: DroppedItem) -> None:
    body, terrain, wanted_y = world.spare[0], world.terrain, item.vy - 0.04
    body.x, body.y, body.z, body.half_width, body.height = item.x, item.y, item.z, ITEM_SIZE / 2, ITEM_SIZE
    dx, dy, dz = slide(terrain, body, (item.vx, wanted_y, item.vz))
    body.x, body.y, body.z = item.x, item.y, item.z = item.x + dx, item.y + dy, item.z + dz
    item.on_ground = dy != wanted_y and wanted_y < 0
    floor = block_at(terrain, math.floor(item.x), math.floor(item.y + 1e-7) - 1, math.floor(item.z))
    friction = 0.98 * (floor.slipperiness if item.on_ground else 1.0)
    item.vx = friction * dx if dx == item.vx and abs(dx) > 1e-9 else 0.0
    item.vy = 0.98 * dy if dy == wanted_y else 0.0
    item.vz = friction * dz if dz == item.vz and abs(dz) > 1e-9 else 0.0
    if terrain.hazards > 0:
        in_flames, in_lava = flames_on(world, body)
        item.health -= in_flames + 4 * in_lava
    if terrain.has_surroundings:
        feel_surroundings(terrain, body)
        item.health -= body.pricked


@kernel
def _merge(world: World, item: DroppedItem) -> None:
    for index in range(world.dropped_count):
        other = world.dropped[index]
        near = (
            max(abs(other.x - item.x), abs(other.z - item.z)) < ITEM_SIZE + 0.5
            and abs(other.y - item.y) < ITEM_SIZE
        )
        total = item.stack.count + other.stack.count
        there = other.id != item.id and min(item.stack.count, other.stack.count) > 0
        if (
            near
            and there
            and total <= world.items[item.stack.kind].stack_size
            and are_alike(item.stack, other.stack)
        ):
            larger, smaller = (item, other) if item.stack.count > other.stack.count else (other, item)
            larger.age, larger.delay = min(item.age, other.age), max(item.delay, other.delay)
            larger.stack.count, smaller.stack.count = total, 0


@rare
def gather_items(world: World, player: Player) -> None:
    body = world.creatures[player.index]
    for index in range(world.dropped_count):
        item = world.dropped[index]
        near = max(abs(item.x - body.x), abs(item.z - body.z)) < body.half_width + 1 + ITEM_SIZE / 2
        level = -0.5 - ITEM_SIZE < item.y - body.y < body.height + 0.5
        taken = (
            take(world, player, item.stack) if near and level and item.delay == 0 and body.health > 0 else 0
        )
        if taken > 0:
            pickup = world.pickups[world.pickup_count % len(world.pickups)]
            overwrite(pickup.stack, item.stack)
            pickup.player, pickup.stack.count = player.index, taken
            world.pickup_count += 1
    _close_gaps(world)


@kernel
def _close_gaps(world: World) -> None:
    kept = 0
    for index in range(world.dropped_count):
        if world.dropped[index].stack.count > 0:
            if kept < index:
                overwrite(world.dropped[kept], world.dropped[index])
            kept += 1
    world.dropped_count = kept
