"""The creatures that never attack: farm animals and the horse, which panic, and the villager, which flees."""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.sim.creatures import boxes_within
from gladiator_engine.sim.damage import heal
from gladiator_engine.sim.mobs.goals import FLEEING, IDLE, PANICKING, has_path, may_start, waypoint_at
from gladiator_engine.sim.mobs.targeting import REVENGE_TICKS
from gladiator_engine.sim.mobs.wandering import find_path_away, walk_at_random, wander
from gladiator_engine.sim.rays import can_see
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

_REARING_TICKS = 20


@rare
def animal(world: World, mob: Creature) -> None:
    _panic(world, mob)
    wander(world, mob, 120)


@rare
def chicken(world: World, mob: Creature) -> None:
    mob.fall = 0.0
    if not mob.on_ground and mob.vy < 0:
        mob.vy *= 0.6
    animal(world, mob)


@rare
def horse(world: World, mob: Creature) -> None:
    """A hit may make it rear, and `timer` counts down the ticks for which it then stands."""
    if below(world.chance, 900) == 0:
        heal(mob, 1.0)
    if mob.hurt_timer == mob.hurt_limit - 1 and below(world.chance, 3) == 0:
        mob.timer = _REARING_TICKS
    _stand_if(mob, mob.timer > 0)
    if mob.timer > 0:
        mob.timer -= 1
    else:
        animal(world, mob)


@rare
def rabbit(world: World, mob: Creature) -> None:
    _panic(world, mob)
    _avoid(world, mob, mob.traits.panic_pace)
    wander(world, mob, 120)
    _hop(mob)


@rare
def villager(world: World, mob: Creature) -> None:
    _avoid(world, mob, mob.traits.wander_pace)
    wander(world, mob, 120)


@kernel
def _panic(world: World, mob: Creature) -> None:
    """Where it runs owes nothing to the attacker."""
    if mob.goal == PANICKING and not has_path(mob):
        mob.goal = IDLE
        if not world.rules.goals_restart_at_once:
            return
    hit = mob.attacker != NOBODY and mob.age - mob.attacked_at <= REVENGE_TICKS
    if may_start(mob, PANICKING) and (hit or mob.fire > 0):
        if walk_at_random(world, mob, 5, 4, mob.traits.panic_pace):
            mob.goal = PANICKING


@kernel
def _avoid(world: World, mob: Creature, pace: float) -> None:
    if mob.goal == FLEEING and not has_path(mob):
        mob.goal = IDLE
        if not world.rules.goals_restart_at_once:
            return
    if not may_start(mob, FLEEING):
        return
    for index in range(world.creature_count):
        other = world.creatures[index]
        reach = _fear_range(world, mob, other) if other.health > 0 else 0.0
        if reach > 0 and boxes_within(mob, other, reach, 3.0) and can_see(world, mob, other):
            if find_path_away(world, mob, other, pace, world.rules.flees_by_whole_paths):
                mob.goal, mob.threat = FLEEING, index
            return


@inlined
def _fear_range(world: World, mob: Creature, other: Creature) -> float:
    """0 for one that it does not fear."""
    if mob.traits.villager:
        return 8.0 if other.traits.infects else 0.0
    if not world.rules.rabbits_are_shy:
        return 16.0 if other.traits.hunts_skeletons else 0.0
    if other.traits.animal:
        return 10.0 if other.traits.hunts_skeletons else 0.0
    return 8.0 if other.is_player else 0.0 if other.traits.flies else 4.0


@inlined
def _hop(mob: Creature) -> None:
    """It moves only in the air. `timer` counts down its rest after a landing."""
    pace = mob.route.pace
    mob.timer = max(0, mob.timer - 1) if mob.on_ground else 2 if pace > 2 else 11
    hops = mob.on_ground and mob.timer == 0 and has_path(mob)
    _stand_if(mob, mob.on_ground and not hops)
    if hops:
        x, y, z = waypoint_at(mob.route, mob.route.index)
        mob.vy = 0.5 if mob.hit_wall or y > mob.y + 0.5 else 0.2 if pace <= 0.6 else 0.3
        if mob.vx * mob.vx + mob.vz * mob.vz < 0.01:
            dx, dz = x + 0.5 - mob.x, z + 0.5 - mob.z
            scale = 0.1 / max(1e-4, math.sqrt(dx * dx + dz * dz))
            mob.vx, mob.vz = mob.vx + scale * dx, mob.vz + scale * dz


@inlined
def _stand_if(mob: Creature, still: bool) -> None:
    mob.speed_bonus = -mob.traits.speed if still else 0.0
