"""Malmo's video, depth, luminance and colour map frames."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.game.species import SPECIES
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.mission import Mission
from gladiator_engine.missions.support import PICTURES, picture_size
from gladiator_engine.pictures.camera import Picture
from gladiator_engine.pictures.scene import FAR, FIRST_SHAPE_LABEL, MALMO_FIRST, SKY
from gladiator_engine.pictures.textures import colour_of_name
from gladiator_engine.pictures.worlds import WorldCamera
from gladiator_engine.sim.building import palette_of
from gladiator_engine.sim.state import World

PORTS = ("AgentVideoPort", "AgentDepthPort", "AgentLuminancePort", "AgentColourMapPort")  # of the PICTURES
_NEAR = 0.05  # the game's nearest plane
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)


class VideoFrame(NamedTuple):
    kind: int  # an index of PICTURES and PORTS, and Malmo's FrameType
    pixels: Picture  # indexed [row, column, channel], top row first, as a script gets it

    def as_sent(self) -> bytes:
        """The game sends the bottom row first."""
        return self.pixels[::-1].tobytes()


class Video:
    """The frames that a mission asks for. If it asks for none, nothing is compiled."""

    def __init__(self, mission: Mission, role: int = 0) -> None:
        self.mission, self._role, handlers = mission, role, mission.roles[role].handlers
        self._producers = [node for node in handlers.every("*") if node.tag in PICTURES]
        self.kinds = [PICTURES.index(node.tag) for node in self._producers]
        sizes = {picture_size(node) for node in self._producers}
        self._cameras = {size: WorldCamera(mission.stage, *size) for size in sizes}
        video = handlers.first("VideoProducer")  # whose viewpoint holds for all
        for camera in self._cameras.values():
            camera.scene.viewpoint = MALMO_FIRST + (0 if video is None else video.whole("viewpoint"))
        if (colour_map := handlers.first("ColourMapProducer")) is not None:
            self._flat_colours = _flat_colours(colour_map, mission)

    def of(self, mission: Mission) -> "Video":
        """Itself, unless commands have brought new kinds of block into the mission."""
        return self if mission is self.mission else Video(mission, self._role)

    def frames(self, world: World) -> list[VideoFrame]:
        """One for each of `kinds`."""
        pictures = {size: camera.picture(world, self._role) for size, camera in self._cameras.items()}
        return [
            VideoFrame(kind, self._pixels(node, pictures[picture_size(node)]))
            for kind, node in zip(self.kinds, self._producers, strict=True)
        ]

    def _pixels(self, producer: Node, picture: Picture) -> Picture:
        camera = self._cameras[picture_size(producer)]
        match producer.tag:
            case "DepthProducer":
                return camera.depths.astype("<f4")[..., None].view(np.uint8)
            case "LuminanceProducer":
                return np.asarray(np.rint(picture @ _LUMINANCE)[..., None], np.uint8)
            case "ColourMapProducer":
                return self._flat_colours.take(camera.labels, axis=0)
        if producer.flag("want_depth"):
            return np.dstack([picture, _depth_bytes(camera.depths, producer.first("DepthScaling"))])
        return picture


def _depth_bytes(depths: NDArray[np.float32], scaling: Node | None) -> Picture:
    """The game's depth buffer runs from 0 to 1, and spends most of that on what is near."""
    buffer = (1 / _NEAR - 1 / np.maximum(depths, _NEAR)) / (1 / _NEAR - 1 / FAR)
    least, most = buffer.min(), buffer.max()
    if scaling is not None and not scaling.flag("autoscale"):
        least, most = scaling.number("min"), scaling.number("max")
    return np.asarray(np.clip((buffer - least) / max(most - least, 1e-6) * 255, 0, 255), np.uint8)


def _flat_colours(producer: Node, mission: Mission) -> Picture:
    """Red, green and blue for each label."""
    colours = np.zeros(4 * FIRST_SHAPE_LABEL, np.int64)
    blocks = palette_of(mission.stage.landscape)
    colours[: len(blocks)] = [colour_of_name(block.name) for block in blocks]
    listed = {
        name: int(spec.attrib["colour"], 16)
        for spec in producer.every("ColourSpec")
        for name in spec.attrib["type"].split()
    }
    for kind, name in enumerate(species.malmo_name for species in SPECIES):
        colours[FIRST_SHAPE_LABEL + kind] = listed.get(name, 0) if listed else colour_of_name(name)
    colours[SKY] = int(producer.attrib["skyColour"], 16)
    return np.asarray(colours[:, None] >> np.array([16, 8, 0]) & 255, np.uint8)
