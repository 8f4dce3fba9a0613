"""Builds a varied fight's room in a fresh world, and places and equips the players."""

from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.layout import FightLayout, Patch
from gladiator_engine.sim.movement import RESTING_FALL
from gladiator_engine.sim.spawning import start_at
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.state.terrain import Room, Terrain
from gladiator_engine.sim.terrain import cell_index


@entry
def build_layout(layout: FightLayout, world: World) -> float:
    """Straight after `reset`."""
    terrain, room = world.terrain, world.terrain.room
    overwrite(room, terrain.first_room)
    room.x0, room.z0, room.x1, room.z1 = layout.room.x0, layout.room.z0, layout.room.x1, layout.room.z1
    room.walled &= layout.patch_count == layout.side_count
    terrain.has_lava, terrain.pool_count = terrain.first_hazards > 0, 0
    for index in range(layout.patch_count):
        _fill(terrain, layout.patches[index])
        _keep_out(room, layout.patches[index], layout.players[0].x, layout.players[0].z)
    for player in world.players:
        if layout.moves_players:
            start_at(world, player, layout.players[player.index], 0.0)
            for body in (player.client.body, world.creatures[player.index]):
                body.on_ground, body.vy = True, RESTING_FALL
        _equip(player, layout)
    return 0.0


@kernel
def _fill(terrain: Terrain, patch: Patch) -> None:
    cells, block, width = terrain.cells, patch.block, patch.x1 - patch.x0
    first = cell_index(terrain, patch.x0, patch.y0, patch.z0)
    for y in range(patch.y1 - patch.y0):
        for z in range(patch.z1 - patch.z0):
            row = first + (y * terrain.nz + z) * terrain.nx
            for cell in range(row, row + width):
                cells[cell] = block
    terrain.changed_from = min(terrain.changed_from, first)
    terrain.changed_to = max(
        terrain.changed_to, cell_index(terrain, patch.x1 - 1, patch.y1 - 1, patch.z1 - 1) + 1
    )
    if terrain.blocks[block].lava:
        terrain.has_lava, terrain.hazard_top = True, max(terrain.hazard_top, patch.y1 - 1)
        terrain.hazards += width * (patch.z1 - patch.z0)
        overwrite(terrain.pools[terrain.pool_count], patch)
        terrain.pool_count += 1


@kernel
def _keep_out(room: Room, patch: Patch, x: float, z: float) -> None:
    """Cut the empty box back to the larger part, of those that hold that place."""
    if patch.x0 < room.x1 and room.x0 < patch.x1 and patch.z0 < room.z1 and room.z0 < patch.z1:
        x0, x1 = (room.x0, float(patch.x0)) if x < patch.x0 else (float(patch.x1), room.x1)
        z0, z1 = (room.z0, float(patch.z0)) if z < patch.z0 else (float(patch.z1), room.z1)
        cut_across_x = (x1 - x0) * (room.z1 - room.z0) if x >= x0 else -1.0
        cut_across_z = (z1 - z0) * (room.x1 - room.x0) if z >= z0 else -1.0
        if cut_across_x > cut_across_z:
            room.x0, room.x1 = x0, x1
        else:
            room.z0, room.z1 = z0, z1


@kernel
def _equip(player: Player, layout: FightLayout) -> None:
    for index in range(layout.item_count):
        given = layout.items[index]
        stack = player.inventory[given.slot]
        stack.kind, stack.count = given.kind, given.count
        for enchantment in range(len(stack.enchantments) if given.count == 0 else 0):
            stack.enchantments[enchantment] = 0
    player.wielded = player.inventory[0].kind
