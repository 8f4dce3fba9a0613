"""Closing to range, standing, and shooting on a timer: the witch, and a skeleton that does not strafe."""

import math

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.sim.mobs.goals import ATTACKING, IDLE, drop_path, has_path
from gladiator_engine.sim.mobs.planning import walk_to_creature
from gladiator_engine.sim.rays import can_see, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature


@kernel
def update_shooting_goal(mob: Creature, may_begin: bool) -> bool:
    """Starts or stops a shooter's goal, and returns whether it is running.

    It outlasts a lost target for as long as there is a path.
    """
    if mob.target != NOBODY:
        mob.last_target = mob.target
    if mob.goal == ATTACKING and mob.target == NOBODY and (mob.last_target == NOBODY or not has_path(mob)):
        mob.goal, mob.stage = IDLE, 0
    elif may_begin and mob.target != NOBODY:
        mob.goal, mob.seen_ticks, mob.timer, mob.stage = ATTACKING, 0, -1, 0
    return mob.goal == ATTACKING


@kernel
def close_to(world: World, mob: Creature, reach: float) -> bool:
    """Returns whether it is near enough, and has had the target in sight for long enough, to stop."""
    target = world.creatures[mob.last_target]
    if can_see(world, mob, target):
        mob.seen_ticks = max(0, mob.seen_ticks) + 1
    else:
        mob.seen_ticks = min(0, mob.seen_ticks) - 1
    if mob.seen_ticks >= 20 and squared_distance(mob, target) <= reach * reach:
        drop_path(mob)
        return True
    walk_to_creature(world, mob, target, 1.0)
    return False


@kernel
def shot_is_due(world: World, mob: Creature, reach: float, shortest_wait: int) -> bool:
    """The wait grows from `shortest_wait`, at no distance, to 60 ticks at `reach`."""
    close_to(world, mob, reach)
    mob.timer -= 1
    if mob.timer > 0:
        return False
    share = math.sqrt(squared_distance(mob, world.creatures[mob.last_target])) / reach
    due = mob.timer == 0 and mob.seen_ticks > 0 and (share <= 1 or world.rules.throws_out_of_range)
    if due or mob.timer < 0:
        mob.timer = int(shortest_wait + share * (60 - shortest_wait))
    return due
