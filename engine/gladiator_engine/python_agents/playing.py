"""Plays a user's agent in a series: hands it observations, and takes its actions."""

import copy
import hashlib
import io
import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from gladiator_engine.agents.base import OutsideAgent
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.state import TabularLearner
from gladiator_engine.bots.definition import AgentSettings, Bot
from gladiator_engine.bots.layout import layout_of
from gladiator_engine.compiled.records import attach, raw
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.step import Match
from gladiator_engine.python_agents.agent import Agent, Transition, defines, method_of
from gladiator_engine.python_agents.errors import AgentError, blaming
from gladiator_engine.python_agents.loading import plain_settings
from gladiator_engine.runs.carrying import greedy_settings, without_exploring

KEPT_LINES, LINE_LENGTH = 200, 500
_CATCH_UP_EVERY = 0.5  # seconds, or longer if copying would take more than this share of the time:
_CATCH_UP_SHARE = 0.02
_GIVEN_RNG = "_gladiator_rng"  # where an agent that has been started keeps the generator that it was given


class Output(io.TextIOBase):
    """The latest lines that an agent has printed."""

    def __init__(self) -> None:
        self.lines: deque[str] = deque([""], maxlen=KEPT_LINES)

    def write(self, text: str) -> int:
        self.lines.extend(line[:LINE_LENGTH] for line in (self.lines.pop() + text).split("\n"))
        return len(text)


