"""The end of the observation "full": what a network without a memory could not work out for itself."""

import math

import numpy as np

from gladiator_engine.bots.measures.player import effect, recharge, since_hurt
from gladiator_engine.bots.measures.target import closing_speed, reach
from gladiator_engine.bots.senses import USE_OF_ITEM, is_threat, nearest_bystander
from gladiator_engine.bots.state import NOBODY, Fighter, Memory
from gladiator_engine.bots.tracking import on_ground
from gladiator_engine.bots.vectors import MOB_PARTS, nearest_incoming, write_mob
from gladiator_engine.compiled.angles import clamped
from gladiator_engine.compiled.jit import inlined
from gladiator_engine.compiled.records import Array, Float32
from gladiator_engine.game.items import BOW, HOTBAR_SLOTS, ITEMS, SWORD
from gladiator_engine.game.observation import Observation

MOB_ESTIMATES = ("just_hurt", "fuse", "baby", "speed_up")
_OWN = (
    *("sword", "has_bow", "last_arrows", "attacks_charge", "turn_speed"),
    *("recharging", "using", "just_hurt", "ailing", "on_ground"),
    *("moving", "strafing", "jumping", "sprinting", "keeps_target"),
    *("in_reach", "nearly_in_reach", "closing_speed", "creeper_exploded"),
)
_SECTORS = 8
NAMES = (
    *_OWN,
    *("projectile_miss", "projectile_soon", "projectile_speed_up"),
    *(f"crowd_{sector}" for sector in range(_SECTORS)),
    *(f"bystander_{name}" for name in MOB_PARTS),
)

_PROJECTILE, _CROWD, _BYSTANDER = map(NAMES.index, ("projectile_miss", "crowd_0", "bystander_present"))
_SWORD_DAMAGE = np.array([item.damage[1] * (item.use == SWORD) for item in ITEMS], float)
_EDGE = math.tan(math.pi / _SECTORS)


@inlined
def write_estimates(
    fighter: Fighter, seen: Observation, view: tuple[float, float], out: Array[Float32], at: int
) -> None:
    """`out` holds zeros from `at` on."""
    _write_own(fighter, seen, out, at)
    _write_projectile(seen, view, out, at + _PROJECTILE)
    _write_crowd(seen, view, out, at + _CROWD)
    if fighter.memory.bystander_kinds:
        slot = nearest_bystander(fighter.memory, seen)
        if slot != NOBODY:
            write_mob(fighter.memory, seen, slot, view, out, at + _BYSTANDER)


@inlined
def write_mob_estimates(memory: Memory, seen: Observation, slot: int, out: Array[Float32], at: int) -> None:
    mob = memory.history.mobs[slot]
    out[at] = _fading(seen.tick - mob.hurt_at, 16)
    out[at + 1] = min(1.0, mob.fuse / 30)
    out[at + 2] = mob.baby
    out[at + 3] = clamped(2 * mob.vy, 1.0)


@inlined
def _write_own(fighter: Fighter, seen: Observation, out: Array[Float32], at: int) -> None:
    memory, controls = fighter.memory, fighter.controls
    sword, bow = 0.0, 0.0
    for slot in range(HOTBAR_SLOTS):
        sword = sword if sword else _SWORD_DAMAGE[seen.hotbar[slot]]
        bow = 1.0 if USE_OF_ITEM[seen.hotbar[slot]] == BOW else bow
    away = reach(memory, seen)
    own = (
        sword / 7,
        bow,
        _fading(seen.arrows - 1, 8) if seen.arrows else -1.0,
        1.0 * memory.attacks_charge,
        fighter.aiming.degrees_per_tick / 45,
        recharge(memory, seen) / 12,
        1.0 * memory.history.using,
        _fading(since_hurt(memory, seen), 16),
        1.0 * (effect(memory, seen) > 0),
        1.0 * on_ground(seen),
        1.0 * controls.move,
        1.0 * controls.strafe,
        1.0 * controls.jump,
        memory.sprinting.sprint * (1 + memory.sprinting.taps) / 3,
        1.0 * (memory.switch_margin == math.inf),
        2 * (3 - away),
        (3 - away) / 2,
        closing_speed(memory, seen) / 12,
        1.0 * (memory.escapes > 0),
    )
    for index in range(_PROJECTILE):
        out[at + index] = clamped(own[index], 1.0)


@inlined
def _write_projectile(seen: Observation, view: tuple[float, float], out: Array[Float32], at: int) -> None:
    nearest = nearest_incoming(seen)
    if nearest != NOBODY:
        shot, (sin, cos) = seen.projectiles[nearest], view
        dx, dz = shot.x - seen.x, shot.z - seen.z
        ticks = -(dx * shot.vx + dz * shot.vz) / (shot.vx * shot.vx + shot.vz * shot.vz + 1e-9)
        out[at] = clamped(-((dx + shot.vx * ticks) * cos + (dz + shot.vz * ticks) * sin) / 2, 1.0)
        out[at + 1] = 4 / (ticks + 4)
        out[at + 2] = clamped(shot.vy, 1.0)


@inlined
def _write_crowd(seen: Observation, view: tuple[float, float], out: Array[Float32], at: int) -> None:
    sin, cos = view
    for slot in range(seen.mob_slots):
        mob = seen.mobs[slot]
        if is_threat(mob):
            dx, dz = mob.x - seen.x, mob.z - seen.z
            place = at + _sector(dz * cos - dx * sin, -dx * cos - dz * sin)
            out[place] = min(1.0, out[place] + 1 / (2 + math.sqrt(dx * dx + dz * dz)))


@inlined
def _sector(ahead: float, right: float) -> int:
    """0 is ahead, 2 right, 4 behind and 6 left."""
    if abs(right) <= _EDGE * abs(ahead):
        return 0 if ahead >= 0 else 4
    on_right = 2 if abs(ahead) <= _EDGE * abs(right) else 1 if ahead > 0 else 3
    return on_right if right > 0 else _SECTORS - on_right


@inlined
def _fading(amount: float, gone_at: float) -> float:
    return max(0.0, 1 - amount / gone_at)
