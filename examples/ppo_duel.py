"""Stable-Baselines3's PPO: followed live, saved as a policy, scored beside `champion`, and run through Malmo.

pip install stable-baselines3
gladiator serve --speed 2        # optional, in a second terminal
python examples/ppo_duel.py 127.0.0.1:10000     # leave out the address to skip Malmo
gladiator watch runs/ppo         # in a third, while it trains
gladiator watch ppo.policy       # afterwards, with no need of PyTorch
"""

import sys

import gymnasium
from stable_baselines3 import PPO

import gladiator_tui
from gladiator_tui.sb3 import make_vec_env

envs = make_vec_env("Gladiator/Duel-v0", n_envs=8, mob="zombie", out="runs/ppo")
model = PPO("MlpPolicy", envs, n_steps=256, batch_size=256, seed=1).learn(40_000)
envs.close()
gladiator_tui.save_network("ppo.policy", model, mob="zombie")

for name in ("ppo.policy", "champion"):
    fights = gladiator_tui.evaluate(name, mob="zombie", fights=200, seed=2)
    won = fights[fights["outcome"] == "win"]
    print(f"{name}: won {len(won)} of 200, in {won['ticks'].mean() / 20:.1f} s each")

for address in sys.argv[1:]:
    with gymnasium.make("Gladiator/Duel-v0", mob="zombie", malmo=address) as env:
        observation, info = env.reset()
        while "outcome" not in info:
            observation, _, _, _, info = env.step(model.predict(observation, deterministic=True)[0])
        print(f"Through Malmo: {info['outcome']}")
