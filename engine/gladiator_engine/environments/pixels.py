"""The observation "pixels": the player's view, from the ray caster."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from gladiator_engine.bots.state import Memory
from gladiator_engine.compiled.records import raw
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.rules import PLAYER_EYE
from gladiator_engine.game.species import PLAYER_KIND
from gladiator_engine.game.stage import Stage
from gladiator_engine.pictures.camera import Picture
from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.pictures.scene import FIELD_OF_VIEW
from gladiator_engine.pictures.worlds import WorldCamera
from gladiator_engine.sim.state import World

MAX_SIDE = 2048
ALLY_COLOUR = 0, 255, 0
_MARK_HEIGHT, _MARK_SIDE = 2.1, 0.3  # blocks


class Pixels:
    def __init__(self, size: Any) -> None:
        sides = tuple(size) if isinstance(size, tuple | list | np.ndarray) else ()
        if len(sides) != 2 or not all(
            isinstance(one, int | np.integer) and 1 <= one <= MAX_SIDE for one in sides
        ):
            raise GladiatorError(
                f"picture_size is (width, height), each from 1 to {MAX_SIDE:,}, not {size!r}."
            )
        self.width, self.height = map(int, sides)
        self.shape = self.height, self.width, 3
        self._cameras: dict[int, WorldCamera] = {}

    def camera(self, stage: Stage, user: int = 0) -> WorldCamera:
        """Threads that draw at the same time must give different numbers."""
        if user not in self._cameras or self._cameras[user].stage is not stage:
            self._cameras[user] = WorldCamera(stage, self.width, self.height)
        return self._cameras[user]

    def of_player(self, stage: Stage, world: World, role: int) -> Picture:
        camera = self.camera(stage)
        picture, scene = camera.picture(world, role), camera.scenes[0]
        _mark_allies(picture, world.players[role].seen, scene.eye, scene.zoom)
        return picture

    def observer(self, memory: Memory, game: Game) -> Callable[[], Picture]:
        stage, seen = game.scenario.stage, game.seen
        if stage.others and (world := getattr(game, "world", None)) is not None:
            return lambda: self.of_player(stage, world, game.role)
        if isinstance(game, SimulatedGame):
            camera, simulations = self.camera(stage), game.simulations
            return lambda: np.squeeze(camera.pictures(simulations), 0)

        def observe() -> Picture:
            frame = replace(frame_of(seen, 0, 0, memory.slot), room=game.room)
            picture = picture_of(stage, frame, "first", self.width, self.height)
            _mark_allies(picture, seen, PLAYER_EYE, 1.0)
            return picture

        return observe


def _mark_allies(picture: Picture, seen: Observation, eye: float, zoom: float) -> None:
    """Players all look alike, so an ally has a green square over its head, where Minecraft shows its name."""
    own, (height, width, _) = raw(seen), picture.shape
    mobs, yaw, pitch = own["mobs"][: own["mob_slots"]], math.radians(own["yaw"]), math.radians(own["pitch"])
    for ally in mobs[mobs["ally"] & (mobs["kind"] == PLAYER_KIND) & (mobs["life"] > 0)]:
        dx, dy, dz = ally["x"] - own["x"], ally["y"] + _MARK_HEIGHT - own["y"] - eye, ally["z"] - own["z"]
        level, right = dz * math.cos(yaw) - dx * math.sin(yaw), -dx * math.cos(yaw) - dz * math.sin(yaw)
        ahead, up = (
            level * math.cos(pitch) - dy * math.sin(pitch),
            level * math.sin(pitch) + dy * math.cos(pitch),
        )
        if ahead > _MARK_SIDE:
            scale = height / 2 / math.tan(math.radians(FIELD_OF_VIEW * zoom / 2)) / ahead
            side = max(2.0, _MARK_SIDE * scale)
            rows, columns = (
                slice(max(0, round(middle - side / 2)), max(0, round(middle + side / 2)))
                for middle in (height / 2 - up * scale, width / 2 + right * scale)
            )
            picture[rows, columns] = ALLY_COLOUR
