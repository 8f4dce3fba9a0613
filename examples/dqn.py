"""A deep Q-network (Mnih and others, 2015) in PyTorch, with a head for each table of actions.

pip install torch
gladiator train --bot examples/dqn.py --mob zombie,skeleton,spider --armed --speed max
"""

import copy
from collections import deque
from typing import Any

import numpy as np
import torch

import gladiator_tui

BATCH, STEPS_A_BATCH, STEPS_A_COPY = 128, 8, 500


class DQN(gladiator_tui.Agent):
    settings = {"epsilon": 0.1, "gamma": 0.95, "rate": 0.001}  # noqa: RUF012

    def start(self) -> None:
        torch.set_num_threads(1)  # more only slow down a network this small
        torch.manual_seed(int(self.rng.integers(2**31)))
        spaces: Any = self.observation_space, self.action_space
        self.sizes = spaces[1].nvec.tolist()
        self.network = torch.nn.Sequential(
            *(torch.nn.Linear(spaces[0].shape[0], 128), torch.nn.ReLU()),
            *(torch.nn.Linear(128, 128), torch.nn.ReLU()),
            torch.nn.Linear(128, sum(self.sizes)),
        )
        self.target = copy.deepcopy(self.network)
        self.optimizer = torch.optim.Adam(self.network.parameters())
        self.memory: deque[Any] = deque(maxlen=50_000)
        self.steps = 0

    def values(self, observation: Any) -> list[Any]:
        with torch.no_grad():
            return [head.numpy() for head in self.network(torch.from_numpy(observation)).split(self.sizes)]

    def act(self, observation: Any) -> Any:
        if self.rng.random() < self.settings["epsilon"]:
            return self.action_space.sample()
        return np.array([head.argmax() for head in self.values(observation)])

    def learn(self, step: Any) -> None:
        self.memory.append(step)
        self.steps += 1
        if self.steps % STEPS_A_COPY == 0:
            self.target.load_state_dict(self.network.state_dict())
        if self.steps % STEPS_A_BATCH or len(self.memory) < BATCH:
            return
        batch = [self.memory[index] for index in self.rng.integers(len(self.memory), size=BATCH)]
        before, actions, rewards, after, ended, _ = (
            torch.as_tensor(np.array(part)) for part in zip(*batch, strict=True)
        )
        # The value of an action is the mean over the heads of their parts in it.
        heads = self.network(before).split(self.sizes, 1)
        chosen = torch.stack([head[range(BATCH), actions[:, i]] for i, head in enumerate(heads)]).mean(0)
        with torch.no_grad():
            ahead = torch.stack([head.amax(1) for head in self.target(after).split(self.sizes, 1)]).mean(0)
        loss = torch.nn.functional.smooth_l1_loss(
            chosen, rewards.float() + self.settings["gamma"] * ahead * ~ended
        )
        self.optimizer.param_groups[0]["lr"] = self.settings["rate"]
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        if self.steps % 2000 == 0:
            print(f"step {self.steps}: loss {loss.item():.4f}")

    def state(self) -> dict[str, Any]:
        return {name: weights.numpy() for name, weights in self.network.state_dict().items()}

    def restore(self, state: dict[str, Any]) -> None:
        for network in (self.network, self.target):
            network.load_state_dict({name: torch.from_numpy(weights) for name, weights in state.items()})
