"""What the server tells the clients of the mobs, and when."""

import math

from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.game.observation import SeenMob
from gladiator_engine.sim.creatures import mob_in, mob_slots
from gladiator_engine.sim.rays import squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.players import Sent

_COARSE = 32  # steps to a block


@inlined
def report_mobs(world: World) -> None:
    for slot in range(mob_slots(world)):
        mob, known = mob_in(world, slot), True
        for player in world.players:
            copy, sent = player.seen.mobs[slot], player.sent[slot]
            if copy.id != mob.id:
                _send_spawn(mob, copy, sent)
                known, player.seen.mob_slots = False, max(player.seen.mob_slots, slot + 1)
            elif mob.checks | mob.knocked | mob.pushed | (copy.life != mob.health):
                _send_position(world, mob, sent)
                if mob.traits.flies:
                    _send_flight(mob, sent)
                copy.life = mob.health
        if known:
            mob.knocked = mob.pushed = False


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
