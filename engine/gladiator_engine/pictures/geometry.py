"""Vectors, the axes of a thing that is placed and turned, and where a ray meets a box."""

import math

from gladiator_engine.compiled.jit import inlined, kernel

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector, Vector]  # its origin, and its own right, up and forward

MISS = 1e30
X, Y, Z = range(3)


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def along(start: Vector, way: Vector, distance: float) -> Vector:
    return start[0] + way[0] * distance, start[1] + way[1] * distance, start[2] + way[2] * distance


@inlined
def times(way: Vector, factor: float) -> Vector:
    return way[0] * factor, way[1] * factor, way[2] * factor


@inlined
def inverse_of(way: Vector) -> Vector:
    """Always finite, even for a ray that runs along an axis."""
    return 1 / (way[0] + 1e-20), 1 / (way[1] + 1e-20), 1 / (way[2] + 1e-20)


@kernel
def facing(origin: Vector, yaw: float) -> Axes:
    sin, cos = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    return origin, (-cos, 0.0, -sin), (0.0, 1.0, 0.0), (-sin, 0.0, cos)


@kernel
def moved(axes: Axes, by: Vector) -> Axes:
    origin, right, up, forward = axes
    return along(along(along(origin, right, by[0]), up, by[1]), forward, by[2]), right, up, forward


@kernel
def scaled(axes: Axes, across: float, upward: float) -> Axes:
    return axes[0], times(axes[1], across), times(axes[2], upward), times(axes[3], across)


@kernel
def pitched(axes: Axes, degrees: float) -> Axes:
    """Looking further down, as a pitch does."""
    forward, up = _turned(axes[3], axes[2], degrees)
    return axes[0], axes[1], up, forward


@kernel
def rolled(axes: Axes, degrees: float) -> Axes:
    """Leaning to its right."""
    right, up = _turned(axes[1], axes[2], degrees)
    return axes[0], right, up, axes[3]


@kernel
def yawed(axes: Axes, degrees: float) -> Axes:
    """Turned to its right."""
    right, forward = _turned(axes[1], axes[3], degrees)
    return axes[0], right, axes[2], forward


@kernel
def _turned(a: Vector, b: Vector, degrees: float) -> tuple[Vector, Vector]:
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return along(times(a, cos), b, -sin), along(times(b, cos), a, sin)


@kernel
def within(axes: Axes, way: Vector) -> Vector:
    """A direction of the world, measured in those axes."""
    _, right, up, forward = axes
    return (
        dot(way, right) / dot(right, right),
        dot(way, up) / dot(up, up),
        dot(way, forward) / dot(forward, forward),
    )


@inlined
def meet_box(start: Vector, inverse: Vector, low: Vector, high: Vector) -> tuple[float, int]:
    """Where a ray enters, and across which axis. That is below 0 from inside, and MISS if it never does."""
    x0, x1 = (low[0] - start[0]) * inverse[0], (high[0] - start[0]) * inverse[0]
    y0, y1 = (low[1] - start[1]) * inverse[1], (high[1] - start[1]) * inverse[1]
    z0, z1 = (low[2] - start[2]) * inverse[2], (high[2] - start[2]) * inverse[2]
    x, y, z = min(x0, x1), min(y0, y1), min(z0, z1)
    enters, leaves = max(x, y, z), min(max(x0, x1), max(y0, y1), max(z0, z1))
    return enters if enters <= leaves and leaves > 0 else MISS, X if enters == x else Y if enters == y else Z
