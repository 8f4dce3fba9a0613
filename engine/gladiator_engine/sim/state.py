"""The whole simulated world, as one record. It holds no pointers, so ticking it never allocates."""

from typing import Annotated

from gladiator_engine.compiled.chance import Chance
from gladiator_engine.compiled.records import Array, Byte, Float32, Int32, Record
from gladiator_engine.game.items import ITEMS, SLOTS
from gladiator_engine.game.observation import MAX_MOBS, MAX_PROJECTILES, Observation
from gladiator_engine.game.rules import CAUSES, EFFECTS, Rules
from gladiator_engine.game.species import SPECIES
from gladiator_engine.game.stage import MAX_CELLS, WORLD_HEIGHT

PLAYER = 0  # the server's player is the first of `World.creatures`, and the mobs follow
NOBODY = -1
MAX_WAYPOINTS = 64
MAX_SEARCH_NODES = 2048
MAX_CROSSINGS = 16381  # a prime, so that their keys spread evenly
MAX_FIRES = 256
MAX_STUCK_ARROWS = 256
BLAST_SPAN = 23  # cells across the widest blast


class Traits(Record):
    """A row of `species.SPECIES`. Each creature has its own copy, which /summon may vary."""

    behaviour: int
    width: float
    height: float
    eye: float
    health: float
    speed: float
    melee: float
    armour: float
    follow_range: float
    wander_pace: float
    undead: bool
    fireproof: bool
    flies: bool
    hovers: bool
    climbs: bool
    venomous: bool
    dogged: bool
    neutral: bool
    calls_help: bool
    burns_by_day: bool


class ItemFigures(Record):
    use: int
    damage: float
    charge_ticks: float
    durability: int
    hit_wear: int
    armour: int


class Place(Record):
    x: Int32
    y: Int32
    z: Int32


class Route(Record):
    index: int
    length: int  # there is no path while index >= length
    cells: int  # more than `length` if only the ends are kept
    pace: float
    ticks: int
    checked_x: float
    checked_z: float
    time_spent: int
    time_limit: float
    timed_at: int
    timed: Place  # the waypoint that set the limit
    goal: Place  # of the latest search
    waypoints: Annotated[Array[Place], MAX_WAYPOINTS]


class Creature(Record):
    index: int  # in `World.creatures`
    id: int  # 0 in an empty slot
    kind: int
    age: int

    # Body
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    facing_x: float  # the unit vector of its yaw, which is all that a walking mob keeps of it
    facing_z: float
    yaw: float  # of the player or a ghast
    pitch: float
    half_width: float
    height: float
    eye: float
    fall: float
    jump_delay: int
    on_ground: bool
    hit_wall: bool
    in_room: bool
    in_lava: bool
    sneaking: bool
    sprinting: bool

    # Inputs to its next step
    jumping: bool
    forward: float
    sideways: float  # to the right
    gain: float

    # Health
    health: float
    hurt_timer: int
    hurt_limit: int
    last_hit: float
    death_ticks: int
    fire: int  # burning while above 0
    affected: int  # a bit for each effect
    knocked: bool  # since the client was last told
    leapt: bool  # or was pushed

    # What the client was last told
    sent_x: float
    sent_y: float
    sent_z: float
    sent_on_ground: bool
    catch_up: int
    sent_yaw: int  # of a ghast only, as is the velocity
    sent_vx: float
    sent_vy: float
    sent_vz: float

    # A ghast's copy on the client, which flies on by itself
    copy_vx: float
    copy_vy: float
    copy_vz: float
    copy_on_ground: bool

    # A mob's mind
    checks: bool  # whether goals may start in this tick, as they may in every third
    next_check: int
    target: int
    targeting: int
    foe: int  # whom it retaliates against
    quarry: int  # whom it shoots or swells at, which outlasts `target`
    unseen: int
    attacker: int
    attacked_at: int
    answered: bool
    threat: int  # whom it runs from
    goal: int
    replan_delay: int
    strike_cooldown: int
    planned_x: float
    planned_y: float
    planned_z: float
    steering: int
    steer_x: float
    steer_y: float
    steer_z: float
    steer_pace: float
    lonely_ticks: int

    # Of some kinds only
    timer: int  # to the next shot, throw or volley
    stage: int  # of a volley, or of a draw
    seen_ticks: int
    strafe_ticks: int
    backing: bool
    circling_left: bool
    fuse: int
    fuse_direction: int
    anger: int
    haste: float  # added to its speed
    hover_height: float
    head_yaw: float
    roaming: bool  # a ghast or a spider has somewhere to go without a path
    roam_x: float
    roam_y: float
    roam_z: float
    roam_delay: int
    drinking: int  # ticks left
    drink: int
    burnt_at: int

    # Make-up, which /summon may vary
    traits: Traits
    weapon: int
    toughness: float
    knockback_resistance: float
    reinforcement_chance: float
    helmeted: bool
    baby: bool
    charged: bool
    persistent: bool
    mindless: bool  # NoAI

    effect_ticks: Annotated[Array[int], len(EFFECTS)]
    effect_levels: Annotated[Array[int], len(EFFECTS)]
    route: Route


