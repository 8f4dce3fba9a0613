"""A bot as compiled code sees it. `setup.py` fills these records from a bot file."""

from typing import Annotated

from engine.bots.definition import MAX_ACTIONS, MAX_BINS, MAX_FEATURES, MAX_REWARD_PARTS, MAX_TABLES
from engine.compiled.chance import Chance
from engine.compiled.records import Array, Byte, Float32, Int32, Record, UInt32
from engine.game.controls import Controls
from engine.game.observation import MAX_MOBS
from engine.game.species import SPECIES

Q_LEARNING, EXPECTED_SARSA, SARSA, NO_LEARNING = range(4)
SAME_RULE, NEAREST, WEAKEST, SAME_TARGET, NEXT_TARGET = range(5)  # ways to choose a target
NOBODY = -1
NO_SIDE = -1
SAME_ITEM = -1
UNDECIDED = -1  # the outcome of a fight that goes on


class Cell(Record):
    value: Float32
    visits: UInt32


class Pick(Record):
    """One table's part in a step."""

    state: Int32
    allowed: Int32  # a bit for each action
    action: Byte
    explored: bool
    # The rest is filled in only for an agent that explains itself.
    updated: bool
    steps_back: Byte
    before: Float32
    target: Float32
    after: Float32
    cells: Annotated[Array[Cell], MAX_ACTIONS]


class Step(Record):
    """A decision, or a fight's end. The learner reads the latest steps, and a replay all of a fight's."""

    reward: float  # earned since the step before
    worths: Annotated[Array[float], MAX_TABLES]  # V of each table's state
    gains: Annotated[Array[float], MAX_TABLES]  # each table's reward, plus γ (1 - λ) V
    bins: Annotated[Array[Byte], MAX_FEATURES]
    parts: Annotated[Array[Float32], MAX_REWARD_PARTS]
    picks: Annotated[Array[Pick], MAX_TABLES]


class KnownMob(Record):
    id: int
    kind: int
    life: float


class Track(Record):
    """A mob or the player over time. Velocities are in blocks a tick."""

    id: int
    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    approach: float  # its speed towards the player
    life: float
    hurt_at: int
    fuse: int
    hasty_ticks: int
    swelling: bool
    baby: bool


class History(Record):
    """What `tracking.py` estimates."""

    tick: int  # of the latest observation; 0 before the first
    swung_at: int
    using_since: int
    using: bool
    slowed: bool
    poisoned: bool  # rather than burning
    ailing_until: int
    target_half_width: float
    player: Track
    mobs: Annotated[Array[Track], MAX_MOBS]


class Memory(Record):
    """What a bot has gathered from this fight's observations and its own actions."""

    outcome: int
    life: float
    # The mob that it is after
    target: int  # a slot of the observation, or NOBODY
    target_id: int
    target_kind: int
    target_height: float
    loyalty: float  # blocks by which another mob must be nearer to take its place
    health_weight: float  # blocks that each point of a mob's health adds to its distance
    # Since the last decision
    dealt: float
    taken: float
    healed: float
    new_kills: int
    # At the last decision
    earlier_life: float
    earlier_taken: float
    earlier_target_id: int
    earlier_distance: float
    bumped: bool
    held: int  # the use of the item that it chose, such as `items.BOW`
    slot: int  # of the hotbar
    last_actions: Annotated[Array[int], MAX_TABLES]
    # Over the fight
    total_dealt: float
    total_taken: float
    kills: int  # counted when the corpse has gone
    escapes: int  # mobs that went while alive
    listed: int  # mobs and corpses in sight now
    departed_count: int
    departed: Annotated[Array[int], MAX_MOBS]  # kinds that have gone, until the referee takes note
    mob_slots: int
    mobs: Annotated[Array[KnownMob], MAX_MOBS]
    history: History


class Axis(Record):
    """What the aim knows of yaw or of pitch."""

    automatic: bool
    intended: float  # where the view will be when its latest command begins to act
    rate: float  # of that command, in degrees a tick


class Aiming(Record):
    yaw: Axis
    pitch: Axis
    tick: int  # of its latest command; 0 before the first
    every_tick: bool
    predicts: bool
    sight_delay: float
    degrees_per_tick: float
    gain: float  # the command for each degree of error
    trust_in_sight: float  # the share of its error that the account of the view drops at each command
    heedless: bool  # of the delay
    corpses: bool
    eye: float
    sword_height: float
    bow_height: float
    heights: Annotated[Array[float], len(SPECIES)]


class Binning(Record):
    function: int
    side: int
    edge_count: int
    up_to: Annotated[Array[float], MAX_BINS]


class Command(Record):
    """An action."""

    controls: Controls
    wields: int  # the use of the item to take in hand, or SAME_ITEM
    targeting: int
    side: int  # quarter turns to the right of the view, or NO_SIDE
    compass_side: bool  # `side` counts from the south instead
    followers: int  # a bit for each action that may come next


class ActionTable(Record):
    offset: int
    action_count: int
    unheeded: int  # a bit for each part of the reward that it does not learn from
    feature_count: int
    features: Annotated[Array[int], MAX_FEATURES]
    place_values: Annotated[Array[int], MAX_FEATURES]
    commands: Annotated[Array[Command], MAX_ACTIONS]


class Agent(Record):
    # Learning
    rule: int
    alpha: float
    alpha_decay: float
    alpha_floor: float
    visit_boost: float
    step_size: float  # alpha, as far as it has decayed by this fight
    gamma: float
    n: int
    trace_decay: float
    shared: bool
    epsilon: float
    epsilon_decay: float
    epsilon_floor: float
    fight: int
    tracks: bool  # keeps `memory.history`
    explains: bool  # keeps each decision's values and update, for the screen
    replays: bool  # takes its actions from the steps that it is given
    # Timing
    decision_ticks: int
    late_share: float
    action_lag: bool
    rest: int
    next_decision: int
    # Steps are numbered through the whole series, and kept in a ring.
    next_step: int
    first_step: int  # of this fight
    unlearned_step: int
    total_reward: float
    chance: Chance
    clock: Chance

    feature_count: int
    reward_count: int
    table_count: int
    rewards: Annotated[Array[int], MAX_REWARD_PARTS]
    weights: Annotated[Array[float], MAX_REWARD_PARTS]
    aiming: Aiming
    memory: Memory
    features: Annotated[Array[Binning], MAX_FEATURES]
    tables: Annotated[Array[ActionTable], MAX_TABLES]
