"""One moment of a fight as plain, immutable values: what panels draw and replays store."""

import math

from msgspec import Struct

from gladiator_engine.game.layout import BlockName
from gladiator_engine.game.rules import PLAYER_EYE


class Update(Struct, frozen=True):
    """The Q-value that was changed on arriving at a decision."""

    state: int
    action: int
    steps_back: int  # how many decisions earlier that action was taken
    old: float
    target: float
    new: float


class Choice(Struct, frozen=True):
    """One table's part in a decision. The tuples have an entry for each of its actions."""

    state: int
    action: int
    explored: bool
    allowed: tuple[bool, ...]
    values: tuple[float, ...]  # as they were when it chose
    visits: tuple[int, ...]
    update: Update | None
    has_values: bool = True  # an agent in Python gives them only while it is on the screen

    @property
    def shares(self) -> tuple[float, ...]:
        """Of a network, whose values are logits: their softmax over the available actions."""
        offered = [
            value if allowed else -math.inf for value, allowed in zip(self.values, self.allowed, strict=True)
        ]
        weights = [math.exp(value - max(offered)) for value in offered]
        return tuple(weight / sum(weights) for weight in weights)


class Decision(Struct, frozen=True):
    number: int  # in this fight, from 1
    bins: tuple[int, ...]  # for each of the bot's features
    reward: dict[str, float]  # earned since the decision before, by part
    choices: tuple[Choice, ...]  # for each of the bot's tables


class Figure(Struct, frozen=True, omit_defaults=True):
    """The player or a mob."""

    key: str  # "player", or a mob's key
    x: float
    y: float
    z: float
    life: float
    full_life: float
    # Only the simulator knows these, besides the mark `ally`.
    marks: tuple[str, ...] = ()  # effects, and: ally, burning, baby, calm, drawing, drinking, charging
    fuse: float = 0.0  # from 0 to 1
    yaw: float | None = None
    stride: float = 0.0  # the angle of its legs, in degrees
    swing: float = 0.0  # how far its arm is through a swing, from 0 to 1
    fallen: float | None = None  # how far a corpse has toppled, from 0 to 1
    hurt: bool = False  # it flashes red
    held: str = "air"  # of a mob


class ProjectileFigure(Struct, frozen=True):
    key: str  # one of `observation.PROJECTILES`
    x: float
    y: float
    z: float
    vx: float
    vz: float
    vy: float = 0.0


class BuiltRoom(Struct, frozen=True):
    """The blocks that were added for one varied fight."""

    x: float  # where the player started
    z: float
    boxes: tuple[tuple[int, int, int, int, int, int, BlockName], ...]  # two corners each


class Frame(Struct, frozen=True, omit_defaults=True):
    fight: int
    tick: int
    kills: int
    player: Figure
    yaw: float
    pitch: float
    food: int
    held: str  # an item's name
    mobs: tuple[Figure, ...]  # corpses too, with no life
    target: int | None  # an index of `mobs`
    projectiles: tuple[ProjectileFigure, ...]
    fires: tuple[tuple[int, int], ...]  # x and z of cells
    decision: Decision | None  # the latest
    outcome: str | None = None  # one of OUTCOMES, in a fight's last frame
    last_reward: dict[str, float] | None = None  # in the last frame: earned since `decision`, by part
    room: BuiltRoom | None = None
    # Only the simulator knows these.
    last_hurt_by: str | None = None  # one of CAUSES
    changed_blocks: tuple[tuple[int, int, int, int], ...] | None = None  # x, y, z and an index of the palette
    darkness: int = 0  # taken off the sky's light
    eye: float = PLAYER_EYE  # above the player's feet
    zoom: float = 1.0  # times the usual field of view
