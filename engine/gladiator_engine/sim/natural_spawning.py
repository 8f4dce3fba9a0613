"""Monsters that appear by themselves in the dark, in the chunks around the players.

The game keeps some 70 of them, most far out of sight. Here they wait as `FarMob`s until a player comes near.
"""

import math

from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.compiled.records import overwrite
from gladiator_engine.game.observation import WILD_RANGE
from gladiator_engine.game.rules import PEACEFUL
from gladiator_engine.sim.spawners import may_spawn, run_spawner, spawn, squared_to_player
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.creatures import NOBODY
from gladiator_engine.sim.state.spawning import DARKNESS, FarMob
from gladiator_engine.sim.terrain import BRIGHT, block_at, light_at

_MOST_MONSTERS = 70
_MOST_NEAR = 24  # which leaves slots for opponents and /summon
_CHUNKS = 7
_WALK = 20  # the furthest that a pack strays from its first cell


@rare
def run_spawning(world: World) -> None:
    spawning = world.spawning
    for index in range(spawning.spawner_count):
        run_spawner(world, spawning.spawners[index])
    if len(spawning.draws) == 0:
        return
    mobs = monsters = 0
    for index in range(len(world.players), world.creature_count):
        mob = world.creatures[index]
        mobs += mob.id != 0
        monsters += mob.id != 0 and not (mob.persistent or mob.traits.animal)
    if (
        world.mob_spawning
        and world.difficulty != PEACEFUL
        and monsters + spawning.far_count <= _MOST_MONSTERS
    ):
        _try_chunks(world)
    for index in range(spawning.far_count - 1, -1, -1):
        far = spawning.far_mobs[index]
        feet = (far.x + 0.5, float(far.y), far.z + 0.5)
        squared = squared_to_player(world, feet)
        comes = squared < WILD_RANGE**2 and mobs < _MOST_NEAR and spawn(world, far.kind, feet) != NOBODY
        mobs += comes
        if comes or _despawns(world, far, squared):
            spawning.far_count -= 1
            overwrite(far, spawning.far_mobs[spawning.far_count])


@inlined
def _despawns(world: World, far: FarMob, squared: float) -> bool:
    far.despawn_ticks += 3 if light_at(world, far.x, far.y + 1, far.z) >= BRIGHT else 1
    by_chance = far.despawn_ticks > 600 and below(world.chance, 800) == 0
    return by_chance or squared > 128**2 or world.difficulty == PEACEFUL


@kernel
def _try_chunks(world: World) -> None:
    for index in range(len(world.players)):
        own_x, own_z = _chunk_of(world, index)
        for z in range(own_z - _CHUNKS, own_z + _CHUNKS + 1):
            for x in range(own_x - _CHUNKS, own_x + _CHUNKS + 1):
                tried = False
                for earlier in range(index):
                    other_x, other_z = _chunk_of(world, earlier)
                    tried |= max(abs(x - other_x), abs(z - other_z)) <= _CHUNKS
                if not tried:
                    _try_column(world, 16 * x + below(world.chance, 16), 16 * z + below(world.chance, 16))


@inlined
def _chunk_of(world: World, index: int) -> tuple[int, int]:
    return math.floor(world.creatures[index].x) >> 4, math.floor(world.creatures[index].z) >> 4


@inlined
def _try_column(world: World, x: int, z: int) -> None:
    terrain, height = world.terrain, int(world.spawning.flat_height)
    outside = max(
        terrain.x0 - x, x + 1 - terrain.x0 - terrain.nx, terrain.z0 - z, z + 1 - terrain.z0 - terrain.nz
    )
    if outside <= 0:
        height = max(height, terrain.y0 + terrain.ny)
        while height > 0 and not block_at(terrain, x, height - 1, z).opaque:
            height -= 1
    y = below(world.chance, 16 * (height // 16 + 1))
    no_floor = outside > _WALK and not block_at(terrain, x, y - 1, z).bears_monsters  # which saves the walks
    if not (no_floor or block_at(terrain, x, y, z).opaque):
        _try_pack(world, x, y, z)


@rare
def _try_pack(world: World, first_x: int, y: int, first_z: int) -> None:
    spawning, chance, pack = world.spawning, world.chance, 0
    for _ in range(3):
        x, z, kind = first_x, first_z, spawning.draws[below(chance, len(spawning.draws))]
        for _ in range(1 + below(chance, 4) if world.rules.pack_sizes_vary else 4):
            x, z = x + below(chance, 6) - below(chance, 6), z + below(chance, 6) - below(chance, 6)
            feet = (x + 0.5, float(y), z + 0.5)
            if kind == NOBODY or pack == 4 or spawning.far_count == len(spawning.far_mobs):
                break
            if (
                block_at(world.terrain, x, y - 1, z).bears_monsters
                and squared_to_player(world, feet) >= 24**2
            ):
                if may_spawn(world, kind, DARKNESS, feet):
                    far = spawning.far_mobs[spawning.far_count]
                    far.x, far.y, far.z, far.kind, far.despawn_ticks = x, y, z, kind, 0
                    spawning.far_count += 1
                    pack += 1
