"""The creeper, which stops near its target, swells and explodes."""

from gladiator_engine.compiled.jit import kernel, rare
from gladiator_engine.sim.explosions import explode
from gladiator_engine.sim.mobs.goals import FLEEING, IDLE, SWELLING, drop_path, may_start
from gladiator_engine.sim.mobs.melee import melee
from gladiator_engine.sim.mobs.targeting import choose_target
from gladiator_engine.sim.mobs.wandering import flee, wander
from gladiator_engine.sim.rays import can_see, squared_distance
from gladiator_engine.sim.spawning import remove
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

FUSE_TICKS = 30


@rare
def creeper(world: World, mob: Creature) -> None:
    mob.fuse = max(0, mob.fuse + (1 if mob.fuse_direction > 0 else -1))
    if mob.fuse >= FUSE_TICKS:
        explode(world, (mob.x, mob.y, mob.z), 6.0 if mob.charged else 3.0, mob.index, False)
        remove(world, mob)
        return
    choose_target(world, mob, True)
    _swell(world, mob)
    flee(world, mob, may_start(mob, FLEEING), False)
    melee(world, mob, 1.0)
    wander(world, mob, 120)


@kernel
def _swell(world: World, mob: Creature) -> None:
    near = mob.target != NOBODY and squared_distance(mob, world.creatures[mob.target]) < 3**2
    wanted = mob.fuse_direction > 0 or near
    if mob.goal == SWELLING and not wanted:
        mob.goal = IDLE
    elif wanted and may_start(mob, SWELLING) and mob.goal != FLEEING:  # which has the same rank
        mob.goal, mob.last_target = SWELLING, mob.target
        drop_path(mob)
    if mob.goal == SWELLING:
        last_target = world.creatures[max(0, mob.last_target)]
        in_range = mob.last_target != NOBODY and squared_distance(mob, last_target) <= 7**2
        mob.fuse_direction = 1 if in_range and can_see(world, mob, last_target) else -1
