"""Double Q-learning (van Hasselt, 2010) in NumPy.

gladiator train --bot examples/double_q.py
"""

from typing import Any

import numpy as np

import gladiator_tui


class DoubleQ(gladiator_tui.Agent):
    bot = "gladiator"  # its five actions and its reward, in the zombie arena
    observation = "state"
    settings = {"epsilon": 0.1, "alpha": 0.2, "gamma": 0.9}  # noqa: RUF012

    def start(self) -> None:
        spaces: Any = self.observation_space, self.action_space
        self.q = np.zeros((2, spaces[0].n, spaces[1].n))

    def act(self, observation: int) -> int:
        if self.rng.random() < self.settings["epsilon"]:
            return int(self.rng.integers(self.q.shape[2]))
        return int(self.values(observation).argmax())

    def learn(self, step: Any) -> None:
        # One table picks the next action and the other says what it is worth, so luck is not counted twice.
        picker, judge = self.q if self.rng.random() < 0.5 else self.q[::-1]
        best = picker[step.next_observation].argmax()
        ahead = 0.0 if step.terminated else judge[step.next_observation, best]
        error = step.reward + self.settings["gamma"] * ahead - picker[step.observation, step.action]
        picker[step.observation, step.action] += self.settings["alpha"] * error

    def values(self, observation: int) -> Any:
        return (self.q[0, observation] + self.q[1, observation]) / 2

    def state(self) -> dict[str, Any]:
        return {"q": self.q}

    def restore(self, state: dict[str, Any]) -> None:
        self.q = state["q"]
