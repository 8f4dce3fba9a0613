"""An agent's fights in a game, one after another. Use a series from one thread at a time."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from gladiator_engine.agents.base import BaseAgent, OutsideAgent
from gladiator_engine.agents.explaining import decision_at, reward_at
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.layout import check_same_meaning
from gladiator_engine.bots.setup import set_up_fighter
from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.records import assign, attach, raw
from gladiator_engine.errors import GladiatorError, PluginFault
from gladiator_engine.fights.built import built_room
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.framing import frame_of, listed_slots
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.referee import set_up_referee
from gladiator_engine.fights.results import Result, Results, no_results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.step import OUTSIDE, TABULAR, new_match
from gladiator_engine.game.outcomes import OUTCOMES

UNLIMITED = 1 << 60
MAX_SEED = 2**63 - 1
KEPT_STEPS = 1 << 15  # by a series that explains itself
_LEARNER_STEPS = 128  # more than the largest n
_MOST_FIGHTS_A_CALL = 4096
_SLICE_SECONDS = 0.008  # of an agent in Python


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise GladiatorError(f"The seed must be a whole number from 0 to {MAX_SEED}.")


class Series:
    def __init__(
        self,
        game: Game,
        agent: BaseAgent,
        seed: int,
        *,
        others: Sequence[BaseAgent] = (),
        explain: bool = False,
        fights_done: int = 0,
        mob_keys: Sequence[str] = (),
    ) -> None:
        """`explain` keeps what frames and replays need. To resume, give the last two.

        `others` play the scenario's other players; by default, greedy copies of the agent do.
        """
        check_seed(seed)
        self.game, self.agent, self.seed, self.explains = game, agent, seed, explain
        self._outside = agent if isinstance(agent, OutsideAgent) else None
        self.scenario = game.scenario  # of the next fight
        self.earlier_scenario = (0, game.scenario)  # the last fight before it changed, and what it was
        self.mob_keys = list(mob_keys)  # what `Result.mob` indexes; it only grows
        self._ended: list[Results] = []
        self._prepared = False
        steps = KEPT_STEPS if explain else _LEARNER_STEPS
        results = 1 if self._outside else _MOST_FIGHTS_A_CALL
        self._matches = new_match(agent.bot, game.scenario, steps, results, game.role)
        self.match = self._matches[0]
        self.fighter, self._results = self.match.fighter, raw(self.match.results)
        assign(self.match, seed=seed, fights_done=fights_done, decider=OUTSIDE if self._outside else TABULAR)
        attach(self.match, "learner", agent.learner)
        for learner in agent.learner:
            learner.explains = explain
        if explain and game.role:
            attach(self.match, "first_steps", np.zeros(KEPT_STEPS, np.int64))
        self._set_up_referee()
        # Each other player has a series too, which is only looked at: this one advances them all.
        self.others: list[Series] = []
        if game.role == 0 and (starts := game.scenario.stage.others):
            options: dict[str, Any] = {"explain": explain, "fights_done": fights_done, "mob_keys": mob_keys}
            views = [game.as_seen_by(role + 1) for role in range(len(starts))]
            for view, other in zip(views, others or [agent.greedy() for _ in starts], strict=True):
                self.others.append(Series(view, other, seed, **options))
            game.take_roles([side._matches for side in (self, *self.others)])
        self._outsiders = [(side, side._outside) for side in (self, *self.others) if side._outside]

    def prepare(self, progress: Progress = lambda share: None) -> None:
        """Compile now instead of in the first `advance`. `progress` may raise to give up."""
        self.game.prepare(progress)
        for side in (self, *self.others):
            side.agent.prepare(side._matches, progress)
        self._prepared = True

    def advance(
        self, *, ticks: int = UNLIMITED, decisions: int = UNLIMITED, fights: int = UNLIMITED
    ) -> Results:
        """Play until one of the limits, or less, and return the fights that ended.

        A fight's end counts as one of the `decisions`.
        """
        if not self._prepared:
            self.prepare()
        if self._refereed is not self.scenario and self.in_fight:
            fights = min(fights, 1)
        elif self._refereed is not self.scenario:
            self.earlier_scenario = (self.fights_done, self._refereed)
            for side in (self, *self.others):
                side.scenario = self.scenario
                side.game.set_scenario(self.scenario)
                side._set_up_referee()
        if self.others and self._outsiders:
            return self._advance_roles(ticks, decisions, fights)
        if self._outside:
            return self._advance_outside(self._outside, ticks, decisions, fights)
        before = self.fights_done
        try:
            ended = self.game.play(self._matches, ticks, decisions, min(fights, _MOST_FIGHTS_A_CALL))
        except PluginFault:
            self.agent.failed = True
            self._ended.append(self._copy_of(self.fights_done - before))
            raise
        return self._copy_of(ended)

    def _advance_outside(self, agent: OutsideAgent, ticks: int, decisions: int, fights: int) -> Results:
        """For a moment at most, however slow the agent is. If it fails, see `unreturned`."""
        play, matches, match, seen = self.game.play, self._matches, raw(self.match), raw(self.game.seen)
        fighter, tick = match["fighter"], int(seen["tick"]) if match["in_fight"] else 0
        deadline = time.monotonic() + _SLICE_SECONDS
        with agent.running():
            while ticks > 0 and decisions > 0 and len(self._ended) < fights and time.monotonic() < deadline:
                ended = play(matches, ticks, UNLIMITED, 1)
                earlier, tick = tick, int(seen["tick"])
                ticks, decisions = ticks - max(0, tick - earlier), decisions - 1
                if ended:
                    self._results["epsilon"], tick = agent.epsilon, 0
                    self._ended.append(self._copy_of(1))
                    if self._ended[-1]["decisions"][0]:
                        agent.end_fight()
                elif match["waiting"]:
                    if fighter["next_step"] == fighter["first_step"]:
                        agent.start_fight(self.fights_done + 1)
                    agent.decide()
                else:
                    break
        if match["waiting"]:
            play(matches, 0, 0, 1)  # which only carries out the decision
        return self.unreturned()

    def _advance_roles(self, ticks: int, decisions: int, fights: int) -> Results:
        """The same, where there are several players and any of them decides in Python."""
        play, fighter, seen = self.game.play, raw(self.fighter), raw(self.game.seen)
        tick, last_step = int(seen["tick"]) if self.in_fight else 0, int(fighter["next_step"]) + decisions
        sides = [(side, agent, raw(side.match)) for side, agent in self._outsiders]
        deadline = time.monotonic() + _SLICE_SECONDS
        while ticks > 0 and len(self._ended) < fights and time.monotonic() < deadline:
            ended = play(self._matches, ticks, last_step - int(fighter["next_step"]), 1)
            earlier, tick = tick, int(seen["tick"])
            ticks, waiting = ticks - max(0, tick - earlier), [side for side in sides if side[2]["waiting"]]
            if ended:
                if self._outside:
                    self._results["epsilon"] = self._outside.epsilon
                self._ended.append(self._copy_of(1))
                for side, agent, _ in sides:
                    if side.decisions_made:
                        with agent.running():
                            agent.end_fight()
                tick = 0
            elif not waiting:
                break
            for side, agent, match in waiting:
                with agent.running():
                    if match["fighter"]["next_step"] == match["fighter"]["first_step"]:
                        agent.start_fight(side.fights_done + 1)
                    agent.decide()
        play(self._matches, 0, 0, 1)  # which only carries out the decisions
        return self.unreturned()

    def unreturned(self) -> Results:
        """The fights that ended in an `advance` which then raised an exception."""
        batches, self._ended = self._ended, []
        return _joined(batches)

    def _copy_of(self, ended: int) -> Results:
        copy: Results = self._results[:ended].view(np.uint8).copy().view(Result.dtype)
        return copy

    def run(self, fights: int) -> Results:
        """Play that many fights to their end."""
        batches, last = [], self.fights_done + fights
        while self.fights_done < last:
            batches.append(self.advance(fights=last - self.fights_done, ticks=1_000_000))
        return _joined(batches)

    @property
    def fights_done(self) -> int:
        return int(self.match.fights_done)

    @property
    def failed(self) -> bool:
        """An agent cannot finish the fight in progress."""
        return any(side.agent.failed for side in (self, *self.others))

    @property
    def in_fight(self) -> bool:
        return bool(self.match.in_fight) or self.game.engaged

    @property
    def decisions_made(self) -> int:
        """In the fight in progress, or in the one that has just ended."""
        return max(0, int(self.fighter.next_step - self.fighter.first_step) - (not self.in_fight))

    def retune(self, bot: Bot) -> None:
        """Take on, at once, any settings that leave the tables' meaning alone."""
        check_same_meaning(self.agent.bot, bot)
        player = self.scenario.stage.players[self.game.role]
        set_up_fighter(self.fighter, bot, rules=self.scenario.rules, turn_speed=player.turn_speed)
        self.agent.retune(bot)  # last, as a plugin's code may be refused
        self.agent.connect(self.match, self.game)

    def set_opponents(self, scenario: Scenario) -> None:
        """From the next fight on, face the lineups of a scenario that is otherwise the same."""
        self.game.check(scenario)
        self.scenario = scenario

    def frame(self) -> Frame | None:
        """The latest tick, if there has been one."""
        seen, fighter, memory, policy = self.game.seen, self.fighter, self.fighter.memory, self.agent.policy
        if seen.tick == 0:
            return None
        made, ended, slots = self.decisions_made, not self.in_fight, listed_slots(seen)
        frame = replace(
            frame_of(seen, self.fights_done + (not ended), int(memory.kills), memory.slot),
            target=slots.index(memory.target) if memory.target in slots else None,
            decision=decision_at(policy, fighter, fighter.first_step + made - 1, made) if made else None,
            room=built_room(self.match.referee),
            outcome=OUTCOMES[memory.outcome] if ended else None,
            last_reward=reward_at(policy, fighter, fighter.next_step - 1) if ended else None,
        )
        return self.game.with_detail(frame)

    def _set_up_referee(self) -> None:
        keys = self.scenario.keys
        self.mob_keys += [key for key in dict.fromkeys(keys) if key not in self.mob_keys]
        numbers = [self.mob_keys.index(key) for key in keys]
        set_up_referee(self.match.referee, self.scenario, numbers, self.game.role)
        self._refereed = self.scenario
        self.agent.connect(self.match, self.game)


def _joined(batches: list[Results]) -> Results:
    return np.concatenate([batch.view(np.uint8) for batch in (no_results(), *batches)]).view(Result.dtype)
