"""Casts rays at the player, the mobs, projectiles and held items, a box at a time."""

import math

from gladiator_engine.compiled.jit import kernel
from gladiator_engine.pictures.colours import dimmed, mixed, texel
from gladiator_engine.pictures.geometry import (
    Axes,
    Vector,
    X,
    Y,
    Z,
    along,
    dot,
    facing,
    inverse_of,
    meet_box,
    moved,
    pitched,
    rolled,
    scaled,
    times,
    within,
    yawed,
)
from gladiator_engine.pictures.scene import (
    ARM_SHAPE,
    CLEAR,
    FAR,
    FIRST_ITEM_SHAPE,
    FIRST_SHAPE_LABEL,
    FLAME_SHAPE,
    TEXELS,
    Body,
    Part,
    Scene,
)
from gladiator_engine.pictures.screen import NEAR, pixels_over, ray_through
from gladiator_engine.pictures.terrain import brightness_at

Paint = tuple[int, int, int, int]  # a label, a brightness, a tint, and the tint's share

HURT_COLOUR = 0xFF1030
_UNIT = 1 / 16  # of a shape, in blocks


@kernel
def feet_of(scene: Scene, body: Body) -> Vector:
    return body.x - scene.x0, body.y - scene.y0, body.z - scene.z0


@kernel
def draw_body(scene: Scene, camera: Axes, body: Body) -> None:
    shape, feet = scene.shapes[body.form], feet_of(scene, body)
    size = _UNIT * (0.5 if body.baby else 1.0)
    axes = scaled(facing(feet, body.yaw), size * (1 + 0.35 * body.fuse), size * (1 + 0.1 * body.fuse))
    reach = 16 * (max(shape.width, shape.height) + 1.5)
    left, right, top, bottom = pixels_over(
        scene, camera, axes, (-reach, -reach, -reach), (reach, reach, reach)
    )
    if left >= right or top >= bottom:
        return
    label, brightness = FIRST_SHAPE_LABEL + body.form, brightness_at(scene, (feet[0], feet[1] + 0.5, feet[2]))
    tint, share = (HURT_COLOUR, 140) if body.hurt else (0xFFFFFF, 170 * (int(body.fuse * 10) % 2))
    posed = rolled(axes, 90 * body.fallen) if shape.width > 0 else pitched(axes, body.pitch)
    for index in range(shape.first, shape.end):
        part = scene.parts[index]
        pitch = body.stride * part.stride + (body.pitch if part.head else 0.0)
        if part.holds and part.pitch == 0:
            pitch = -80.0 if body.using else 0.5 * pitch - 20 - 90 * math.sin(math.pi * math.sqrt(body.swing))
        joint = _joint_of(posed, part, pitch)
        _draw_part(scene, camera, joint, part, (label, brightness, tint, share))
        if part.holds:
            hand = pitched(moved(joint, (0.0, part.bounds.y0 + 1.5, 0.0)), 85.0)
            _draw_shape(scene, camera, hand, FIRST_ITEM_SHAPE + body.held, (label, brightness, 0, 0))
    if body.burning:
        flames = scaled(facing(feet, 0.0), size * (shape.width + 0.3), size * (shape.height + 0.3))
        flames = yawed(flames, 90.0 * (scene.tick // 2 % 4))
        _draw_shape(scene, camera, flames, FLAME_SHAPE, (label, 256, 0, 0))


@kernel
def draw_hand(scene: Scene, camera: Axes) -> None:
    """As the player sees it. It is tiny and close to the eye, so that it never enters a wall."""
    player = scene.bodies[0]
    item = scene.shapes[FIRST_ITEM_SHAPE + player.held]
    arc = math.sin(math.pi * math.sqrt(player.swing))
    aside = min(13.0, 10.0 * scene.width / scene.height - 2) * (0.55 if player.using else 1 - 0.6 * arc)
    hand = moved(scaled(camera, 0.003, 0.003), (aside, -10.5 + 3 * arc + 3 * player.using, 17.0))
    hand = pitched(rolled(hand, -35.0 if player.using else 6 - 50 * arc), 18 + 50 * arc)
    form = FIRST_ITEM_SHAPE + player.held if item.end > item.first else ARM_SHAPE
    paint = FIRST_SHAPE_LABEL + player.form, brightness_at(scene, camera[0]), 0, 0
    _draw_shape(scene, camera, yawed(hand, -60.0), form, paint)


@kernel
def draw_shadow(scene: Scene, camera: Axes, body: Body) -> None:
    feet = feet_of(scene, body)
    radius = scene.shapes[body.form].width * (0.4 if body.baby else 0.8)
    low, high = (-radius, -0.02, -radius), (radius, 0.02, radius)
    left, right, top, bottom = pixels_over(scene, camera, facing(feet, 0.0), low, high)
    for row in range(top, bottom):
        for column in range(left, right):
            pixel, way = row * scene.width + column, ray_through(scene, camera, column, row)
            x, y, z = along(along(camera[0], way, scene.depths[pixel]), feet, -1.0)
            if abs(y) < 0.02 and x * x + z * z < radius * radius:
                scene.colours[pixel] = dimmed(scene.colours[pixel], 180)


@kernel
def _draw_shape(scene: Scene, camera: Axes, axes: Axes, form: int, paint: Paint) -> None:
    for index in range(scene.shapes[form].first, scene.shapes[form].end):
        _draw_part(scene, camera, _joint_of(axes, scene.parts[index], 0.0), scene.parts[index], paint)


@kernel
def _joint_of(axes: Axes, part: Part, pitch: float) -> Axes:
    joint = moved(axes, (part.x, part.y, part.z))
    if part.yaw != 0 or part.roll != 0:
        return pitched(rolled(yawed(joint, part.yaw), part.roll), part.pitch + pitch)
    return pitched(joint, part.pitch + pitch)


@kernel
def _draw_part(scene: Scene, camera: Axes, axes: Axes, part: Part, paint: Paint) -> None:
    box = part.bounds
    low, high = (box.x0, box.y0, box.z0), (box.x1, box.y1, box.z1)
    left, right, top, bottom = pixels_over(scene, camera, axes, low, high)
    if left >= right or top >= bottom:
        return
    label, brightness, tint, share = paint
    start = within(axes, along(camera[0], axes[0], -1.0))
    local = start, within(axes, camera[1]), within(axes, camera[2]), within(axes, camera[3])
    shade_x, shade_y, shade_z = (
        _shade(axes[1], start[0], brightness),
        _shade(axes[2], start[1], brightness),
        _shade(axes[3], start[2], brightness),
    )
    last = TEXELS - 0.001
    per_x, per_y, per_z = last / (box.x1 - box.x0), last / (box.y1 - box.y0), last / (box.z1 - box.z0)
    depths, width = scene.depths, scene.width
    for row in range(top, bottom):
        first, turn = ray_through(scene, local, 0, row), times(local[1], scene.spread)
        for column in range(left, right):
            pixel, way = row * width + column, along(first, turn, float(column))
            depth, axis = meet_box(start, inverse_of(way), low, high)
            if NEAR < depth < FAR and depth < depths[pixel]:
                x, y, z = along(start, way, depth)
                across = (z - box.z0) * per_z if axis == X else (box.x1 - x) * per_x
                down = (z - box.z0) * per_z if axis == Y else (box.y1 - y) * per_y
                in_front = axis == Z and way[2] < 0
                colour = texel(scene, part.texture + int(in_front), int(across), int(down), 0.0)
                if colour != CLEAR and not (part.hollow and axis == Y):
                    shade = 256 if part.glows else shade_x if axis == X else shade_y if axis == Y else shade_z
                    scene.colours[pixel] = dimmed(mixed(colour, tint, share), shade)
                    depths[pixel], scene.labels[pixel] = depth, label


@kernel
def _shade(normal: Vector, side: float, brightness: int) -> int:
    """Of the face that is turned to the camera, which lies on that side along the normal."""
    x, y, z = normal
    vertical = 1.0 if y * side > 0 else 0.55
    return int(brightness * (0.76 * x * x + vertical * y * y + 0.9 * z * z) / dot(normal, normal))
