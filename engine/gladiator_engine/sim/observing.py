"""Fills in what Malmo would report at the end of a client tick. The mobs' copies are already in place."""

import math

from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.enchantments import FIRE_PROTECTION
from gladiator_engine.game.items import ARROWS, BLOCK_ITEM, BOOTS_SLOT, HELMET_SLOT, HOTBAR_SLOTS, SLOTS
from gladiator_engine.game.observation import CLEARANCE_RANGE, FIRE_RANGE
from gladiator_engine.sim.grid import move_grid
from gladiator_engine.sim.inventory import item_in
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import block_at

_STEPS = ((0, 1), (-1, 0), (0, -1), (1, 0))  # south, west, north, east


@inlined
def observe(world: World, player: Player) -> None:
    seen, real, known = player.seen, player.client.body, world.creatures[player.index]
    seen.tick, seen.life, seen.food = world.tick, player.client.life, player.food
    seen.x, seen.y, seen.z, seen.yaw, seen.pitch = real.x, real.y, real.z, real.yaw, real.pitch
    seen.vx, seen.vy, seen.vz = real.vx, real.vy, real.vz
    x, y, z = math.floor(known.x), math.floor(known.y), math.floor(known.z)
    if (
        (x != seen.cell_x)
        | (y != seen.cell_y)
        | (z != seen.cell_z)
        | (player.seen_changes != world.terrain.changes)
    ):
        if seen.has_grid:
            move_grid(seen, world.terrain, (x, y, z), player.seen_changes != world.terrain.changes)
        seen.cell_x, seen.cell_y, seen.cell_z, player.seen_changes = x, y, z, world.terrain.changes
        _observe_grid(world, player, x, y, z)
    if player.inventory_changed:
        _observe_inventory(world, player)
    seen.projectile_count = world.projectile_count
    for index in range(world.projectile_count):
        shot, copy = world.projectiles[index], seen.projectiles[index]
        copy.kind, copy.x, copy.y, copy.z = shot.kind, shot.x, shot.y, shot.z
        copy.vx, copy.vy, copy.vz = shot.vx, shot.vy, shot.vz


@rare
def _observe_grid(world: World, player: Player, x: int, y: int, z: int) -> None:
    seen, terrain, room = player.seen, world.terrain, world.terrain.room
    in_walled_room = room.walled and world.creatures[player.index].in_room
    to_walls = (room.z1 - 1 - z, x - room.x0, z - room.z0, room.x1 - 1 - x)
    for side in range(4):
        free = min(CLEARANCE_RANGE, int(to_walls[side])) if in_walled_room else 0
        dx, dz = _STEPS[side]
        while not in_walled_room and free < CLEARANCE_RANGE:
            if block_at(terrain, x + dx * (free + 1), y, z + dz * (free + 1)).obstacle:
                break
            free += 1
        seen.clearance[side] = free
    seen.fires = 0
    if terrain.hazards > 0 and y <= terrain.hazard_top:
        across = 2 * FIRE_RANGE + 1
        for bit in range(across * across):
            block = block_at(terrain, x - FIRE_RANGE + bit % across, y, z - FIRE_RANGE + bit // across)
            seen.fires |= int(block.fire or block.lava) << bit


@rare
def _observe_inventory(world: World, player: Player) -> None:
    seen, inventory = player.seen, player.inventory
    player.inventory_changed, highest = False, 0
    for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
        highest = max(highest, inventory[slot].enchantments[FIRE_PROTECTION])
    world.creatures[player.index].fire_protection = min(highest, 7)  # from which nothing sets it alight
    seen.arrows = 0
    for slot in range(SLOTS):
        if inventory[slot].count and item_in(world, player, slot).use == ARROWS:
            seen.arrows += inventory[slot].count
    for slot in range(HOTBAR_SLOTS):
        seen.hotbar[slot] = BLOCK_ITEM if inventory[slot].block else inventory[slot].kind
