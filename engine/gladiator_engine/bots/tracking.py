"""Estimates what Malmo does not report, from tick to tick. Only bots that need it pay for it."""

import math

import numpy as np

from gladiator_engine.bots.senses import flat_distance
from gladiator_engine.bots.state import NOBODY, Estimates, Memory, Track
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.controls import ATTACK_DOWN, HOTBAR, USE_DOWN, USE_UP, Controls
from gladiator_engine.game.observation import Observation, SeenMob
from gladiator_engine.game.species import SPECIES

COMMAND_DELAY = 2.0  # ticks from an observation until the answer to it acts

_LONG_AGO = -1000
_SMOOTHING = 0.5  # mobs are reported every third tick, so they seem to move in spurts
_HALF_WIDTHS = np.array([species.width / 2 for species in SPECIES])
_EXPLODES = np.array([species.explodes for species in SPECIES])
_MAY_BE_BABY = np.array([species.may_be_baby for species in SPECIES])
_BABY_PACE = 0.23  # blocks a tick; an adult pigman makes 0.17, and a baby zombie 0.26
_WALKING_PACE, _SLOWED_PACE = 0.218, 0.185  # straight and diagonal lie within 0.003 of these
_RESTING_VY = -0.0784
_BURN_PERIOD, _POISON_PERIOD = 20, 25


@kernel
def track(memory: Memory, seen: Observation) -> None:
    history = memory.history
    if history.tick == 0:
        _start(history, seen)
    ticks = max(1, seen.tick - history.tick)
    history.tick = seen.tick
    _track_player(history, seen, ticks)
    for slot in range(seen.mob_slots):
        if seen.mobs[slot].id != 0:
            _track_mob(history.mobs[slot], seen, slot, ticks)


@inlined
def estimate_target_size(memory: Memory) -> None:
    if memory.target != NOBODY:
        scale = 0.5 if memory.history.mobs[memory.target].baby else 1.0
        memory.history.target_half_width = _HALF_WIDTHS[memory.target_kind] * scale
        memory.target_height *= scale


@kernel
def note_commands(memory: Memory, seen: Observation, controls: Controls, earlier_slot: int) -> None:
    history = memory.history
    swapped = controls.sent & HOTBAR != 0 and memory.slot != earlier_slot
    if swapped or (controls.sent & ATTACK_DOWN and not history.using):
        history.swung_at = seen.tick
    if controls.sent & USE_DOWN and (swapped or not history.using):
        history.using, history.using_since = True, seen.tick
    if controls.sent & USE_UP:
        history.using = False


@kernel
def offset_ahead(memory: Memory, seen: Observation, ticks: float) -> tuple[float, float, float]:
    """From the player's feet to the target's, if both keep on for that long."""
    own, mob = memory.history.player, memory.history.mobs[memory.target]
    return (
        mob.x - own.x + (mob.vx - own.vx) * ticks,
        mob.y - own.y + (mob.vy - (0.0 if on_ground(seen) else seen.vy)) * ticks,
        mob.z - own.z + (mob.vz - own.vz) * ticks,
    )


@inlined
def on_ground(seen: Observation) -> bool:
    """The top of a jump may have the resting velocity too, but is not level with a block."""
    return abs(seen.vy - _RESTING_VY) < 1e-3 and abs(seen.y * 16 - math.floor(seen.y * 16 + 0.5)) < 1e-3


@inlined
def _start(history: Estimates, seen: Observation) -> None:
    history.player.x, history.player.z, history.player.life = seen.x, seen.z, seen.life
    history.player.vx = history.player.vz = 0.0
    history.player.hurt_at = history.wounded_at = history.ailing_until = _LONG_AGO
    history.swung_at = 0
    history.using = history.slowed = False
    for slot in range(len(history.mobs)):
        history.mobs[slot].id = 0


@inlined
def _track_player(history: Estimates, seen: Observation, ticks: int) -> None:
    own = history.player
    vx, vz = (seen.x - own.x) / ticks, (seen.z - own.z) / ticks
    pace = math.sqrt(vx * vx + vz * vz)
    if abs(vx - own.vx) + abs(vz - own.vz) < 1e-3 and on_ground(seen):
        history.slowed = abs(pace - _SLOWED_PACE) < 0.003 or (history.slowed and pace < _WALKING_PACE - 0.003)
    history.wounded_at = seen.tick if seen.life < own.life else history.wounded_at
    if 0 < own.life - seen.life <= 1:
        period = seen.tick - own.hurt_at
        history.poisoned = abs(period - _POISON_PERIOD) <= 2
        if history.poisoned or abs(period - _BURN_PERIOD) <= 2:
            history.ailing_until = seen.tick + period + 4
        own.hurt_at = seen.tick
    own.x, own.y, own.z, own.vx, own.vz, own.life = seen.x, seen.y, seen.z, vx, vz, seen.life


@inlined
def _track_mob(known: Track, seen: Observation, slot: int, ticks: int) -> None:
    mob = seen.mobs[slot]
    if known.id != mob.id:
        _start_tracking(known, mob)
    known.vx += _SMOOTHING * ((mob.x - known.x) / ticks - known.vx)
    known.vy += _SMOOTHING * ((mob.y - known.y) / ticks - known.vy)
    known.vz += _SMOOTHING * ((mob.z - known.z) / ticks - known.vz)
    if abs(known.vx) + abs(known.vy) + abs(known.vz) < 1e-4:  # numbers that shrink without end become slow
        known.vx = known.vy = known.vz = 0.0
    known.hurt_at = seen.tick if mob.life < known.life else known.hurt_at
    known.x, known.y, known.z, known.life = mob.x, mob.y, mob.z, mob.life
    distance = flat_distance(seen, slot)
    known.approach = (known.vx * (seen.x - mob.x) + known.vz * (seen.z - mob.z)) / max(distance, 1e-9)
    if _EXPLODES[mob.kind]:
        known.swelling = distance < 3 or (known.swelling and distance <= 7)
        known.fuse = max(0, known.fuse + (ticks if known.swelling else -ticks))
    elif _MAY_BE_BABY[mob.kind]:
        known.fast_ticks = known.fast_ticks + ticks if known.approach > _BABY_PACE else 0
        known.baby |= known.fast_ticks >= 4 and seen.tick - known.hurt_at > 20


@inlined
def _start_tracking(known: Track, mob: SeenMob) -> None:
    known.id, known.x, known.y, known.z, known.life = mob.id, mob.x, mob.y, mob.z, mob.life
    known.vx = known.vy = known.vz = 0.0
    known.hurt_at, known.fuse, known.fast_ticks = _LONG_AGO, 0, 0
    known.swelling = known.baby = False
