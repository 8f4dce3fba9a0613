"""An observation as numbers from -1 to 1, for neural networks. Directions are relative to the view."""

import math

from gladiator_engine.bots.senses import USE_OF_ITEM, clearance_on, flat_distance, is_threat
from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.angles import clamped, sin_cos
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.compiled.records import Array, Float32
from gladiator_engine.game.items import BOW
from gladiator_engine.game.observation import CLEARANCE_RANGE, Observation
from gladiator_engine.game.rules import PLAYER_HEALTH
from gladiator_engine.game.species import PLAYER_KIND, STUDY_MOBS

MOBS_SHOWN = 4
_PLAYER = (
    *(
        "health",
        "food",
        "arrows",
        "holds_bow",
        "charge",
        "draw",
        "was_hit",
        "landed_hit",
        "fire_near",
        "pitch",
    ),
    *("speed_ahead", "speed_right", "speed_up", "free_front", "free_right", "free_back", "free_left", "time"),
)
_THING = ("present", "ahead", "right", "up", "distance", "speed_ahead", "speed_right")
MOB_PARTS = (*_THING, "health")

NAMES = (
    *_PLAYER,
    *(f"mob{number}_{name}" for number in range(1, MOBS_SHOWN + 1) for name in MOB_PARTS),
    *(f"projectile_{name}" for name in _THING),
    *(f"target_is_{key}" for key in STUDY_MOBS),
)
WIDTH = len(NAMES)

_FIRST_MOB, _MOB_WIDTH = len(_PLAYER), len(MOB_PARTS)
_PROJECTILE, _KINDS = NAMES.index("projectile_present"), NAMES.index(f"target_is_{STUDY_MOBS[0]}")
_HALFWAY = 4.0  # blocks; a distance d reads d / (d + 4), which is finest where swords reach


@kernel
def write_vector(memory: Memory, seen: Observation, time_limit: int, out: Array[Float32]) -> None:
    history = memory.history
    sin, cos = sin_cos(seen.yaw)
    for index in range(_FIRST_MOB, WIDTH):
        out[index] = 0.0
    own = (
        seen.life / PLAYER_HEALTH,
        seen.food / 20,
        seen.arrows / 64,
        1.0 * (USE_OF_ITEM[seen.hotbar[memory.slot]] == BOW),
        (seen.tick - history.swung_at) / 20,
        (seen.tick - history.using_since) / 20 if history.using else 0.0,
        1.0 * (memory.taken > 0),
        1.0 * (memory.dealt > 0),
        1.0 * (seen.fires != 0),
        seen.pitch / 90,
        2 * (seen.vz * cos - seen.vx * sin),
        2 * (-seen.vx * cos - seen.vz * sin),
        2 * seen.vy,
        clearance_on(seen, 0) / CLEARANCE_RANGE,
        clearance_on(seen, 1) / CLEARANCE_RANGE,
        clearance_on(seen, 2) / CLEARANCE_RANGE,
        clearance_on(seen, 3) / CLEARANCE_RANGE,
        seen.tick / time_limit,
    )
    for index in range(_FIRST_MOB):
        out[index] = clamped(own[index], 1.0)

    slot, shown = memory.target, 0
    if slot != NOBODY and memory.target_kind < WIDTH - _KINDS:
        out[_KINDS + memory.target_kind] = 1.0
    for place in range(_FIRST_MOB, _PROJECTILE, _MOB_WIDTH):
        if slot == NOBODY:
            if seen.mobs[0].ally or seen.mob_slots > 1:
                _write_allies(memory, seen, (sin, cos), out, max(place, _FIRST_MOB + _MOB_WIDTH))
            break
        write_mob(memory, seen, slot, (sin, cos), out, place)
        shown |= 1 << slot
        slot = nearest_mob(seen, shown)

    nearest = nearest_incoming(seen)
    if nearest != NOBODY:
        shot = seen.projectiles[nearest]
        _write_thing(seen, (shot.x, shot.y, shot.z), shot.vx / 2, shot.vz / 2, (sin, cos), out, _PROJECTILE)


@kernel
def _write_allies(
    memory: Memory, seen: Observation, view: tuple[float, float], out: Array[Float32], first: int
) -> None:
    """They take the places that enemies leave free, but for the target's, and their `present` is -1."""
    shown = 0
    for place in range(first, _PROJECTILE, _MOB_WIDTH):
        slot = nearest_ally(seen, shown)
        if slot == NOBODY:
            break
        write_mob(memory, seen, slot, view, out, place)
        out[place] = -1.0
        shown |= 1 << slot


@inlined
def write_mob(
    memory: Memory, seen: Observation, slot: int, view: tuple[float, float], out: Array[Float32], at: int
) -> None:
    mob = memory.history.mobs[slot]
    _write_thing(seen, (mob.x, mob.y, mob.z), 2 * mob.vx, 2 * mob.vz, view, out, at)
    out[at + _MOB_WIDTH - 1] = min(1.0, mob.life / PLAYER_HEALTH)


@inlined
def _write_thing(
    seen: Observation,
    place: tuple[float, float, float],
    vx: float,
    vz: float,
    view: tuple[float, float],
    out: Array[Float32],
    at: int,
) -> None:
    sin, cos = view
    dx, dy, dz = place[0] - seen.x, place[1] - seen.y, place[2] - seen.z
    distance = math.sqrt(dx * dx + dy * dy + dz * dz)
    scale = 1 / (distance + _HALFWAY)
    out[at] = 1.0
    out[at + 1] = scale * (dz * cos - dx * sin)
    out[at + 2] = scale * (-dx * cos - dz * sin)
    out[at + 3] = scale * dy
    out[at + 4] = scale * distance
    out[at + 5] = clamped(vz * cos - vx * sin, 1.0)
    out[at + 6] = clamped(-vx * cos - vz * sin, 1.0)


@inlined
def nearest_mob(seen: Observation, shown: int) -> int:
    nearest, least = NOBODY, math.inf
    for slot in range(seen.mob_slots):
        if not shown >> slot & 1 and is_threat(seen.mobs[slot]):
            distance = flat_distance(seen, slot)
            if distance < least:
                nearest, least = slot, distance
    return nearest


@inlined
def nearest_ally(seen: Observation, shown: int) -> int:
    nearest, least = NOBODY, math.inf
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        if mob.ally and mob.kind == PLAYER_KIND and mob.id != 0 and mob.life > 0 and not shown >> slot & 1:
            distance = flat_distance(seen, slot)
            if distance < least:
                nearest, least = slot, distance
    return nearest


@inlined
def nearest_incoming(seen: Observation) -> int:
    nearest, least = NOBODY, math.inf
    for index in range(seen.projectile_count):
        shot = seen.projectiles[index]
        dx, dz = shot.x - seen.x, shot.z - seen.z
        if dx * shot.vx + dz * shot.vz < 0 and dx * dx + dz * dz < least:
            nearest, least = index, dx * dx + dz * dz
    return nearest
