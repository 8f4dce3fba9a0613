"""The simulator as Gymnasium environments. docs/python.md is their manual."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from engine.environments.worlds import DEFAULT_BOT, Worlds
from engine.errors import GladiatorError, unknown
from engine.fights.results import OUTCOMES
from engine.fights.vectors import NAMES
from engine.game.rules import TICKS_PER_SECOND
from engine.runs.plans import plan_training
from gladiator_tui.keywords import name_from, options_from

Info = dict[str, Any]

_FIGURES = ("kills", "ticks", "health", "damage_dealt", "damage_taken")
_MARKS = tuple(f"_{name}" for name in (*_FIGURES, "outcome", "mob"))  # say which worlds have each


class _Fights:
    """What the single and the vector environment share."""

    observation_names = NAMES
    _states: int | slice | None  # which tables' states are observed

    def _set_up(
        self,
        count: int,
        threads: int,
        /,
        *,
        bot: str | os.PathLike[str] = DEFAULT_BOT,
        observation: str = "vector",
        render_mode: str | None = None,
        **keywords: Any,
    ) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        if observation not in ("vector", "state"):
            raise unknown("observation", observation, ("vector", "state"))
        if render_mode not in (None, "ansi"):
            raise unknown("render mode", render_mode, ("ansi",))
        options = options_from(keywords)
        plan = plan_training(name_from(bot, "bot"), options)
        tables, definition = plan.policy.layout.tables, plan.policy.bot
        self.worlds = Worlds(
            plan.setup.scenario(), plan.policy, count, threads, states=observation == "state"
        )
        self.action_names = {table.name: table.actions for table in tables}
        self.render_mode: str | None = render_mode
        self._frames_a_second = TICKS_PER_SECOND / definition.timing.ticks
        self._first_seed, self._started = options.seed, False
        self._sizes = [len(table.actions) for table in tables]
        self._masked = any(
            one.after for table in definition.tables.values() for one in table.actions.values()
        )
        self._mask_tables = np.repeat(np.arange(len(tables)), self._sizes)
        self._mask_bits = np.concatenate([np.arange(size) for size in self._sizes])

        observations: spaces.Space[Any]
        if observation == "vector":
            observations, self._states = spaces.Box(-1, 1, (len(NAMES),), np.float32), None
        elif len({table.features for table in tables}) == 1:
            observations, self._states = spaces.Discrete(tables[0].states), 0
        else:
            observations, self._states = spaces.MultiDiscrete([t.states for t in tables]), slice(len(tables))
        actions = spaces.MultiDiscrete(self._sizes) if len(tables) > 1 else spaces.Discrete(self._sizes[0])
        return observations, actions

    @cached_property
    def _observed(self) -> NDArray[Any]:
        return self.worlds.vectors if self._states is None else self.worlds.reports["states"][:, self._states]

    @cached_property
    def _ending(self) -> Any:
        return self.worlds.reports[["reward", "terminated", "truncated"]]

    def __getstate__(self) -> dict[str, Any]:
        """A copy must make its own views of its worlds' arrays."""
        return {name: value for name, value in vars(self).items() if name not in ("_observed", "_ending")}

    def _masks(self) -> NDArray[np.int8]:
        masks: NDArray[np.int8] = (
            self.worlds.reports["allowed"][:, self._mask_tables] >> self._mask_bits & 1
        ).astype(np.int8)
        return masks

    def _drawn(self, index: int) -> str:
        if not self._started:
            raise ResetNeeded("Call reset() before render().")
        from gladiator_tui.monitor.drawing.scene import arena_text

        frame = self.worlds.frame(index)
        healths = ", ".join(f"{one.key} {one.life:.3g}" for one in (frame.player, *frame.mobs))
        return f"{arena_text(self.worlds.scenario.stage, frame, 42, 21)}\ntick {frame.tick}: {healths}\n"

    def _refuse(self, action: Any) -> GladiatorError:
        return GladiatorError(
            f"{action!r} is not an action. Each table needs a whole number below its size: {self._sizes}."
        )


