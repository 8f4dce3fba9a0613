"""The skeleton: an archer if it has a bow, else a quick brawler."""

import math

from engine.compiled.chance import normal, uniform
from engine.compiled.jit import inlined, kernel
from engine.game.items import BOW
from engine.game.observation import FLYING_ARROW
from engine.game.rules import HARD
from engine.sim.effects import speed_of
from engine.sim.launching import throw
from engine.sim.mobs.goals import ATTACKING, STRAFE, may_start
from engine.sim.mobs.melee import melee
from engine.sim.mobs.ranged import close_to, engage, shot_is_due
from engine.sim.mobs.sunlight import bask
from engine.sim.mobs.targeting import choose_target
from engine.sim.mobs.wandering import flee, wander
from engine.sim.movement import turn_towards
from engine.sim.rays import squared_distance
from engine.sim.state import Creature, World
from engine.sim.weapons import FULL_DRAW

_RANGE = 15.0
_TURN_SIN, _TURN_COS = math.sin(math.radians(30)), math.cos(math.radians(30))


@kernel
def skeleton(world: World, mob: Creature) -> None:
    bask(world, mob)
    choose_target(world, mob, True)
    flee(world, mob, True)
    if world.things[mob.weapon].use != BOW:
        melee(world, mob, 1.2)
    elif engage(mob, may_start(mob, ATTACKING)):
        target = world.creatures[mob.target]
        if world.rules.skeletons_strafe:
            _circle(world, mob, target)
            _draw(world, mob, target)
        elif shot_is_due(world, mob, _RANGE, 20):
            _shoot(world, mob, target, max(0.1, math.sqrt(squared_distance(mob, target)) / _RANGE), 1.0)
    wander(world, mob, 120)


@inlined
def _circle(world: World, mob: Creature, target: Creature) -> None:
    if not close_to(world, mob, _RANGE):
        mob.strafe_ticks = 0
        return
    mob.strafe_ticks += 1
    if mob.strafe_ticks % 20 == 0:
        mob.circling_right ^= uniform(world.chance) < 0.3
        mob.backing ^= uniform(world.chance) < 0.3
    share = squared_distance(mob, target) / _RANGE**2
    mob.backing = share < 0.25 or (mob.backing and share <= 0.75)
    mob.steering, mob.gain = STRAFE, 0.25 * speed_of(mob)
    mob.forward, mob.sideways = -0.5 if mob.backing else 0.5, 0.5 if mob.circling_right else -0.5
    turn_towards(mob, target.x - mob.x, target.z - mob.z, _TURN_SIN, _TURN_COS)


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
