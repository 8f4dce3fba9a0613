"""Keeps a bot's memory up to date from each observation: who was hurt, who has gone, whom to fight."""

import math

import numpy as np

from gladiator_engine.bots.state import (
    GUARD,
    NEXT_TARGET,
    NO_LOOK,
    NOBODY,
    SAME_TARGET,
    WEAKEST,
    Aiming,
    KnownMob,
    Memory,
)
from gladiator_engine.compiled.angles import quarter_of, wrapped, yaw_towards
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.items import ITEMS, PLAIN
from gladiator_engine.game.observation import MAX_MOBS, Observation, SeenMob
from gladiator_engine.game.outcomes import UNDECIDED
from gladiator_engine.game.rules import PLAYER_HEALTH

FAR = 1000.0  # the distance to nobody
USE_OF_ITEM = np.array([item.use for item in ITEMS])
NEAR = 10  # blocks; rewards count distance only within this
_SWITCH_MARGIN = 0.5  # another mob must be this much nearer to become the target


@kernel
def clear_memory(memory: Memory) -> None:
    memory.outcome = UNDECIDED
    memory.life = memory.earlier_life = PLAYER_HEALTH
    memory.target = NOBODY
    memory.target_id = memory.target_kind = memory.earlier_target_id = 0
    memory.dealt = memory.taken = memory.healed = memory.earlier_taken = 0.0
    memory.total_dealt = memory.total_taken = 0.0
    memory.new_kills = memory.kills = memory.escapes = memory.listed = memory.departed_count = 0
    memory.total_kills = 0
    memory.sprinting.taps = memory.sprinting.easing_ticks = memory.sprinting.slow_ticks = 0
    memory.sprinting.move = memory.sprinting.forward = memory.sprinting.dealt = 0.0
    memory.bumped = memory.sprinting.sprint = False
    memory.bystander_loss, memory.bystander_deaths, memory.look = 0.0, 0, NO_LOOK
    memory.held, memory.slot, memory.history.tick = PLAIN, 0, 0
    memory.switch_margin, memory.health_weight = _SWITCH_MARGIN, 0.0
    for table in range(len(memory.last_actions)):
        memory.last_actions[table] = 0
    for slot in range(memory.mob_slots):
        memory.mobs[slot].id = 0
    memory.mob_slots = 0


@inlined
def remember(memory: Memory, aiming: Aiming, seen: Observation) -> None:
    if seen.life != memory.life:
        loss = max(0.0, memory.life - seen.life)
        memory.taken += loss
        memory.total_taken += loss
        memory.healed += max(0.0, seen.life - memory.life)
        memory.life = seen.life
    memory.mob_slots = max(memory.mob_slots, seen.mob_slots)
    best, best_distance = NOBODY, math.inf
    for slot in range(memory.mob_slots):
        mob, known = seen.mobs[slot], memory.mobs[slot]
        if mob.id != known.id or mob.life != known.life or mob.ally != known.ally:
            _note_change(memory, known, mob)
        if mob.id != 0 and mob.life > aiming.dead_at and not mob.ally:
            if memory.mob_slots == 1:
                best = slot
                break
            distance = flat_distance(seen, slot) + memory.health_weight * mob.life
            distance -= memory.switch_margin if mob.id == memory.target_id else 0.0
            if distance < best_distance:
                best, best_distance = slot, distance
    memory.target = best
    if best == NOBODY:
        memory.target_id = 0
    else:
        memory.target_id, memory.target_kind = seen.mobs[best].id, seen.mobs[best].kind
        memory.target_height = aiming.heights[memory.target_kind]


@rare
def _note_change(memory: Memory, known: KnownMob, mob: SeenMob) -> None:
    if known.id != 0 and known.life > 0 and memory.bystander_kinds >> known.kind & 1:
        life = mob.life if mob.id == known.id else 0.0  # a villager that rises as a zombie leaves no corpse
        memory.bystander_loss += max(0.0, known.life - life)
        memory.bystander_deaths += life <= 0
    if mob.id == known.id and mob.id != 0:
        memory.listed += int(known.ally) - int(mob.ally)
    if mob.id == known.id and not mob.ally:
        loss = max(0.0, known.life - mob.life) if mob.id != 0 else 0.0
        memory.dealt += loss
        memory.total_dealt += loss
        memory.new_kills += loss > 0 and mob.life <= 0
        memory.total_kills += loss > 0 and mob.life <= 0
    elif mob.id != known.id:
        was_hostile = known.id != 0 and not known.ally
        if was_hostile:
            memory.kills += known.life <= 0
            memory.escapes += known.life > 0
            if memory.departed_count < MAX_MOBS:
                memory.departed[memory.departed_count] = known.kind
                memory.departed_count += 1
        memory.listed += int(mob.id != 0 and not mob.ally) - int(was_hostile)
    known.id, known.life, known.ally = mob.id, mob.life, mob.ally
    known.kind = mob.kind


