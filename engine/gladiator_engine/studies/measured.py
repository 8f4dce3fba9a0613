"""The studies' scripts in the server logic of Minecraft 1.8, run without Forge or Malmo.

These are means from `learning.json` and `duels.json` in benchmarks/fidelity/measured/combat.
"""

ARENA_SEEDS = 32
ARENA = {  # for each block of fights
    "kills": (2.08, 3.08, 4.34, 5.77, 6.98, 8.54, 9.55, 11.22, 11.89, 13.43),
    "decisions": (230.3, 308.4, 402.8, 512.0, 604.9, 726.0, 803.7, 935.1, 993.1, 1112.6),
}
DUMB = {
    "blaze": {"health": 14.47, "seconds": 17.10},
    "cave_spider": {"health": 14.50, "seconds": 9.34},
    "creeper": {"health": 17.61, "seconds": 9.12},
    "endermite": {"health": 19.55, "seconds": 7.42},
    "ghast": {"health": 15.32, "seconds": 4.30},
    "silverfish": {"health": 19.81, "seconds": 8.06},
    "skeleton": {"health": 18.97, "seconds": 10.67},
    "spider": {"health": 18.77, "seconds": 8.33},
    "witch": {"health": 18.32, "seconds": 23.33},
    "wolf": {"health": 19.55, "seconds": 9.43},
    "zombie": {"health": 19.76, "seconds": 11.81},
    "zombie_pigman": {"health": 18.10, "seconds": 11.83},
}
FULL_DRAWS = {
    "cave_spider": {"health": 16.30, "seconds": 5.18},
    "ghast": {"health": 19.76, "seconds": 2.59},
    "spider": {"health": 19.51, "seconds": 4.14},
    "zombie": {"health": 19.98, "seconds": 5.22},
}
