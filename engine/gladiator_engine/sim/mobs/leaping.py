"""The leap of spiders and wolves, during which they cannot bite."""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.sim.mobs.goals import ATTACKING, IDLE, LEAPING, drop_path, may_start
from gladiator_engine.sim.rays import squared_distance
from gladiator_engine.sim.state import NOBODY, Creature, World


@kernel
def leap(world: World, mob: Creature) -> None:
    if mob.goal == LEAPING and mob.on_ground:
        mob.goal = IDLE
        if not world.rules.goals_restart_at_once:
            return
    if may_start(mob, LEAPING) and mob.target != NOBODY and mob.on_ground:
        target = world.creatures[mob.target]
        if 2**2 <= squared_distance(mob, target) <= 4**2 and below(world.chance, 5) == 0:
            if mob.goal == ATTACKING:
                drop_path(mob)
            dx, dz = target.x - mob.x, target.z - mob.z
            scale = 0.4 / max(1e-4, math.sqrt(dx * dx + dz * dz))
            mob.goal, mob.vx, mob.vy, mob.vz = (
                LEAPING,
                1.2 * mob.vx + scale * dx,
                0.4,
                1.2 * mob.vz + scale * dz,
            )
