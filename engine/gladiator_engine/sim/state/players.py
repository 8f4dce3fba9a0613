"""A player: what the server keeps of it, its client, and what that client has been told."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Byte, Int8, Int16, Int32, Record, UInt32
from gladiator_engine.game.items import SLOTS
from gladiator_engine.game.observation import MAX_MOBS, Observation
from gladiator_engine.game.rules import CAUSES
from gladiator_engine.sim.state.creatures import Creature, Place
from gladiator_engine.sim.state.items import Stack

MAX_PLAYERS = 8


class Client(Record):
    # Malmo's hold on the keys
    wanted_forward: float
    forward: float
    easing_ticks: UInt32
    strafe: float
    turn: float
    pitch: float
    degrees_per_tick: float  # at `turn 1`
    frame_ticks: float
    undrawn_turn: float  # made since the latest frame
    undrawn_pitch: float
    sprint_by: int  # the tick before which a second tap starts a sprint
    jump: bool
    crouch: bool
    sprint: bool
    attack_held: bool
    attack_clicked: bool
    use_held: bool
    use_clicked: bool
    was_running: bool
    may_dig: bool
    wanted_slot: Int16

    slot: int
    sent_slot: Int16  # a change is sent in the next tick, unless a hit or a use sends it first
    using: Int16
    use_delay: Int16
    miss_lock: Int16

    # This tick's messages to the server, besides the slot and the body
    struck: Int16  # a creature, or NOBODY
    struck_fireball: Int16  # a projectile, or NOBODY
    released: bool
    swung: bool
    started_using: bool
    used_slot: Int16

    # What the server last said
    food: Int32
    life: float
    speed: float

    body: Creature  # the player's real position and velocity

    placing: Place  # where the block that it has used is to go
    dug: float  # ticks of work on one block
    dug_cell: int
    dug_at: int


class ArrowSearch(Record):
    """Where the player stood when it last looked for stuck arrows."""

    x: float
    y: float
    z: float
    gap: float  # to the nearest that it could jump up to
    due: int


class PlayerState(Record):
    """All of a player that is put back for each fight. The server's body is in `World.creatures`."""

    index: UInt32  # in `World.players` and in `World.creatures`
    food: Int32
    saturation: float
    exhaustion: float
    food_timer: int
    swing_ticks: int
    use_ticks: int
    drift: float  # the squared length of the latest step of the server's body
    slot: Byte
    wielded: Int16  # the item whose traits count; it follows `slot` at the player's next update
    using: Int16  # the slot of the item in use, or NOBODY
    inventory_changed: bool
    told_state: Int8  # whether it sneaked, sprinted or used an item when the others last heard
    shield_ready_at: int
    team: int
    kills: int
    knocks: int  # how often the server has set the client's velocity
    dealt_in_melee: int  # the game's statistic, in tenths of a point
    damage_dealt: float
    last_cause: int
    arrow_search: ArrowSearch
    client: Client
    damage: Annotated[Array[float], len(CAUSES)]
    reported_damage: Annotated[Array[float], len(CAUSES)]  # as of the health that the client was last told
    inventory: Annotated[Array[Stack], SLOTS]


class Sent(Record):
    """What one client was last told of a creature."""

    x: float
    y: float
    z: float
    catch_up: Byte  # ticks until the client's copy is there
    yaw: Int16  # of a player or a flier
    pitch: Int16
    on_ground: bool
    # Of a flier only, whose copy flies on by itself
    copy_on_ground: bool
    vx: float
    vy: float
    vz: float
    copy_vx: float
    copy_vy: float
    copy_vz: float


class Player(PlayerState):
    seen_changes: int  # how many blocks had changed when it last looked at them
    sent: Annotated[Array[Sent], MAX_MOBS]  # for each of `seen.mobs`
    seen: Observation  # its mobs are the client's own late copies
