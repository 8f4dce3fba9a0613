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
_MOST_SLOW_TICKS = 5  # on the ground at no more than that


@kernel
def keep_sprinting(memory: Memory, seen: Observation, controls: Controls) -> None:
    own, grounded = memory.sprinting, on_ground(seen)
    slow = seen.vx * seen.vx + seen.vz * seen.vz <= _FASTEST_WALK * _FASTEST_WALK
    own.slow_ticks = (own.slow_ticks + grounded) if slow and own.taps >= 2 else 0
    has_ended = own.slow_ticks > _MOST_SLOW_TICKS or (slow and memory.total_dealt > own.dealt)
    if has_ended or memory.history.using or not own.sprint:
        own.taps = 0
    own.dealt = memory.total_dealt
    if own.sprint:
        dips = own.taps < 2 and own.forward >= _RUNNING and grounded and not memory.history.using
        controls.move = max(-1.0, own.forward + (_DIP - own.forward) * _EASING_TICKS) if dips else 1.0
        controls.sent |= MOVE if controls.move != own.move else 0
    if controls.sent & MOVE and controls.move != own.move:
        own.move, own.easing_ticks = controls.move, 0
    own.easing_ticks, earlier = own.easing_ticks + 1, own.forward
    own.forward += (own.move - own.forward) * min(1.0, own.easing_ticks / _EASING_TICKS)
    if earlier < _RUNNING <= own.forward:
        own.taps = own.taps + 1 if grounded else 0
