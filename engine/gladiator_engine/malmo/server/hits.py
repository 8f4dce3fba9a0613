"""The player's hits as Malmo counts them, which is not by the health that mobs lose."""

import math
from typing import Annotated

from gladiator_engine.compiled.jit import entry, kernel
from gladiator_engine.compiled.records import Array, Record
from gladiator_engine.game.observation import FLYING_ARROW, MAX_PROJECTILES
from gladiator_engine.sim.player import handle_actions
from gladiator_engine.sim.rays import first_block, length, span_in_body
from gladiator_engine.sim.simulator import PLAYER
from gladiator_engine.sim.state import Projectile, World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.tick import tick

_ARROW_MARGIN = 0.3


class ArrowHit(Record):
    arrow: int  # its id
    mob: int  # an index of `World.creatures`
    damage: int  # before the bonus of a critical arrow
    critical: bool


class Hits(Record):
    """Those of one tick."""

    health_lost: float  # by the target of a melee strike
    strike_size: float  # before armour and the hurt timer
    arrow_count: int
    arrows: Annotated[Array[ArrowHit], MAX_PROJECTILES]


@entry
def play_tick(worlds: Array[World], hits: Array[Hits]) -> tuple[bool, bool, float]:
    """Returns whether the player hit anything, whether it clicked on a mob, and how far it walked."""
    world = worlds[0]
    _find_hits(world, hits[0])
    body = world.players[PLAYER].client.body
    x, z = body.x, body.z
    tick(world)
    hit = hits[0].health_lost > 0 or hits[0].arrow_count > 0
    return hit, world.players[PLAYER].client.struck != NOBODY, math.hypot(body.x - x, body.z - z)


@kernel
def _find_hits(world: World, hits: Hits) -> None:
    """Before each tick. It does the tick's first step early, to see that step by itself."""
    target = world.creatures[max(PLAYER, world.players[PLAYER].client.struck)]
    health = target.health
    world.tick += 1
    handle_actions(world, world.players[PLAYER])
    world.tick -= 1
    hits.health_lost, hits.strike_size, hits.arrow_count = health - target.health, target.last_hit, 0
    for index in range(world.projectile_count):
        shot = world.projectiles[index]
        mob = _mob_in_path(world, shot) if shot.kind == FLYING_ARROW and shot.shooter == PLAYER else NOBODY
        if mob != NOBODY:
            hit = hits.arrows[hits.arrow_count]
            hit.arrow, hit.mob, hit.critical = shot.id, mob, shot.critical
            hit.damage = math.ceil(shot.strength * length(shot.vx, shot.vy, shot.vz))
            hits.arrow_count += 1


@kernel
def _mob_in_path(world: World, arrow: Projectile) -> int:
    """The client flies its own copy of an arrow, against its late copies of the mobs."""
    start, along = (arrow.x, arrow.y, arrow.z), (arrow.vx, arrow.vy, arrow.vz)
    found, nearest = NOBODY, min(1.0, first_block(world.terrain, start, along))
    for slot in range(world.players[PLAYER].seen.mob_slots):
        copy, mob = world.players[PLAYER].seen.mobs[slot], world.creatures[slot + 1]
        if copy.id != 0 and copy.id == mob.id and (copy.life > 0 or world.rules.arrows_strike_corpses):
            feet = copy.x, copy.y, copy.z
            enters, leaves = span_in_body(start, along, feet, mob.half_width, mob.height, _ARROW_MARGIN)
            if enters <= leaves and leaves >= 0 and enters <= nearest:
                found, nearest = slot + 1, enters
    return found
