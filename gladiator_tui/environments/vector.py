"""Many simulated worlds, stepped in one compiled call."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import NDArray

from gladiator_engine.environments.spaces import are_finite
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.runs.setup import PIT
from gladiator_tui.environments.shared import FIGURES, METADATA, Fights, Info

if TYPE_CHECKING:
    from gladiator_engine.environments.multiplayer import MultiplayerWorlds

_MARKS = tuple(f"_{name}" for name in (*FIGURES, "outcome", "mob"))  # say which worlds have each


class GladiatorVectorEnv(Fights, VectorEnv[Any, Any, Any]):
    _takes_python = False

    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **keywords: Any,
    ) -> None:
        if keywords.pop("malmo", None) is not None:
            raise GladiatorError(
                "A game of Minecraft holds one world. Give `malmo` to gymnasium.make, and join an "
                "environment for each game with gymnasium.vector.AsyncVectorEnv."
            )
        modes = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in modes:
            raise unknown("autoreset mode", str(autoreset_mode), modes)
        limit = None if max_episode_steps == -1 else max_episode_steps  # as `gymnasium.make` takes it
        if limit is not None and not (isinstance(limit, int | np.integer) and limit > 0):
            raise GladiatorError(f"max_episode_steps must be a whole number from 1 up, not {limit!r}.")
        self.num_worlds, self._mode, self._step_limit = num_envs, AutoresetMode(autoreset_mode), limit
        self._set_up(num_envs, threads, None, **keywords)
        self.num_envs = num_envs = num_envs * self.worlds.players
        self.single_observation_space = self._spaces.observations
        self.single_action_space = self._spaces.actions
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = self._spaces.batch_of_actions(num_envs)
        self.metadata = METADATA | {
            "render_fps": self._frames_a_second,
            "autoreset_mode": self._mode,
        }
        self._action_shape = self.action_space.shape
        limits = np.tile(np.array(self._spaces.sizes, np.uint64), (num_envs, 1))
        self._limits = limits if self._spaces.continuous else limits.reshape(self._action_shape)
        self._all, self._part_marks = (
            np.ones(num_envs, bool),
            [f"_{name}" for name in self._spaces.reward_names],
        )
        self._over, self._steps = np.zeros(num_envs, bool), np.zeros(num_envs, int)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """World i takes `seed + i`, or its own from a list. `options["reset_mask"]` resets only some."""
        seed = self._first_seed if seed is None and not self._started else seed
        seeds: Sequence[int | None] = [None] * self.num_worlds
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_worlds)
        elif seed is not None:
            seeds = seed
        options = dict(options or {})
        which = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), bool)
        worlds = which.ravel()[: self.num_worlds]
        if len(seeds) != self.num_worlds or which.shape not in ((self.num_worlds,), (self.num_envs,)):
            raise GladiatorError(
                f"A list of seeds, and a reset mask, need an entry for each of {self.num_worlds} worlds."
            )
        if (which.reshape(-1, self.num_worlds) != worlds).any():
            raise GladiatorError("A reset mask must say the same for all the players of a world.")
        which = np.tile(worlds, self.worlds.players)
        if not (self._started or which.all()):
            raise ResetNeeded("The first reset() must be of every world.")
        self._order(worlds, options)
        if self._log:
            self._log.note_given_up(which & ~self._over)
        for index in np.flatnonzero(worlds).tolist():
            own = seeds[index]
            if own is not None or not self._started:
                self.worlds.seed(index, int(self.np_random.integers(1 << 62)) if own is None else int(own))
        self._restart(which)
        self._started = True
        self._words = {
            "outcome": np.array([None, *OUTCOMES], object),
            "mob": np.array([None, *self.worlds.mob_keys], object),
        }
        return self._observations(), self._info({})

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if not self._started or (self._mode is AutoresetMode.DISABLED and self._over.any()):
            raise ResetNeeded("A fight is over, or has not begun. Call reset().")
        worlds = self.worlds
        self._write_actions(actions)
        if self._step_limit:
            worlds.give_up(self._over)
            self._steps = np.where(self._over, 0, self._steps + 1)
        self._step_worlds()
        columns = self._columns
        rewards = columns["reward"].copy()
        terminated, truncated = columns["terminated"].copy(), columns["truncated"].copy()
        if self._step_limit:
            truncated |= (cut_short := self._steps >= self._step_limit)
            if self._log and np.count_nonzero(cut_short):
                self._log.note_given_up(cut_short)
        over = self._over = terminated | truncated
        info = self._endings()
        if self._mode is AutoresetMode.SAME_STEP and np.count_nonzero(over):
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(over):
                last[index] = (
                    self._ports[index].observation()
                    if self._observed is None
                    else self._observed[index].copy()
                )
            final = self._info(info, over)
            info = {"final_obs": last, "_final_obs": over, "final_info": final, "_final_info": over}
            self._restart(over)
        return self._observations(), rewards, terminated, truncated, self._info(info)

    def action_masks(self) -> NDArray[np.bool_]:
        return self._spaces.masks(self.worlds.reports).astype(bool)

    def render(self) -> Any:
        return tuple(self._drawn(index) for index in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **keywords: Any) -> None:
        self._close()

    @cached_property
    def _columns(self) -> dict[str, NDArray[Any]]:
        """Of the reports. NumPy takes longer to make such a view than to copy it."""
        return {name: self.worlds.reports[name] for name in self.worlds.reports.dtype.names or ()}

    @cached_property
    def _reward_parts(self) -> list[tuple[str, NDArray[Any]]]:
        return list(zip(self._spaces.reward_names, self.worlds.reward_parts.T, strict=True))

    @cached_property
    def _actions(self) -> NDArray[np.uint64]:
        """In the shape of the action space. A negative number here is too large."""
        return self.worlds.actions.view(np.uint64).reshape(self._limits.shape)

    @cached_property
    def _observed(self) -> NDArray[Any] | None:
        return self._spaces.observed(self.worlds.vectors, self.worlds.reports)

    def _observations(self) -> Any:
        if self._observed is not None:
            return self._observed.copy()
        if self._spaces.observation == "full":
            return self.worlds.full_observations()
        if self._spaces.pixels:
            return self.worlds.pictures(self._spaces.pixels)
        space, each = self.single_observation_space, [port.observation() for port in self._ports]
        batch: Any = create_empty_array(space, self.num_envs, np.empty)
        return concatenate(space, each, batch)

    def _write_actions(self, actions: Any) -> None:
        given, worlds = np.asarray(actions), self.worlds
        valid = given.shape == self._action_shape
        if self._spaces.continuous:
            if valid := valid and are_finite(given):
                worlds.inputs[:], worlds.actions[:] = given, 0
        elif valid := valid and given.dtype.kind in "iu":
            self._actions[...] = given
            valid = not np.count_nonzero(self._actions >= self._limits)
        if not valid:
            raise self._spaces.refusal(actions)

    def _restart(self, which: NDArray[np.bool_]) -> None:
        self.worlds.restart(which)
        self._over, self._steps[which] = self._over & ~which, 0

    def _endings(self) -> Info:
        """Of the fights that have an outcome, which one cut off by `max_episode_steps` has not."""
        columns = self._columns
        if not np.count_nonzero(ended := columns["over"].copy()):
            return {}
        if self._log:
            self._log.note_endings(ended)
        info = dict.fromkeys(_MARKS, ended)
        for name in FIGURES:
            info[name] = columns[name].copy()
        for name, words in self._words.items():
            info[name] = words.take(columns[name])
        return info

    def _info(self, info: Info, which: NDArray[np.bool_] | None = None) -> Info:
        """With what every step has, for all worlds or for only some."""
        marks = self._all.copy() if which is None else which
        by_name = dict.fromkeys(self._part_marks, marks)
        for name, part in self._reward_parts:
            by_name[name] = part.copy() if which is None else np.where(which, part, 0)
        info |= {"reward_parts": by_name, "_reward_parts": marks}
        if self._spaces.masked:
            info |= {
                "action_mask": self._spaces.masks(self.worlds.reports) * marks[:, None],
                "_action_mask": marks,
            }
        return info


def parallel_vector_env(num_worlds: int = 1, mission: Any = PIT, **keywords: Any) -> "GladiatorPlayersEnv":
    """Many worlds in which you play every agent. The keywords are those of `gymnasium.make_vec`."""
    return GladiatorPlayersEnv(num_worlds, mission=mission, **keywords)


class GladiatorPlayersEnv(GladiatorVectorEnv):
    """A row for each player: the first agent's in every world, then the second's, and so on."""

    worlds: "MultiplayerWorlds"
    _plays_all = True

    def _info(self, info: Info, which: NDArray[np.bool_] | None = None) -> Info:
        info = super()._info(info, which)
        info |= {"alive": self.worlds.alive(), "_alive": info["_reward_parts"]}
        return info
