"""Which of water, ladders, cobwebs, soul sand and cactus a body is in. The room holds none of them."""

import math

from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.sim.rays import Vector
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.terrain import Terrain
from gladiator_engine.sim.terrain import block_at

FULL_AIR = 300
_MARGIN = 0.001


@rare
def feel_surroundings(terrain: Terrain, body: Creature) -> int:
    """Returns how many cells of soul sand it touches."""
    half, soul_sand = body.half_width - _MARGIN, 0
    body.in_web = body.pricked = False
    for y in range(math.floor(body.y + _MARGIN), math.floor(body.y + body.height - _MARGIN) + 1):
        for z in range(math.floor(body.z - half), math.floor(body.z + half) + 1):
            for x in range(math.floor(body.x - half), math.floor(body.x + half) + 1):
                block = block_at(terrain, x, y, z)
                body.in_web |= block.web and not body.traits.climbs
                body.pricked |= block.cactus
                soul_sand += block.soul_sand
    body.on_ladder = block_at(terrain, math.floor(body.x), math.floor(body.y), math.floor(body.z)).ladder
    body.in_water = is_in_water(terrain, (body.x, body.y, body.z), body.half_width, body.height)
    if body.in_water or body.in_web:
        body.fall = 0.0
    if body.in_water:
        body.fire = min(0, body.fire)
    return soul_sand


@kernel
def is_in_water(terrain: Terrain, feet: Vector, half: float, height: float) -> bool:
    """It goes by the box less 0.4 at top and bottom, which turns a low box inside out."""
    low, high, half = feet[1] + 0.4, feet[1] + height - 0.4, half - _MARGIN
    for y in range(math.floor(min(low, high) + _MARGIN), math.floor(max(low, high) - _MARGIN) + 1):
        for z in range(math.floor(feet[2] - half), math.floor(feet[2] + half) + 1):
            for x in range(math.floor(feet[0] - half), math.floor(feet[0] + half) + 1):
                if block_at(terrain, x, y, z).water:
                    return True
    return False


@kernel
def is_under_water(terrain: Terrain, body: Creature) -> bool:
    return block_at(terrain, math.floor(body.x), math.floor(body.y + body.eye), math.floor(body.z)).water


@rare
def top_of_water(terrain: Terrain, body: Creature) -> int:
    """The level along which a swimming mob's paths run."""
    x, y, z = math.floor(body.x), math.floor(body.y), math.floor(body.z)
    while block_at(terrain, x, y + 1, z).water:
        y += 1
    return y
