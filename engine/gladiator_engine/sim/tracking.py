"""What the server tells the client of the mobs, and when."""

import math

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.sim.rays import squared_length
from gladiator_engine.sim.state import Creature, World

_COARSE = 32  # steps to a block


@inlined
def report_mobs(world: World) -> None:
    seen = world.seen
    for slot in range(max(seen.mob_slots, world.creature_count - 1)):
        mob, copy = world.creatures[slot + 1], seen.mobs[slot]
        if copy.id != mob.id:
            _introduce(world, mob)
        elif mob.checks | mob.knocked | mob.leapt | (copy.life != mob.health):
            _send_position(world, mob)
            if mob.traits.flies:
                _send_flight(mob)
            copy.life, mob.knocked, mob.leapt = mob.health, False, False
    seen.mob_slots = world.creature_count - 1


@kernel
def _introduce(world: World, mob: Creature) -> None:
    """Or tell of its going."""
    copy = world.seen.mobs[mob.index - 1]
    mob.sent_x, mob.sent_y, mob.sent_z, mob.catch_up = mob.x, mob.y, mob.z, 0
    mob.sent_yaw = _yaw_as_sent(mob)
    copy.id, copy.kind, copy.life = mob.id, mob.kind, mob.health
    copy.x, copy.y, copy.z = mob.x, mob.y, mob.z


@inlined
def _yaw_as_sent(mob: Creature) -> int:
    return math.floor(mob.yaw * 256 / 360)


@kernel
def _send_flight(mob: Creature) -> None:
    """Only a ghast's copy moves by its velocity. News of a turn draws it back to its last known position."""
    change = squared_length(mob.vx - mob.sent_vx, mob.vy - mob.sent_vy, mob.vz - mob.sent_vz)
    if mob.knocked or change > 0.02**2 or (change > 0 and squared_length(mob.vx, mob.vy, mob.vz) == 0):
        mob.sent_vx, mob.sent_vy, mob.sent_vz = mob.vx, mob.vy, mob.vz
        mob.copy_vx, mob.copy_vy, mob.copy_vz = mob.vx, mob.vy, mob.vz
    if abs(_yaw_as_sent(mob) - mob.sent_yaw) >= 4:
        mob.sent_yaw, mob.catch_up = _yaw_as_sent(mob), 3
    if mob.catch_up == 3:
        mob.copy_on_ground = mob.on_ground


@inlined
def _send_position(world: World, mob: Creature) -> None:
    x, y, z = mob.x, mob.y, mob.z
    if world.rules.coarse_positions:
        x, y, z = (
            math.floor(x * _COARSE) / _COARSE,
            math.floor(y * _COARSE) / _COARSE,
            math.floor(z * _COARSE) / _COARSE,
        )
        moved = max(abs(x - mob.sent_x), abs(y - mob.sent_y), abs(z - mob.sent_z))
        if moved < 4 / _COARSE and mob.on_ground == mob.sent_on_ground and mob.age % 60 != 1:
            return
    elif x == mob.sent_x and y == mob.sent_y and z == mob.sent_z:
        return
    mob.sent_x, mob.sent_y, mob.sent_z, mob.sent_on_ground, mob.catch_up = x, y, z, mob.on_ground, 3
