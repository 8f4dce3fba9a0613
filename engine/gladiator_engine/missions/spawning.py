"""A mission's spawners and natural spawning."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gladiator_engine.game.species import KIND_NAMED, MOB_KEYS
from gladiator_engine.game.stage import SpawnerBlock, Stage
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.names import CREATURES
from gladiator_engine.missions.shapes import Material
from gladiator_engine.missions.terrain import DrawnTerrain, TooMuchDrawing

MAX_SPAWNERS = 4096


def with_spawning(stage: Stage, root: Node, terrain: DrawnTerrain) -> Stage:
    allowed = root.findtext(".//AllowedMobs", "").split()
    return replace(
        stage,
        spawning=root.findtext(".//AllowSpawning") == "true",
        allowed_mobs=tuple(
            MOB_KEYS[KIND_NAMED[name]] if name in KIND_NAMED else name.lower() for name in allowed
        ),
        spawners=tuple(_spawners(terrain)),
    )


def spawned_by(material: Material) -> str | None:
    """Malmo's name for the creature, if the block is a spawner."""
    if material.name != "mob_spawner":
        return None
    return material.variant if material.variant in CREATURES else "Pig"


def _spawners(terrain: DrawnTerrain) -> Iterator[SpawnerBlock]:
    landscape = terrain.landscape
    kinds = {
        index: KIND_NAMED[name]
        for index, name in enumerate(map(spawned_by, terrain.materials))
        if name in KIND_NAMED
    }
    cells = np.argwhere(np.isin(landscape.cells, list(kinds))).tolist() if kinds else []
    if len(cells) > MAX_SPAWNERS:
        raise TooMuchDrawing(f"The world has more than {MAX_SPAWNERS:,} spawners.")
    x0, y0, z0 = landscape.origin
    for y, z, x in cells:
        yield SpawnerBlock(x0 + x, y0 + y, z0 + z, kinds[landscape.cells[y, z, x]])
