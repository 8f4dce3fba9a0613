"""Which ray belongs to a pixel, and which pixels a box can cover."""

from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.pictures.geometry import Axes, Vector, along, dot, moved, times
from gladiator_engine.pictures.scene import FAR, Scene

NEAR = 0.01


@inlined
def ray_through(scene: Scene, camera: Axes, column: int, row: int) -> Vector:
    """It goes one block along the axis of the view, so a distance along it is a depth."""
    level = along(camera[3], camera[2], (0.5 * scene.height - row - 0.5) * scene.spread)
    return along(level, camera[1], (column + 0.5 - 0.5 * scene.width) * scene.spread)


@kernel
def pixels_over(
    scene: Scene, camera: Axes, axes: Axes, low: Vector, high: Vector
) -> tuple[int, int, int, int]:
    """The range of columns, then that of rows."""
    half = times(along(high, low, -1.0), 0.5)
    middle = along(moved(axes, along(low, half, 1.0))[0], camera[0], -1.0)
    near, far = _extent(axes, middle, half, camera[3])
    if not (far > NEAR and near < FAR):
        return 0, 0, 0, 0
    near, far = max(near, NEAR) * scene.spread, far * scene.spread
    left, right = _pixels(_extent(axes, middle, half, camera[1]), near, far, scene.width)
    if left >= right:
        return 0, 0, 0, 0
    top, bottom = _pixels(_extent(axes, middle, half, times(camera[2], -1.0)), near, far, scene.height)
    return left, right, top, bottom


@inlined
def _extent(axes: Axes, middle: Vector, half: Vector, way: Vector) -> tuple[float, float]:
    reach = dot(half, (abs(dot(axes[1], way)), abs(dot(axes[2], way)), abs(dot(axes[3], way))))
    return dot(middle, way) - reach, dot(middle, way) + reach


@inlined
def _pixels(extent: tuple[float, float], near: float, far: float, count: int) -> tuple[int, int]:
    first = min(extent[0] / near, extent[0] / far) + (count + 1) / 2
    end = max(extent[1] / near, extent[1] / far) + (count + 1) / 2
    if not (first < count and end > 0):
        return 0, 0
    return int(max(first, 0.0)), int(min(end, float(count)))
