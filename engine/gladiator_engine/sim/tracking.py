"""What the server tells the clients of the mobs and of each other, and when."""

import math

from gladiator_engine.compiled.angles import wrapped
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.observation import SeenMob
from gladiator_engine.sim.rays import squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import CORPSE_TICKS, NOBODY, Creature
from gladiator_engine.sim.state.players import Player, Sent

ANGLE_STEP = 360 / 256  # in which angles are sent
_COARSE = 32  # steps to a block


@inlined
def report_mobs(world: World, player: Player, players: int) -> None:
    last = player.index == players - 1
    for slot in range(players - 1, world.creature_count - 1):
        mob, copy, sent = world.creatures[slot + 1], player.seen.mobs[slot], player.sent[slot]
        if copy.id != mob.id:
            _send_spawn(mob, copy, sent)
            player.seen.mob_slots = max(player.seen.mob_slots, slot + 1)
        elif mob.checks | mob.knocked | mob.pushed | (copy.life != mob.health):
            _send_position(world, mob, sent)
            if mob.traits.flies:
                _send_flight(mob, sent)
            copy.life = mob.health
            if last:  # to be told
                mob.knocked = mob.pushed = False


@rare
def report_players(world: World) -> None:
    """On every second tick, and at once after a jump, a knock or any change of state."""
    for player in world.players:
        body = world.creatures[player.index]
        body.death_ticks += body.health <= 0
        body.id = 0 if body.death_ticks >= CORPSE_TICKS else body.id
        state = body.sneaking + 2 * body.sprinting + 4 * (player.using != NOBODY)
        due = world.tick % 2 == 1 or body.pushed or state != player.told_state
        body.pushed, player.told_state = False, state
        for viewer in world.players:
            if viewer.index != player.index:
                _send_player(world, player, viewer, due)


@inlined
def _send_player(world: World, player: Player, viewer: Player, due: bool) -> None:
    body, slot = world.creatures[player.index], player.index - (player.index > viewer.index)
    copy, sent = viewer.seen.mobs[slot], viewer.sent[slot]
    if not due and copy.id == body.id and copy.life == body.health:
        return
    yaw, pitch = _yaw_as_sent(body), math.floor(body.pitch * 256 / 360)
    if copy.id != body.id:
        _send_spawn(body, copy, sent)
        viewer.seen.mob_slots = max(viewer.seen.mob_slots, slot + 1)
        copy.ally, copy.yaw, copy.pitch = (
            player.team == viewer.team,
            wrapped(yaw * ANGLE_STEP),
            pitch * ANGLE_STEP,
        )
        sent.pitch = pitch
    else:
        _send_position(world, body, sent)
        if max(abs(yaw - sent.yaw), abs(pitch - sent.pitch)) >= (4 if world.rules.coarse_positions else 1):
            sent.yaw, sent.pitch, sent.catch_up = yaw, pitch, 3
        copy.life = body.health


@rare
def _send_spawn(mob: Creature, copy: SeenMob, sent: Sent) -> None:
    """Or tell of its going."""
    copy.id, copy.kind, copy.life = mob.id, mob.kind, mob.health
    copy.x, copy.y, copy.z = sent.x, sent.y, sent.z = mob.x, mob.y, mob.z
    sent.catch_up, sent.yaw, sent.on_ground, sent.copy_on_ground = 0, _yaw_as_sent(mob), False, False
    sent.vx = sent.vy = sent.vz = sent.copy_vx = sent.copy_vy = sent.copy_vz = 0.0


@inlined
def _yaw_as_sent(mob: Creature) -> int:
    return math.floor(mob.yaw * 256 / 360)


@rare
def _send_flight(mob: Creature, sent: Sent) -> None:
    """Only a ghast's copy moves by its velocity. News of a turn draws it back to its last known position."""
    change = squared_length(mob.vx - sent.vx, mob.vy - sent.vy, mob.vz - sent.vz)
    if mob.knocked or change > 0.02**2 or (change > 0 and squared_length(mob.vx, mob.vy, mob.vz) == 0):
        sent.vx, sent.vy, sent.vz = mob.vx, mob.vy, mob.vz
        sent.copy_vx, sent.copy_vy, sent.copy_vz = mob.vx, mob.vy, mob.vz
    if abs(_yaw_as_sent(mob) - sent.yaw) >= 4:
        sent.yaw, sent.catch_up = _yaw_as_sent(mob), 3
    if sent.catch_up == 3:
        sent.copy_on_ground = mob.on_ground


@inlined
def _send_position(world: World, mob: Creature, sent: Sent) -> None:
    x, y, z = mob.x, mob.y, mob.z
    if world.rules.coarse_positions:
        x = math.floor(x * _COARSE) / _COARSE
        y = math.floor(y * _COARSE) / _COARSE
        z = math.floor(z * _COARSE) / _COARSE
        moved = max(abs(x - sent.x), abs(y - sent.y), abs(z - sent.z))
        if moved < 4 / _COARSE and mob.on_ground == sent.on_ground and mob.age % 60 != 1:
            return
    elif x == sent.x and y == sent.y and z == sent.z:
        return
    sent.x, sent.y, sent.z, sent.on_ground, sent.catch_up = x, y, z, mob.on_ground, 3


@inlined
def send_knock(world: World, player: Player) -> None:
    """Any full hit replaces the real velocity with the server's, which wipes out the momentum of walking."""
    if world.creatures[player.index].knocked:
        _send_velocity(world.creatures[player.index], player)


@rare
def _send_velocity(body: Creature, player: Player) -> None:
    real = player.client.body
    body.knocked, player.knocks = False, player.knocks + 1
    real.vx, real.vy, real.vz = _as_sent(body.vx), _as_sent(body.vy), _as_sent(body.vz)


@inlined
def _as_sent(velocity: float) -> float:
    return int(max(-3.9, min(3.9, velocity)) * 8000) / 8000
