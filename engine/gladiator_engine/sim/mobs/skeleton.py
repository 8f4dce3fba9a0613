"""The skeleton, which shoots if it has a bow, and else runs up and strikes."""

import math

from gladiator_engine.compiled.chance import normal, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.items import BOW
from gladiator_engine.game.observation import FLYING_ARROW
from gladiator_engine.game.rules import HARD
from gladiator_engine.sim.effects import speed_of
from gladiator_engine.sim.hazards import burn_in_sunlight
from gladiator_engine.sim.launching import throw
from gladiator_engine.sim.mobs.footing import WALKABLE, footing, is_plain_room
from gladiator_engine.sim.mobs.goals import ATTACKING, FLEEING, STRAFE, WANDERING, may_start
from gladiator_engine.sim.mobs.melee import melee
from gladiator_engine.sim.mobs.ranged import close_to, shot_is_due, update_shooting_goal
from gladiator_engine.sim.mobs.targeting import choose_target
from gladiator_engine.sim.mobs.wandering import flee, wander
from gladiator_engine.sim.movement import turn_towards
from gladiator_engine.sim.rays import squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.weapons import FULL_DRAW

_RANGE = 15.0
_TURN_SIN, _TURN_COS = math.sin(math.radians(30)), math.cos(math.radians(30))


@rare
def skeleton(world: World, mob: Creature) -> None:
    burn_in_sunlight(world, mob)
    choose_target(world, mob, True)
    flee(world, mob, may_start(mob, FLEEING), True)
    if world.rules.skeletons_finish_walks:
        wander(world, mob, 120)
        if mob.goal != WANDERING:
            _attack(world, mob)
    else:
        _attack(world, mob)
        wander(world, mob, 120)


@kernel
def _attack(world: World, mob: Creature) -> None:
    if world.items[mob.weapon].use != BOW:
        melee(world, mob, 1.2)
    elif update_shooting_goal(mob, may_start(mob, ATTACKING)):
        target = world.creatures[mob.last_target]
        if not world.rules.skeletons_strafe:
            if shot_is_due(world, mob, _RANGE, 20):
                _shoot(world, mob, target, max(0.1, math.sqrt(squared_distance(mob, target)) / _RANGE), 1.0)
        elif mob.target != NOBODY:
            _circle(world, mob, target)
            _draw(world, mob, target)
        else:  # it only ends its walk, with the bow still drawn
            mob.stage += mob.stage > 0


@inlined
def _circle(world: World, mob: Creature, target: Creature) -> None:
    if not close_to(world, mob, _RANGE):
        mob.strafe_ticks = 0
        return
    if mob.strafe_ticks > 0 and mob.strafe_ticks % 20 == 0:
        mob.circling_left ^= uniform(world.chance) < 0.3
        mob.backing ^= uniform(world.chance) < 0.3
    mob.strafe_ticks += 1
    share = squared_distance(mob, target) / _RANGE**2
    mob.backing = share < 0.25 or (mob.backing and share <= 0.75)
    mob.steering, mob.gain = STRAFE, 0.25 * speed_of(mob)
    mob.forward, mob.sideways = -0.5 if mob.backing else 0.5, -0.5 if mob.circling_left else 0.5
    turn_towards(mob, target.x - mob.x, target.z - mob.z, _TURN_SIN, _TURN_COS)
    if not _has_sure_footing(world, mob):
        mob.forward, mob.sideways, mob.gain = 1.0, 0.0, speed_of(mob)


@inlined
def _has_sure_footing(world: World, mob: Creature) -> bool:
    """Over an edge, on a slab or beside a fire, it runs at its target instead of strafing."""
    terrain, y = world.terrain, math.floor(mob.y)
    if mob.in_room and is_plain_room(terrain, y):
        return True
    return footing(terrain, mob, math.floor(mob.x), y, math.floor(mob.z), 1) == WALKABLE


@inlined
def _draw(world: World, mob: Creature, target: Creature) -> None:
    """`stage` counts the ticks of a draw, from 1."""
    if mob.seen_ticks < -60:
        mob.stage, mob.timer = 0, mob.timer - 1
    elif mob.stage == 0:
        mob.timer -= 1
        mob.stage = int(mob.timer <= 0)
    elif mob.stage >= FULL_DRAW and mob.seen_ticks > 0:
        _shoot(world, mob, target, 1.0, 0.0)
        mob.stage, mob.timer = 0, 20 if world.difficulty == HARD else 40
    else:
        mob.stage += 1


@kernel
def _shoot(world: World, mob: Creature, target: Creature, draw: float, head_start: float) -> None:
    dx, dz, y = target.x - mob.x, target.z - mob.z, mob.y + mob.eye - 0.1
    flat = max(1e-7, math.sqrt(dx * dx + dz * dz))
    start = (mob.x + head_start * dx / flat, y, mob.z + head_start * dz / flat)
    aim = (dx, target.y + target.height / 3 - y + 0.2 * flat, dz)
    arrow = throw(world, FLYING_ARROW, mob, start, aim, 1.6, 14 - 4 * world.difficulty)
    arrow.strength = 2 * draw + 0.11 * world.difficulty + 0.25 * normal(world.chance)
    arrow.slows = mob.traits.slows
