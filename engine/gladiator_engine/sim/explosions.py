"""Blasts. They hurt creatures, and 1,352 rays clear the cells that they reach with strength left.

The rays are dear, so they are cast an octant at a time, and only while a cell there might still change.
"""

import math

from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.stage import AIR
from gladiator_engine.sim.damage import BLAST, hurt
from gladiator_engine.sim.fires import light_fire
from gladiator_engine.sim.rays import NO_HIT, Vector, first_block, length, squared_length
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import Creature
from gladiator_engine.sim.state.workspace import BLAST_SPAN, BlastCell
from gladiator_engine.sim.terrain import block_at, block_id, holds_point, set_block

_RAY_STEP = 0.3
_STEP_COST = 0.225
_SAFE, _AT_RISK, _REACHED = range(3)
_FEW = 3
_MIDDLE = BLAST_SPAN // 2


@rare
def explode(world: World, centre: Vector, power: float, creeper: int, fiery: bool) -> None:
    """`creeper` is the one that blows up, or NOBODY."""
    for index in range(world.creature_count):
        victim = world.creatures[index]
        dx, dy, dz = victim.x - centre[0], victim.y - centre[1], victim.z - centre[2]
        closeness, to_eye = 1 - length(dx, dy, dz) / (2 * power), length(dx, dy + victim.eye, dz)
        if victim.id != 0 and index != creeper and closeness >= 0 and to_eye > 0:
            impact = closeness * _exposure(world, victim, centre)
            hurt(world, victim, blast_damage(world, power, impact), BLAST, creeper, centre[0], centre[2])
            push = impact * dx / to_eye, impact * (dy + victim.eye) / to_eye, impact * dz / to_eye
            _push(victim, push)
            if victim.is_player:  # its client adds the push, until a full hit replaces its velocity
                _push(world.players[index].client.body, push)
            else:
                victim.knocked = True
    for index in range(world.dropped_count):
        item = world.dropped[index]
        along = (centre[0] - item.x, centre[1] - item.y - 0.125, centre[2] - item.z)
        closeness = 1 - length(along[0], along[1], along[2]) / (2 * power)
        if closeness >= 0:
            exposed = first_block(world.terrain, (item.x, item.y + 0.125, item.z), along) == NO_HIT
            item.health -= blast_damage(world, power, closeness if exposed else 0.0)
    if world.mob_griefing:
        _destroy_blocks(world, centre, power, fiery)


@kernel
def _push(body: Creature, by: Vector) -> None:
    body.vx, body.vy, body.vz = body.vx + by[0], body.vy + by[1], body.vz + by[2]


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
                x = body.x + edge + width * i / across
                y = body.y + body.height * j / up
                z = body.z + edge + width * k / across
                clear += (
                    first_block(world.terrain, (x, y, z), (centre[0] - x, centre[1] - y, centre[2] - z))
                    == NO_HIT
                )
    return clear / ((int(across) + 1) ** 2 * (int(up) + 1))


@kernel
def _destroy_blocks(world: World, centre: Vector, power: float, fiery: bool) -> None:
    x, y, z = math.floor(centre[0]), math.floor(centre[1]), math.floor(centre[2])
    within = (centre[0] - x, centre[1] - y, centre[2] - z)
    furthest = _furthest(power)
    reach = min(_MIDDLE, math.ceil(furthest))
    at_risk = 0
    for dy in range(-reach, reach + 1):
        for dz in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1):
                cell = _cell(world, dx, dy, dz)
                cell.mark = _SAFE
                if (
                    squared_length(_gap(within[0], dx), _gap(within[1], dy), _gap(within[2], dz))
                    <= furthest**2
                ):
                    at_risk += _mark_cell(world, cell, x + dx, y + dy, z + dz, power, fiery)
    if at_risk == 0:
        return
    for octant in range(8):
        signs = (1 - 2 * (octant & 1), 1 - (octant & 2), 1 - (octant & 4) // 2)
        _cast_rays(world, within, power, reach, signs)
    for dy in range(-reach, reach + 1):  # upwards, so that a fire's floor is settled first
        for dz in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1):
                if _cell(world, dx, dy, dz).mark == _REACHED:
                    _change(world, x + dx, y + dy, z + dz, fiery)


