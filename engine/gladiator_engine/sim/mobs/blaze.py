"""The blaze, which holds its place, hovers, and fires volleys of three."""

import math

from gladiator_engine.compiled.chance import normal
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.observation import SMALL_FIREBALL
from gladiator_engine.sim.launching import shoot_fireball
from gladiator_engine.sim.mobs.goals import ATTACKING, IDLE, drop_path, may_start, steer_at
from gladiator_engine.sim.mobs.melee import STRIKE_TICKS, bite
from gladiator_engine.sim.mobs.targeting import choose_target
from gladiator_engine.sim.mobs.wandering import wander
from gladiator_engine.sim.rays import squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

_VOLLEY = (60, 6, 6, 6, 100)  # the wait after each stage: charging, three shots, rest


@rare
def blaze(world: World, mob: Creature) -> None:
    if not mob.on_ground and mob.vy < 0:
        mob.vy *= 0.6
    choose_target(world, mob, True)
    if mob.target == NOBODY:
        mob.goal, mob.stage = (IDLE if mob.goal == ATTACKING else mob.goal), 0
    elif may_start(mob, ATTACKING):
        mob.goal = ATTACKING
    if mob.goal == ATTACKING:
        _attack(world, mob, world.creatures[mob.target])
    wander(world, mob, 120)
    _hover(world, mob)


@inlined
def _attack(world: World, mob: Creature, target: Creature) -> None:
    squared = squared_distance(mob, target)
    mob.timer -= 1
    if squared < 2**2:
        steer_at(mob, target.x, target.y, target.z, 1.0)
        if mob.timer <= 0:
            mob.timer = STRIKE_TICKS
            bite(world, mob, target)
    elif squared >= world.rules.blaze_range**2:
        drop_path(mob)
        steer_at(mob, target.x, target.y, target.z, 1.0)
    elif mob.timer <= 0:
        if 1 <= mob.stage <= 3:
            scatter = 0.5 * math.sqrt(math.sqrt(squared))
            dx = target.x - mob.x + scatter * normal(world.chance)
            dz = target.z - mob.z + scatter * normal(world.chance)
            dy = target.y + target.height / 2 - mob.y - mob.height / 2
            shoot_fireball(world, SMALL_FIREBALL, mob, (mob.x, mob.y + 1.4, mob.z), (dx, dy, dz))
        mob.timer, mob.stage = _VOLLEY[mob.stage], (mob.stage + 1) % len(_VOLLEY)


@inlined
def _hover(world: World, mob: Creature) -> None:
    if mob.age % 100 == 1:
        mob.hover_height = 0.5 + 3 * normal(world.chance)
    if mob.target != NOBODY:
        target = world.creatures[mob.target]
        if target.y + target.eye > mob.y + mob.eye + mob.hover_height:
            mob.vy, mob.pushed = 0.7 * mob.vy + 0.09, True
