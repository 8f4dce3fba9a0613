"""Train a small convolutional network to beat a zombie from 64 × 64 pictures. Needs `stable-baselines3`."""

import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

import gladiator_tui  # noqa: F401  (registers the environments)

DUELS = 50


class SmallNetwork(BaseFeaturesExtractor):
    def __init__(self, space: gymnasium.Space) -> None:
        super().__init__(space, features_dim=64)
        self.layers = nn.Sequential(
            *(nn.Conv2d(3, 8, 4, stride=4), nn.ReLU()),
            *(nn.Conv2d(8, 16, 4, stride=2), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(16 * 7 * 7, 64), nn.ReLU()),
        )

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        return self.layers(4 * pictures - 1.5)  # numbers round 0 are learned from sooner


def make_duel() -> gymnasium.Env:
    bot = Path(__file__).with_suffix(".toml")
    return gymnasium.make("Gladiator/Duel-v0", mob="zombie", bot=bot, observation="pixels")


def win_rate(act: Callable[[np.ndarray], np.ndarray], seed: int) -> float:
    env, wins = make_duel(), 0
    for duel in range(DUELS):
        picture, info = env.reset(seed=seed + duel)
        while "outcome" not in info:
            picture, _, _, _, info = env.step(act(picture))
        wins += info["outcome"] == "win"
    return wins / DUELS


def main() -> None:
    torch.set_num_threads(1)
    network = {"features_extractor_class": SmallNetwork, "net_arch": []}
    settings = {"n_steps": 128, "batch_size": 128, "n_epochs": 4, "gamma": 0.9, "learning_rate": 1e-3}
    model = PPO("CnnPolicy", make_vec_env(make_duel, n_envs=8), policy_kwargs=network, seed=1, **settings)
    rate = 0.0
    while rate < 0.9:
        model.learn(8192, reset_num_timesteps=False)
        rate = win_rate(lambda picture: model.predict(picture)[0], seed=model.num_timesteps)
        print(f"{model.num_timesteps:7,} steps  {time.process_time():4.0f} s of CPU  wins {rate:.0%}")
    blind = win_rate(lambda picture: model.predict(np.zeros_like(picture))[0], seed=0)
    print(f"Shown only black pictures, it wins {blind:.0%}.")


if __name__ == "__main__":
    main()
