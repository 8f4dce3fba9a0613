"""The simulated world, as records. `building.py` gives it its arrays, so ticking it never allocates."""

from typing import Annotated

from gladiator_engine.compiled.chance import Chance
from gladiator_engine.compiled.records import Array, Byte, Int8, Int16, Int32, Record
from gladiator_engine.game.observation import MAX_PROJECTILES
from gladiator_engine.game.rules import Rules
from gladiator_engine.sim.state.creatures import Creature, Place, Traits
from gladiator_engine.sim.state.items import DroppedItem, ItemTraits, LootTraits, Pickup, Stack
from gladiator_engine.sim.state.players import MAX_PLAYERS, Player, PlayerState
from gladiator_engine.sim.state.spawning import Spawning
from gladiator_engine.sim.state.terrain import Fire, Terrain
from gladiator_engine.sim.state.workspace import BlastCell, Search

MAX_FIRES = 256
MAX_STUCK_ARROWS = 256


class Projectile(Record):
    id: Int32
    shooter_id: Int32
    shooter: Int16
    kind: Int8
    potion: Int8
    gone: bool
    critical: bool
    slows: bool
    burning: bool
    endless: bool  # from Infinity or Creative mode, so that it cannot be picked up
    amplifier: Int16  # a potion's level less 1, or an arrow's Punch
    ticks: Int16  # of a potion's effect; 0 for a witch's
    exempt: Int16  # ticks for which it cannot hit its shooter
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    thrust_x: float
    thrust_y: float
    thrust_z: float
    strength: float


class StuckArrow(Record):
    x: float
    y: float
    z: float
    since: int


class World(Record):
    tick: int
    chance: Chance
    players: Array[Player]
    creatures: Array[Creature]  # the players' bodies as the server has them, and then a slot for each mob
    creature_count: Int32  # no creature is in a later slot
    projectile_count: Int32
    stuck_count: Int32
    fire_count: Int32
    dropped_count: Int32
    turns: Annotated[Array[Byte], MAX_PLAYERS]  # the order of the players in this tick

    difficulty: Int32
    darkness: Int32  # taken off the sky's light
    mob_griefing: bool
    fire_ages: bool
    natural_regeneration: bool
    mob_spawning: bool
    time_passes: bool
    has_prey: bool  # whether this fight has had a villager or livestock
    plain_armour: bool
    drops: bool  # whether the dead leave items
    turn_sin: float  # of the most that a mob turns in a tick
    turn_cos: float
    rules: Rules
    terrain: Terrain
    spawning: Spawning

    # Shared between worlds
    items: Array[ItemTraits]
    search: Array[Search]  # one
    species: Array[Traits]
    loot: Array[LootTraits]  # by kind of mob
    blasted: Array[BlastCell]
    spare: Array[Creature]  # one: for a ghast's copy, and for a path that may be put back
    # What each fight starts from, which is shared too
    first_players: Array[PlayerState]
    first_items: Array[DroppedItem]
    first_fires: Array[Place]
    blank: Array[Creature]  # one, which each new mob is copied from
    first_time: int

    time_of_day: int
    last_id: int
    turn_chance: Chance
    spare_stack: Stack
    pickup_count: int
    pickups: Array[Pickup]  # the latest, in a ring
    dropped: Array[DroppedItem]  # none in a world without items on the ground
    stuck_arrows: Array[StuckArrow]
    projectiles: Annotated[Array[Projectile], MAX_PROJECTILES]
    fires: Annotated[Array[Fire], MAX_FIRES]
