"""Automatic aim. Malmo turns at a rate, and a command shows only in the second observation after it.

Steering by the error that it sees would therefore overshoot. The aim instead keeps its own account of where
the view is heading, and only leans that towards what it sees, which stays steady when the delay varies.
"""

import math

from engine.bots.state import NOBODY, Agent, Aiming, Axis
from engine.compiled.angles import arctangent, clamped, wrapped, yaw_towards
from engine.compiled.jit import inlined
from engine.game.controls import PITCH, TURN, Controls
from engine.game.items import BOW
from engine.game.observation import Observation

_TRUST_IN_SIGHT = 0.15


@inlined
def aim(agent: Agent, seen: Observation, controls: Controls) -> None:
    aiming, memory = agent.aiming, agent.memory
    ticks_held = 1 if aiming.every_tick else agent.decision_ticks
    _reckon(aiming, aiming.yaw, seen.yaw, seen.tick)
    _reckon(aiming, aiming.pitch, seen.pitch, seen.tick)
    aiming.tick = seen.tick
    yaw, pitch = aiming.yaw.intended, aiming.pitch.intended
    if memory.target != NOBODY:
        mob = seen.mobs[memory.target]
        share = aiming.bow_height if memory.held == BOW else aiming.sword_height
        dx, dz = mob.x - seen.x, mob.z - seen.z
        yaw = yaw_towards(dx, dz)
        pitch = arctangent(
            seen.y + aiming.eye - mob.y - share * memory.target_height, math.sqrt(dx * dx + dz * dz)
        )
    if aiming.yaw.automatic:
        controls.sent |= TURN
        controls.turn = _steer(aiming, aiming.yaw, wrapped(yaw - aiming.yaw.intended), ticks_held)
    if aiming.pitch.automatic:
        controls.sent |= PITCH
        controls.pitch = _steer(aiming, aiming.pitch, pitch - aiming.pitch.intended, ticks_held)


@inlined
def _reckon(aiming: Aiming, axis: Axis, angle: float, tick: int) -> None:
    """Bring `intended` up to where the view will be when a command sent now begins to act."""
    if aiming.tick == 0 or aiming.full_turn_at > 0:
        axis.intended, axis.rate = angle, 0.0
    else:
        axis.intended += axis.rate * (tick - aiming.tick)
        axis.intended += _TRUST_IN_SIGHT * (angle + axis.rate - axis.intended)


@inlined
def _steer(aiming: Aiming, axis: Axis, error: float, ticks_held: int) -> float:
    full_turn_at = aiming.full_turn_at if aiming.full_turn_at > 0 else aiming.degrees_per_tick * ticks_held
    command = clamped(error * (1 / full_turn_at), 1.0)
    axis.rate = command * aiming.degrees_per_tick
    return command
