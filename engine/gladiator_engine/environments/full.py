"""The observation "full": the "vector", followed by more mobs, the kind of each, the terrain and estimates.

Its length must never change. Kinds of mob and of projectile that are added take the places kept for them, and
any other new value takes a spare one.
"""

import numpy as np

from gladiator_engine.bots import vectors
from gladiator_engine.bots.measures.sight import can_see
from gladiator_engine.bots.senses import flat_distance, is_threat
from gladiator_engine.bots.state import NOBODY
from gladiator_engine.bots.vectors import MOB_PARTS, nearest_ally, nearest_incoming, nearest_mob, write_mob
from gladiator_engine.compiled.angles import clamped, sin_cos
from gladiator_engine.compiled.jit import entry, inlined
from gladiator_engine.compiled.records import Array, Float32
from gladiator_engine.environments import estimates
from gladiator_engine.environments.estimates import MOB_ESTIMATES, write_estimates, write_mob_estimates
from gladiator_engine.environments.prefetching import prefetch_for_full
from gladiator_engine.fights.step import Match
from gladiator_engine.fights.ticking import Simulation
from gladiator_engine.game.grid import FLOOR, GROUNDS, WALL, ground_at
from gladiator_engine.game.observation import GRID_RANGE, PROJECTILES, Observation
from gladiator_engine.game.species import MOB_KEYS, PLAYER_KIND

MOBS_SHOWN, MOB_KINDS, PROJECTILE_KINDS, SPARE = 6, 32, 8, 15
ALLIES_SHOWN = 3
DIRECTIONS, REACH = 16, GRID_RANGE - 1


def _kinds(known: tuple[str, ...], room: int) -> tuple[str, ...]:
    return *known, *(f"kind{number}" for number in range(len(known), room))


_KINDS, _MOBS = _kinds(MOB_KEYS, MOB_KINDS), range(1, MOBS_SHOWN + 1)
NAMES = (
    *vectors.NAMES,
    *(f"mob{number}_{name}" for number in _MOBS[vectors.MOBS_SHOWN :] for name in MOB_PARTS),
    *(f"mob{number}_in_sight" for number in _MOBS),
    *(f"{ground}_{direction}" for ground in GROUNDS for direction in range(DIRECTIONS)),
    *(f"projectile_is_{kind}" for kind in _kinds(PROJECTILES, PROJECTILE_KINDS)),
    *(f"mob{number}_is_{kind}" for number in _MOBS for kind in _KINDS),
    *(f"other_{kind}" for kind in _KINDS),
    *(f"ally{number}_{name}" for number in range(1, ALLIES_SHOWN + 1) for name in MOB_PARTS),
    *(f"mob{number}_facing" for number in _MOBS),
    *(f"mob{number}_{name}" for number in _MOBS for name in MOB_ESTIMATES),
    *estimates.NAMES,
    *(f"spare{number}" for number in range(1, SPARE + 1)),
)
WIDTH = len(NAMES)

_MORE_MOBS, _MOB_WIDTH, _IN_VECTOR = vectors.WIDTH, len(MOB_PARTS), vectors.MOBS_SHOWN
_IN_SIGHT, _GROUNDS, _PROJECTILE_IS, _MOB_IS, _OTHERS = map(
    NAMES.index,
    (
        "mob1_in_sight",
        "wall_0",
        f"projectile_is_{PROJECTILES[0]}",
        f"mob1_is_{_KINDS[0]}",
        f"other_{_KINDS[0]}",
    ),
)
_ALLIES, _FACING = NAMES.index("ally1_present"), NAMES.index("mob1_facing")
_MOB_ESTIMATES, _ESTIMATES = NAMES.index(f"mob1_{MOB_ESTIMATES[0]}"), NAMES.index(estimates.NAMES[0])
_ESTIMATES_OF_MOB = len(MOB_ESTIMATES)
_SINES, _COSINES = (
    np.array(part) for part in zip(*(sin_cos(360 * n / DIRECTIONS) for n in range(DIRECTIONS)), strict=True)
)
_NEARNESS = np.array(  # of the first step that has a bit, for each set of steps along a ray
    [steps and (REACH + 1 - (steps & -steps).bit_length()) / REACH for steps in range(1 << REACH)], np.float32
)
_ALL_STEPS = (1 << REACH) - 1
_OTHER_GROUNDS = ~(_ALL_STEPS << 8 * WALL | _ALL_STEPS << 8 * FLOOR)
_FINE_BITS = 16  # rays are followed in whole numbers, of which a block has this many bits


