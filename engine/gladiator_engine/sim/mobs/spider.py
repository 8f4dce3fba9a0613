"""Both spiders: peaceful in bright light, they leap, and press on over walls when they have no path."""

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.sim.mobs.goals import ATTACKING, FLEEING, has_path, may_start, steer_at
from gladiator_engine.sim.mobs.melee import leap, melee
from gladiator_engine.sim.mobs.targeting import choose_target
from gladiator_engine.sim.mobs.wandering import flee, wander
from gladiator_engine.sim.rays import squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.terrain import is_bright


@rare
def spider(world: World, mob: Creature) -> None:
    bright = is_bright(world, mob)
    choose_target(world, mob, not bright)
    if bright and mob.goal == ATTACKING and below(world.chance, 100) == 0:
        mob.target = NOBODY
    flee(world, mob, may_start(mob, FLEEING), False)
    leap(world, mob)
    melee(world, mob, 1.0)
    wander(world, mob, 120)
    if mob.roaming and not has_path(mob):
        _walk_without_path(mob)


@inlined
def _walk_without_path(mob: Creature) -> None:
    dx, dz = mob.roam_x + 0.5 - mob.x, mob.roam_z + 0.5 - mob.z
    dy = 0.5 if mob.y > mob.roam_y else mob.roam_y + 0.5 - mob.y
    mob.roaming = squared_length(dx, dy, dz) >= (2 * mob.half_width) ** 2
    if mob.roaming:
        steer_at(mob, mob.roam_x, mob.roam_y, mob.roam_z, mob.route.pace)
