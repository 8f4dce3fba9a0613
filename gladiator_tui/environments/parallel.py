"""One world in which the user plays every player, as PettingZoo has it. Nothing else imports that library."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.error import ResetNeeded

from gladiator_engine.environments.multiplayer import MultiplayerWorlds
from gladiator_engine.errors import GladiatorError
from gladiator_tui.environments.shared import METADATA, Fights, Info

try:
    from pettingzoo import ParallelEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}. Run: pip install pettingzoo", name=error.name) from None

ByAgent = dict[str, Any]


class GladiatorParallelEnv(Fights, ParallelEnv):  # type: ignore[misc]
    worlds: MultiplayerWorlds
    _plays_all = True

    def __init__(self, **keywords: Any) -> None:
        self._set_up(1, 1, None, **keywords)
        self.metadata = METADATA | {"name": "gladiator_v0", "render_fps": self._frames_a_second}
        self.possible_agents = [f"player_{role}" for role in range(self.worlds.players)]
        self.agents: list[str] = []
        self.teams = dict(zip(self.possible_agents, self.worlds.scenario.teams, strict=True))
        # Each has spaces of its own, so that they can be seeded apart.
        self.observation_spaces = {name: copy.deepcopy(self._spaces.observations) for name in self.teams}
        self.action_spaces = {name: copy.deepcopy(self._spaces.actions) for name in self.teams}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[ByAgent, ByAgent]:
        # PettingZoo's own test passes the option "options", and expects nothing of it.
        orders = {name: value for name, value in (options or {}).items() if name != "options"}
        seed = self._prepare_reset(seed, orders, bool(self.agents))
        if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
            raise GladiatorError(f"The seed must be a whole number from 0 up, not {seed!r}.")
        if seed is not None or not self._started:
            self.worlds.seed(0, int(np.random.default_rng().integers(1 << 62) if seed is None else seed))
        self.worlds.restart()
        self._started, self.agents = True, self.possible_agents.copy()
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise ResetNeeded("The fight is over, or has not begun. Call reset().")
        if not isinstance(actions, Mapping) or actions.keys() != self.teams.keys():
            raise GladiatorError(
                f"step needs a dictionary of actions for {', '.join(self.agents)}, not {actions!r}."
            )
        for name, port in zip(self.agents, self._ports, strict=True):
            port.write_action(actions[name])
        self._step_worlds()
        endings = zip(*(port.ending() for port in self._ports), strict=True)
        rewards, terminated, truncated = (dict(zip(self.agents, part, strict=True)) for part in endings)
        infos = self._infos()
        if any(terminated.values()) or any(truncated.values()):
            for role, name in enumerate(self.agents):
                infos[name] |= self._result(role)
            if self._log:
                self._log.note_endings(0)
            self.agents = []
        return self._observations(), rewards, terminated, truncated, infos

    def render(self) -> Any:
        return self._drawn(0) if self.render_mode else None

    def close(self) -> None:
        self._close()

    def _observations(self) -> ByAgent:
        return {name: port.observation() for name, port in zip(self.teams, self._ports, strict=True)}

    def _infos(self) -> ByAgent:
        names, worlds = self._spaces.reward_names, self.worlds
        each = zip(self.teams, worlds.reward_parts.tolist(), worlds.alive().tolist(), strict=True)
        infos: ByAgent = {
            name: {"reward_parts": dict(zip(names, parts, strict=True)), "alive": alive}
            for name, parts, alive in each
        }
        if self._spaces.masked:
            for info, mask in zip(infos.values(), self._spaces.masks(worlds.reports), strict=True):
                info["action_mask"] = mask
        return infos
