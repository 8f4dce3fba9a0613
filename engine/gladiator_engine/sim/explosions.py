"""Blasts: what they do to creatures."""

import math

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.sim.damage import BLAST, hurt
from gladiator_engine.sim.rays import NO_HIT, Vector, first_block, length
from gladiator_engine.sim.state import Creature, World
from gladiator_engine.sim.terrain import holds_point
from gladiator_engine.sim.wrecking import wreck


@kernel
def explode(world: World, centre: Vector, power: float, creeper: int, fiery: bool) -> None:
    """`creeper` is the one that blows up, or NOBODY."""
    for index in range(world.creature_count):
        victim = world.creatures[index]
        dx, dy, dz = victim.x - centre[0], victim.y - centre[1], victim.z - centre[2]
        closeness, to_eye = 1 - length(dx, dy, dz) / (2 * power), length(dx, dy + victim.eye, dz)
        if victim.id != 0 and index != creeper and closeness >= 0 and to_eye > 0:
            impact = closeness * _exposure(world, victim, centre)
            hurt(world, victim, blast_damage(world, power, impact), BLAST, creeper, centre[0], centre[2])
            victim.vx += impact * dx / to_eye
            victim.vy += impact * (dy + victim.eye) / to_eye
            victim.vz += impact * dz / to_eye
            victim.knocked = True
    if world.mob_griefing:
        wreck(world, centre, power, fiery)


@kernel
def blast_damage(world: World, power: float, impact: float) -> int:
    return math.floor(world.rules.blast_factor * power * (impact * impact + impact) + 1)


@kernel
def _exposure(world: World, body: Creature, centre: Vector) -> float:
    if body.in_room and holds_point(world.terrain.room, centre[0], centre[1], centre[2]):
        return 1.0
    width = 2 * body.half_width
    across, up = 2 * width + 1, 2 * body.height + 1
    edge = (1 - int(across) / across) / 2 - body.half_width
    clear = 0
    for i in range(int(across) + 1):
        for j in range(int(up) + 1):
            for k in range(int(across) + 1):
                x, y, z = (
                    body.x + edge + width * i / across,
                    body.y + body.height * j / up,
                    body.z + edge + width * k / across,
                )
                clear += (
                    first_block(world.terrain, (x, y, z), (centre[0] - x, centre[1] - y, centre[2] - z))
                    == NO_HIT
                )
    return clear / ((int(across) + 1) ** 2 * (int(up) + 1))
