"""One mob's tick."""

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.sim.creatures import nearest_player
from gladiator_engine.sim.hazards import push_and_cram, touch_fire_and_lava, track_fall, update_status
from gladiator_engine.sim.mobs.behaviours import behave
from gladiator_engine.sim.mobs.steering import follow_path, steer
from gladiator_engine.sim.movement import drop_tiny_velocity, step
from gladiator_engine.sim.rays import squared_distance
from gladiator_engine.sim.spawning import remove
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import CORPSE_TICKS, Creature
from gladiator_engine.sim.terrain import is_bright


@inlined
def update_mob(world: World, mob: Creature) -> None:
    mob.checks = mob.next_check == mob.age
    mob.next_check += 3 * mob.checks
    mob.age += 1
    update_status(world, mob)
    drop_tiny_velocity(world, mob)
    if mob.health <= 0:
        mob.forward, mob.sideways, mob.jumping, mob.death_ticks = 0.0, 0.0, False, mob.death_ticks + 1
        if mob.death_ticks >= CORPSE_TICKS:
            remove(world, mob)
    elif not mob.no_ai:
        behave(mob.traits.behaviour, world, mob)
        follow_path(world, mob)
        steer(world, mob)
        if not mob.persistent:
            _despawn_if_far(world, mob)
    if mob.id != 0 and not mob.no_ai:
        y = mob.y
        step(world, mob)
        track_fall(world, mob, mob.y - y)
        touch_fire_and_lava(world, mob)
        push_and_cram(world, mob)


@rare
def _despawn_if_far(world: World, mob: Creature) -> None:
    squared = squared_distance(mob, nearest_player(world, mob.x, mob.y, mob.z))
    if squared < 32**2:
        mob.despawn_ticks = 0
        return
    monster = not mob.traits.animal
    mob.despawn_ticks += 3 if monster and not mob.traits.flies and is_bright(world, mob) else 1
    if monster or (world.rules.wolves_despawn and not mob.traits.passive and mob.age > 2400):
        if squared > 128**2 or (mob.despawn_ticks > 600 and below(world.chance, 800) == 0):
            remove(world, mob)
