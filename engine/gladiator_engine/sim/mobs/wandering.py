"""Walks that have no target: wandering, and running from something."""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.items import BOW
from gladiator_engine.sim.creatures import mob_slots
from gladiator_engine.sim.mobs.goals import (
    ATTACKING,
    FLEEING,
    IDLE,
    WANDERING,
    Cell,
    drop_path,
    has_path,
    may_start,
    waypoint_at,
)
from gladiator_engine.sim.mobs.planning import level_above_blocks, walk_to_cell
from gladiator_engine.sim.rays import can_see, squared_distance, squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.terrain import block_at, light_at

_STROLL = 10  # blocks


@inlined
def wander(world: World, mob: Creature, one_in: int) -> None:
    if mob.goal == WANDERING:
        mob.goal = WANDERING if has_path(mob) else IDLE
    elif may_start(mob, WANDERING) and below(world.chance, one_in) == 0 and mob.despawn_ticks < 100:
        if walk_at_random(world, mob, _STROLL, 7, mob.traits.wander_pace):
            mob.goal = WANDERING


@rare
def walk_at_random(world: World, mob: Creature, reach: int, rise: int, pace: float) -> bool:
    """Returns whether it found somewhere to go, even if there is no path to it."""
    found, cell = _pick_cell(world, mob, reach, rise, 0.0, 0.0)
    if found and not walk_to_cell(world, mob, cell, pace):
        drop_path(mob)
    return found


@kernel
def _pick_cell(
    world: World, mob: Creature, reach: int, rise: int, away_x: float, away_z: float
) -> tuple[bool, Cell]:
    """The most appealing of ten at random, leaving out those that lie against the given direction."""
    best, best_appeal = (0, 0, 0), -math.inf
    strolls = reach == _STROLL and not mob.traits.hides_in_stone
    for _ in range(10):
        dx, dy = below(world.chance, 2 * reach + 1) - reach, below(world.chance, 2 * rise + 1) - rise
        dz = below(world.chance, 2 * reach + 1) - reach
        x, y, z = math.floor(mob.x) + dx, math.floor(mob.y) + dy, math.floor(mob.z) + dz
        if dx * away_x + dz * away_z < 0:
            continue
        level = y
        if world.rules.wanders_over_floor:
            if not block_at(world.terrain, x, y - 1, z).opaque:
                continue
            if strolls:  # a cell in a block is judged by the ground above it
                level = level_above_blocks(world.terrain, x, y, z)
            if strolls and block_at(world.terrain, x, level, z).water:
                continue
        floor = block_at(world.terrain, x, level - 1, z)
        appeal = light_at(world, x, level, z) * (1 if mob.traits.animal else -1)
        pasture = floor.mycelium if mob.traits.likes_mycelium else mob.traits.animal and floor.grass
        if pasture or mob.traits.villager or (mob.traits.hides_in_stone and floor.stone):
            appeal = 100
        if appeal > best_appeal:
            best, best_appeal = (x, y, z), appeal
    return best_appeal > -math.inf, best


@inlined
def flee(world: World, mob: Creature, may_begin: bool, from_wolves: bool) -> None:
    """From a swelling creeper, under rules that have it, and from a wolf if asked."""
    if mob.goal == FLEEING or (may_begin and mob_slots(world) > 1):
        _flee(world, mob, from_wolves)


@rare
def _flee(world: World, mob: Creature, from_wolves: bool) -> None:
    if mob.goal == FLEEING:
        mob.goal = FLEEING if has_path(mob) else IDLE
    else:
        mob.threat = _nearby_threat(world, mob, from_wolves)
        if mob.threat == NOBODY or not find_path_away(world, mob, world.creatures[mob.threat], 1.0, True):
            return
        if mob.goal == ATTACKING and world.items[mob.weapon].use != BOW:
            drop_path(mob)  # a melee goal does so as it stops, though the path is no longer its own
        mob.goal = FLEEING
    threat = world.creatures[mob.threat]
    mob.route.pace = (
        1.0 if squared_distance(mob, threat) >= 7**2 else 1.2 if threat.traits.hunts_skeletons else 2.0
    )


@inlined
def _nearby_threat(world: World, mob: Creature, from_wolves: bool) -> int:
    for index in range(len(world.players), world.creature_count):
        other = world.creatures[index]
        swelling = world.rules.flees_creepers and other.traits.explodes and other.fuse_direction > 0
        if (
            (swelling or (from_wolves and other.traits.hunts_skeletons))
            and other.health > 0
            and index != mob.index
        ):
            reach = (4 if swelling else 6) + mob.half_width + other.half_width
            near = (
                max(abs(other.x - mob.x), abs(other.z - mob.z)) < reach
                and abs(other.y - mob.y) < 3 + mob.height
            )
            if near and can_see(world, mob, other):
                return index
    return NOBODY


@rare
def find_path_away(world: World, mob: Creature, threat: Creature, pace: float, whole: bool) -> bool:
    """With `whole`, only a path that gets to the chosen cell will do."""
    found, cell = _pick_cell(world, mob, 16, 7, mob.x - threat.x, mob.z - threat.z)
    squared = squared_length(cell[0] - threat.x, cell[1] - threat.y, cell[2] - threat.z)
    if not found or squared < squared_distance(mob, threat):
        return False
    route, old_route = mob.route, world.spare[0].route
    overwrite(old_route, route)
    if walk_to_cell(world, mob, cell, pace):
        x, _, z = waypoint_at(route, route.length - 1)
        if not whole or (x == cell[0] and z == cell[2]):
            return True
    overwrite(route, old_route)
    return False