@inlined
def _cell(world: World, dx: int, dy: int, dz: int) -> BlastCell:
    return world.blasted[((_MIDDLE + dy) * BLAST_SPAN + _MIDDLE + dz) * BLAST_SPAN + _MIDDLE + dx]


@inlined
def _gap(position: float, cell: int) -> float:
    return max(0.0, cell - position, position - cell - 1)


@inlined
def _mark_cell(world: World, cell: BlastCell, x: int, y: int, z: int, power: float, fiery: bool) -> bool:
    """Whether the cell will change if it is reached. An empty one draws its chance of catching fire now."""
    terrain = world.terrain
    block = block_id(terrain, x, y, z)
    if block == AIR:
        cell.drag = 0.0
        at_risk = fiery and block_at(terrain, x, y - 1, z).opaque and below(world.chance, 3) == 0
    else:
        cell.drag = _RAY_STEP * (terrain.blocks[block].resistance + 0.3)
        at_risk = cell.drag < 1.3 * power
    cell.mark = _AT_RISK if at_risk else _SAFE
    return at_risk


@inlined
def _cast_rays(world: World, start: Vector, power: float, reach: int, signs: tuple[int, int, int]) -> None:
    at_risk, least = _at_risk(world, start, power, reach, signs)
    for number in range(8**3):
        if at_risk == 0:
            return
        point = number * 181  # any odd factor visits them all; a scattered order finishes sooner
        x, y, z = (point & 7) + 0.5, (point >> 3 & 7) + 0.5, (point >> 6 & 7) + 0.5
        if max(x, y, z) == 7.5:  # on the surface of the grid
            strength, squared = power * (0.7 + 0.6 * uniform(world.chance)), squared_length(x, y, z)
            if (x * x >= least[0] * squared) & (y * y >= least[1] * squared) & (z * z >= least[2] * squared):
                reached = _cast(world, start, (x * signs[0], y * signs[1], z * signs[2]), strength)
                at_risk -= reached
                if reached and 0 < at_risk <= _FEW:
                    at_risk, least = _at_risk(world, start, power, reach, signs)


@kernel
def _at_risk(
    world: World, start: Vector, power: float, reach: int, signs: tuple[int, int, int]
) -> tuple[int, Vector]:
    """How many in an octant are, and the squared share of a ray that must lie along each axis to hit one."""
    count, x, y, z = 0, math.inf, math.inf, math.inf
    for dy in range(0, (reach + 1) * signs[1], signs[1]):
        for dz in range(0, (reach + 1) * signs[2], signs[2]):
            for dx in range(0, (reach + 1) * signs[0], signs[0]):
                if _cell(world, dx, dy, dz).mark == _AT_RISK:
                    count += 1
                    x = min(x, _gap(start[0], dx))
                    y = min(y, _gap(start[1], dy))
                    z = min(z, _gap(start[2], dz))
    scale = 0.999 / _furthest(power) ** 2
    return count, (x * x * scale, y * y * scale, z * z * scale)


@inlined
def _furthest(power: float) -> float:
    return _RAY_STEP * int(1.3 * power / _STEP_COST)


@inlined
def _cast(world: World, start: Vector, towards: Vector, strength: float) -> int:
    """Returns how many cells at risk it reached."""
    scale = _RAY_STEP / length(towards[0], towards[1], towards[2])
    along, reached = 0.0, 0
    while strength > 0:
        x, y, z = start[0] + towards[0] * along, start[1] + towards[1] * along, start[2] + towards[2] * along
        cell = _cell(
            world, int(x + _MIDDLE) - _MIDDLE, int(y + _MIDDLE) - _MIDDLE, int(z + _MIDDLE) - _MIDDLE
        )
        strength -= cell.drag
        if cell.mark == _AT_RISK and strength > 0:
            cell.mark = _REACHED
            reached += 1
        along, strength = along + scale, strength - _STEP_COST
    return reached


@inlined
def _change(world: World, x: int, y: int, z: int, fiery: bool) -> None:
    was_empty = block_id(world.terrain, x, y, z) == AIR
    if not was_empty:
        set_block(world.terrain, x, y, z, AIR)
    lit = was_empty or (fiery and below(world.chance, 3) == 0)
    if lit and block_at(world.terrain, x, y - 1, z).opaque:
        light_fire(world, x, y, z)
