"""A held attack key mines the block under the crosshair, at the speed of a bare hand."""

import math

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.stage import AIR
from gladiator_engine.sim.rays import Vector
from gladiator_engine.sim.state import World
from gladiator_engine.sim.terrain import block_at, cell_index, set_block


@kernel
def dig(world: World, point: Vector) -> None:
    """`point` lies just inside the block. Looking away for a tick loses all progress."""
    client, terrain = world.client, world.terrain
    x, y, z = math.floor(point[0]), math.floor(point[1]), math.floor(point[2])
    cell = cell_index(terrain, x, y, z)
    if cell != client.dug_cell or world.tick > client.dug_at + 1:
        client.dug = 0.0
    client.dug_cell, client.dug_at = cell, world.tick
    client.dug += 1.0 if client.body.on_ground else 0.2
    if world.may_dig and client.dug >= block_at(terrain, x, y, z).dig_ticks:
        set_block(terrain, x, y, z, AIR)