class Stack(Record):
    thing: int  # an index of `items.ITEMS`
    count: int
    wear: int


class Player(Record):
    """What the server knows of the player besides its body."""

    food: int
    saturation: float
    exhaustion: float
    food_timer: int
    slot: int
    wielded: int  # the item whose figures count; it follows `slot` at the player's next update
    swing_ticks: int
    drift: float  # the squared length of the latest step of its shadow
    using: int  # the slot of the item in use, or NOBODY
    use_ticks: int
    shield_ready_at: int
    inventory_changed: bool
    kills: int
    damage_dealt: float
    last_cause: int
    damage: Annotated[Array[float], len(CAUSES)]
    reported_damage: Annotated[Array[float], len(CAUSES)]  # as of the health that the client was last told
    inventory: Annotated[Array[Stack], SLOTS]


class Client(Record):
    # Malmo's hold on the keys
    wanted_forward: float
    forward: float
    easing_ticks: int
    strafe: float
    turn: float
    pitch: float
    undrawn_turn: float  # made since the latest frame
    undrawn_pitch: float
    jump: bool
    crouch: bool
    attack_held: bool
    attack_clicked: bool
    use_held: bool
    use_clicked: bool
    wanted_slot: int

    slot: int
    sent_slot: int  # a change is sent in the next tick, unless a hit or a use sends it first
    using: int
    use_delay: int
    miss_lock: int
    sprint_by: int  # the tick before which a second tap starts a sprint
    was_running: bool
    dug: float  # ticks of work on one block
    dug_cell: int
    dug_at: int

    # This tick's messages to the server, besides the slot and the body
    released: bool
    swung: bool
    struck: int  # a creature, or NOBODY
    struck_fireball: int  # a projectile, or NOBODY
    started_using: bool

    # What the server last said
    life: float
    food: int
    speed: float

    body: Creature  # the player's real position and velocity


class Projectile(Record):
    id: int
    kind: int
    gone: bool
    critical: bool
    shooter: int
    shooter_id: int
    exempt: int  # ticks for which it cannot hit its shooter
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
    potion: int


class StuckArrow(Record):
    x: float
    y: float
    z: float
    since: int


class ArrowLook(Record):
    """Where the player stood when stuck arrows were last looked for."""

    x: float
    z: float
    gap: float  # to the nearest
    due: int


class Fire(Record):
    x: int
    y: int
    z: int
    age: int
    due: int


class BlockFigures(Record):
    box_count: int
    full: bool
    obstacle: bool  # to a mob's path
    opaque: bool
    suffocates: bool
    holds_fire: bool  # on its top
    fire: bool
    lava: bool
    grass: bool
    stone: bool
    infestable: bool
    feeds_fire: bool  # for ever
    seen_as: Byte  # in `Observation.grid`
    top: float
    resistance: float
    slipperiness: float
    dig_ticks: float
    boxes: Annotated[Array[float], 12]


