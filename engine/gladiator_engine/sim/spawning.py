"""Starts a fight afresh, and brings mobs into it and out of it."""

from gladiator_engine.compiled.chance import below, normal, uniform
from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.controls import Spawn
from gladiator_engine.game.items import ARMOUR_MATERIALS, item_id
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.rules import HARD, REGENERATION, SPEED, STRENGTH
from gladiator_engine.game.species import mob_kind
from gladiator_engine.sim.damage import enrage, forget
from gladiator_engine.sim.effects import add_effect
from gladiator_engine.sim.fires import start_ageing
from gladiator_engine.sim.movement import RESTING_FALL, face
from gladiator_engine.sim.rays import Vector, single
from gladiator_engine.sim.state import NOBODY, PLAYER, Creature, World
from gladiator_engine.sim.terrain import holds_body, restore_terrain, set_time

_CAVE_SPIDER, _SKELETON = mob_kind("cave_spider"), mob_kind("skeleton")
_ZOMBIE, _PIGMAN = mob_kind("zombie"), mob_kind("zombie_pigman")
_SPIDER, _WOLF = mob_kind("spider"), mob_kind("wolf")
_SPIDER_GIFTS = (SPEED, SPEED, STRENGTH, REGENERATION)
_FOR_EVER = 2**31 - 1
_BOW, _GOLDEN_SWORD = item_id("bow"), item_id("golden_sword")
_IRON_SWORD, _IRON_SHOVEL = item_id("iron_sword"), item_id("iron_shovel")
_ARMOUR_POINTS = tuple(points for points, _, _ in ARMOUR_MATERIALS.values())
_HARD_REGION = 0.125  # how far a young world on hard is along the scale of regional difficulty


@entry
def reset(world: World) -> None:
    """A fresh world, and the player as Malmo leaves it at the start of a mission."""
    restore_terrain(world.terrain)
    set_time(world, world.start.time_of_day)
    for slot in range(world.creature_count - 1):
        world.creatures[slot + 1].id = world.seen.mobs[slot].id = 0
        world.creatures[slot + 1].health = world.seen.mobs[slot].life = 0.0
    world.tick = world.seen.tick = world.seen.mob_slots = 0
    world.projectile_count = world.stuck_count = world.fire_count = 0
    world.creature_count = world.last_id = 1
    overwrite(world.player, world.start.player)
    overwrite(world.client, world.start.client)
    overwrite(world.creatures[PLAYER], world.start.client.body)
    for index in range(world.start.fire_count):
        fire = world.start.fires[index]
        start_ageing(world, fire.x, fire.y, fire.z)


@kernel
def start_at(world: World, start: Spawn, pitch: float) -> None:
    """Straight after `reset`: as if the mission had placed the player there."""
    body, room = world.client.body, world.terrain.room
    body.x, body.y, body.z, body.pitch = start.x, start.y, start.z, pitch
    face(body, start.yaw)
    body.on_ground = body.y == room.y0 and holds_body(room, body, body.x, body.y, body.z)
    body.vy = RESTING_FALL if body.on_ground else 0.0
    overwrite(world.creatures[PLAYER], body)


@entry
def bring_on(world: World, spawn: Spawn) -> None:
    """One of a fight's opponents."""
    index = add_mob(world, spawn.kind, (spawn.x, spawn.y, spawn.z), spawn.yaw)
    if index == NOBODY:
        return
    mob = world.creatures[index]
    mob.persistent = True  # or a fight could be won by waiting
    if not spawn.armed:
        return
    roll_make_up(world, mob)
    if mob.traits.neutral:
        mob.target = PLAYER
    if mob.kind == _PIGMAN:
        enrage(world, mob)


@kernel
def add_mob(world: World, kind: int, feet: Vector, yaw: float) -> int:
    """An adult with empty hands. Returns its index, or NOBODY if there is no slot for it."""
    index = 1
    while index < world.creature_count and world.creatures[index].id != 0:
        index += 1
    if index > MAX_MOBS:
        return NOBODY
    world.creature_count, world.last_id = max(world.creature_count, index + 1), world.last_id + 1
    mob, traits = world.creatures[index], world.species[kind]
    overwrite(mob, world.start.nobody)
    overwrite(mob.traits, traits)
    mob.index, mob.id, mob.kind, mob.health = index, world.last_id, kind, traits.health
    mob.half_width, mob.height, mob.eye = single(traits.width) / 2, traits.height, traits.eye
    mob.x, mob.y, mob.z = feet
    mob.head_yaw = yaw
    face(mob, yaw)
    mob.in_room = holds_body(world.terrain.room, mob, mob.x, mob.y, mob.z)
    if kind == _ZOMBIE:
        mob.reinforcement_chance = 0.1 * uniform(world.chance)
    return index


@kernel
def remove(world: World, mob: Creature) -> None:
    mob.id, mob.health = 0, 0.0
    forget(world, mob)


@kernel
def banish_monsters(world: World) -> None:
    """As the peaceful difficulty does."""
    for index in range(1, world.creature_count):
        if world.creatures[index].id != 0 and world.creatures[index].kind != _WOLF:
            remove(world, world.creatures[index])


@kernel
def roll_make_up(world: World, mob: Creature) -> None:
    """What a mob gets from /summon without a tag."""
    chance, traits, hard = world.chance, mob.traits, world.difficulty == HARD
    if mob.kind != _CAVE_SPIDER:
        traits.follow_range *= 1 + 0.05 * normal(chance)
    if mob.kind == _SKELETON:
        mob.weapon = _BOW
    elif mob.kind == _PIGMAN:
        mob.weapon = _GOLDEN_SWORD
    elif mob.kind == _ZOMBIE and uniform(chance) < (0.05 if hard else 0.01):
        mob.weapon = _IRON_SWORD if below(chance, 3) == 0 else _IRON_SHOVEL
    if hard and (mob.kind == _ZOMBIE or mob.kind == _SKELETON) and uniform(chance) < 0.15 * _HARD_REGION:
        _roll_armour(world, mob)
    if mob.kind == _ZOMBIE or mob.kind == _PIGMAN:
        mob.knockback_resistance = 0.05 * uniform(chance)
        if uniform(chance) < 0.05:
            make_baby(mob)
        if hard and uniform(chance) < 0.05 * _HARD_REGION:  # a leader
            traits.health *= 2 + 3 * uniform(chance)
            mob.reinforcement_chance += 0.5 + 0.25 * uniform(chance)
    if hard and mob.kind == _SPIDER and uniform(chance) < 0.1 * _HARD_REGION:
        gift = below(chance, 5)
        if gift < len(_SPIDER_GIFTS):  # the fifth is invisibility, which Malmo sees through
            add_effect(mob, _SPIDER_GIFTS[gift], _FOR_EVER, 1)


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
    mob.baby, mob.half_width, mob.height, mob.eye = True, mob.half_width / 2, mob.height / 2, 0.93
    mob.traits.speed *= 1.5
