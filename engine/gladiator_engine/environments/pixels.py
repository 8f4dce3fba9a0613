"""The observation "pixels": the player's view, from the ray caster."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gladiator_engine.bots.state import Memory
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.framing import frame_of
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.stage import Stage
from gladiator_engine.pictures.camera import Picture
from gladiator_engine.pictures.frames import picture_of
from gladiator_engine.pictures.worlds import WorldCamera
from gladiator_engine.sim.state import World

MAX_SIDE = 2048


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
        return self.camera(stage).picture(world, role)

    def observer(self, memory: Memory, game: Game) -> Callable[[], Picture]:
        stage, seen = game.scenario.stage, game.seen
        if stage.others and (world := getattr(game, "world", None)) is not None:
            return lambda: self.of_player(stage, world, game.role)
        if isinstance(game, SimulatedGame):
            camera, simulations = self.camera(stage), game.simulations
            return lambda: np.squeeze(camera.pictures(simulations), 0)
        return lambda: picture_of(stage, frame_of(seen, 0, 0, memory.slot), "first", self.width, self.height)
