"""Starts a fight afresh, and brings mobs into it and out of it."""

import numpy as np

from gladiator_engine.compiled.chance import below, normal, reseed, uniform
from gladiator_engine.compiled.jit import entry, kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.controls import Spawn
from gladiator_engine.game.items import ARMOUR_MATERIALS, item_id
from gladiator_engine.game.rules import HARD, REGENERATION, SPEED, STRENGTH
from gladiator_engine.sim.creatures import mob_in, mob_slots, nearest_player
from gladiator_engine.sim.damage import forget, make_angry
from gladiator_engine.sim.dropping import PICKUP_DELAY, drop_stack
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.fires import start_ageing
from gladiator_engine.sim.movement import RESTING_FALL, face
from gladiator_engine.sim.rays import Vector, single
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.terrain import holds_body, restore_terrain, set_time

FIRST_DELAY = 20  # of a spawner
_SPIDER_EFFECTS = (SPEED, SPEED, STRENGTH, REGENERATION)
_FOR_EVER = 2**31 - 1
_IRON_SWORD, _IRON_SHOVEL = item_id("iron_sword"), item_id("iron_shovel")
_ARMOUR_POINTS = tuple(points for points, _, _ in ARMOUR_MATERIALS.values())
_HARD_REGION = 0.125  # how far a young world on hard is along the scale of regional difficulty


@entry
def reset(world: World) -> None:
    """A fresh world, and the players as Malmo leaves them at the start of a mission."""
    restore_terrain(world.terrain)
    set_time(world, world.first_time)
    for slot in range(mob_slots(world)):
        mob = mob_in(world, slot)
        mob.id, mob.health = 0, 0.0
    for index in range(len(world.players)):
        player = world.players[index]
        overwrite(player, world.first_players[index])
        overwrite(world.creatures[index], player.client.body)
        for slot in range(player.seen.mob_slots):
            player.seen.mobs[slot].id, player.seen.mobs[slot].life = 0, 0.0
        player.seen.tick = player.seen.mob_slots = 0
        world.turns[index] = index
    reseed(
        world.turn_chance, int(np.int64(world.chance.state)), 0, 0
    )  # a stream of its own, which shifts no other
    world.tick = world.projectile_count = world.stuck_count = world.fire_count = 0
    world.creature_count = world.last_id = len(world.players)
    world.dropped_count = world.pickup_count = 0
    for item in world.first_items:
        drop_stack(world, item.stack, (item.x, item.y, item.z), (0.0, 0.0, 0.0), PICKUP_DELAY)
    for fire in world.first_fires:
        start_ageing(world, fire.x, fire.y, fire.z)
    spawning = world.spawning
    world.has_prey, spawning.far_count, spawning.spawner_count = False, 0, spawning.drawn_spawners
    for index in range(spawning.spawner_count):
        spawning.spawners[index].delay = FIRST_DELAY


@kernel
def start_at(world: World, player: Player, start: Spawn, pitch: float) -> None:
    """Straight after `reset`: as if the mission had placed the player there."""
    body, room = player.client.body, world.terrain.room
    body.x, body.y, body.z, body.pitch = start.x, start.y, start.z, pitch
    face(body, start.yaw)
    body.on_ground = body.y == room.y0 and holds_body(room, body, body.x, body.y, body.z)
    body.vy = RESTING_FALL if body.on_ground else 0.0
    overwrite(world.creatures[player.index], body)


@entry
def summon_opponent(world: World, spawn: Spawn) -> None:
    """One of a fight's opponents."""
    index = add_mob(world, spawn.kind, (spawn.x, spawn.y, spawn.z), spawn.yaw)
    if index == NOBODY:
        return
    mob = world.creatures[index]
    mob.persistent = True  # or a fight could be won by waiting
    if not spawn.armed:
        return
    randomise_mob(world, mob)
    nearest = nearest_player(world, mob.x, mob.y, mob.z)
    if mob.traits.neutral and not nearest.creative:
        mob.target = nearest.index
    if mob.traits.gets_angry:
        make_angry(world, mob)


