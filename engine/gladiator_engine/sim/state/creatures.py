"""A living body: a mob's, or a player's. What every tick reads comes first, to share cache lines."""

from typing import Annotated

from gladiator_engine.compiled.records import Array, Byte, Float32, Int8, Int16, Int32, Record
from gladiator_engine.game.rules import EFFECTS

NOBODY = -1
MAX_WAYPOINTS = 64
CORPSE_TICKS = 20


class Traits(Record):
    """A row of `species.SPECIES`, which explains them. Each creature has its own, which /summon may vary."""

    behaviour: Int8
    undead: bool
    fireproof: bool
    flies: bool
    hovers: bool
    climbs: bool
    venomous: bool
    chases_without_path: bool
    neutral: bool
    calls_help: bool
    burns_by_day: bool
    varies: bool
    animal: bool
    explodes: bool
    gets_angry: bool
    calls_reinforcements: bool
    spreads_fire: bool
    resists_magic: bool
    resists_mobs: bool
    hides_in_stone: bool
    hunts_skeletons: bool
    hunted_by_wolves: bool
    may_have_tool: bool
    may_have_armour: bool
    may_have_effect: bool
    may_be_baby: bool
    passive: bool
    livestock: bool
    villager: bool
    hunts_villagers: bool
    infects: bool
    horse: bool
    likes_mycelium: bool
    steps_high: bool
    teleports: bool
    starves: bool
    withers: bool
    slows: bool
    extra_melee: Int8
    weapon: Int16
    panic_pace: Float32
    speed: float
    follow_range: float
    health: float
    melee: float
    armour: float
    wander_pace: float
    width: float
    height: float
    eye: float


class Place(Record):
    x: Int32
    y: Int32
    z: Int32


class Offset(Record):
    x: Int8
    z: Int8
    y: Int16


class Route(Record):
    index: Byte
    length: Int16  # there is no path while index >= length
    cells: Int16  # more than `length` if only the ends are kept
    start: Place
    timed: Place  # the waypoint that set the time limit
    goal: Place  # of the latest search
    ticks: Int32
    time_spent: Int32
    timed_at: Int32
    pace: float
    time_limit: float
    checked_x: float
    checked_z: float
    waypoints: Annotated[Array[Offset], MAX_WAYPOINTS]  # from the start


class Creature(Record):
    # Body
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    facing_x: float  # the unit vector of its yaw, which is all that a walking mob keeps of it
    facing_z: float
    yaw: float  # of a player or a ghast
    pitch: float
    half_width: float
    height: float
    eye: float
    fall: float
    on_ground: bool
    hit_wall: bool
    in_room: bool
    in_lava: bool
    in_water: bool
    on_ladder: bool
    in_web: bool
    sneaking: bool
    sprinting: bool
    creative: bool

    # Inputs to its next step
    jumping: bool
    jump_delay: Int8
    forward: float
    sideways: float  # to the right
    gain: float

    # Who it is
    id: int  # 0 in an empty slot
    age: int
    index: Int32  # in `World.creatures`
    kind: Int32
    is_player: bool
    persistent: bool
    no_ai: bool
    baby: bool
    charged: bool
    helmeted: bool

    # Health
    knocked: bool  # since the clients were last told
    pushed: bool  # likewise; or it has jumped
    death_ticks: Int16
    health: float
    fire: Int32  # burning while above 0
    hurt_timer: Int32
    affected: Int32  # a bit for each effect
    weapon: Int32
    speed_bonus: float

    traits: Traits

    # A mob's mind
    next_check: Int32
    checks: bool  # whether goals may start in this tick, as they may in every third
    retaliated: bool  # against its latest attacker
    targeting: Int8
    goal: Int8
    steering: Int8
    target: Int16
    attacker: Int16
    revenge_target: Int16
    last_target: Int16  # whom it shoots or swells at, which outlasts `target`
    threat: Int16  # whom it runs from
    unseen: Int32
    strike_cooldown: Int32
    replan_delay: Int32
    despawn_ticks: Int32
    planned_x: float
    planned_y: float
    planned_z: float
    steer_x: float
    steer_y: float
    steer_z: float
    steer_pace: float
    route: Route

    # Taking hits
    hurt_limit: Int16
    breath_held: Int16  # ticks
    fire_protection: Int8  # the highest level worn
    pricked: bool  # it touches a cactus
    last_hit: float
    attacked_at: Int32
    burnt_at: Int32
    toughness: float
    absorption: float
    knockback_resistance: float
    effect_ticks: Annotated[Array[Int32], len(EFFECTS)]
    effect_levels: Annotated[Array[Int16], len(EFFECTS)]

    # Of some kinds only
    timer: Int32  # to the next shot, throw or volley
    stage: Int32  # of a volley, or of a draw
    seen_ticks: Int32
    strafe_ticks: Int32
    fuse: Int32
    anger: Int32
    reinforcement_chance: float
    hover_height: float
    head_yaw: float
    roam_x: float
    roam_y: float
    roam_z: float
    roaming: bool  # a ghast or a spider has somewhere to go without a path
    backing: bool
    circling_left: bool
    roam_delay: Int8
    fuse_direction: Int8
    drinking: Int8  # ticks left
    drink: Int8
