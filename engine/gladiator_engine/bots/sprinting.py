"""Sprinting with `move` alone. The game starts a sprint when the forward input rises through 0.8 twice.

Malmo eases that input towards each new `move`, so the bot keeps its own account of it. Whether it sprints is
not reported: it goes by its speed, and starts afresh after each hit, which ends a sprint.
"""

from gladiator_engine.bots.state import Memory
from gladiator_engine.bots.tracking import on_ground
from gladiator_engine.compiled.jit import kernel
from gladiator_engine.game.controls import MOVE, Controls
from gladiator_engine.game.observation import Observation

_EASING_TICKS = 6
_RUNNING, _DIP = 0.8, 0.77  # one tick of `move 1` lifts the second above the first
_FASTEST_WALK = 0.125  # as the velocity is reported, after friction
_PATIENCE = 5  # ticks on the ground at no more than that


@kernel
def keep_sprinting(memory: Memory, seen: Observation, controls: Controls) -> None:
    legs, grounded = memory.legs, on_ground(seen)
    slow = seen.vx * seen.vx + seen.vz * seen.vz <= _FASTEST_WALK * _FASTEST_WALK
    legs.slow_ticks = (legs.slow_ticks + grounded) if slow and legs.taps >= 2 else 0
    has_ended = legs.slow_ticks > _PATIENCE or (slow and memory.total_dealt > legs.dealt)
    if has_ended or memory.history.using or not legs.sprint:
        legs.taps = 0
    legs.dealt = memory.total_dealt
    if legs.sprint:
        dips = legs.taps < 2 and legs.forward >= _RUNNING and grounded and not memory.history.using
        controls.move = max(-1.0, legs.forward + (_DIP - legs.forward) * _EASING_TICKS) if dips else 1.0
        controls.sent |= MOVE if controls.move != legs.move else 0
    if controls.sent & MOVE and controls.move != legs.move:
        legs.move, legs.easing_ticks = controls.move, 0
    legs.easing_ticks, earlier = legs.easing_ticks + 1, legs.forward
    legs.forward += (legs.move - legs.forward) * min(1.0, legs.easing_ticks / _EASING_TICKS)
    if earlier < _RUNNING <= legs.forward:
        legs.taps = legs.taps + 1 if grounded else 0