class PythonAgent(OutsideAgent):
    def __init__(self, policy: Policy, *, learning: bool, seed: int, output: Output | None = None) -> None:
        """With `output`, what the user's code prints goes there."""
        super().__init__(policy, learning=learning)
        about = policy.bot.agent
        assert about and policy.code
        self._about: AgentSettings = about
        self._user: Agent = policy.code
        self._seed, self._output = seed, output
        self._original: PythonAgent | None = None  # of a greedy copy
        self._catch_up_at = math.inf  # within a fight
        self._counted: Policy | None = None  # a greedy copy's visits, which must be as old as its values
        # An agent with `state` is copied by starting another, which leaves out any replay buffer.
        self._unstarted = copy.copy(self._user)
        self._name = Path(about.file).name or policy.bot.name
        self._learns = learning and about.learns
        self._last: tuple[Any, Any] | None = None  # the observation and the action, within a fight
        self.learner = TabularLearner.many(int(learning and about.observation == "state"))
        for record in self.learner:  # which only counts visits
            attach(record, "cells", policy.cells)
        self._next_state = 0  # whose values are to be copied into the policy next
        with self.running():
            self._spaces = BotSpaces(policy.bot, about.observation, about.actions)
            self._start()

    def _start(self) -> None:
        """An agent that has been trained from Python keeps what it has learned."""
        user, spaces = self._user, self._spaces
        own, started = vars(user), _GIVEN_RNG in vars(user)
        if started and (user.observation_space, user.action_space) != (spaces.observations, spaces.actions):
            raise GladiatorError("The agent has played with other observations or actions. Make a new one.")
        if "settings" not in own:
            user.settings = copy.deepcopy(user.settings)
        user.learning = self.learning
        self._write_settings(self._about.settings)
        if not started:
            user.observation_space, user.action_space = spaces.observations, spaces.actions
            user.action_mask = np.ones(0 if spaces.continuous else sum(spaces.sizes), np.int8)
            own.setdefault("rng", own.setdefault(_GIVEN_RNG, np.random.default_rng()))
            self._reseed(0)
            user.action_space.seed(0)
            vars(user.action_space)["_np_random"] = user.rng  # so that `sample` is seeded too
            method_of(user, "start")()
        if self.policy.arrays:
            method_of(user, "restore")(copy.deepcopy(self.policy.arrays))
            self._write_settings(self._about.settings)  # again, as `start` may have set their first values

    # What a series calls

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            with blaming(self._name), redirect_stdout(self._output) if self._output else nullcontext():
                yield
        except AgentError:
            self.failed = True
            raise

    def connect(self, match: Match, game: Game) -> None:
        self._port, self._fighter = self._spaces.connect(match, game), match.fighter
        self._reports = raw(match.outside.report)

    def start_fight(self, fight: int) -> None:
        self._last = None
        self._reseed(fight)
        method_of(self._user, "start_fight")()

    def decide(self) -> None:
        if self._original and time.monotonic() >= self._catch_up_at:
            self.catch_up()
        port, user = self._port, self._user
        observation = port.observation()
        if self._spaces.masked:
            user.action_mask = self._spaces.masks(self._reports)[0]
        if self._learns and self._last:
            user.learn(Transition(*self._last, port.ending()[0], observation, False, False))
        action = user.act(observation)
        port.write_action(action)
        self._last = observation, action
        if self.explains and self._about.has_values:
            self._explain(observation, action)

    def end_fight(self) -> None:
        if self._learns and self._last:
            reward, terminated, truncated = self._port.ending()
            if self._spaces.masked:
                self._user.action_mask = self._spaces.masks(self._reports)[0]
            self._user.learn(Transition(*self._last, reward, self._port.observation(), terminated, truncated))

    # What a run calls

    @property
    def output(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(filter(None, self._output.lines)) if self._output else ()

    @property
    def bot(self) -> Bot:
        """With the settings as they are now, since the agent may change them itself."""
        bot = self.policy.bot
        assert bot.agent
        with blaming(self._name):
            settings = plain_settings(self._user.settings)
        if settings != bot.agent.settings:
            self.policy.bot = replace(bot, agent=replace(bot.agent, settings=settings))
        return self.policy.bot

    @property
    def epsilon(self) -> float:
        value = self._user.settings.get("epsilon")
        return min(1.0, max(0.0, float(value))) if isinstance(value, int | float | np.floating) else 0.0

    @epsilon.setter
    def epsilon(self, value: float) -> None:
        """It is one of the settings, which are saved and changed with the bot."""

    def retune(self, bot: Bot) -> None:
        assert bot.agent
        self.policy.bot, self.policy.layout = bot, layout_of(bot)
        self._write_settings(
            bot.agent.settings | greedy_settings(bot) if self._original else bot.agent.settings
        )

    def take_on(self, policy: Policy) -> None:
        super().take_on(policy)
        with self.running():
            method_of(self._user, "restore")(copy.deepcopy(policy.arrays))

    def store(self) -> None:
        failed = self.failed
        with self.running():
            self.policy.arrays, self.policy.bot = _state_of(self._user), self.bot
        if not failed:
            self.update_values(float("inf"))

    def greedy(self) -> "PythonAgent":
        """A copy, since an agent may keep things from one step to the next."""
        with self.running():
            twin = copy.deepcopy(self._unstarted if defines(self._user, "state") else self._user)
        policy = Policy(without_exploring(self.bot), self.policy.cells, self.policy.arrays, twin)
        agent = PythonAgent(policy, learning=False, seed=self._seed + 1, output=Output())
        agent.explains, agent._original = True, self
        return agent

    def catch_up(self) -> None:
        if not (self._original and self._original._learns):
            return
        began, self._counted = time.monotonic(), self.policy.copy()
        with self._original.running():
            if defines(original := self._original._user, "state"):
                method_of(self._user, "restore")(_state_of(original))
                self._catch_up_at = began + max(_CATCH_UP_EVERY, (time.monotonic() - began) / _CATCH_UP_SHARE)
            else:
                self._user = copy.deepcopy(original)
                self._user.learning = False
        self.retune(self._original.bot)

    def update_values(self, seconds: float) -> None:
        """Copy the values of the visited states into the policy's tables, for the map and for `export`."""
        if not (self._about.has_values and self._about.observation == "state"):
            return
        deadline, tables = time.monotonic() + seconds, range(len(self._spaces.sizes))
        visited = [
            (table, state) for table in tables for state in np.flatnonzero(self.policy.visits(table).any(1))
        ]
        with self.running():
            for _ in visited:
                self._next_state = (self._next_state + 1) % len(visited)
                table, state = visited[self._next_state]
                states = np.where(np.equal(tables, table), state, 0)
                values = self._values(states if self._spaces.observations.shape else int(state))
                self.policy.values(table)[state] = values[table]
                if time.monotonic() > deadline:
                    break

    def _explain(self, observation: Any, action: Any) -> None:
        fighter, tables = self._fighter, len(self._spaces.sizes)
        counted = self._counted or self.policy
        first = int(fighter.next_step) % len(fighter.steps) * tables
        picks, chosen = raw(fighter.picks)[first : first + tables], np.ravel(action)
        for table, (pick, values) in enumerate(zip(picks, self._values(observation), strict=True)):
            cells = pick["cells"][: len(values)]
            cells["value"], cells["visits"] = values, counted.visits(table)[pick["state"]]
            pick["has_values"] = True
            allowed = pick["allowed"] >> np.arange(len(values)) & 1 == 1
            pick["explored"] = values[chosen[table]] < values[allowed].max()

    def _values(self, observation: Any) -> list[np.ndarray[Any, Any]]:
        """It must not disturb the random numbers of a run that is being watched."""
        sizes, numbers = self._spaces.sizes, self._user.rng.bit_generator
        kept = numbers.state
        given = method_of(self._user, "values")(observation)
        numbers.state = kept
        try:
            parts = [given] if isinstance(given, np.ndarray) else given
            flat = np.concatenate([np.ravel(np.asarray(part, np.float64)) for part in parts])
        except (TypeError, ValueError):
            flat = np.zeros(0)
        if len(flat) != sum(sizes) or not np.isfinite(flat).all():
            raise GladiatorError(
                f"values returned {given!r}. It needs an array of finite numbers for each table, "
                f"with these lengths: {sizes}."
            )
        return np.split(flat.clip(-1e30, 1e30), np.cumsum(sizes)[:-1])

    def _write_settings(self, settings: dict[str, Any]) -> None:
        own = self._user.settings
        for key, value in settings.items():
            own[key] = tuple(value) if isinstance(own.get(key), tuple) and isinstance(value, list) else value

    def _reseed(self, fight: int) -> None:
        """In place, since the agent may have handed its generator to others."""
        if self._user.rng is not vars(self._user)[_GIVEN_RNG]:
            raise GladiatorError(
                "The agent sets self.rng, which it is given ready seeded from --seed. "
                "Leave that line out, or give your generator another name."
            )
        digest = hashlib.blake2b(f"{self._seed} {fight}".encode(), digest_size=32).digest()
        state = {"state": int.from_bytes(digest[:16]), "inc": int.from_bytes(digest[16:]) | 1}
        fresh = {"bit_generator": "PCG64", "state": state, "has_uint32": 0, "uinteger": 0}
        self._user.rng.bit_generator.state = fresh


def _state_of(agent: Agent) -> dict[str, np.ndarray[Any, Any]]:
    state = method_of(agent, "state")()
    if not hasattr(state, "items"):
        raise GladiatorError(f"state returned a {type(state).__name__}, not a dictionary of NumPy arrays.")
    arrays = {}
    for name, value in state.items():
        if not isinstance(name, str) or (array := np.asarray(value).copy()).dtype.hasobject:
            raise GladiatorError(f"state returned {name!r}, which is not an array of numbers under a name.")
        arrays[name] = array
    return arrays
