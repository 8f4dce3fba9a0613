"""A script's video frames, each drawn only when its pixels are read.

Many scripts ask for video just to set the size of Minecraft's window, and never look.
"""

from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gladiator_engine.compiled.records import attach, raw
from gladiator_engine.malmo.script.values import FrameType, TimestampedVideoFrame
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.support import PICTURES, picture_size
from gladiator_engine.sim.state import World

if TYPE_CHECKING:
    from gladiator_engine.malmo.server.video import Video

_CHANNELS = (3, 4, 1, 3)  # of the PICTURES
_MOVING = ("players", "creatures")  # what a picture needs of a world's attached arrays, besides its cells


class VideoProducer:
    def __init__(self, state: MissionState, agent: HostedAgent, lock: AbstractContextManager[Any]) -> None:
        """The camera serves one thread at a time, which holds the `lock`."""
        self._state, self._agent, self._lock = state, agent, lock
        self.formats = [_format_of(node) for node in agent.handlers.every("*") if node.tag in PICTURES]
        arrays = (state.worlds, *(getattr(state.world, name) for name in _MOVING))
        self._memory = [raw(array).view(np.uint8) for array in arrays]
        self._cells: tuple[int, Any] = -1, None  # a copy, after that many changes

    def frames(self, now: int) -> list[TimestampedVideoFrame]:
        """Of the world as it is now."""
        if (changes := int(self._state.fields["terrain"]["changes"])) != self._cells[0]:
            self._cells = changes, raw(self._state.world.terrain.cells).copy()
        copies, cells, view = [part.copy() for part in self._memory], self._cells[1], self._agent.view()
        drawn: list[bytes] = []

        def pixels(index: int) -> bytes:
            with self._lock:
                if not drawn:
                    drawn.extend(self._draw(copies, cells))
                    copies.clear()
            return drawn[index]

        return [
            TimestampedVideoFrame(now, *form, partial(pixels, index), *view)
            for index, form in enumerate(self.formats)
        ]

    @cached_property
    def _video(self) -> "Video":
        from gladiator_engine.malmo.server.video import Video  # slow to load

        return Video(self._state.catalogue.mission, self._agent.role)

    def _draw(self, copies: list[Any], cells: Any) -> list[bytes]:
        worlds = World.many(1)
        raw(worlds).view(np.uint8)[:] = copies[0]
        for name, copy in zip(_MOVING, copies[1:], strict=True):
            attach(worlds[0], name, copy.view(getattr(self._state.world, name).dtype))
        attach(worlds[0].terrain, "cells", cells)
        self._video = self._video.of(self._state.catalogue.mission)
        return [frame.pixels.tobytes() for frame in self._video.frames(worlds[0])]


def _format_of(producer: Node) -> tuple[int, int, int, FrameType]:
    kind = PICTURES.index(producer.tag)
    return *picture_size(producer), _CHANNELS[kind] + (producer.get("want_depth") == "true"), FrameType(kind)
