"""Pictures of frames, which come from the monitor, a replay or Minecraft."""

import math
import threading

import numpy as np

from gladiator_engine.compiled.angles import exact_yaw_towards
from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.records import raw
from gladiator_engine.fights.built import stage_in
from gladiator_engine.fights.frames import Figure, Frame, ProjectileFigure
from gladiator_engine.game.items import item_id
from gladiator_engine.game.observation import PROJECTILES
from gladiator_engine.game.rules import PLAYER_EYE
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.game.stage import FIRE_BLOCK, Stage
from gladiator_engine.pictures.camera import Camera, Picture
from gladiator_engine.pictures.drawing import draw
from gladiator_engine.pictures.scene import ALLY_SHAPE, FIRST_PROJECTILE_SHAPE, MAX_BODIES, PLAYER_SHAPE
from gladiator_engine.pictures.terrain import find_gaps

_SHAPES = {key: kind for kind, key in enumerate(MOB_KEYS)}
_SHAPES |= {key: FIRST_PROJECTILE_SHAPE + kind for kind, key in enumerate(PROJECTILES)}
_LARGEST = 1e9
_latest = threading.local()  # each thread keeps the camera of the stage that it last drew


def prepare(progress: Progress = lambda share: None) -> None:
    """Compile now, rather than for the first picture. That takes some seconds, once after installing."""
    draw.prepare(progress)
    find_gaps.prepare()


def picture_of(stage: Stage, frame: Frame, view: str, width: int, height: int) -> Picture:
    stage = stage_in(stage, frame)
    camera: Camera | None = getattr(_latest, "camera", None)
    if camera is None or camera.stage is not stage:
        camera = _latest.camera = Camera(stage, width, height, view)
    camera.set_picture(width, height, view)
    scene, player = camera.scene, frame.player
    bodies = [_body_of(player, frame.held, frame.yaw, frame.pitch)]
    for mob in frame.mobs:
        yaw = math.degrees(math.atan2(mob.x - player.x, player.z - mob.z)) if mob.yaw is None else mob.yaw
        bodies.append(_body_of(mob, mob.held, yaw, 0.0))
    bodies += map(_flying_body_of, frame.projectiles)
    # A replay may hold any number, and the ray caster must not be given one that is not a place.
    numbers = np.clip(np.nan_to_num(np.array(bodies[:MAX_BODIES], float)), -_LARGEST, _LARGEST)
    scene.body_count = len(numbers)
    raw(scene.bodies)[: len(numbers)] = list(map(tuple, numbers.tolist()))
    changes = frame.changed_blocks
    if changes is None:
        changes = tuple((x, math.floor(numbers[0, 2]), z, FIRE_BLOCK) for x, z in frame.fires)
    kept = [(*one, 0) for one in changes if max(map(abs, one)) < _LARGEST and 0 <= one[3] < 256]
    scene.change_count = count = min(len(kept), len(scene.changes))
    raw(scene.changes)[:count] = kept[:count]
    scene.tick, scene.darkness = frame.tick % 24000, int(_between(0, frame.darkness, 11))
    scene.eye, scene.zoom = _between(0, frame.eye, PLAYER_EYE), _between(0.1, frame.zoom, 2)
    picture = np.empty((height, width, 3), np.uint8)
    draw(camera.scenes, picture.ravel(), 0)
    return picture


def _body_of(figure: Figure, held: str, yaw: float, pitch: float) -> tuple[float, ...]:
    """The fields of a `Body`."""
    marks, dead = figure.marks, figure.life <= 0
    form = ALLY_SHAPE if "ally" in marks else _SHAPES.get(figure.key, PLAYER_SHAPE)
    place = form, figure.x, figure.y, figure.z, item_id(held), pitch, yaw
    fallen = float(dead) if figure.fallen is None else figure.fallen
    pose = (
        figure.stride,
        _between(0, figure.swing, 1),
        fallen,
        figure.hurt or dead,
        _between(0, figure.fuse, 2),
    )
    return *place, *pose, "burning" in marks, "baby" in marks, "drawing" in marks or "blocking" in marks


def _flying_body_of(shot: ProjectileFigure) -> tuple[float, ...]:
    figure = Figure(shot.key, shot.x, shot.y, shot.z, 1, 1)
    pitch = math.degrees(math.atan2(-shot.vy, math.hypot(shot.vx, shot.vz)))
    return _body_of(figure, "air", exact_yaw_towards(shot.vx, shot.vz), pitch)


def _between(least: float, value: float, most: float) -> float:
    return min(most, max(least, value))
