"""The native vector environment as Stable-Baselines3 takes it. Nothing else imports that library."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from gladiator_engine.errors import GladiatorError
from gladiator_tui.environments import GladiatorVectorEnv

try:
    from stable_baselines3.common.vec_env import VecEnv, VecMonitor
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}. Run: pip install stable-baselines3", name=error.name) from None


def make_vec_env(env_id: str, n_envs: int = 1, **keywords: Any) -> VecEnv:
    """The keywords are those of `gymnasium.make_vec`."""
    envs = gymnasium.make_vec(env_id, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords)
    assert isinstance(envs, GladiatorVectorEnv)
    return VecMonitor(_Adapter(envs))


class _Adapter(VecEnv):
    def __init__(self, envs: GladiatorVectorEnv) -> None:
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = envs.metadata["render_fps"]

    def reset(self) -> Any:
        seeds = self._seeds if any(seed is not None for seed in self._seeds) else None
        observations, info = self.envs.reset(seed=seeds)
        for index, options in enumerate(self._options):
            if options:
                alone = {"reset_mask": np.arange(self.num_envs) == index}
                observations, info = self.envs.reset(seed=seeds, options=options | alone)
        self.reset_infos = self._each(info)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.envs.step(self._actions)
        last, final = info.pop("final_obs", None), info.pop("final_info", {})
        infos, dones = self._each(info), terminated | truncated
        finals = self._each(final) if final else []
        for index in np.flatnonzero(dones).tolist():
            self.reset_infos[index] = infos[index]
            cut_short = bool(truncated[index] and not terminated[index])
            infos[index] = finals[index] | {
                "terminal_observation": last[index],
                "TimeLimit.truncated": cut_short,
            }
        return observations, rewards.astype(np.float32), dones, infos

    def get_images(self) -> Any:
        return self.envs.render()

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise GladiatorError(f"{attr_name} cannot be set: the worlds are not environments of their own.")

    def env_method(
        self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any
    ) -> list[Any]:
        if method_name not in ("action_masks", "render"):
            raise GladiatorError(
                f"{method_name} cannot be called: the worlds are not environments of their own."
            )
        results = getattr(self.envs, method_name)(*arguments, **keywords)
        return [results[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _each(self, info: dict[str, Any]) -> list[dict[str, Any]]:
        """Gymnasium's dictionary of arrays, as a dictionary for each world."""
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for name, values in info.items():
            if not name.startswith("_"):
                each = (
                    self._each(values)
                    if isinstance(values, dict)
                    else values.tolist()
                    if values.ndim == 1
                    else values
                )
                for own, value, has_it in zip(infos, each, info[f"_{name}"].tolist(), strict=True):
                    if has_it:
                        own[name] = value
        return infos