class GladiatorEnv(_Fights, gymnasium.Env[Any, Any]):
    metadata: ClassVar[Info] = {"render_modes": ["ansi"], "render_fps": 5}  # type: ignore[misc]

    def __init__(self, **keywords: Any) -> None:
        self.observation_space, self.action_space = self._set_up(1, 1, **keywords)
        self.metadata = self.metadata | {"render_fps": self._frames_a_second}  # type: ignore[misc]
        self._in_fight = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        seed = self._first_seed if seed is None and not self._started else seed
        super().reset(seed=seed)
        if seed is not None or not self._started:
            self.worlds.seed(0, int(self.np_random.integers(1 << 62)) if seed is None else seed)
        self.worlds.restart()
        self._started = self._in_fight = True
        return self._observed[0].copy(), {"action_mask": self._masks()[0]} if self._masked else {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if not self._in_fight:
            raise ResetNeeded("The fight is over, or has not begun. Call reset().")
        numbers = np.asarray(action).ravel().tolist()
        if len(numbers) != len(self._sizes):
            raise self._refuse(action)
        for table, number in enumerate(numbers):
            if not (isinstance(number, int) and 0 <= number < self._sizes[table]):
                raise self._refuse(action)
            self.worlds.actions[0, table] = number
        self.worlds.step()
        reward, terminated, truncated = self._ending.item(0)
        info: Info = {"action_mask": self._masks()[0]} if self._masked else {}
        if terminated or truncated:
            self._in_fight, result = False, self.worlds.reports[0]
            info |= {name: result[name].item() for name in _FIGURES}
            info |= {
                "outcome": OUTCOMES[result["outcome"] - 1],
                "mob": self.worlds.mob_keys[result["mob"] - 1],
            }
        return self._observed[0].copy(), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib's MaskablePPO looks for."""
        return self._masks()[0].astype(bool)  # type: ignore[no-any-return]

    def render(self) -> Any:
        return self._drawn(0) if self.render_mode else None


class GladiatorVectorEnv(_Fights, VectorEnv[Any, Any, Any]):
    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **keywords: Any,
    ) -> None:
        modes = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in modes:
            raise unknown("autoreset mode", str(autoreset_mode), modes)
        self.num_envs, self._mode = num_envs, AutoresetMode(autoreset_mode)
        self.single_observation_space, self.single_action_space = self._set_up(num_envs, threads, **keywords)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.metadata = GladiatorEnv.metadata | {
            "render_fps": self._frames_a_second,
            "autoreset_mode": self._mode,
        }
        self._limits = np.tile(np.array(self._sizes, np.uint64), (num_envs, 1))
        self._words = {
            "outcome": np.array([None, *OUTCOMES], object),
            "mob": np.array([None, *self.worlds.mob_keys], object),
        }
        self._over = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """World i takes `seed + i`, or its own from a list. `options["reset_mask"]` resets only some."""
        seed = self._first_seed if seed is None and not self._started else seed
        seeds: Sequence[int | None] = [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        elif seed is not None:
            seeds = seed
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if len(seeds) != self.num_envs or which.shape != (self.num_envs,):
            raise GladiatorError(
                f"A list of seeds, and a reset mask, need an entry for each of {self.num_envs} worlds."
            )
        if not (self._started or which.all()):
            raise ResetNeeded("The first reset() must be of every world.")
        for index in np.flatnonzero(which).tolist():
            own = seeds[index]
            if own is not None or not self._started:
                self.worlds.seed(index, int(self.np_random.integers(1 << 62)) if own is None else int(own))
        self.worlds.restart(which)
        self._started, self._over = True, self._over & ~which
        return self._observed.copy(), self._with_masks({})

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if not self._started or (self._mode is AutoresetMode.DISABLED and self._over.any()):
            raise ResetNeeded("A fight is over, or has not begun. Call reset().")
        given, worlds = np.asarray(actions), self.worlds
        if given.shape != self.action_space.shape or given.dtype.kind not in "iu":
            raise self._refuse(actions)
        worlds.actions[:] = given.reshape(worlds.actions.shape)
        if np.count_nonzero(worlds.actions.view(np.uint64) >= self._limits):  # as are negative numbers
            raise self._refuse(actions)
        worlds.step()
        reports = worlds.reports
        rewards, terminated, truncated = (
            reports["reward"].copy(),
            reports["terminated"].copy(),
            reports["truncated"].copy(),
        )
        self._over = reports["over"].copy()
        info = self._endings() if np.count_nonzero(self._over) else {}
        if info and self._mode is AutoresetMode.SAME_STEP:
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(self._over):
                last[index] = self._observed[index].copy()
            info = {
                "final_obs": last,
                "_final_obs": self._over,
                "final_info": self._with_masks(info, self._over),
                "_final_info": self._over,
            }
            worlds.restart(self._over)
        return self._observed.copy(), rewards, terminated, truncated, self._with_masks(info)

    def render(self) -> Any:
        return tuple(self._drawn(index) for index in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **keywords: Any) -> None:
        self.worlds.close()

    def _endings(self) -> Info:
        reports = self.worlds.reports
        info = dict.fromkeys(_MARKS, self._over.copy())
        for name in _FIGURES:
            info[name] = reports[name].copy()
        for name, words in self._words.items():
            info[name] = words.take(reports[name])
        return info

    def _with_masks(self, info: Info, which: NDArray[np.bool_] | bool = True) -> Info:
        if not self._masked:
            return info
        which = np.full(self.num_envs, which)
        return info | {"action_mask": self._masks() * which[:, None], "_action_mask": which}
