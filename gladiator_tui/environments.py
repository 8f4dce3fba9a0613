"""The simulator as Gymnasium environments. docs/python.md is their manual."""

import os
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gladiator_engine.bots.vectors import NAMES
from gladiator_engine.environments.spaces import BotSpaces
from gladiator_engine.environments.worlds import DEFAULT_BOT, Worlds
from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.runs.plans import plan_training
from gladiator_tui.keywords import name_from, options_from

Info = dict[str, Any]

_FIGURES = ("kills", "ticks", "health", "damage_dealt", "damage_taken")
_MARKS = tuple(f"_{name}" for name in (*_FIGURES, "outcome", "mob"))  # say which worlds have each
_FIGHT_OPTIONS = ("mob", "count", "armed")


class _Fights:
    """What the single and the vector environment share."""

    observation_names = NAMES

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
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise unknown("render mode", render_mode, ("ansi",))
        options = options_from(keywords)
        plan = plan_training(name_from(bot, "bot"), options)
        for note in plan.notes:
            warnings.warn(note, stacklevel=2)
        self._setup, self._spaces = plan.setup, BotSpaces(plan.policy.bot, observation)
        self.worlds = Worlds(
            plan.setup.scenario(), plan.policy.bot, count, threads, vector=observation == "vector"
        )
        self.action_names = self._spaces.action_names
        self.render_mode: str | None = render_mode
        self._frames_a_second = TICKS_PER_SECOND / plan.policy.bot.timing.ticks
        self._first_seed, self._started = options.seed, False

    @cached_property
    def _observed(self) -> NDArray[Any]:
        return self._spaces.observed(self.worlds.vectors, self.worlds.reports)

    @cached_property
    def _ending(self) -> Any:
        return self.worlds.reports[["reward", "terminated", "truncated"]]

    def __getstate__(self) -> dict[str, Any]:
        """A copy must make its own views of its worlds' arrays."""
        return {name: value for name, value in vars(self).items() if name not in ("_observed", "_ending")}

    def _order(self, which: NDArray[np.bool_], options: Info) -> None:
        """Have those worlds' next fights obey the options of `reset`."""
        for name in options.keys() - _FIGHT_OPTIONS:
            raise unknown("option of reset", str(name), _FIGHT_OPTIONS)
        if options:
            scenario = options_from(options).applied_to(self._setup).scenario()
            if len(scenario.lineups) > 1:
                raise GladiatorError("The options of reset are for one fight. Name its opponents with `mob`.")
            self.worlds.order(which, scenario)

    def _drawn(self, index: int) -> str:
        if not self._started:
            raise ResetNeeded("Call reset() before render().")
        from gladiator_tui.monitor.drawing.scene import arena_text

        frame = self.worlds.frame(index)
        healths = ", ".join(f"{one.key} {one.life:.3g}" for one in (frame.player, *frame.mobs))
        return f"{arena_text(self.worlds.scenario.stage, frame, 42, 21)}\ntick {frame.tick}: {healths}\n"


