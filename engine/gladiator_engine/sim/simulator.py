"""The simulator a tick at a time, for `serve` and for tests. Training uses `fights/simulation.py`."""

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.chance import WORLD_STREAM, reseed
from gladiator_engine.compiled.jit import entry
from gladiator_engine.compiled.records import Array
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.stage import Stage
from gladiator_engine.sim.building import build_world, palette_of
from gladiator_engine.sim.item_tables import labels_of
from gladiator_engine.sim.keys import obey
from gladiator_engine.sim.spawning import add_mob, randomise_mob, reset
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY, Creature
from gladiator_engine.sim.tick import tick

PLAYER = 0  # the first of `World.players`, and of `World.creatures`


class Simulator:
    """Python may read and write any field of `world` between ticks, and call any kernel on it."""

    def __init__(self, stage: Stage, rules: str, seed: int = 0) -> None:
        self.worlds = World.many(1)  # an array reaches compiled code far faster than a record does
        self.world = self.worlds[0]
        build_world(self.world, stage, rules, editable=True)
        self.creatures, self.players = self.world.creatures, self.world.players
        self.palette, self.labels = list(palette_of(stage.landscape)), labels_of(stage)  # which may grow
        self.restart(seed)

    @staticmethod
    def prepare(progress: Progress) -> None:
        for one in (_advance, _restart, _add):
            one.prepare(progress)

    @property
    def player(self) -> Creature:
        """The server's body of the first. The real position and velocity are in `client.body`."""
        return self.creatures[PLAYER]

    def restart(self, seed: int) -> None:
        _restart(self.worlds, seed)

    def tick(self, ticks: int = 1) -> None:
        _advance(self.worlds, PLAYER, _NO_COMMANDS, ticks)

    def obey(self, controls: Controls, player: int = PLAYER) -> None:
        """They act in the next tick."""
        _advance(self.worlds, player, controls, 0)

    def spawn(
        self, kind: int, x: float, y: float, z: float, yaw: float = 0.0, *, rolled: bool = False
    ) -> Creature | None:
        """With `rolled`, as /summon without a tag makes it. None if there are too many mobs already."""
        index = _add(self.worlds, kind, x, y, z, yaw, rolled)
        return None if index == NOBODY else self.creatures[index]


_NO_COMMANDS = Controls.new()


@entry
def _advance(worlds: Array[World], player: int, controls: Controls, ticks: int) -> None:
    world = worlds[0]
    obey(world, world.players[player], controls)
    for _ in range(ticks):
        tick(world)


@entry
def _restart(worlds: Array[World], seed: int) -> None:
    world = worlds[0]
    reseed(world.chance, seed, 0, WORLD_STREAM)
    reset(world)


@entry
def _add(worlds: Array[World], kind: int, x: float, y: float, z: float, yaw: float, rolled: bool) -> int:
    world = worlds[0]
    index = add_mob(world, kind, (x, y, z), yaw)
    if rolled and index != NOBODY:
        randomise_mob(world, world.creatures[index])
    return index
