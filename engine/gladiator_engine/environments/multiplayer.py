"""Many simulated worlds of several players. The user plays them all, or the first against fixed opponents."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.base import OutsideAgent
from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.setup import link_plugins
from gladiator_engine.compiled.jit import entry, inlined
from gladiator_engine.compiled.records import (
    Array,
    attach,
    packed,
    raw,
    repeated,
    rows_of,
    unpacked,
)
from gladiator_engine.environments.pixels import Pixels
from gladiator_engine.environments.prefetching import prefetch_match, prefetch_world
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.environments.worlds import RESTART, WAIT, Worlds, set_up_played
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.layouts import link_drawings
from gladiator_engine.fights.multiplayer import play_roles
from gladiator_engine.fights.referee import set_up_referee
from gladiator_engine.fights.roles import Role, Roles
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import UNLIMITED
from gladiator_engine.fights.simulation import Simulation
from gladiator_engine.fights.step import OUTSIDE, TABULAR, Match, new_match
from gladiator_engine.runs.games import agent_for


class MultiplayerWorlds(Worlds):
    """The arrays have a row for each of the user's players: the first role's in every world, and so on."""

    def __init__(
        self,
        scenario: Scenario,
        bot: Bot,
        spaces: BotSpaces,
        count: int,
        threads: int,
        rivals: Sequence[Policy] = (),
    ) -> None:
        """`rivals` has one for each other role, or none. An agent in Python can play in only one world."""
        self.players, self._spaces = 1 if rivals else len(scenario.stage.players), spaces
        self._rivals = [replace(one, code=copy.deepcopy(one.code)) for one in rivals]
        apart = {"jitter": scenario.jitter, "timing.late_share": bot.timing.late_share}
        for cause, given in (apart | {"timing.rest": scenario.respawn and bot.timing.rest}).items():
            if given and not rivals:
                raise GladiatorError(f"With {cause}, the players would not decide together. Leave it out.")
        super().__init__(scenario, bot, spaces, count, threads)

    def _build(self, first: Array[Match], count: int) -> None:
        self._make_agents()
        firsts, keys = [first], [self.mob_keys.index(key) for key in self.scenario.keys]
        for role in range(1, len(self.scenario.stage.players)):
            agent = self._agents.get(role)
            firsts.append(new_match(agent.bot if agent else self._bot, self.scenario, 1, 1, role))
            match = firsts[role][0]
            match.decider = OUTSIDE if not agent or isinstance(agent, OutsideAgent) else TABULAR
            set_up_referee(match.referee, self.scenario, keys, role)
            if agent:
                attach(match, "learner", agent.learner)
                if agent.policy.network:
                    agent.connect(match, None)
            else:
                set_up_played(match, self._spaces)
        self._take_roles([repeated(one, count) for one in firsts], self._new_simulations(count))

    def __getstate__(self) -> tuple[Any, ...]:
        others = [packed(matches) for matches in self.roles[1:]]
        return self.players, self._rivals, others, *super().__getstate__()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.players, self._rivals, others, self.scenario, self._bot, *rest = state
        self.mob_keys, self._threads, first, simulations = rest
        self._make_agents()
        self._take_roles([unpacked(one) for one in (first, *others)], unpacked(simulations))
        for role, matches in enumerate(self.roles):
            agent = self._agents.get(role)
            link_drawings(raw(matches)["referee"]["drawing"])
            link_plugins(matches[0].fighter, agent.bot if agent else self._bot)
            if agent and len(agent.learner):  # the copy has tables of its own
                rows_of(matches[0], "learner")["cells"]["address"] = agent.policy.cells.ctypes.data

    def _make_agents(self) -> None:
        self._agents = {role: agent_for(one, False, role) for role, one in enumerate(self._rivals, 1)}

    def _take_roles(self, roles: list[Array[Match]], simulations: Array[Simulation]) -> None:
        self._roles = Roles(roles)
        self._take(roles[0], simulations)
        self.roles = roles
        firsts = [matches[0] for matches in roles[: self.players]]
        self.actions, self.inputs, self.vectors, reports = (
            _joined([match.outside for match in firsts], name)
            for name in ("actions", "inputs", "vector", "report")
        )
        steps = _joined([match.fighter for match in firsts], "steps")
        self.reports, self.reward_parts = reports[:, 0], steps["parts"][:, 0, : len(self._bot.reward)]
        self._in_python = []
        for role, agent in self._agents.items():
            agent.prepare(roles[role])
            if isinstance(agent, OutsideAgent):
                agent.connect(roles[role][0], super().game(0).as_seen_by(role))
                self._in_python.append((roles[role][0], agent))

    def _stepper(self) -> Callable[..., None]:
        step = partial(_step.prepare(), self._roles.records, self.players)
        in_python = any(isinstance(agent, OutsideAgent) for agent in self._agents.values())
        return partial(self._step_with_python, step) if in_python else step

    def _step_with_python(self, step: Callable[..., None], *share: Any) -> None:
        own, ticks = self.matches[0], share[-1]
        while self.actions[0, 0] != WAIT:
            step(*share)
            self.actions[0, 0] = 0
            for match, agent in self._in_python:
                if match.waiting:
                    with agent.running():
                        if match.fighter.next_step == match.fighter.first_step:
                            agent.start_fight(int(match.seed ^ match.fights_done << 32))
                        agent.decide()
            if ticks != UNLIMITED or own.waiting or not own.in_fight:
                break

    def alive(self) -> NDArray[np.bool_]:
        return self.reports["alive"].copy()

    def game(self, index: int) -> Game:
        role, world = divmod(index, len(self.matches))
        return super().game(world).as_seen_by(role) if role else super().game(world)

    def pictures(self, pixels: Pixels) -> NDArray[np.uint8]:
        stage = self.scenario.stage
        worlds = [simulation.world for simulation in self.simulations]
        return np.stack(
            [pixels.of_player(stage, one, role) for role in range(self.players) for one in worlds]
        )


def _joined(records: list[Any], name: str) -> NDArray[Any]:
    """Move that field's arrays, of each record and its repeats, into the rows of one."""
    parts = [rows_of(record, name) for record in records]
    joined: NDArray[Any] = np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)
    for record, rows in zip(records, np.split(joined, len(records)), strict=True):
        attach(record, name, rows)
    return joined


@entry
def _step(
    roles: Array[Role],
    players: int,
    matches: Array[Match],
    simulations: Array[Simulation],
    first: int,
    end: int,
    ticks: int,
) -> None:
    for index in range(first, end):
        if index + 2 < len(matches):
            prefetch_world(simulations, index + 1)
            for role in range(len(roles)):
                prefetch_match(roles[role].matches, index + 1)
        order = matches[index].outside.actions[0]
        if order == RESTART:
            for role in range(len(roles)):
                match = roles[role].matches[index]
                match.fights_done += match.in_fight
                match.in_fight = match.waiting = False
        if order != WAIT:
            play_roles(roles, simulations, index, ticks, UNLIMITED, 1)
            for role in range(players):
                match = roles[role].matches[index]
                match.outside.report[0].alive = match.referee.alive
                if match.in_fight and not match.referee.alive:
                    _pay_nothing(match)


@inlined
def _pay_nothing(match: Match) -> None:
    """One who has fallen is paid again only when the fight is over."""
    match.outside.report[0].reward = 0.0
    for part in range(len(match.fighter.rewards)):
        match.fighter.steps[0].parts[part] = 0.0
