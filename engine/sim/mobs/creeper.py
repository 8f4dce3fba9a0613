"""The creeper, which stops near its target, swells and explodes."""

from engine.compiled.jit import kernel
from engine.sim.explosions import explode
from engine.sim.mobs.goals import IDLE, SWELLING, drop_path, may_start
from engine.sim.mobs.melee import melee
from engine.sim.mobs.targeting import choose_target
from engine.sim.mobs.wandering import flee, wander
from engine.sim.rays import can_see, squared_distance
from engine.sim.spawning import remove
from engine.sim.state import NOBODY, Creature, World

FUSE_TICKS = 30


@kernel
def creeper(world: World, mob: Creature) -> None:
    mob.fuse = max(0, mob.fuse + (1 if mob.fuse_direction > 0 else -1))
    if mob.fuse >= FUSE_TICKS:
        explode(world, (mob.x, mob.y, mob.z), 6.0 if mob.charged else 3.0, mob.index, False)
        remove(world, mob)
        return
    choose_target(world, mob, True)
    _swell(world, mob)
    flee(world, mob, False)
    melee(world, mob, 1.0)
    wander(world, mob, 120)


@kernel
def _swell(world: World, mob: Creature) -> None:
    target = world.creatures[max(0, mob.target)]
    squared = squared_distance(mob, target) if mob.target != NOBODY else 1e9
    wanted = mob.fuse_direction > 0 or squared < 3**2
    if mob.goal == SWELLING and not wanted:
        mob.goal = IDLE
    elif wanted and may_start(mob, SWELLING):
        mob.goal = SWELLING
        drop_path(mob)
    if mob.goal == SWELLING:
        mob.fuse_direction = 1 if squared <= 7**2 and can_see(world, mob, target) else -1