@rare
def set_targeting(memory: Memory, seen: Observation, rule: int) -> None:
    """It holds from the next observation."""
    memory.health_weight = FAR if rule == WEAKEST else 0.0
    keeps_target = rule == SAME_TARGET or rule == NEXT_TARGET or rule == GUARD
    memory.switch_margin = math.inf if keeps_target else _SWITCH_MARGIN
    slot = next_mob(memory, seen) if rule == NEXT_TARGET else NOBODY
    if rule == GUARD:
        slot = nearest_threat_to(seen, nearest_bystander(memory, seen))[0]
        memory.switch_margin = _SWITCH_MARGIN if slot == NOBODY else memory.switch_margin
    if slot != NOBODY:
        memory.target_id = seen.mobs[slot].id


@kernel
def next_mob(memory: Memory, seen: Observation) -> int:
    """The slot of the nearest living mob besides the target."""
    best, best_distance = NOBODY, math.inf
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        distance = (mob.x - seen.x) ** 2 + (mob.z - seen.z) ** 2
        if is_threat(mob) and slot != memory.target and distance < best_distance:
            best, best_distance = slot, distance
    return best


@kernel
def nearest_bystander(memory: Memory, seen: Observation) -> int:
    best = NOBODY
    for slot in range(seen.mob_slots):
        if is_bystander(memory, seen.mobs[slot]) and flat_distance(seen, slot) < flat_distance(seen, best):
            best = slot
    return best


@kernel
def nearest_threat_to(seen: Observation, ward: int) -> tuple[int, float]:
    """Its slot, and its distance from the creature in the slot `ward`."""
    best, best_distance = NOBODY, FAR
    for slot in range(0 if ward == NOBODY else seen.mob_slots):
        mob = seen.mobs[slot]
        distance = math.sqrt((mob.x - seen.mobs[ward].x) ** 2 + (mob.z - seen.mobs[ward].z) ** 2)
        if is_threat(mob) and distance < best_distance:
            best, best_distance = slot, distance
    return best, best_distance


@kernel
def start_interval(memory: Memory, seen: Observation) -> None:
    """At a decision, what has happened since the last one becomes the past."""
    memory.earlier_life, memory.earlier_taken = seen.life, memory.taken
    memory.earlier_target_id, memory.earlier_distance = memory.target_id, flat_distance(seen, memory.target)
    memory.dealt = memory.taken = memory.healed = 0.0
    memory.new_kills, memory.bystander_loss, memory.bystander_deaths = 0, 0.0, 0
    memory.bumped = False


@inlined
def is_threat(mob: SeenMob) -> bool:
    """A living mob or hostile player."""
    return mob.id != 0 and mob.life > 0 and not mob.ally


@inlined
def is_bystander(memory: Memory, mob: SeenMob) -> bool:
    """A living one."""
    return mob.id != 0 and mob.life > 0 and memory.bystander_kinds >> mob.kind & 1 == 1


@inlined
def flat_distance(seen: Observation, slot: int) -> float:
    if slot == NOBODY:
        return FAR
    dx, dz = seen.mobs[slot].x - seen.x, seen.mobs[slot].z - seen.z
    return math.sqrt(dx * dx + dz * dz)


@kernel
def bearing_of(seen: Observation, x: float, z: float) -> float:
    """Degrees from the view to a point; positive to the right."""
    return wrapped(yaw_towards(x - seen.x, z - seen.z) - seen.yaw)


@inlined
def clearance_on(seen: Observation, side: int) -> int:
    """Free cells to the front, right, back or left (0 to 3), going by the nearest compass direction."""
    return seen.clearance[(quarter_of(seen.yaw) + side) & 3]


@inlined
def health_band(life: float) -> int:
    return math.ceil((PLAYER_HEALTH - life) / 5)


@inlined
def whole_blocks(distance: float) -> int:
    return min(NEAR, int(distance + 0.5))
