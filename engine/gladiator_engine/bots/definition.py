"""What a bot file may say. docs/bots.md explains each setting."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

MAX_TABLES = 8
MAX_ACTIONS = 16
MAX_FEATURES = 24
MAX_BINS = 64
MAX_REWARD_PARTS = 12
MAX_N = 100
MAX_VALUES = 1 << 24

Share = Annotated[float, Meta(ge=0, le=1)]
Input = Annotated[float, Meta(ge=-1, le=1)]
Number = Annotated[float, Meta(ge=-1e6, le=1e6)]
Size = Annotated[float, Meta(ge=0, le=1e6)]
Height = Annotated[float, Meta(ge=0, le=16)]
Ticks = Annotated[int, Meta(ge=1, le=1200)]

Side = Literal["front", "right", "back", "left"]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Learner(Settings, frozen=True):
    rule: Literal["q-learning", "sarsa", "expected-sarsa", "none", "network"] = "q-learning"
    alpha: Share = 0.2
    gamma: Share = 0.9
    n: Annotated[int, Meta(ge=1, le=MAX_N)] = 1
    epsilon: Share = 0.1
    epsilon_decay: Share = 1.0  # a factor, after each fight
    epsilon_floor: Share = 0.0  # where that decay stops
    # Above 0, a choice that is not random is drawn by softmax, with weights of exp(value / temperature).
    temperature: Size = 0.0
    temperature_decay: Share = 1.0
    temperature_floor: Size = 0.0
    initial_value: Number = 0.0  # of an action that has not been tried
    alpha_decay: Share = 1.0
    alpha_floor: Share = 0.0
    # Above 0, a value's kth update has a step of at least boost / (boost + k - 1). At 1 that takes a mean.
    visit_boost: Size = 0.0
    trace_decay: Share = 1.0  # λ
    shared: bool = False  # the tables' values add up to one estimate


class Timing(Settings, frozen=True):
    ticks: Ticks = 4  # from one decision to the next
    late_share: Share = 0.0  # of decisions that come a tick later
    action_lag: bool = False  # carry out each choice one decision late
    reaction: Annotated[int, Meta(ge=0, le=40)] = 0  # ticks until it notices what the others do
    rest: Annotated[int, Meta(ge=0, le=1200)] = 0  # ticks without a decision whenever a mob is summoned


class Aim(Settings, frozen=True):
    yaw: bool = True
    pitch: bool = True
    sword_height: Annotated[float, Meta(ge=0, le=2)] = 0.5  # shares of the mob's height
    bow_height: Annotated[float, Meta(ge=0, le=2)] = 1.0
    predict: bool = False  # allow for an arrow's drop, and for the movement of both sides
    sight_delay: Annotated[float, Meta(ge=0, le=20)] = 2.0  # ticks by which mobs are taken to be seen late
    every: Literal["tick", "decision"] = "tick"
    # Above 0, turn at the error divided by this, instead of allowing for the delay.
    full_turn_at: Annotated[float, Meta(ge=0, le=3600)] = 0.0
    corpses: bool = False  # may be the target too, as when Malmo reported no health
    eye: Height = 1.62
    heights: dict[str, Height] = field(default_factory=dict)  # by mob, in place of the true ones


class Feature(Settings, frozen=True):
    measure: str = ""  # by default, the feature's own name
    up_to: Annotated[
        tuple[Number, ...], Meta(max_length=MAX_BINS - 1)
    ] = ()  # the top of each bin but the last
    labels: tuple[str, ...] = ()
    table: str = ""  # whose action `last_action` measures


class Action(Settings, frozen=True):
    move: Input | None = None
    strafe: Input | None = None
    turn: Input | None = None
    pitch: Input | None = None
    sprint: bool | None = None  # in place of `move`
    jump: bool | None = None
    crouch: bool | None = None
    use: bool | Literal["tap"] | None = None
    attack: Literal["tap", "hold", "release"] | None = None
    item: (
        Literal["sword", "axe", "bow", "shield", "food", "potion", "splash_potion", "block", "hand"] | None
    ) = None
    slot: Annotated[int, Meta(ge=0, le=8)] | None = None  # of the hotbar, in place of `item`
    look: Annotated[float, Meta(ge=-90, le=90)] | None = None  # a pitch for the aim to hold; 90 is down
    target: Literal["nearest", "weakest", "same", "next", "guard"] | None = None
    step: Literal["south", "west", "north", "east"] | None = None
    after: tuple[str, ...] = ()  # available only after one of these; by default, always
    # For a scripted bot: the bins that each feature must be in. The first action that fits is taken.
    when: dict[str, str | tuple[str, ...]] | None = None
    side: Side | None = None  # the one that the `bump` reward checks; by default, the way it moves


class Table(Settings, frozen=True):
    actions: Annotated[dict[str, Action], Meta(min_length=1, max_length=MAX_ACTIONS)]
    features: tuple[str, ...] | None = None  # by default, all
    rewards: tuple[str, ...] | None = None  # the parts that it learns from; by default, all
    sticky: bool = False  # an action leaves in force the inputs that it does not name


class AgentSettings(Settings, frozen=True):
    """What a run keeps of an agent in Python, which takes the learner's place. No bot file has these."""

    file: str  # its path as the user would type it, for messages; empty if it came from no file
    observation: str
    actions: str
    learns: bool
    has_values: bool
    settings: dict[str, Any]
    checksum: int = 0  # of its file, by which a report tells one version from another


class PluginReward(Settings, frozen=True):
    file: str  # only for telling the user; it is never opened


class PluginMeasure(PluginReward, frozen=True):
    up_to: Annotated[tuple[Number, ...], Meta(min_length=1, max_length=MAX_BINS - 1)]
    labels: tuple[str, ...] = ()


class Plugins(Settings, frozen=True):
    """What a bot takes from plugins. It is stored with the bot, which can then be opened without them."""

    measures: dict[str, PluginMeasure] = field(default_factory=dict)
    rewards: dict[str, PluginReward] = field(default_factory=dict)


class Bot(Settings, frozen=True):
    tables: Annotated[dict[str, Table], Meta(min_length=1, max_length=MAX_TABLES)]
    name: str = ""
    description: str = ""
    mission: str = "duel"
    rules: Literal["1.8", "1.11.2"] = "1.11.2"
    features: Annotated[dict[str, Feature], Meta(max_length=MAX_FEATURES)] = field(default_factory=dict)
    reward: Annotated[dict[str, Number], Meta(max_length=MAX_REWARD_PARTS)] = field(default_factory=dict)
    learner: Learner = Learner()
    timing: Timing = Timing()
    aim: Aim = field(default_factory=Aim)
    plugins: Plugins = field(default_factory=Plugins)
    agent: AgentSettings | None = None

    @property
    def learns(self) -> bool:
        return self.agent.learns if self.agent else self.learner.rule not in ("none", "network")

    @property
    def is_network(self) -> bool:
        """Whether a neural network, which a policy file holds, chooses its actions."""
        return self.learner.rule == "network"
