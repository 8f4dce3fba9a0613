"""Harm from the surroundings: fire, lava, sunlight, falls, walls and crowds."""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.rules import JUMP_BOOST, WATER_BREATHING
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.damage import BURNING, CACTUS, CRUSH, DROWNING, FALL, FLAMES, VOID, hurt_by_world
from gladiator_engine.sim.effects import run_effects
from gladiator_engine.sim.movement import push_neighbours
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.surroundings import FULL_AIR, feel_surroundings, is_under_water
from gladiator_engine.sim.terrain import FULL_LIGHT, block_at, light_on, packed_light

_VOID = -64
_CROWD = 24


@inlined
def update_status(world: World, creature: Creature) -> None:
    """The start of every creature's update."""
    if world.terrain.has_surroundings:
        _breathe(world, creature)
    if creature.fire > 0 or creature.in_lava or not creature.in_room:
        _burn_and_suffocate(world, creature)
    if not creature.is_player and creature.hurt_timer > 0:
        creature.hurt_timer -= 1
    if creature.affected:
        run_effects(world, creature)


@rare
def _breathe(world: World, creature: Creature) -> None:
    feel_surroundings(world.terrain, creature)
    if creature.in_water and (creature.traits.hovers or creature.traits.teleports):
        hurt_by_world(world, creature, 1.0, DROWNING)
    if not is_under_water(world.terrain, creature):
        creature.breath_held = 0
    elif not (creature.creative or level_of(creature, WATER_BREATHING)):
        creature.breath_held += 1
        if creature.breath_held >= FULL_AIR + 20:
            creature.breath_held = FULL_AIR
            hurt_by_world(world, creature, 2.0, DROWNING)


@rare
def _burn_and_suffocate(world: World, creature: Creature) -> None:
    if creature.fire > 0:
        if creature.fire % 20 == 0:
            hurt_by_world(world, creature, 1.0, BURNING)
        creature.fire = creature.fire - 1 if creature.fire > 1 else resting_fire(creature)
    if creature.in_lava and not creature.traits.fireproof:
        hurt_by_world(world, creature, 4.0, FLAMES)
        ignite(creature, 300)
    creature.fall *= 0.5 if creature.in_lava else 1.0
    if creature.y < _VOID:
        hurt_by_world(world, creature, 4.0, VOID)
    eye_y = math.floor(creature.y + creature.eye)
    if block_at(world.terrain, math.floor(creature.x), eye_y, math.floor(creature.z)).suffocates:
        hurt_by_world(world, creature, 1.0, CRUSH)


@inlined
def resting_fire(creature: Creature) -> int:
    return -20 if creature.is_player else -1


@inlined
def ignite(creature: Creature, ticks: int) -> None:
    if not (creature.traits.fireproof or creature.creative):
        creature.fire = max(creature.fire, ticks - ticks * 15 * int(creature.fire_protection) // 100)


@inlined
def touch_fire_and_lava(world: World, creature: Creature) -> None:
    """And a cactus. After each move."""
    if world.terrain.has_surroundings and creature.pricked:
        hurt_by_world(world, creature, 1.0, CACTUS)
    if world.terrain.hazards > 0 and (world.terrain.has_lava or not creature.traits.fireproof):
        _touch_flames(world, creature)


@rare
def _touch_flames(world: World, creature: Creature) -> None:
    in_flames, creature.in_lava = flames_on(world, creature)
    if in_flames and not creature.traits.fireproof:
        hurt_by_world(world, creature, 1.0, FLAMES)
        creature.fire += 1
        if creature.fire == 0:
            ignite(creature, 160)
    elif creature.fire <= 0:
        creature.fire = resting_fire(creature)


@kernel
def flames_on(world: World, body: Creature) -> tuple[bool, bool]:
    """Whether the body touches fire or lava, and whether it is far enough into lava to wade."""
    half, touching, wading = body.half_width - 0.001, False, False
    for y in range(
        math.floor(body.y + 0.001),
        min(world.terrain.hazard_top, math.floor(body.y + body.height - 0.001)) + 1,
    ):
        for z in range(math.floor(body.z - half), math.floor(body.z + half) + 1):
            for x in range(math.floor(body.x - half), math.floor(body.x + half) + 1):
                block = block_at(world.terrain, x, y, z)
                touching |= block.fire | block.lava
                if block.lava and max(abs(x + 0.5 - body.x), abs(z + 0.5 - body.z)) < half + 0.4:
                    wading |= y + 1 > body.y + min(0.4, body.height / 2)
    return touching, wading


@inlined
def track_fall(world: World, creature: Creature, dy: float) -> None:
    if not creature.on_ground:
        creature.fall -= min(0.0, dy)
    elif creature.fall > 0:
        _land(world, creature)


@rare
def _land(world: World, creature: Creature) -> None:
    safe = 3 + level_of(creature, JUMP_BOOST)
    creature.fall *= 0.5 if creature.traits.horse else 1.0
    if creature.fall > safe and not (creature.traits.flies or creature.traits.hovers):
        hurt_by_world(world, creature, math.ceil(creature.fall - safe), FALL)
    creature.fuse = min(25, int(creature.fuse + 1.5 * creature.fall))  # only a creeper's matters
    creature.fall = 0.0


@inlined
def push_and_cram(world: World, creature: Creature) -> None:
    if (
        push_neighbours(world, creature) >= _CROWD
        and world.rules.crowding_hurts
        and below(world.chance, 4) == 0
    ):
        hurt_by_world(world, creature, 6.0, CRUSH)


@inlined
def burn_in_sunlight(world: World, mob: Creature) -> None:
    if world.darkness < 4 and not (mob.in_room and world.terrain.room.sunless):
        _catch_fire_by_chance(world, mob)


@rare
def _catch_fire_by_chance(world: World, mob: Creature) -> None:
    if mob.traits.burns_by_day and not (mob.baby or mob.helmeted) and feels_sunlight(world, mob):
        ignite(mob, 160)


@kernel
def feels_sunlight(world: World, mob: Creature) -> bool:
    """By chance, in a tick of the day."""
    sky = packed_light(world.terrain, math.floor(mob.x), math.floor(mob.y + mob.eye), math.floor(mob.z)) >> 4
    light = light_on(world, mob)
    return sky == FULL_LIGHT and uniform(world.chance) < (light / (60 - 3 * light) - 0.4) / 15
