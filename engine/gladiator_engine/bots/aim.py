"""Automatic aim. Malmo turns at a rate, and a command shows only in the second observation after it.

Steering by the error that it sees would therefore overshoot. The aim instead keeps its own account of where
the view is heading, and only leans that towards what it sees, which stays steady when the delay varies.
"""

import math

from gladiator_engine.bots.state import NO_LOOK, NOBODY, Aiming, Axis, Memory
from gladiator_engine.bots.tracking import COMMAND_DELAY, offset_ahead
from gladiator_engine.compiled.angles import arctangent, clamped, wrapped, yaw_towards
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.controls import PITCH, TURN, Controls
from gladiator_engine.game.items import BOW
from gladiator_engine.game.observation import Observation

_LONGEST_FLIGHT = 12.0  # ticks; a draw too weak to carry that far is aimed as if it could
_ARROW_GRAVITY, _ARROW_DRAG = 0.05, 0.01


@inlined
def aim(aiming: Aiming, memory: Memory, seen: Observation, controls: Controls) -> None:
    _predict_angle(aiming, aiming.yaw, seen.yaw, seen.tick)
    _predict_angle(aiming, aiming.pitch, seen.pitch, seen.tick)
    aiming.tick = seen.tick * aiming.remembers
    yaw, pitch = aiming.yaw.intended, aiming.pitch.intended
    if memory.target != NOBODY:
        mob = seen.mobs[memory.target]
        share = aiming.bow_height if memory.held == BOW else aiming.sword_height
        dx, dy, dz = mob.x - seen.x, mob.y - seen.y, mob.z - seen.z
        if aiming.predicts:
            dx, dy, dz = _predicted(aiming, memory, seen)
        yaw = yaw_towards(dx, dz)
        pitch = arctangent(aiming.eye - dy - share * memory.target_height, math.sqrt(dx * dx + dz * dz))
    if aiming.yaw.automatic:
        controls.sent |= TURN
        controls.turn = _steer(aiming, aiming.yaw, wrapped(yaw - aiming.yaw.intended))
    if aiming.pitch.automatic:
        controls.sent |= PITCH
        pitch = pitch if memory.look == NO_LOOK else memory.look
        controls.pitch = _steer(aiming, aiming.pitch, pitch - aiming.pitch.intended)


@kernel
def _predicted(aiming: Aiming, memory: Memory, seen: Observation) -> tuple[float, float, float]:
    """Where to take the target's feet to be. A click meets the mob as it is seen, an arrow the real one."""
    dx, dy, dz = offset_ahead(memory, seen, COMMAND_DELAY)
    if memory.held != BOW:
        return dx, dy, dz
    history, mob = memory.history, memory.history.mobs[memory.target]
    drawn = seen.tick + 1 - history.using_since if history.using else 20
    speed = 3 * max(0.1, min(1.0, drawn * (drawn + 40) / 1200))
    ticks = 0.0
    for _ in range(2):  # the second time, to where the mob will be by then
        x, z = dx + mob.vx * ticks, dz + mob.vz * ticks
        flight = math.sqrt(x * x + dy * dy + z * z) / speed
        flight = min(_LONGEST_FLIGHT, flight * (1 + _ARROW_DRAG / 2 * flight))
        ticks = aiming.sight_delay + flight
    drop = _ARROW_GRAVITY / 2 * flight * max(0.0, flight - 1)
    return dx + mob.vx * ticks, dy + drop, dz + mob.vz * ticks


@inlined
def _predict_angle(aiming: Aiming, axis: Axis, angle: float, tick: int) -> None:
    """Bring `intended` up to where the view will be when a command sent now begins to act."""
    if aiming.tick == 0:
        axis.intended, axis.rate = angle, 0.0
    else:
        axis.intended += axis.rate * (tick - aiming.tick)
        axis.intended += aiming.trust_in_sight * (angle + axis.rate - axis.intended)


@inlined
def _steer(aiming: Aiming, axis: Axis, error: float) -> float:
    command = clamped(error * aiming.gain, 1.0)
    axis.rate = command * aiming.degrees_per_tick
    return command
