"""What brings mobs into a world by itself. A mission without any of it has empty arrays."""

from gladiator_engine.compiled.records import Array, Byte, Int8, Int16, Int32, Record

MAX_FAR_MOBS = 128

# What a kind needs of a place, besides room
DARKNESS, OPEN_SKY, DIM_LIGHT, SOLITUDE, LIT_GRASS, LUCK, NOTHING = range(7)


class Spawner(Record):
    x: Int32
    y: Int32
    z: Int32
    kind: Int16
    delay: Int16
    needs: Int8
    block: Byte  # it stops if its cell comes to hold another


class FarMob(Record):
    """One that spawned naturally, too far off to notice anyone. It stands still, and needs no slot."""

    x: Int32
    y: Int32
    z: Int32
    kind: Int16
    despawn_ticks: Int32


class Spawning(Record):
    active: bool
    spawner_count: Int16
    drawn_spawners: Int16  # the first ones, which each fight starts with
    far_count: Int16
    flat_height: Int16  # of the world outside the mission's box
    spawners: Array[Spawner]
    far_mobs: Array[FarMob]
    draws: Array[Int8]  # each kind that spawns naturally, as often as its weight; NOBODY for a slime
