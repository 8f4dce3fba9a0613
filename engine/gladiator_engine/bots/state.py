"""A bot as compiled code sees it. `setup.py` fills these records from a bot file."""

from typing import Annotated

from gladiator_engine.bots.definition import MAX_ACTIONS, MAX_BINS, MAX_FEATURES, MAX_REWARD_PARTS, MAX_TABLES
from gladiator_engine.compiled.chance import Chance
from gladiator_engine.compiled.records import Array, Byte, Float32, Int32, Record, UInt32
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.observation import MAX_MOBS, Observation, SeenMob

NEVER, AT_DECISIONS, EVERY_TICK = range(3)  # when `memory.history` is brought up to date
SAME_RULE, NEAREST, WEAKEST, SAME_TARGET, NEXT_TARGET, GUARD = range(6)  # ways to choose a target
NOBODY = -1
NO_SIDE = -1
SAME_ITEM = -1
SAME_LOOK, NO_LOOK = 360.0, 180.0  # no pitch is above 90
INPUTS = ("move", "strafe", "turn", "pitch", "jump", "sword", "draw")  # of a continuous action


class Cell(Record):
    value: Float32
    visits: UInt32


class Pick(Record):
    """One table's part in a step."""

    state: Int32
    allowed: Int32  # a bit for each action
    action: Byte
    explored: bool
    updated: bool
    steps_back: Byte
    has_values: bool  # an agent in Python has filled in `cells`
    worth: float  # V of the state
    gain: float  # the table's reward, plus γ (1 - λ) V
    # The rest is filled in only for an agent that explains itself.
    before: Float32
    target: Float32
    after: Float32
    cells: Annotated[Array[Cell], MAX_ACTIONS]


class Step(Record):
    """A decision, or a fight's end. The learner reads the latest steps, and a replay all of a fight's."""

    reward: float  # earned since the step before
    bins: Annotated[Array[Byte], MAX_FEATURES]
    parts: Annotated[Array[Float32], MAX_REWARD_PARTS]
    inputs: Annotated[Array[Float32], len(INPUTS)]


class KnownMob(Record):
    id: int
    kind: Int32
    ally: bool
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
    hurt_at: Int32
    fuse: Int32
    fast_ticks: Int32
    swelling: bool
    baby: bool


class Estimates(Record):
    """What `tracking.py` estimates."""

    tick: int  # of the latest observation; 0 before the first
    swung_at: int
    wounded_at: int  # when the player last lost health
    using_since: int
    using: bool
    slowed: bool
    poisoned: bool  # rather than burning
    ailing_until: int
    target_half_width: float
    player: Track
    mobs: Annotated[Array[Track], MAX_MOBS]


class Sprinting(Record):
    """What `sprinting.py` knows."""

    sprint: bool  # the latest action asks for it
    move: float  # the latest that was sent
    easing_ticks: int
    forward: float
    taps: int
    slow_ticks: int
    dealt: float


class PastObservation(Record):
    """What `reacting.py` keeps of an observation."""

    tick: int
    mob_slots: Int32
    projectile_count: Int32


class Reaction(Record):
    ticks: int  # if 0, the arrays are empty
    count: int  # of this fight's observations
    over: bool  # the fight's last one is seen as it is
    noticed: Array[Observation]  # one
    past: Array[PastObservation]  # a ring
    past_mobs: Array[SeenMob]  # such a ring for each slot


class Memory(Record):
    """What a bot has gathered from this fight's observations and its own actions."""

    outcome: int
    life: float
    # The mob that it is after
    target: int  # a slot of the observation, or NOBODY
    target_id: int
    target_kind: int
    target_height: float
    switch_margin: float  # blocks by which another mob must be nearer to take its place
    health_weight: float  # blocks that each point of a mob's health adds to its distance
    # Since the last decision
    dealt: float
    taken: float
    healed: float
    new_kills: int
    bystander_loss: float
    bystander_deaths: int
    # At the last decision
    earlier_life: float
    earlier_taken: float
    earlier_target_id: int
    earlier_distance: float
    bumped: bool
    look: float  # the pitch that it chose in place of the aim's, or NO_LOOK
    held: int  # the use of the item that it chose, such as `items.BOW`
    slot: int  # of the hotbar
    last_actions: Annotated[Array[int], MAX_TABLES]
    # Over the fight
    total_dealt: float
    total_taken: float
    kills: int  # counted when the corpse has gone
    total_kills: int  # counted at once
    escapes: int  # mobs that went while alive
    listed: int  # mobs and corpses in sight now
    departed_count: int
    sprinting: Sprinting
    bystander_kinds: int  # a bit for each, in this fight
    attacks_charge: bool  # under these rules
    mob_slots: int
    mobs: Annotated[Array[KnownMob], MAX_MOBS]
    history: Estimates
    departed: Annotated[Array[Int32], MAX_MOBS]  # kinds that have gone, until the referee takes note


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
    remembers: bool  # its earlier commands, so as to allow for the delay
    dead_at: float  # a mob with no more life than this is not a target
    eye: float
    sword_height: float
    bow_height: float
    heights: Array[float]  # by kind of mob


class Binning(Record):
    function: int  # the number of a built-in one, or minus the address of a plugin's
    side: int
    edge_count: int
    up_to: Annotated[Array[float], MAX_BINS]


class ActionCommands(Record):
    """What an action does."""

    controls: Controls
    wields: int  # the use of the item to take in hand, or SAME_ITEM
    look: float
    targeting: int
    sprint: bool
    side: int  # quarter turns to the right of the view, or NO_SIDE
    compass_side: bool  # `side` counts from the south instead
    followers: int  # a bit for each action that may come next


class ActionTable(Record):
    offset: int
    action_count: int
    ignored: int  # a bit for each part of the reward that it does not learn from
    feature_count: int
    features: Annotated[Array[Byte], MAX_FEATURES]
    place_values: Annotated[Array[Int32], MAX_FEATURES]
    commands: Annotated[Array[ActionCommands], MAX_ACTIONS]


class RewardPart(Record):
    function: int  # as in `Binning`
    price: float


class Fighter(Record):
    """A bot in a fight: what turns observations into states and rewards, and actions into commands."""

    controls: Controls  # the answer to the latest observation
    tracking: int
    reads_grid: bool
    stateless: bool  # nobody reads its tables' states, so they stay 0
    continuous: bool  # see `continuous.py`
    sprints: bool  # see `sprinting.py`
    decision_ticks: int
    next_decision: int
    total_reward: float
    # Timing as the studies had it
    irregular: bool  # it has one of the next two
    action_lag: bool
    late_share: float
    rest: int
    clock: Chance
    # Steps are numbered through the whole series, and kept in a ring whose length is a power of two.
    next_step: int
    first_step: int  # of this fight
    steps: Array[Step]
    picks: Array[Pick]  # for each step, one for each table

    reaction: Reaction
    features: Array[Binning]
    rewards: Array[RewardPart]
    tables: Array[ActionTable]
    aiming: Aiming
    memory: Memory
