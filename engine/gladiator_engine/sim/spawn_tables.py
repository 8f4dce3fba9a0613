"""Writes a stage's spawners, and the kinds that spawn naturally on it, into a world."""

import numpy as np

from gladiator_engine.compiled.records import assign, attach, overwrite
from gladiator_engine.errors import GladiatorError
from gladiator_engine.game.rules import rule_column
from gladiator_engine.game.spawners import working_spawners
from gladiator_engine.game.species import MOB_KEYS, SPECIES
from gladiator_engine.game.stage import SpawnerBlock, Stage
from gladiator_engine.sim.spawning import FIRST_DELAY
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state import spawning as state
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.spawning import MAX_FAR_MOBS, FarMob, Spawner
from gladiator_engine.sim.terrain import block_id

SPARE_SPAWNERS = 64  # that can be placed in an editable world

# Under 1.8 and under 1.11.2. Slimes take their turns, but are not simulated.
_WEIGHTS = dict.fromkeys(("spider", "skeleton", "creeper", "slime"), (100, 100))
_WEIGHTS |= {"zombie": (100, 95), "zombie_villager": (0, 5), "enderman": (10, 10), "witch": (5, 5)}
_NEEDS = {"husk": state.OPEN_SKY, "stray": state.OPEN_SKY, "blaze": state.DIM_LIGHT, "ghast": state.LUCK}
_NEEDS |= {"silverfish": state.SOLITUDE, "endermite": state.SOLITUDE}
_NEEDS |= {"zombie_pigman": state.NOTHING, "villager": state.NOTHING}


def build_spawning(world: World, stage: Stage, rules: str, editable: bool) -> None:
    spawning, landscape = world.spawning, stage.landscape
    working = working_spawners(stage, rules)
    draws = [
        MOB_KEYS.index(key) if key in MOB_KEYS else NOBODY
        for key, weights in _WEIGHTS.items()
        if stage.spawning and key in (stage.allowed_mobs or _WEIGHTS)
        for _ in range(weights[rule_column(rules)])
    ]
    attach(spawning, "draws", np.array(draws, np.int8), shared=True)
    attach(spawning, "far_mobs", FarMob.many(MAX_FAR_MOBS if draws else 0))
    attach(spawning, "spawners", Spawner.many(len(working) + SPARE_SPAWNERS * editable))
    opaque = np.array([block.opaque for block in landscape.palette])[landscape.layers]
    assign(spawning, active=bool(draws), drawn_spawners=len(working))
    assign(spawning, flat_height=np.flatnonzero(opaque).max(initial=-1) + 1)
    for spawner in working:
        add_spawner(world, spawner)


def add_spawner(world: World, placed: SpawnerBlock) -> None:
    """Sets going the spawner block that is in that cell."""
    spawning, (x, y, z, kind) = world.spawning, placed
    places = [(one.x, one.y, one.z) for one in spawning.spawners][: spawning.spawner_count]
    index = places.index((x, y, z)) if (x, y, z) in places else len(places)
    if index == len(spawning.spawners):
        raise GladiatorError(f"At most {SPARE_SPAWNERS} spawners can be placed during a mission.")
    needs = _NEEDS.get(MOB_KEYS[kind], state.LIT_GRASS if SPECIES[kind].animal else state.DARKNESS)
    spawner = Spawner.new(x=x, y=y, z=z, kind=kind, delay=FIRST_DELAY, needs=needs)
    spawner.block = block_id(world.terrain, x, y, z)
    overwrite(spawning.spawners[index], spawner)
    assign(spawning, active=True, spawner_count=max(index + 1, len(places)))
