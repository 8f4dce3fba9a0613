"""The blocks round the player, as grids, rays and touch handlers read them."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from gladiator_engine.compiled.records import raw
from gladiator_engine.game.stage import AIR, WORLD_HEIGHT
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.records import numbers
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.handlers import TOUCH, describes
from gladiator_engine.missions.shapes import Cell, Material
from gladiator_engine.missions.terrain import cell_slices


class Blocks:
    def __init__(self, state: MissionState, agent: HostedAgent) -> None:
        self._body, self._landscape = agent.fields["client"]["body"], state.mission.stage.landscape
        cells = self._landscape.cells
        self._cells = raw(state.world.terrain.cells)[: cells.size].reshape(
            cells.shape
        )  # as blasts leave them
        self._materials = state.catalogue.materials

    def materials(self, low: Cell, high: Cell) -> list[Material]:
        """In Malmo's order: x varies fastest, then z, then y."""
        origin, layers = self._landscape.origin, self._landscape.layers
        found = np.empty([max(0, high[axis] - low[axis] + 1) for axis in (1, 2, 0)], np.uint8)
        for level, y in zip(found, range(low[1], high[1] + 1), strict=True):
            level[:] = layers[y] if 0 <= y < WORLD_HEIGHT else AIR
        inside = self._cells[cell_slices(low, high, origin)]
        if inside.size:
            y, z, x = (max(0, origin[axis] - low[axis]) for axis in (1, 2, 0))
            found[y : y + inside.shape[0], z : z + inside.shape[1], x : x + inside.shape[2]] = inside
        return [self._materials[index] for index in found.ravel().tolist()]

    def touching(self, wanted: list[Node]) -> Iterator[tuple[Cell, Node]]:
        """Each block against the player's box that one of these <Block> elements describes."""
        if not wanted:
            return
        x, y, z, half_width, height = numbers(self._body, "x", "y", "z", "half_width", "height")
        reach = half_width + TOUCH
        low = math.floor(x - reach), math.floor(y - TOUCH), math.floor(z - reach)
        high = math.floor(x + reach), math.floor(y + height + TOUCH), math.floor(z + reach)
        cells = product(*(range(low[axis], high[axis] + 1) for axis in (1, 2, 0)))
        for (cell_y, cell_z, cell_x), material in zip(cells, self.materials(low, high), strict=True):
            yield from (((cell_x, cell_y, cell_z), node) for node in wanted if describes(node, material))
