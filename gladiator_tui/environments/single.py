"""One world, in the simulator or in Minecraft."""

from functools import cached_property
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_tui.environments.shared import METADATA, Fights, Info


class GladiatorEnv(Fights, gymnasium.Env[Any, Any]):
    metadata: ClassVar[Info] = METADATA  # type: ignore[misc]

    def __init__(
        self,
        *,
        malmo: str | None = None,
        malmo_python: str | None = None,
        listen: str | None = None,
        **keywords: Any,
    ) -> None:
        if malmo is None and (malmo_python or listen):
            raise GladiatorError("malmo_python and listen are for Minecraft. Add malmo, or leave them out.")
        game = None if malmo is None else MalmoSettings.parse(str(malmo), malmo_python, listen)
        self._set_up(1, 1, game, **keywords)
        self.observation_space, self.action_space = self._spaces.observations, self._spaces.actions
        self.metadata = self.metadata | {"render_fps": self._frames_a_second}  # type: ignore[misc]
        self._in_fight = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        seed = self._prepare_reset(seed, options or {}, self._in_fight)
        super().reset(seed=seed)
        if seed is not None or not self._started:
            self.worlds.seed(0, int(self.np_random.integers(1 << 62)) if seed is None else seed)
        self.worlds.restart()
        self._started = self._in_fight = True
        return self._ports[0].observation(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if not self._in_fight:
            raise ResetNeeded("The fight is over, or has not begun. Call reset().")
        port = self._ports[0]
        port.write_action(action)
        self._step_worlds()
        reward, terminated, truncated = port.ending()
        info = self._info()
        if terminated or truncated:
            self._in_fight, result = False, self.worlds.reports[0]
            if result["over"]:
                if self._log:
                    self._log.note_endings(0)
                info |= self._result(0)
        return port.observation(), reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib's MaskablePPO looks for."""
        return self._spaces.masks(self.worlds.reports)[0].astype(bool)  # type: ignore[no-any-return]

    def render(self) -> Any:
        return self._drawn(0) if self.render_mode else None

    def close(self) -> None:
        self._close()

    @cached_property
    def _reward_parts(self) -> Any:
        return self.worlds.reward_parts[0]

    def _info(self) -> Info:
        info: Info = {"reward_parts": dict(zip(self._spaces.reward_names, self._reward_parts.tolist()))}  # noqa: B905
        if self._spaces.masked:
            info["action_mask"] = self._spaces.masks(self.worlds.reports)[0]
        return info
