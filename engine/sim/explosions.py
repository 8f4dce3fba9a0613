"""Blasts: what they do to creatures, and to blocks."""

import math

from engine.compiled.chance import below, uniform
from engine.compiled.jit import kernel
from engine.game.stage import AIR
from engine.sim.damage import BLAST, hurt
from engine.sim.hazards import light_fire
from engine.sim.rays import NO_HIT, Vector, first_block, length
from engine.sim.state import BLAST_SPAN, Creature, World
from engine.sim.terrain import block_at, block_id, holds_point, set_block

_RAY_STEP = 0.3
_STEP_COST = 0.225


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
    reach = min(BLAST_SPAN // 2, math.ceil(1.3 * power * _RAY_STEP / _STEP_COST))
    if world.mob_griefing and _clear_marks(world, centre, power, reach, fiery):
        _cast_rays(world, centre, power, reach)
        _wreck(world, centre, reach, fiery)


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


@kernel
def _cell_of_mark(centre: Vector, reach: int, mark: int) -> tuple[int, int, int]:
    """`World.blasted` has a mark for each cell of the cube within `reach` of the centre."""
    side = 2 * reach + 1
    x, y, z = mark % side, mark // (side * side), mark // side % side
    return (
        math.floor(centre[0]) - reach + x,
        math.floor(centre[1]) - reach + y,
        math.floor(centre[2]) - reach + z,
    )


@kernel
def _clear_marks(world: World, centre: Vector, power: float, reach: int, fiery: bool) -> bool:
    """Returns whether any cell could change, for the rays are dear."""
    x0, y0, z0 = _cell_of_mark(centre, reach, 0)
    side, mark, worthwhile = 2 * reach + 1, 0, False
    for y in range(y0, y0 + side):
        for z in range(z0, z0 + side):
            for x in range(x0, x0 + side):
                world.blasted[mark] = 0
                mark += 1
                if block_id(world.terrain, x, y, z) != AIR:
                    worthwhile |= _RAY_STEP * block_at(world.terrain, x, y, z).resistance < 1.3 * power
                elif fiery:
                    worthwhile |= block_at(world.terrain, x, y - 1, z).full
    return worthwhile


@kernel
def _cast_rays(world: World, centre: Vector, power: float, reach: int) -> None:
    x0, y0, z0 = _cell_of_mark(centre, reach, 0)
    side = 2 * reach + 1
    for point in range(16**3):
        dx, dy, dz = (point & 15) - 7.5, (point >> 4 & 15) - 7.5, (point >> 8) - 7.5
        if max(abs(dx), abs(dy), abs(dz)) < 7.5:
            continue
        scale, strength = _RAY_STEP / length(dx, dy, dz), power * (0.7 + 0.6 * uniform(world.chance))
        along = 0.0
        while strength > 0:
            x = math.floor(centre[0] + dx * along)
            y = math.floor(centre[1] + dy * along)
            z = math.floor(centre[2] + dz * along)
            block = block_id(world.terrain, x, y, z)
            if block != AIR:
                strength -= _RAY_STEP * (world.terrain.blocks[block].resistance + 0.3)
            if strength > 0:
                world.blasted[((y - y0) * side + z - z0) * side + x - x0] = 1
            along, strength = along + scale, strength - _STEP_COST


@kernel
def _wreck(world: World, centre: Vector, reach: int, fiery: bool) -> None:
    for mark in range((2 * reach + 1) ** 3):  # upwards, so that a fire's floor is settled first
        if world.blasted[mark]:
            x, y, z = _cell_of_mark(centre, reach, mark)
            if block_id(world.terrain, x, y, z) != AIR:
                set_block(world.terrain, x, y, z, AIR)
            if fiery and below(world.chance, 3) == 0:
                light_fire(world, x, y, z)