class GladiatorEnv(_Fights, gymnasium.Env[Any, Any]):
    metadata: ClassVar[Info] = {"render_modes": ["ansi"], "render_fps": 5}  # type: ignore[misc]

    def __init__(self, **keywords: Any) -> None:
        self._set_up(1, 1, **keywords)
        self.observation_space, self.action_space = self._spaces.observations, self._spaces.actions
        self.metadata = self.metadata | {"render_fps": self._frames_a_second}  # type: ignore[misc]
        self._in_fight = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        self._order(np.ones(1, bool), options or {})
        seed = self._first_seed if seed is None and not self._started else seed
        super().reset(seed=seed)
        if seed is not None or not self._started:
            self.worlds.seed(0, int(self.np_random.integers(1 << 62)) if seed is None else seed)
        self.worlds.restart()
        self._started = self._in_fight = True
        return self._observed[0].copy(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if not self._in_fight:
            raise ResetNeeded("The fight is over, or has not begun. Call reset().")
        self._spaces.write_action(action, self.worlds.actions[0])
        self.worlds.step()
        reward, terminated, truncated = self._ending.item(0)
        info = self._info()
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
        return self._spaces.masks(self.worlds.reports)[0].astype(bool)  # type: ignore[no-any-return]

    def render(self) -> Any:
        return self._drawn(0) if self.render_mode else None

    def _info(self) -> Info:
        return {"action_mask": self._spaces.masks(self.worlds.reports)[0]} if self._spaces.masked else {}


class GladiatorVectorEnv(_Fights, VectorEnv[Any, Any, Any]):
    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **keywords: Any,
    ) -> None:
        modes = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in modes:
            raise unknown("autoreset mode", str(autoreset_mode), modes)
        limit = None if max_episode_steps == -1 else max_episode_steps  # as `gymnasium.make` takes it
        if limit is not None and not (isinstance(limit, int | np.integer) and limit > 0):
            raise GladiatorError(f"max_episode_steps must be a whole number from 1 up, not {limit!r}.")
        self.num_envs, self._mode, self._step_limit = num_envs, AutoresetMode(autoreset_mode), limit
        self._set_up(num_envs, threads, **keywords)
        self.single_observation_space = self._spaces.observations
        self.single_action_space = self._spaces.actions
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = self._spaces.batch_of_actions(num_envs)
        self.metadata = GladiatorEnv.metadata | {
            "render_fps": self._frames_a_second,
            "autoreset_mode": self._mode,
        }
        self._limits = np.tile(np.array(self._spaces.sizes, np.uint64), (num_envs, 1))
        self._over, self._steps = np.zeros(num_envs, bool), np.zeros(num_envs, int)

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
        options = dict(options or {})
        which = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), bool)
        if len(seeds) != self.num_envs or which.shape != (self.num_envs,):
            raise GladiatorError(
                f"A list of seeds, and a reset mask, need an entry for each of {self.num_envs} worlds."
            )
        if not (self._started or which.all()):
            raise ResetNeeded("The first reset() must be of every world.")
        self._order(which, options)
        for index in np.flatnonzero(which).tolist():
            own = seeds[index]
            if own is not None or not self._started:
                self.worlds.seed(index, int(self.np_random.integers(1 << 62)) if own is None else int(own))
        self._restart(which)
        self._started = True
        self._words = {
            "outcome": np.array([None, *OUTCOMES], object),
            "mob": np.array([None, *self.worlds.mob_keys], object),
        }
        return self._observed.copy(), self._with_masks({})

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if not self._started or (self._mode is AutoresetMode.DISABLED and self._over.any()):
            raise ResetNeeded("A fight is over, or has not begun. Call reset().")
        given, worlds = np.asarray(actions), self.worlds
        if given.shape != self.action_space.shape or given.dtype.kind not in "iu":
            raise self._spaces.refusal(actions)
        worlds.actions[:] = given.reshape(worlds.actions.shape)
        if np.count_nonzero(worlds.actions.view(np.uint64) >= self._limits):  # as are negative numbers
            raise self._spaces.refusal(actions)
        if self._step_limit:
            worlds.give_up(self._over)
            self._steps = np.where(self._over, 0, self._steps + 1)
        worlds.step()
        reports = worlds.reports
        rewards, terminated, truncated = (
            reports["reward"].copy(),
            reports["terminated"].copy(),
            reports["truncated"].copy(),
        )
        if self._step_limit:
            truncated |= self._steps >= self._step_limit
        over = self._over = terminated | truncated
        info = self._endings() if np.count_nonzero(over) else {}
        if self._mode is AutoresetMode.SAME_STEP and np.count_nonzero(over):
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(over):
                last[index] = self._observed[index].copy()
            final = self._with_masks(info, over)
            info = {"final_obs": last, "_final_obs": over, "final_info": final, "_final_info": over}
            self._restart(over)
        return self._observed.copy(), rewards, terminated, truncated, self._with_masks(info)

    def render(self) -> Any:
        return tuple(self._drawn(index) for index in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **keywords: Any) -> None:
        self.worlds.close()

    def _restart(self, which: NDArray[np.bool_]) -> None:
        self.worlds.restart(which)
        self._over, self._steps[which] = self._over & ~which, 0

    def _endings(self) -> Info:
        """Of the fights that have an outcome, which one cut off by `max_episode_steps` has not."""
        reports = self.worlds.reports
        if not np.count_nonzero(ended := reports["over"].copy()):
            return {}
        info = dict.fromkeys(_MARKS, ended)
        for name in _FIGURES:
            info[name] = reports[name].copy()
        for name, words in self._words.items():
            info[name] = words.take(reports[name])
        return info

    def _with_masks(self, info: Info, which: NDArray[np.bool_] | bool = True) -> Info:
        if not self._spaces.masked:
            return info
        which = np.full(self.num_envs, which)
        masks = self._spaces.masks(self.worlds.reports) * which[:, None]
        return info | {"action_mask": masks, "_action_mask": which}