class Room(Record):
    """An empty box on a plain floor. Within it nothing need be looked up, which is most of the speed."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float
    walled: bool  # on all sides, and roofed
    sunless: bool


class Terrain(Record):
    room: Room
    first_room: Room
    x0: int
    y0: int
    z0: int
    nx: int
    ny: int
    nz: int
    has_lava: bool
    hazard_top: int  # no fire or lava is higher
    hazards: int  # cells of fire or lava
    first_hazards: int
    egg: int  # the block that hides a silverfish
    eggs: int
    first_eggs: int
    changed_from: int
    changed_to: int
    changes: int
    blocks: Annotated[Array[BlockFigures], 256]
    layers: Annotated[Array[Byte], WORLD_HEIGHT]
    cells: Annotated[Array[Byte], MAX_CELLS]
    first_cells: Annotated[Array[Byte], MAX_CELLS]
    light: Annotated[Array[Byte], MAX_CELLS]


class SearchNode(Record):
    x: Int32
    y: Int32
    z: Int32
    parent: Int32
    cost: Int32
    estimate: Int32  # of the whole path's cost
    walked: Int32
    steps: Int32
    bucket: Int32
    place: Int32  # in the queue
    closed: bool


class Crossing(Record):
    """The shape of a path across the empty room."""

    key: int
    along_x: int  # a bit for each step
    cells: int
    dx: Int32
    dz: Int32


class Search(Record):
    """Room to work for the path finder."""

    count: int
    queued: int
    nodes: Annotated[Array[SearchNode], MAX_SEARCH_NODES]
    buckets: Annotated[Array[Int32], 2 * MAX_SEARCH_NODES]  # a node's index plus 1
    queue: Annotated[Array[int], MAX_SEARCH_NODES]
    waypoints: Annotated[Array[Place], MAX_WAYPOINTS]  # of the path that was found
    crossings: Annotated[Array[Crossing], MAX_CROSSINGS]


class BlastCell(Record):
    drag: Float32  # on a ray, for each step in it
    mark: Int32


class Start(Record):
    """What each fight starts from."""

    time_of_day: int
    client: Client
    player: Player
    nobody: Creature  # an empty slot
    fire_count: int
    fires: Annotated[Array[Place], MAX_FIRES]  # that the mission draws


class World(Record):
    tick: int
    chance: Chance
    rules: Rules
    difficulty: int
    mob_griefing: bool
    fire_ages: bool
    natural_regeneration: bool
    mob_spawning: bool
    may_dig: bool
    time_passes: bool
    time_of_day: int
    darkness: int  # taken off the sky's light
    degrees_per_tick: float
    frame_ticks: float
    turn_sin: float  # of the most that a mob turns in a tick
    turn_cos: float

    last_id: int
    creature_count: int  # no creature is in a later slot
    projectile_count: int
    stuck_count: int
    arrow_look: ArrowLook
    fire_count: int
    observed_changes: int

    client: Client
    player: Player
    seen: Observation  # its mobs are the client's own late copies
    creatures: Annotated[Array[Creature], 1 + MAX_MOBS]
    projectiles: Annotated[Array[Projectile], MAX_PROJECTILES]
    stuck_arrows: Annotated[Array[StuckArrow], MAX_STUCK_ARROWS]
    fires: Annotated[Array[Fire], MAX_FIRES]

    start: Start
    spare: Creature  # room to work: for a ghast's copy, and for a path that may be put back
    species: Annotated[Array[Traits], len(SPECIES)]
    things: Annotated[Array[ItemFigures], len(ITEMS)]
    search: Search
    blasted: Annotated[Array[BlastCell], BLAST_SPAN**3]
    terrain: Terrain
