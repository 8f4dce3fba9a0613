"""An enderman's teleports. Walls do not stop them."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.sim.collision import fits
from gladiator_engine.sim.mobs.goals import drop_path
from gladiator_engine.sim.rays import length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.terrain import block_at, holds_body, touches_liquid


@rare
def teleport_at_random(world: World, mob: Creature, tries: int) -> bool:
    for _ in range(tries):
        x = mob.x + 64 * uniform(world.chance) - 32
        y = mob.y + below(world.chance, 64) - 32
        if _teleport(world, mob, x, y, mob.z + 64 * uniform(world.chance) - 32):
            return True
    return False


@kernel
def teleport_towards(world: World, mob: Creature, target: Creature) -> bool:
    dx, dz = target.x - mob.x, target.z - mob.z
    dy = (
        target.y - target.eye - mob.y - mob.height / 2
    )  # the game takes the eye's height off, and so aims low
    scale = 16 / max(1e-4, length(dx, dy, dz))
    x = mob.x + scale * dx + 8 * uniform(world.chance) - 4
    y = mob.y + scale * dy + below(world.chance, 16) - 8
    return _teleport(world, mob, x, y, mob.z + scale * dz + 8 * uniform(world.chance) - 4)


@rare
def _teleport(world: World, mob: Creature, x: float, y: float, z: float) -> bool:
    """To the first solid block below that point, if there is room on it."""
    terrain = world.terrain
    while y >= 1 and not block_at(terrain, math.floor(x), math.floor(y) - 1, math.floor(z)).obstacle:
        y -= 1
    if y < 1 or not fits(terrain, mob, (x, y, z)) or touches_liquid(terrain, mob, x, y, z):
        return False
    mob.x, mob.y, mob.z, mob.in_room = x, y, z, holds_body(terrain.room, mob, x, y, z)
    if world.rules.teleports_drop_path:
        drop_path(mob)
    return True
