"""A scene that is ready to be drawn: a stage, the art, and room for a picture."""

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.compiled.records import assign, attach, raw
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.stage import Stage
from gladiator_engine.pictures.art import give_art
from gladiator_engine.pictures.faces import faces_of
from gladiator_engine.pictures.scene import VIEWS, ChangedBlock, Gap, Scene
from gladiator_engine.pictures.terrain import find_gaps
from gladiator_engine.sim.building import palette_of

Picture = NDArray[np.uint8]

MAX_PIXELS = 1 << 24
_MOST_GAPS = 1 << 16
_LIGHT_IN_BLOCKS = 11  # which shows where one has been dug out, or cut through


def view_named(name: str) -> int:
    if (known := str(name).strip().casefold()) not in VIEWS:
        raise unknown("view", str(name), VIEWS)
    return VIEWS.index(known)


class Camera:
    """It serves one thread at a time."""

    def __init__(self, stage: Stage, width: int, height: int, view: str = "first") -> None:
        self.stage, self.scenes, landscape = stage, Scene.many(1), stage.landscape
        self.scene = scene = self.scenes[0]
        self.set_picture(width, height, view)
        give_art(scene, palette_of(landscape))
        (ny, nz, nx), (x0, y0, z0), cells = landscape.cells.shape, landscape.origin, landscape.cells.flatten()
        ground = len(np.trim_zeros(landscape.layers, "b"))
        assign(scene, x0=x0, y0=y0, z0=z0, nx=nx, ny=ny, nz=nz, ground=ground)
        scene.ground_block = landscape.layers[ground - 1]
        light = landscape.light.flatten()
        light[np.array([block.opaque for block in landscape.palette])[cells]] = _LIGHT_IN_BLOCKS
        attach(scene, "cells", cells)
        attach(scene, "light", light)
        air = (raw(scene.blocks)["box_count"] == 0)[cells]
        attach(scene, "gap_of", -air.astype(np.int32))
        attach(scene, "faces", faces_of(air.reshape(ny, nz, nx).transpose(2, 0, 1)))
        attach(scene, "gaps", np.zeros(min(cells.size + 1, _MOST_GAPS), Gap.attribute_dtype))
        attach(scene, "changes", np.zeros(cells.size, ChangedBlock.attribute_dtype))
        find_gaps(self.scenes)

    def set_picture(self, width: int, height: int, view: str) -> None:
        if not (min(width, height) >= 1 and width * height <= MAX_PIXELS):
            raise GladiatorError(f"A picture must have between 1 and {MAX_PIXELS:,} pixels.")
        scene, self.view = self.scene, view
        scene.viewpoint = view_named(view)
        if (scene.width, scene.height) != (width, height):
            scene.width, scene.height = self.width, self.height = width, height
            self.depths = np.empty((height, width), np.float32)  # of the latest picture, as are the labels
            self.labels = np.empty((height, width), np.int32)
            attach(scene, "depths", self.depths.ravel())
            attach(scene, "labels", self.labels.ravel())
            attach(scene, "colours", np.empty(width * height, np.int32))
            attach(scene, "water_depths", np.empty(width * height, np.float32))
