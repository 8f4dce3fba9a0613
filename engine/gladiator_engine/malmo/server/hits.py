"""The players' hits as Malmo counts them, which is not by the health that mobs lose."""

import math
from typing import Annotated

from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import Array, Record
from gladiator_engine.game.observation import FLYING_ARROW, MAX_PROJECTILES
from gladiator_engine.sim.client import client_tick
from gladiator_engine.sim.creatures import creature_seen
from gladiator_engine.sim.observing import observe
from gladiator_engine.sim.player import handle_actions
from gladiator_engine.sim.rays import first_block, length, span_in_body
from gladiator_engine.sim.state import Projectile, World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.tick import handle_report, shuffle_turns, update_world

_ARROW_MARGIN = 0.3


class ArrowHit(Record):
    arrow: int  # its id
    mob: int  # an index of `World.creatures`
    damage: int  # before the bonus of a critical arrow
    critical: bool


class Hits(Record):
    """One player's, in one tick."""

    walked: float  # in the whole mission
    health_lost: float  # by the target of a melee strike
    strike_size: float  # before armour and the hurt timer
    arrow_count: int
    arrows: Annotated[Array[ArrowHit], MAX_PROJECTILES]


@entry
def play_tick(worlds: Array[World], hits: Array[Hits]) -> bool:
    """The game's tick, with each player's hits seen by themselves. Returns whether there were any."""
    world, found = worlds[0], False
    world.tick += 1
    if len(world.players) > 1:
        shuffle_turns(world)
    for turn in range(len(world.players)):
        player = world.players[world.turns[turn]]
        found |= _find_hits(world, player, hits[player.index])
        handle_report(world, player)
    update_world(world, len(world.players))
    for player in world.players:
        body = player.client.body
        x, z = body.x, body.z
        client_tick(world, player)
        observe(world, player)
        hits[player.index].walked += math.hypot(body.x - x, body.z - z)
    return found


@kernel
def _find_hits(world: World, player: Player, hits: Hits) -> bool:
    target = world.creatures[player.index if player.client.struck == NOBODY else player.client.struck]
    health = target.health
    handle_actions(world, player)
    hits.health_lost, hits.strike_size, hits.arrow_count = health - target.health, target.last_hit, 0
    for index in range(world.projectile_count):
        shot = world.projectiles[index]
        own = shot.kind == FLYING_ARROW and shot.shooter == player.index
        mob = _mob_in_path(world, player, shot) if own else NOBODY
        if mob != NOBODY:
            hit = hits.arrows[hits.arrow_count]
            hit.arrow, hit.mob, hit.critical = shot.id, mob, shot.critical
            hit.damage = math.ceil(shot.strength * length(shot.vx, shot.vy, shot.vz))
            hits.arrow_count += 1
    return hits.health_lost > 0 or hits.arrow_count > 0


@kernel
def _mob_in_path(world: World, player: Player, arrow: Projectile) -> int:
    """The client flies its own copy of an arrow, against its late copies of the mobs."""
    start, along = (arrow.x, arrow.y, arrow.z), (arrow.vx, arrow.vy, arrow.vz)
    found, nearest = NOBODY, min(1.0, first_block(world.terrain, start, along))
    for slot in range(player.seen.mob_slots):
        copy, mob = player.seen.mobs[slot], creature_seen(world, player, slot)
        if copy.id != 0 and copy.id == mob.id and (copy.life > 0 or world.rules.arrows_strike_corpses):
            feet = copy.x, copy.y, copy.z
            enters, leaves = span_in_body(start, along, feet, mob.half_width, mob.height, _ARROW_MARGIN)
            if enters <= leaves and leaves >= 0 and enters <= nearest:
                found, nearest = mob.index, enters
    return found
