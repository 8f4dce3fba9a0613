"""One mob's tick."""

from engine.compiled.chance import below
from engine.compiled.jit import inlined, kernel
from engine.sim.hazards import endure, feel_surroundings, jostle, track_fall
from engine.sim.mobs.behaviours import behave
from engine.sim.mobs.steering import follow_path, steer
from engine.sim.movement import drop_tiny_velocity, step
from engine.sim.rays import squared_distance
from engine.sim.spawning import remove
from engine.sim.state import PLAYER, Creature, World

CORPSE_TICKS = 20


@inlined
def update_mob(world: World, mob: Creature) -> None:
    mob.checks = mob.next_check == mob.age
    mob.next_check += 3 * mob.checks
    mob.age += 1
    endure(world, mob)
    drop_tiny_velocity(world, mob)
    if mob.health <= 0:
        mob.forward, mob.sideways, mob.jumping, mob.death_ticks = 0.0, 0.0, False, mob.death_ticks + 1
        if mob.death_ticks >= CORPSE_TICKS:
            remove(world, mob)
    elif not mob.mindless:
        behave(mob.traits.behaviour, world, mob)
        follow_path(world, mob)
        steer(world, mob)
        if not mob.persistent:
            mob.lonely_ticks = (
                0 if squared_distance(mob, world.creatures[PLAYER]) < 32**2 else _pine(world, mob)
            )
    if mob.id != 0 and not mob.mindless:
        y = mob.y
        step(world, mob)
        track_fall(world, mob, mob.y - y)
        feel_surroundings(world, mob)
        jostle(world, mob)


@kernel
def _pine(world: World, mob: Creature) -> int:
    """Far from the player, a hostile mob may vanish."""
    out_of_range = squared_distance(mob, world.creatures[PLAYER]) > 128**2
    if out_of_range or (mob.lonely_ticks > 600 and below(world.chance, 800) == 0):
        remove(world, mob)
    return mob.lonely_ticks + 1
