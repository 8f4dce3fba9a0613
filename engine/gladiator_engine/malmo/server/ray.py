"""What lies under the crosshair."""

import math

from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array, Record
from gladiator_engine.game.observation import FIREBALL
from gladiator_engine.sim.creatures import creature_seen
from gladiator_engine.sim.ground import ITEM_SIZE
from gladiator_engine.sim.launching import look_of
from gladiator_engine.sim.rays import NO_HIT, first_block, span_in_body
from gladiator_engine.sim.state import World

RAY_LENGTH = 50.0
NOTHING, BLOCK, MOB, PROJECTILE, ITEM = range(5)
_INTO_BLOCK = 1e-6


class RayHit(Record):
    what: int
    index: int  # of `World.creatures`, `World.projectiles` or `World.dropped`
    distance: float
    x: float  # where the ray meets a block, or where the entity is
    y: float
    z: float
    cell_x: int
    cell_y: int
    cell_z: int


@entry
def look(worlds: Array[World], role: int, ray_hit: RayHit) -> None:
    world = worlds[0]
    body, seen = world.players[role].client.body, world.players[role].seen
    dx, dy, dz = look_of(body)
    eye, along = (body.x, body.y + body.eye, body.z), (dx * RAY_LENGTH, dy * RAY_LENGTH, dz * RAY_LENGTH)
    nearest = first_block(world.terrain, eye, along)
    ray_hit.what = NOTHING if nearest == NO_HIT else BLOCK
    nearest = min(1.0, nearest)
    x, y, z = eye[0] + along[0] * nearest, eye[1] + along[1] * nearest, eye[2] + along[2] * nearest
    ray_hit.cell_x, ray_hit.cell_y = math.floor(x + dx * _INTO_BLOCK), math.floor(y + dy * _INTO_BLOCK)
    ray_hit.cell_z = math.floor(z + dz * _INTO_BLOCK)
    for slot in range(seen.mob_slots):
        copy, mob = seen.mobs[slot], creature_seen(world, world.players[role], slot)
        enters, leaves = span_in_body(eye, along, (copy.x, copy.y, copy.z), mob.half_width, mob.height, 0.0)
        if copy.id != 0 and enters <= leaves and leaves >= 0 and enters < nearest:
            ray_hit.what, ray_hit.index, nearest = MOB, mob.index, max(0.0, enters)
            x, y, z = copy.x, copy.y, copy.z
    for index in range(world.projectile_count):
        shot = world.projectiles[index]
        size, margin = (1.0, 1.0) if shot.kind == FIREBALL else (0.5, 0.0)
        enters, leaves = span_in_body(eye, along, (shot.x, shot.y, shot.z), size / 2, size, margin)
        if enters <= leaves and leaves >= 0 and enters < nearest:
            ray_hit.what, ray_hit.index, nearest = PROJECTILE, index, max(0.0, enters)
            x, y, z = shot.x, shot.y, shot.z
    for index in range(world.dropped_count):
        item = world.dropped[index]
        enters, leaves = span_in_body(eye, along, (item.x, item.y, item.z), ITEM_SIZE / 2, ITEM_SIZE, 0.0)
        if enters <= leaves and leaves >= 0 and enters < nearest:
            ray_hit.what, ray_hit.index, nearest = ITEM, index, max(0.0, enters)
            x, y, z = item.x, item.y, item.z
    ray_hit.distance, ray_hit.x, ray_hit.y, ray_hit.z = nearest * RAY_LENGTH, x, y, z
