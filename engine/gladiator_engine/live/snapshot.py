"""What a worker publishes for the screen or the progress bar."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from gladiator_engine.agents.policy import Policy
from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.stage import Stage
from gladiator_engine.live.decisions import Decisions
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.learning import LearningHistory
from gladiator_engine.live.replay import Replay
from gladiator_engine.live.replay_player import ReplayPosition
from gladiator_engine.live.sides import Side
from gladiator_engine.runs.headers import Change
from gladiator_engine.runs.pool import Rating
from gladiator_engine.runs.setup import Setup

Phase = Literal["compiling", "running", "paused", "done"]
Role = Literal["training", "watching", "following", "replaying", "playing"]
_NO_LEARNING, _NO_BASELINE = LearningHistory(), RunHistory.empty()  # a new one would have the curves redrawn


@dataclass(frozen=True)
class RunSnapshot:
    """Nothing here changes afterwards, except the values in the policy's tables, which are not copied."""

    role: Role
    policy: Policy
    setup: Setup
    stage: Stage
    most_mobs: int  # in one fight
    winnable: bool = True  # unless mobs respawn
    folder: Path | None = None
    policy_name: str = ""  # of one that does not learn
    in_minecraft: bool = False

    phase: Phase = "compiling"
    compiled: float = 0.0  # the share done
    speed: float = 1.0
    paused: bool = False  # as asked for; Minecraft goes on to the end of its fight
    greedy: bool = False
    status: str = ""
    problem: str | None = None
    notes: tuple[str, ...] = ()  # what the user must be told

    fights_done: int = 0
    played: int = 0  # by this command
    broken_off: int = 0
    epsilon: float = 0.0
    ticks_per_second: float = 0.0
    saved_at: float | None = None  # by `time.monotonic`

    frame: Frame | None = None
    decisions: Decisions = ()  # up to that frame
    demo: bool = False  # the frame is of a fight that is no part of the run
    position: ReplayPosition | None = None  # if the frame is of a replay; the policy's bot is then as it was
    history: RunHistory = field(default_factory=RunHistory.empty)
    learning: LearningHistory = _NO_LEARNING
    baseline: RunHistory = _NO_BASELINE  # of random actions
    changes: tuple[Change, ...] = ()
    replays: tuple[Replay, ...] = ()
    output: tuple[str, ...] = ()  # the latest lines that an agent in Python has printed

    ratings: tuple[Rating, ...] = ()  # of the learner's earlier selves, in self-play
    other_side: Side | None = None  # in the same tick as `frame`
    side: int = 0  # the role that the panels are to show

    @property
    def shown(self) -> "RunSnapshot":
        """With the policy, the frame and the decisions of that role."""
        if not (self.side and (other := self.other_side)):
            return self
        return replace(self, policy=other.policy, frame=other.frame, decisions=other.decisions)

    @property
    def has_values(self) -> bool:
        """An agent in Python is asked for its values only while its fight is on the screen."""
        agent, decision = self.policy.bot.agent, self.frame and self.frame.decision
        return not agent or (decision.choices[0].has_values if decision else agent.has_values)

    @property
    def has_map(self) -> bool:
        agent = self.policy.bot.agent
        return agent.has_values and agent.observation == "state" if agent else not self.policy.bot.is_network

    @property
    def has_updates(self) -> bool:
        return not (self.policy.bot.agent or self.policy.bot.is_network)

    @property
    def has_epsilon(self) -> bool:
        agent = self.policy.bot.agent
        return "epsilon" in agent.settings if agent else not self.policy.bot.is_network

    @property
    def has_state(self) -> bool:
        """Whether it decides by the bins of its bot's features."""
        agent = self.policy.bot.agent
        return agent.observation == "state" if agent else not self.policy.bot.is_network

    @property
    def has_choices(self) -> bool:
        """Whether it picks from its bot's tables of actions."""
        agent = self.policy.bot.agent
        return not agent or agent.actions != "continuous"
