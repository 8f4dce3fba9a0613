"""Chasing a target, leaping at it and striking it."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.items import NO_ITEM
from gladiator_engine.game.rules import HARD, HUNGRY, NORMAL, POISONED, WITHER
from gladiator_engine.game.species import mob_kind
from gladiator_engine.sim.damage import BITE, answer_with_thorns, hurt
from gladiator_engine.sim.effects import add_effect, melee_damage
from gladiator_engine.sim.hazards import ignite
from gladiator_engine.sim.mobs.goals import ATTACKING, IDLE, LEAPING, drop_path, has_path, may_start
from gladiator_engine.sim.mobs.planning import walk_to_creature
from gladiator_engine.sim.mobs.targeting import HUNTING
from gladiator_engine.sim.rays import can_see, squared_distance, squared_length
from gladiator_engine.sim.spawning import add_mob, randomise_mob, remove
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

STRIKE_TICKS = 20
_ZOMBIE_VILLAGER = mob_kind("zombie_villager")
_VENOM_TICKS = (0, 0, 140, 300)  # by difficulty


@inlined
def melee(world: World, mob: Creature, pace: float) -> None:
    if mob.goal == ATTACKING or (may_start(mob, ATTACKING) and mob.target != NOBODY):
        _chase_and_strike(world, mob, pace)


@inlined
def _chase_and_strike(world: World, mob: Creature, pace: float) -> None:
    """Most mobs give up when their path ends, and their cooldown waits until they start again."""
    stops = mob.goal == ATTACKING and (
        mob.target == NOBODY or not (has_path(mob) or _chases_without_path(world, mob))
    )
    if stops:
        mob.goal = IDLE
        drop_path(mob)
    if (
        may_start(mob, ATTACKING)
        and mob.target != NOBODY
        and (world.rules.goals_restart_at_once or not stops)
    ):
        _start(world, mob, world.creatures[mob.target], pace)
    if mob.goal != ATTACKING:
        return
    target = world.creatures[mob.target]
    squared = squared_distance(mob, target)
    mob.replan_delay -= 1
    if mob.replan_delay <= 0 and (_chases_without_path(world, mob) or can_see(world, mob, target)):
        moved = squared_length(target.x - mob.planned_x, target.y - mob.planned_y, target.z - mob.planned_z)
        if moved >= 1 or uniform(world.chance) < 0.05:
            _replan(world, mob, target, pace)
    mob.strike_cooldown = max(0, mob.strike_cooldown - 1)
    if mob.strike_cooldown == 0 and squared <= _squared_reach(mob, target):
        mob.strike_cooldown = STRIKE_TICKS
        bite(world, mob, target)


@rare
def _replan(world: World, mob: Creature, target: Creature, pace: float) -> None:
    squared = squared_distance(mob, target)
    mob.planned_x, mob.planned_y, mob.planned_z = target.x, target.y, target.z
    mob.replan_delay = 4 + below(world.chance, 7) + (10 if squared > 32**2 else 5 if squared > 16**2 else 0)
    found = walk_to_creature(world, mob, target, pace)
    if mob.traits.climbs:  # which presses on without a path
        mob.route.pace = pace
    elif not found:
        mob.replan_delay += 15


@inlined
def _chases_without_path(world: World, mob: Creature) -> bool:
    return mob.traits.chases_without_path or (mob.targeting == HUNTING and world.rules.hunts_without_path)


@rare
def _start(world: World, mob: Creature, target: Creature, pace: float) -> None:
    fights_mobs = (
        world.rules.monsters_brawl or mob.traits.explodes or mob.traits.animal or mob.traits.teleports
    )
    if not (target.is_player or target.traits.villager or fights_mobs):
        return
    in_reach = not world.rules.melee_needs_path and squared_distance(mob, target) <= _squared_reach(
        mob, target
    )
    if walk_to_creature(world, mob, target, pace):
        mob.goal, mob.replan_delay = ATTACKING, 0
    elif in_reach:
        mob.goal, mob.replan_delay = ATTACKING, 0
        drop_path(mob)


@inlined
def _squared_reach(mob: Creature, target: Creature) -> float:
    return (4.0 if mob.traits.climbs else 16 * mob.half_width * mob.half_width) + 2 * target.half_width


@rare
def bite(world: World, mob: Creature, target: Creature) -> None:
    if mob.traits.melee == 0 or not hurt(
        world, target, melee_damage(world, mob, mob.weapon), BITE, mob.index, mob.x, mob.z
    ):
        return
    if target.is_player:
        answer_with_thorns(world, target, mob.index)
    if mob.traits.venomous and _VENOM_TICKS[world.difficulty] > 0:
        add_effect(target, POISONED, _VENOM_TICKS[world.difficulty], 1)
    if mob.traits.withers:
        add_effect(target, WITHER, 200, 1)
    regional = world.rules.burning_zombie_scale * world.difficulty
    if mob.traits.starves and mob.weapon == NO_ITEM and regional >= 1:
        add_effect(target, HUNGRY, 140 * int(regional), 1)
    if mob.traits.spreads_fire and mob.fire > 0 and mob.weapon == NO_ITEM:
        if uniform(world.chance) < 0.3 * regional and regional >= 1:
            ignite(target, 40 * int(regional))
    if mob.traits.infects and target.traits.villager and target.health <= 0:
        _infect(world, target)


@rare
def _infect(world: World, villager: Creature) -> None:
    if world.difficulty == HARD or (world.difficulty == NORMAL and below(world.chance, 2) == 0):
        remove(world, villager)
        risen = add_mob(world, _ZOMBIE_VILLAGER, (villager.x, villager.y, villager.z), 0.0)
        randomise_mob(world, world.creatures[risen])


@kernel
def leap(world: World, mob: Creature) -> None:
    """A spider or a wolf cannot bite while it leaps."""
    if mob.goal == LEAPING and mob.on_ground:
        mob.goal = IDLE
        if not world.rules.goals_restart_at_once:
            return
    if may_start(mob, LEAPING) and mob.target != NOBODY and mob.on_ground:
        target = world.creatures[mob.target]
        if 2**2 <= squared_distance(mob, target) <= 4**2 and below(world.chance, 5) == 0:
            if mob.goal == ATTACKING:
                drop_path(mob)
            dx, dz = target.x - mob.x, target.z - mob.z
            scale = 0.4 / max(1e-4, math.sqrt(dx * dx + dz * dz))
            mob.goal = LEAPING
            mob.vx = 1.2 * mob.vx + scale * dx
            mob.vy = 0.4
            mob.vz = 1.2 * mob.vz + scale * dz
