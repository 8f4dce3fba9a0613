"""The enderman, which leaves a player alone until it is hit or stared at.

While it minds a stare, `threat` is the one who stares and `stage` counts down the ticks until it attacks.
`timer` counts the ticks for which its target has been far off, and `seen_ticks` is its age when it took one.
"""

import math

from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.items import HELMET_SLOT, OTHER_ITEM, item_id
from gladiator_engine.sim.hazards import feels_sunlight
from gladiator_engine.sim.launching import look_of
from gladiator_engine.sim.mobs.melee import melee
from gladiator_engine.sim.mobs.targeting import (
    RETALIATING,
    STARED_AT,
    UNCONCERNED,
    choose_target,
    keeps_target,
    retaliate,
)
from gladiator_engine.sim.mobs.teleporting import teleport_at_random, teleport_towards
from gladiator_engine.sim.mobs.wandering import wander
from gladiator_engine.sim.rays import can_see, length, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature

_ANGER_SPEED = 0.15
_STARE_TICKS = 5
_SUNLIGHT_WAIT = 600
_PUMPKIN = NOBODY if item_id("pumpkin") == OTHER_ITEM else item_id("pumpkin")


@rare
def enderman(world: World, mob: Creature) -> None:
    stays_angry = world.rules.endermen_stay_angry
    if mob.targeting == STARED_AT and not stays_angry and mob.checks and not mob.retaliated:
        retaliate(world, mob, True)
    elif mob.targeting != STARED_AT:
        if stays_angry and mob.checks:
            _look_for_stare(world, mob)
        if mob.targeting != STARED_AT:
            choose_target(world, mob, False)
    if mob.targeting == STARED_AT and not _still_provoked(world, mob):
        mob.targeting, mob.target = UNCONCERNED, NOBODY
    if not stays_angry and mob.checks and mob.targeting == UNCONCERNED:
        _look_for_stare(world, mob)
    if mob.targeting == STARED_AT:
        _answer_stare(world, mob, world.creatures[mob.threat])
    angry = mob.target != NOBODY and (stays_angry or mob.targeting == STARED_AT)
    mob.speed_bonus = _ANGER_SPEED if angry else 0.0
    melee(world, mob, 1.0)
    wander(world, mob, 120)
    _teleport_from_sunlight(world, mob)


@kernel
def _is_stared_at(world: World, mob: Creature, player: Creature) -> bool:
    height = mob.eye if world.rules.stares_meet_eyes else mob.height / 2
    dx, dy, dz = mob.x - player.x, mob.y + height - player.y - player.eye, mob.z - player.z
    x, y, z = look_of(player)
    masked = player.creative or world.players[player.index].inventory[HELMET_SLOT].kind == _PUMPKIN
    return (
        x * dx + y * dy + z * dz > length(dx, dy, dz) - 0.025 and not masked and can_see(world, player, mob)
    )


@kernel
def _look_for_stare(world: World, mob: Creature) -> None:
    if mob.targeting == UNCONCERNED and mob.target != NOBODY:  # an opponent that was set on the player
        return
    least = math.inf
    for index in range(len(world.players)):
        player = world.creatures[index]
        squared, reach = squared_distance(mob, player), mob.traits.follow_range * (1 - 0.2 * player.sneaking)
        if player.health <= 0 or squared >= min(least, reach * reach):
            continue
        early = not world.rules.endermen_stay_angry  # then the stare need only begin in the next tick
        if can_see(world, mob, player) if early else _is_stared_at(world, mob, player):
            least, mob.threat, mob.stage, mob.timer = squared, index, _STARE_TICKS, 0
            mob.targeting, mob.target = STARED_AT, NOBODY


@inlined
def _still_provoked(world: World, mob: Creature) -> bool:
    player = world.creatures[mob.threat]
    if mob.stage > 0:
        return _is_stared_at(world, mob, player)
    return player.health > 0 if world.rules.endermen_stay_angry else keeps_target(world, mob)


@inlined
def _answer_stare(world: World, mob: Creature, player: Creature) -> None:
    if mob.stage > 0:
        mob.stage -= 1
        if mob.stage == 0:
            mob.target, mob.unseen, mob.seen_ticks = player.index, 0, mob.age
    elif _is_stared_at(world, mob, player):
        mob.timer = 0
        if squared_distance(mob, player) < 4**2:
            teleport_at_random(world, mob, 1)
    elif squared_distance(mob, player) > 16**2:
        mob.timer += 1
        if mob.timer > 30 and teleport_towards(world, mob, player):
            mob.timer = 0


@inlined
def _teleport_from_sunlight(world: World, mob: Creature) -> None:
    since = mob.age - (0 if mob.target == NOBODY else mob.seen_ticks)
    waits = world.rules.endermen_stay_angry and (since < _SUNLIGHT_WAIT or mob.targeting == RETALIATING)
    if world.darkness < 4 and not waits and feels_sunlight(world, mob):
        mob.target = NOBODY
        teleport_at_random(world, mob, 1)
