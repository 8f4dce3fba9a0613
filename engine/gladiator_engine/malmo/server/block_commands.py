"""The chat commands that change blocks."""

import math
from itertools import product

from gladiator_engine.game.species import MOB_KEYS, SUMMONABLE
from gladiator_engine.game.stage import AIR, SpawnerBlock
from gladiator_engine.malmo.server.agent import HostedAgent
from gladiator_engine.malmo.server.blocks import Blocks
from gladiator_engine.malmo.server.parsing import Rejected, Tags, coordinate, game_id, whole
from gladiator_engine.malmo.server.selectors import entity_id
from gladiator_engine.malmo.server.stacks import DYED, lack_of
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.blocks import matches
from gladiator_engine.missions.names import BLOCKS, COLOURS
from gladiator_engine.missions.shapes import Cell, Material
from gladiator_engine.sim.cheats import ANY_BLOCK, MOST_FILLED, fill_cells
from gladiator_engine.sim.spawn_tables import add_spawner
from gladiator_engine.sim.terrain import OUTSIDE, cell_index

_MODES = ("replace", "destroy", "keep", "hollow", "outline")


class BlockCommands:
    def __init__(self, state: MissionState, sender: HostedAgent) -> None:
        self._state, self._sender, self._blocks = state, sender, Blocks(state, sender)

    def setblock(self, words: list[str], tags: Tags) -> None:
        self.fill([*words[:3], *words], tags)

    def fill(self, words: list[str], tags: Tags) -> None:
        state = self._state
        (x1, x2), (y1, y2), (z1, z2) = map(
            sorted, zip(self._cell(words[:3]), self._cell(words[3:6]), strict=True)
        )
        low, high, material = (x1, y1, z1), (x2, y2, z2), self._material(words[6:8])
        if (mode := words[8] if words[8:] else "replace") not in _MODES:
            raise Rejected(f"the modes are {', '.join(_MODES)}")
        if (cells := (x2 - x1 + 1) * (y2 - y1 + 1) * (z2 - z1 + 1)) > MOST_FILLED:
            raise Rejected(f"as in Minecraft, it takes at most {MOST_FILLED:,} blocks, not {cells:,}")
        if OUTSIDE in (cell_index(state.world.terrain, *corner) for corner in (low, high)):
            raise Rejected("blocks can be set only near the start and the drawing. Draw a block further out")
        self._check(material, low, high)
        block, old = state.catalogue.index_of(material), [AIR if mode == "keep" else ANY_BLOCK]
        if mode == "replace" and words[9:]:
            wanted = self._material(words[9:11] if words[10:] != ["-1"] else words[9:10])
            old = [
                index
                for index, one in enumerate(state.catalogue.materials)
                if one.name == wanted.name and (words[10:] in ([], ["-1"]) or one.colour == wanted.colour)
            ]
        boxes = _walls(low, high) if mode in ("hollow", "outline") else [(low, high)]
        for (first, last), replaced in product(boxes, old):
            fill_cells(state.worlds, *first, *last, block, replaced)
        if mode == "hollow":
            fill_cells(state.worlds, x1 + 1, y1 + 1, z1 + 1, x2 - 1, y2 - 1, z2 - 1, AIR, ANY_BLOCK)
        if material.name == "mob_spawner":
            self._start_spawners(low, high, tags or {})
        elif tags:
            state.log.add_once("ignored", f"Tags do nothing to {material.name} here.")

    def _cell(self, words: list[str]) -> Cell:
        x, y, z = (
            math.floor(coordinate(word, math.floor(getattr(self._sender.creature, axis))))
            for word, axis in zip(words, "xyz", strict=True)
        )
        return x, y, z

    def _material(self, words: list[str]) -> Material:
        if (name := game_id(words[0])) not in BLOCKS:
            raise Rejected(f"there is no block {name[:30]!r}")
        data = whole(words[1], 0, 15) if words[1:] else 0
        if data and name not in DYED:
            self._state.log.add_once("ignored", f"The data value of {name} is not simulated.")
        return Material(name, colour=COLOURS[data] if name in DYED else "")

    def _check(self, material: Material, low: Cell, high: Cell) -> None:
        (x1, y1, z1), (x2, y2, z2), lack = low, high, lack_of(material.name)
        around = [((x1, y1 - 1, z1), (x2, y1 - 1, z2))]
        if flows := matches(material.name, "*water *lava"):
            around += [((x, y1, z1), (x, y2, z2)) for x in (x1 - 1, x2 + 1)]
            around += [((x1, y1, z), (x2, y2, z)) for z in (z1 - 1, z2 + 1)]
        if (flows or material.name in ("sand", "gravel")) and any(
            one.name == "air" for box in around for one in self._blocks.materials(*box)
        ):
            lack = "flowing liquids" if flows else "falling blocks"
        if lack:
            raise Rejected(f"the simulator has no {lack}")

    def _start_spawners(self, low: Cell, high: Cell, tags: dict[str, object]) -> None:
        spawned = tags.get("SpawnData")
        name = spawned.get("id") if isinstance(spawned, dict) else tags.get("EntityId")
        if (key := entity_id(str(name or "pig"), self._state.rules)) not in SUMMONABLE:
            raise Rejected(f"{key[:30]!r} is not simulated, so the spawner makes nothing")
        for tag in tags.keys() - {"SpawnData", "EntityId"}:
            self._state.log.add_once("ignored", f"The tag {tag[:30]!r} does nothing to a spawner here.")
        for x, y, z in product(*(range(least, most + 1) for least, most in zip(low, high, strict=True))):
            if self._blocks.materials((x, y, z), (x, y, z))[0].name == "mob_spawner":
                add_spawner(self._state.world, SpawnerBlock(x, y, z, MOB_KEYS.index(key)))


def _walls(low: Cell, high: Cell) -> list[tuple[Cell, Cell]]:
    """The six sides of a box, each as its two corners."""
    (x1, y1, z1), (x2, y2, z2) = low, high
    return [
        *(((x, y1, z1), (x, y2, z2)) for x in (x1, x2)),
        *(((x1, y, z1), (x2, y, z2)) for y in (y1, y2)),
        *(((x1, y1, z), (x2, y2, z)) for z in (z1, z2)),
    ]