@rare
def add_mob(world: World, kind: int, feet: Vector, yaw: float) -> int:
    """An adult with empty hands. Returns its index, or NOBODY if there is no slot for it."""
    index = len(world.players)
    while index < world.creature_count and world.creatures[index].id != 0:
        index += 1
    if index == len(world.creatures):
        return NOBODY
    world.creature_count, world.last_id = max(world.creature_count, index + 1), world.last_id + 1
    mob, traits = world.creatures[index], world.species[kind]
    overwrite(mob, world.blank[0])
    overwrite(mob.traits, traits)
    mob.index, mob.id, mob.kind, mob.health = index, world.last_id, kind, traits.health
    mob.half_width, mob.height, mob.eye = single(traits.width) / 2, traits.height, traits.eye
    mob.x, mob.y, mob.z = feet
    mob.head_yaw = yaw
    face(mob, yaw)
    mob.in_room = holds_body(world.terrain.room, mob, mob.x, mob.y, mob.z)
    if traits.calls_reinforcements:
        mob.reinforcement_chance = 0.1 * uniform(world.chance)
    if traits.horse and world.rules.horses_always_vary:
        _roll_horse(world, mob)
    world.has_prey |= traits.villager or traits.livestock
    return index


@rare
def _roll_horse(world: World, mob: Creature) -> None:
    chance = world.chance
    mob.health = mob.traits.health = 15 + below(chance, 8) + below(chance, 9)
    mob.traits.speed = 0.1125 + 0.075 * (uniform(chance) + uniform(chance) + uniform(chance))


@rare
def remove(world: World, mob: Creature) -> None:
    mob.id, mob.health = 0, 0.0
    forget(world, mob)


@rare
def remove_monsters(world: World) -> None:
    """As the peaceful difficulty does."""
    for index in range(len(world.players), world.creature_count):
        if world.creatures[index].id != 0 and not world.creatures[index].traits.animal:
            remove(world, world.creatures[index])


@kernel
def randomise_mob(world: World, mob: Creature) -> None:
    """What a mob gets from /summon without a tag."""
    chance, traits, hard = world.chance, mob.traits, world.difficulty == HARD
    if not traits.varies:
        return
    traits.follow_range *= 1 + 0.05 * normal(chance)
    mob.weapon = traits.weapon
    traits.melee += traits.extra_melee
    if traits.horse:
        _roll_horse(world, mob)
        if below(chance, 5) == 0:
            make_baby(mob)
    if traits.may_have_tool and uniform(chance) < (0.05 if hard else 0.01):
        mob.weapon = _IRON_SWORD if below(chance, 3) == 0 else _IRON_SHOVEL
    if hard and traits.may_have_armour and not traits.withers and uniform(chance) < 0.15 * _HARD_REGION:
        _roll_armour(world, mob)
    if traits.may_be_baby:
        mob.knockback_resistance = 0.05 * uniform(chance)
        if uniform(chance) < 0.05:
            make_baby(mob)
        if hard and uniform(chance) < 0.05 * _HARD_REGION:  # a leader
            traits.health *= 2 + 3 * uniform(chance)
            mob.reinforcement_chance += 0.5 + 0.25 * uniform(chance)
    if hard and traits.may_have_effect and uniform(chance) < 0.1 * _HARD_REGION:
        effect = below(chance, 5)
        if effect < len(_SPIDER_EFFECTS):  # the fifth is invisibility, which Malmo sees through
            add_effect(mob, _SPIDER_EFFECTS[effect], _FOR_EVER, 1)


@kernel
def _roll_armour(world: World, mob: Creature) -> None:
    tier = below(world.chance, 2)
    for _ in range(3):
        tier += uniform(world.chance) < 0.095
    for piece in range(4):
        if piece > 0 and uniform(world.chance) < 0.1:
            break
        mob.traits.armour += _ARMOUR_POINTS[tier][piece]
        mob.toughness += 2 * (tier == 4)
        mob.helmeted = piece == 3


@kernel
def make_baby(mob: Creature) -> None:
    mob.baby, mob.half_width, mob.height, mob.eye = True, mob.half_width / 2, mob.height / 2, mob.eye / 2
    if not mob.traits.animal:
        mob.eye, mob.traits.speed = 0.93, 1.5 * mob.traits.speed
