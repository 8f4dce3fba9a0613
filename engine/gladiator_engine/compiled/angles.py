"""Angles in degrees, as the game has them: yaw 0 faces +z, yaw 90 faces -x, and positive pitch looks down.

Polynomials stand in for the C library: they are several times faster, and the same on every machine.
"""

import math

import numpy as np

from gladiator_engine.compiled.jit import inlined

_STEPS = 65536  # the game reads sines from a table of this size
_QUARTER = _STEPS // 4


@inlined
def _table_sine(step: int) -> float:
    """An entry of that table, worked out afresh: many worlds would push the table out of the cache."""
    step = (step + _QUARTER) & (_STEPS - 1)
    x = (min(step, _STEPS - step) - _QUARTER) * (math.tau / _STEPS)  # from -90 to 90 degrees
    x2 = x * x
    x4 = x2 * x2
    low = (1.0 - x2 * (1 / 6)) + x4 * (1 / 120 - x2 * (1 / 5040))
    return x * (low + x4 * x4 * (1 / 362880 - x2 * (1 / 39916800) + x4 * (1 / 6227020800)))


@inlined
def sin_cos(degrees: float) -> tuple[float, float]:
    step = int(degrees * (_STEPS / 360))
    return _table_sine(step), _table_sine(step + _QUARTER)


@inlined
def arctangent(y: float, x: float) -> float:
    """As `atan2`, in degrees, to within 0.001."""
    t = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-300)
    t2 = t * t
    t4 = t2 * t2
    series = (0.9998660 - 0.3302995 * t2) + t4 * ((0.1801410 - 0.0851330 * t2) + 0.0208351 * t4)
    angle = t * (180 / math.pi) * series
    angle = 90.0 - angle if abs(y) > abs(x) else angle
    angle = 180.0 - angle if x < 0 else angle
    return math.copysign(angle, y)


@inlined
def yaw_towards(dx: float, dz: float) -> float:
    return arctangent(-dx, dz)


@inlined
def exact_yaw_towards(dx: float, dz: float) -> float:
    """By the C library, for what is reported or drawn."""
    return math.degrees(math.atan2(-dx, dz))


@inlined
def wrapped(degrees: float) -> float:
    """The same direction, from -180 to 180."""
    return degrees - 360.0 * float(np.rint(degrees * (1 / 360)))


@inlined
def clamped(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


@inlined
def turned_towards(yaw: float, wanted: float, limit: float) -> float:
    turn = wrapped(wanted - yaw)
    return wanted if abs(turn) <= limit else yaw + math.copysign(limit, turn)


@inlined
def quarter_of(yaw: float) -> int:
    """The nearest of south, west, north and east, as 0 to 3."""
    return math.floor(yaw * (1 / 90) + 0.5) & 3