@entry
def write_full(match: Match, seen: Observation, out: Array[Float32]) -> None:
    """It begins with the vector of the match's latest step."""
    memory, vector, view = match.fighter.memory, match.outside.vector, sin_cos(seen.yaw)
    for index in range(_MORE_MOBS):
        out[index] = vector[index]
    for index in range(_MORE_MOBS, WIDTH):
        out[index] = 0.0
    slot, shown = memory.target, 0
    for number in range(MOBS_SHOWN):
        if slot == NOBODY:
            break
        if number >= _IN_VECTOR:
            write_mob(memory, seen, slot, view, out, _MORE_MOBS + (number - _IN_VECTOR) * _MOB_WIDTH)
        out[_IN_SIGHT + number] = can_see(seen, slot, seen.x, seen.z)
        out[_MOB_IS + number * MOB_KINDS + seen.mobs[slot].kind] = 1.0
        if seen.mobs[slot].kind == PLAYER_KIND:
            out[_FACING + number] = _facing(seen, slot)
        write_mob_estimates(memory, seen, slot, out, _MOB_ESTIMATES + number * _ESTIMATES_OF_MOB)
        shown |= 1 << slot
        slot = nearest_mob(seen, shown)
    for place in range(_ALLIES, _FACING, _MOB_WIDTH):
        slot = nearest_ally(seen, shown)
        if slot == NOBODY:
            break
        write_mob(memory, seen, slot, view, out, place)
        shown |= 1 << slot
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        if not shown >> slot & 1 and is_threat(mob):
            out[_OTHERS + mob.kind] = min(1.0, out[_OTHERS + mob.kind] + 1 / 8)
    nearest = nearest_incoming(seen)
    if nearest != NOBODY:
        out[_PROJECTILE_IS + seen.projectiles[nearest].kind] = 1.0
    _write_grounds(seen, view, out)
    write_estimates(match.fighter, seen, view, out, _ESTIMATES)


@entry
def write_full_of_one(matches: Array[Match], observations: Array[Observation], out: Array[Float32]) -> None:
    """For Python, which passes arrays far faster than records."""
    write_full(matches[0], observations[0], out)


@entry
def write_full_of_many(
    matches: Array[Match],
    simulations: Array[Simulation],
    role: int,
    rows: Array[Float32],
    first: int,
    end: int,
) -> None:
    """Of one role, in the worlds from `first` up to `end`. `rows` has one for each world, end to end."""
    for index in range(first, end):
        if index + 2 < len(matches):
            prefetch_for_full(matches, simulations, role, index + 1)
        seen = simulations[index].world.players[role].seen
        write_full(matches[index], seen, rows[index * WIDTH : (index + 1) * WIDTH])


@inlined
def _facing(seen: Observation, slot: int) -> float:
    """The cosine of the angle between where that player looks and where this one is."""
    other = seen.mobs[slot]
    sin, cos = sin_cos(1.0 * other.yaw)
    ahead = (seen.z - other.z) * cos - (seen.x - other.x) * sin
    return clamped(ahead / max(flat_distance(seen, slot), 1e-9), 1.0)


@inlined
def _write_grounds(seen: Observation, view: tuple[float, float], out: Array[Float32]) -> None:
    sin, cos = view
    # The grid is a tick older than the player's place, and no ray may leave it.
    start_x = _fine(seen.cell_x + 0.5 + clamped(seen.x - seen.cell_x - 0.5, 1.49))
    start_z = _fine(seen.cell_z + 0.5 + clamped(seen.z - seen.cell_z - 0.5, 1.49))
    for direction in range(DIRECTIONS):
        dx = _fine(-sin * _COSINES[direction] - cos * _SINES[direction])
        dz = _fine(cos * _COSINES[direction] - sin * _SINES[direction])
        x, z, steps = start_x, start_z, 0  # a byte for each ground, with a bit for each step that has it
        for step in range(REACH):
            x, z = x + dx, z + dz
            steps |= 1 << 8 * ground_at(seen, x >> _FINE_BITS, z >> _FINE_BITS) + step
        walls = steps >> 8 * WALL
        up_to_wall = (walls ^ walls - 1) & _ALL_STEPS
        for ground in range(FLOOR if steps & _OTHER_GROUNDS else WALL + 1):
            out[_GROUNDS + ground * DIRECTIONS + direction] = _NEARNESS[steps >> 8 * ground & up_to_wall]


@inlined
def _fine(blocks: float) -> int:
    return int(blocks * (1 << _FINE_BITS))
