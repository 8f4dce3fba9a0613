"""A bot's fights, one after another, in whichever game. Use a series from one thread at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace

from engine.bots.definition import Bot
from engine.bots.explaining import decision_at, reward_at
from engine.bots.layout import check_same_meaning, layout_of
from engine.bots.policy import Policy
from engine.bots.setup import set_up_agent
from engine.bots.state import Step
from engine.compiled.cache import Progress
from engine.compiled.records import assign
from engine.errors import GladiatorError
from engine.fights.fighter import Fighter
from engine.fights.frames import Frame
from engine.fights.framing import frame_of, listed_slots
from engine.fights.referee import cards_of
from engine.fights.results import OUTCOMES, Results
from engine.fights.scenario import Scenario, lineup_key
from engine.game.observation import Observation

UNLIMITED = 1 << 60
MAX_SEED = 2**63 - 1
_LEARNER_STEPS = 128  # more than the largest n
KEPT_STEPS = 1 << 15  # by a series that explains itself


class Series(ABC):
    def __init__(
        self,
        scenario: Scenario,
        policy: Policy,
        seed: int,
        *,
        learning: bool,
        explain: bool = False,
        fights_done: int = 0,
        mob_keys: Sequence[str] = (),
    ) -> None:
        """With `learning`, the policy changes in place. Without, it is greedy, unless its bot never learns.

        `explain` keeps what frames and recordings need. To resume, give the last two, and set `epsilon`.
        """
        if not 0 <= seed <= MAX_SEED:
            raise GladiatorError(f"The seed must be a whole number from 0 to {MAX_SEED}.")
        if len(policy.cells) != policy.layout.size:
            raise GladiatorError("The policy's tables do not fit its bot.")
        self.scenario, self.policy, self.seed, self.learning = scenario, policy, seed, learning
        self.broken_off = 0  # fights that the game cut short, which have no result
        self.mob_keys = list(mob_keys)  # what `Result.mob` indexes; it only grows
        self.fighter = self._new_fighter()
        assign(self.fighter, seed=seed, fights_done=fights_done)
        self.agent = self.fighter.agent  # NumPy is slow to reach into a nested record
        self._memory = self.agent.memory
        self.agent.explains = explain
        self.steps = Step.many(KEPT_STEPS if explain else _LEARNER_STEPS)
        self.epsilon = policy.bot.learner.epsilon if learning or not policy.bot.learns else 0.0
        self.retune(policy.bot)
        self.set_opponents(scenario)
        start = scenario.stage.start
        assign(self.fighter.referee, start_x=start.x, start_z=start.z, time_limit=scenario.time_limit)
        assign(self.fighter.referee, respawn=scenario.respawn, keep_away=scenario.keep_away)

    def _new_fighter(self) -> Fighter:
        return Fighter.new()

    @abstractmethod
    def prepare(self, progress: Progress) -> None:
        """Load the machine code now instead of at the first `advance`. `progress` may raise to give up."""

    @abstractmethod
    def advance(
        self, *, ticks: int = UNLIMITED, decisions: int = UNLIMITED, fights: int = UNLIMITED
    ) -> Results:
        """Play until one of the limits, or less, and return the fights that ended."""

    @property
    @abstractmethod
    def seen(self) -> Observation:
        """The latest observation."""

    def close(self) -> None:  # noqa: B027
        """Let go of the game."""

    @property
    def fights_done(self) -> int:
        return int(self.fighter.fights_done)

    @property
    def in_fight(self) -> bool:
        return bool(self.fighter.in_fight)

    @property
    def decisions_made(self) -> int:
        """In the fight in progress, or in the one that has just ended."""
        agent = self.agent
        return max(0, int(agent.next_step - agent.first_step) - (not self.in_fight))

    @property
    def epsilon(self) -> float:
        return float(self.agent.epsilon)

    @epsilon.setter
    def epsilon(self, value: float) -> None:
        self.agent.epsilon = value

    def retune(self, bot: Bot) -> None:
        """Take on, at once, any settings that leave the tables' meaning alone. Epsilon is set by itself."""
        check_same_meaning(self.policy.bot, bot)
        self.policy.bot, self.policy.layout = bot, layout_of(bot)
        rules, turn_speed = self.scenario.rules, self.scenario.stage.turn_speed
        set_up_agent(self.agent, bot, rules=rules, turn_speed=turn_speed, learning=self.learning)

    def set_opponents(self, scenario: Scenario) -> None:
        """From the next fight on, face the lineups of a scenario that is otherwise the same."""
        self.scenario = scenario
        keys = [lineup_key(lineup) for lineup in scenario.lineups]
        self.mob_keys += [key for key in dict.fromkeys(keys) if key not in self.mob_keys]
        self.cards = cards_of(scenario, [self.mob_keys.index(key) for key in keys])

    def frame(self) -> Frame | None:
        """The latest tick, if there has been one."""
        seen, agent = self.seen, self.agent
        if seen.tick == 0:
            return None
        memory, made, ended, slots = self._memory, self.decisions_made, not self.in_fight, listed_slots(seen)
        return replace(
            frame_of(seen, self.fights_done + (not ended), int(memory.kills), self._memory.slot),
            target=slots.index(memory.target) if memory.target in slots else None,
            decision=decision_at(self.policy, self.steps, agent.first_step + made - 1, made)
            if made
            else None,
            outcome=OUTCOMES[memory.outcome] if ended else None,
            last_reward=reward_at(self.policy, self.steps, agent.next_step - 1) if ended else None,
        )
