"""What a blast does to blocks: 1,352 rays clear the cells that they reach with strength left.

The rays are dear, so they are cast an octant at a time, and only while a cell there might still change.
"""

import math

from engine.compiled.chance import below, uniform
from engine.compiled.jit import inlined, kernel
from engine.game.stage import AIR
from engine.sim.fires import light_fire
from engine.sim.rays import Vector, length, squared_length
from engine.sim.state import BLAST_SPAN, BlastCell, World
from engine.sim.terrain import block_at, block_id, set_block

_RAY_STEP = 0.3
_STEP_COST = 0.225
_SAFE, _AT_RISK, _REACHED = range(3)
_MIDDLE = BLAST_SPAN // 2


@kernel
def wreck(world: World, centre: Vector, power: float, fiery: bool) -> None:
    x, y, z = math.floor(centre[0]), math.floor(centre[1]), math.floor(centre[2])
    within = (centre[0] - x, centre[1] - y, centre[2] - z)
    furthest = _RAY_STEP * int(1.3 * power / _STEP_COST)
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
                    at_risk += _survey(world, cell, x + dx, y + dy, z + dz, power, fiery)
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
def _survey(world: World, cell: BlastCell, x: int, y: int, z: int, power: float, fiery: bool) -> bool:
    """Whether the cell will change if it is reached. An empty one draws its chance of catching fire now."""
    terrain = world.terrain
    block = block_id(terrain, x, y, z)
    if block == AIR:
        cell.drag = 0.0
        at_risk = fiery and block_at(terrain, x, y - 1, z).full and below(world.chance, 3) == 0
    else:
        cell.drag = _RAY_STEP * (terrain.blocks[block].resistance + 0.3)
        at_risk = cell.drag < 1.3 * power
    cell.mark = _AT_RISK if at_risk else _SAFE
    return at_risk


@inlined
def _cast_rays(world: World, start: Vector, power: float, reach: int, signs: tuple[int, int, int]) -> None:
    at_risk = 0
    for dy in range(reach + 1):
        for dz in range(reach + 1):
            for dx in range(reach + 1):
                at_risk += _cell(world, dx * signs[0], dy * signs[1], dz * signs[2]).mark == _AT_RISK
    for number in range(8**3):
        if at_risk == 0:
            return
        point = number * 181  # any odd factor visits them all; a scattered order finishes sooner
        i, j, k = point & 7, point >> 3 & 7, point >> 6 & 7
        if max(i, j, k) == 7:  # on the surface of the grid
            at_risk -= _cast(
                world, start, ((i + 0.5) * signs[0], (j + 0.5) * signs[1], (k + 0.5) * signs[2]), power
            )


@inlined
def _cast(world: World, start: Vector, towards: Vector, power: float) -> int:
    """Returns how many cells at risk it reached."""
    scale = _RAY_STEP / length(towards[0], towards[1], towards[2])
    strength, along, reached = power * (0.7 + 0.6 * uniform(world.chance)), 0.0, 0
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
    if was_empty or (fiery and below(world.chance, 3) == 0):
        light_fire(world, x, y, z)
