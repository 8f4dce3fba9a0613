"""Finds players and mobs among a world's creatures."""

import math

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.items import BOOTS_SLOT, HELMET_SLOT
from gladiator_engine.game.rules import INVISIBILITY
from gladiator_engine.game.species import ZOMBIE_KIND
from gladiator_engine.sim.rays import squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.players import Player


@inlined
def is_player(world: World, index: int) -> bool:
    return 0 <= index < len(world.players)


@inlined
def mob_slots(world: World) -> int:
    """How many have been used in this fight."""
    return world.creature_count - len(world.players)


@inlined
def mob_in(world: World, slot: int) -> Creature:
    return world.creatures[len(world.players) + slot]


@inlined
def creature_seen(world: World, player: Player, slot: int) -> Creature:
    """The one in a slot of that player's `Observation.mobs`, which has every creature but itself."""
    return world.creatures[slot + (slot >= player.index)]


@inlined
def level_of(creature: Creature, effect: int) -> int:
    """0 without the effect."""
    return creature.effect_levels[effect] if creature.affected >> effect & 1 else 0


@inlined
def is_kin(mob: Creature, kind: int) -> bool:
    """Whether it counts as one of that kind. Husks and zombie villagers count as zombies."""
    return mob.kind == kind or (kind == ZOMBIE_KIND and mob.traits.hunts_villagers)


@inlined
def boxes_within(one: Creature, other: Creature, across: float, up: float) -> bool:
    """Whether the other touches the one's box, grown by that much."""
    gap = max(abs(other.x - one.x), abs(other.z - one.z)) - one.half_width - other.half_width
    return gap < across and -up - other.height < other.y - one.y < one.height + up


@kernel
def nearest_player(world: World, x: float, y: float, z: float) -> Creature:
    """Of the living, or the first if all are dead."""
    nearest, least = 0, math.inf
    for index in range(len(world.players)):
        body = world.creatures[index]
        squared = squared_length(body.x - x, body.y - y, body.z - z)
        if body.health > 0 and squared < least:
            nearest, least = index, squared
    return world.creatures[nearest]


@kernel
def visibility(world: World, body: Creature) -> float:
    """The share of its range at which a mob notices that player."""
    share = 0.0 if body.creative else 0.8 if body.sneaking else 1.0
    if level_of(body, INVISIBILITY):
        pieces = 0
        for slot in range(BOOTS_SLOT, HELMET_SLOT + 1):
            pieces += world.players[body.index].inventory[slot].count > 0
        share *= 0.7 * max(0.1, pieces / 4)
    return share
