"""Train Stable-Baselines3's PPO until it beats the zombie in 90% of duels. Needs `stable-baselines3`."""

import time

import gymnasium
from stable_baselines3 import PPO

from gladiator_tui.sb3 import make_vec_env

DUELS = 200


def win_rate(model: PPO, seed: int) -> float:
    env, wins = gymnasium.make("Gladiator/Duel-v0", mob="zombie"), 0
    for duel in range(DUELS):
        observation, info = env.reset(seed=seed + duel)
        while "outcome" not in info:
            action, _ = model.predict(observation, deterministic=True)
            observation, _, _, _, info = env.step(action)
        wins += info["outcome"] == "win"
    return wins / DUELS


def main() -> None:
    began = time.perf_counter()
    envs = make_vec_env("Gladiator/Duel-v0", n_envs=8, mob="zombie")
    model = PPO("MlpPolicy", envs, n_steps=256, batch_size=256, seed=1)
    rate = 0.0
    while rate < 0.9:
        model.learn(8192, reset_num_timesteps=False)
        rate = win_rate(model, seed=1000 + model.num_timesteps)
        print(f"{model.num_timesteps:7,} steps  {time.perf_counter() - began:4.0f} s  wins {rate:.0%}")


if __name__ == "__main__":
    main()
