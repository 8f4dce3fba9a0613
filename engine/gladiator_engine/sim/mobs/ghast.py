"""The ghast, which drifts about and spits fireballs that can be struck back."""

import math

from gladiator_engine.compiled.angles import sin_cos, turned_towards, yaw_towards
from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.observation import FIREBALL
from gladiator_engine.sim.collision import fits
from gladiator_engine.sim.creatures import nearest_player
from gladiator_engine.sim.launching import shoot_fireball
from gladiator_engine.sim.mobs.targeting import within_levels
from gladiator_engine.sim.movement import face
from gladiator_engine.sim.rays import can_see, length, squared_distance
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.terrain import holds_body


@rare
def ghast(world: World, mob: Creature) -> None:
    player = (
        nearest_player(world, mob.x, mob.y, mob.z) if mob.target == NOBODY else world.creatures[mob.target]
    )
    squared = squared_distance(mob, player)
    if squared > mob.traits.follow_range**2:
        mob.target = NOBODY
    elif (
        mob.target == NOBODY
        and mob.checks
        and player.health > 0
        and not player.creative
        and within_levels(mob, player, 4.0)
    ):
        mob.target, mob.timer = (player.index if can_see(world, mob, player) else NOBODY), 0
    if mob.target != NOBODY and squared < 64**2:
        mob.yaw = yaw_towards(player.x - mob.x, player.z - mob.z)
    elif mob.target == NOBODY:
        mob.yaw = yaw_towards(mob.vx, mob.vz)
    if mob.target != NOBODY and squared < 64**2 and can_see(world, mob, player):
        mob.timer += 1
    elif mob.timer > 0:
        mob.timer -= 1
    if mob.timer == 20:
        mob.timer = -40
        sin, cos = sin_cos(mob.head_yaw)
        x, y, z = mob.x - 4 * sin, mob.y + 2.5, mob.z + 4 * cos
        shoot_fireball(
            world, FIREBALL, mob, (x, y, z), (player.x - x, player.y + player.height / 2 - y, player.z - z)
        )
    mob.head_yaw = turned_towards(mob.yaw, turned_towards(mob.head_yaw, mob.yaw, 10.0), 75.0)
    if mob.checks:  # only then is it reported, and a flier does not move by it
        face(mob, mob.yaw)
    _drift(world, mob)


@inlined
def _drift(world: World, mob: Creature) -> None:
    if mob.checks and (
        not mob.roaming or length(mob.roam_x - mob.x, mob.roam_y - mob.y, mob.roam_z - mob.z) < 1
    ):
        mob.roaming = True
        mob.roam_x = mob.x + 32 * uniform(world.chance) - 16
        mob.roam_y = mob.y + 32 * uniform(world.chance) - 16
        mob.roam_z = mob.z + 32 * uniform(world.chance) - 16
    mob.roam_delay -= mob.roaming
    if mob.roaming and mob.roam_delay < 0:
        mob.roam_delay = 1 + below(world.chance, 5)
        _thrust_if_clear(world, mob)


@kernel
def _thrust_if_clear(world: World, mob: Creature) -> None:
    dx, dy, dz = mob.roam_x - mob.x, mob.roam_y - mob.y, mob.roam_z - mob.z
    distance, room = max(1e-9, length(dx, dy, dz)), world.terrain.room
    dx, dy, dz = dx / distance, dy / distance, dz / distance
    for along in range(math.ceil(distance) - 1, 0, -1):
        x, y, z = mob.x + along * dx, mob.y + along * dy, mob.z + along * dz
        if mob.in_room and holds_body(room, mob, x, y, z):
            break  # and so are all the nearer places
        if (mob.in_room and room.walled) or not fits(world.terrain, mob, (x, y, z)):
            mob.roaming = False
            return
    mob.vx, mob.vy, mob.vz = mob.vx + 0.1 * dx, mob.vy + 0.1 * dy, mob.vz + 0.1 * dz
