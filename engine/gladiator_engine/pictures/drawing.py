"""Draws a scene: places the camera, casts the rays, and adds the sky, fog, water and the hurt flash."""

import math

from gladiator_engine.compiled.jit import entry, inlined, kernel
from gladiator_engine.compiled.records import Array, Byte
from gladiator_engine.pictures.bodies import HURT_COLOUR, draw_body, draw_hand, draw_shadow, feet_of
from gladiator_engine.pictures.colours import dimmed, mixed
from gladiator_engine.pictures.geometry import Axes, Vector, along, facing, moved, pitched
from gladiator_engine.pictures.scene import (
    ABOVE,
    BEHIND,
    FAR,
    FIELD_OF_VIEW,
    FIRST,
    MALMO_BEHIND,
    MALMO_FIRST,
    MALMO_FRONT,
    Scene,
)
from gladiator_engine.pictures.screen import ray_through
from gladiator_engine.pictures.terrain import cast, draw_changes, draw_terrain, empty_changed_cells

_ZENITH, _HORIZON, _WATER = 0x5C96F2, 0xC4DCFA, 0x2A5CD0
_FOG_FROM = 48.0


@entry
def draw(scenes: Array[Scene], rgb: Array[Byte], offset: int) -> None:
    """Writes the picture into `rgb` from that offset, and leaves its depths and labels in the scene."""
    scene = scenes[0]
    for light in range(256):
        gloom = 15 - max(light & 15, (light >> 4) - scene.darkness)
        scene.brightness[light] = 256 - 3 * gloom * gloom // 4
    empty_changed_cells(scene)
    camera = _place_camera(scene)
    draw_terrain(scene, camera)
    for index in range(scene.body_count):
        draw_shadow(scene, camera, scene.bodies[index])
    draw_changes(scene, camera)
    for index in range(0 if _shows_player(scene, camera) else 1, scene.body_count):
        draw_body(scene, camera, scene.bodies[index])
    if scene.viewpoint == FIRST:
        draw_hand(scene, camera)
    _finish(scene, camera, rgb, offset)


@kernel
def _place_camera(scene: Scene) -> Axes:
    player, view = scene.bodies[0], scene.viewpoint
    x, y, z = feet_of(scene, player)
    eye = x, y + scene.eye, z
    degrees = 40.0 if view == ABOVE else FIELD_OF_VIEW * scene.zoom
    scene.spread, scene.top = 2 * math.tan(math.radians(degrees / 2)) / scene.height, scene.ny
    if view == ABOVE:  # north is up, and the roof is cut away
        scene.top = min(scene.ny, max(1, math.floor(y + 0.5) + 2))
        return moved(pitched(facing((x, y, z), 180.0), 62.0), (0.0, 0.0, -21.0))
    if view == BEHIND:  # over the shoulder, so that the player does not hide the mob
        camera = pitched(facing(eye, player.yaw - 8), 0.5 * player.pitch + 10)
        return _backed_off(scene, camera, (1.3, 0.1, -3.2))
    if view == MALMO_FRONT:
        return _backed_off(scene, pitched(facing(eye, player.yaw + 180), -player.pitch), (0.0, 0.0, -4.0))
    camera = pitched(facing(eye, player.yaw), player.pitch)
    return _backed_off(scene, camera, (0.0, 0.0, -4.0)) if view == MALMO_BEHIND else camera


@kernel
def _shows_player(scene: Scene, camera: Axes) -> bool:
    if scene.viewpoint == BEHIND:  # with its back to a wall, its head would fill the picture
        x, _, z = along(feet_of(scene, scene.bodies[0]), camera[0], -1.0)
        return math.hypot(x, z) > 1.0
    return scene.viewpoint != FIRST and scene.viewpoint != MALMO_FIRST


@kernel
def _backed_off(scene: Scene, camera: Axes, by: Vector) -> Axes:
    """It stops short of a block."""
    way = along(moved(camera, by)[0], camera[0], -1.0)
    share = min(1.0, 0.95 * cast(scene, camera[0], way)[0])
    return along(camera[0], way, share), camera[1], camera[2], camera[3]


@kernel
def _finish(scene: Scene, camera: Axes, rgb: Array[Byte], offset: int) -> None:
    daylight = 256 - 21 * scene.darkness
    flashes = scene.viewpoint == FIRST and scene.bodies[0].hurt
    colours, depths, water_depths = scene.colours, scene.depths, scene.water_depths
    width, height, first = scene.width, scene.height, max(offset, 0)
    wet = not scene.dry
    for pixel in range(len(colours)):
        colour, depth = colours[pixel] + 0, depths[pixel]
        if depth > _FOG_FROM:
            sky = dimmed(_sky(ray_through(scene, camera, pixel % width, pixel // width)), daylight)
            colour = mixed(colour, sky, min(256, int(257 * (depth - _FOG_FROM) / (FAR - _FOG_FROM))))
        if wet and water_depths[pixel] < depth:
            murk = min(235.0, 120 + 16 * (depth - water_depths[pixel]))
            colour = mixed(colour, dimmed(_WATER, 64 + 3 * daylight // 4), int(murk))
        if flashes:
            across, down = pixel % width / width - 0.5, pixel / (width * height) - 0.5
            colour = mixed(colour, HURT_COLOUR, int(260 * (across * across + down * down)))
        at = first + 3 * pixel
        rgb[at], rgb[at + 1], rgb[at + 2] = colour >> 16, colour >> 8 & 255, colour & 255


@inlined
def _sky(way: Vector) -> int:
    rise = way[1] / math.sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2])
    return mixed(_HORIZON, _ZENITH, int(min(256.0, max(0.0, 520 * rise))))
