"""What the two studies measured in Minecraft 1.8. Plain data, so importing it loads nothing else."""

from typing import NamedTuple

RULES = "1.8"

# Project Gladiator (github.com/keiki83/CS175_Project_AI): one run, as each block's means per fight.
ARENA_FIGHTS = 500
ARENA_BLOCK = 50
ARENA = {
    "kills": (1.9, 2.9, 2.8, 3.8, 3.8, 4.3, 6.5, 6.3, 9.0, 11.5),
    "decisions": (230, 307, 288, 368, 392, 448, 594, 596, 858, 1041),
    "reward": (821, 1192, 1160, 1553, 1655, 1907, 2608, 2647, 3952, 4841),
}


class Duels(NamedTuple):
    """Means of ten fights against one mob, read off the study's plots to about 0.1."""

    health: float  # after the fight
    seconds: float  # until the corpse had gone; not comparable if there were deaths
    deaths: int = 0


# Team Babylon (github.com/StStevens/TeamBabylon). A round is one fight with each mob.
DUEL_ROUNDS = 10  # of learning, and then as many greedy ones
DUEL_BOTS = ("general", "specialist", "dumb")
_BY_MOB = {
    "blaze": (Duels(20.0, 6.3), Duels(16.6, 10.3), Duels(13.3, 20.5, 3)),
    "cave_spider": (Duels(16.5, 5.6), Duels(18.3, 8.0), Duels(14.3, 10.3)),
    "creeper": (Duels(20.0, 5.1), Duels(20.0, 5.7), Duels(19.7, 11.7)),
    "endermite": (Duels(20.0, 5.2), Duels(20.0, 7.9), Duels(19.6, 9.5)),
    "ghast": (Duels(16.9, 3.4), Duels(10.1, 3.2, 4), Duels(14.5, 5.4, 2)),
    "silverfish": (Duels(20.0, 4.2), Duels(20.0, 10.7), Duels(19.7, 9.4)),
    "skeleton": (Duels(19.6, 5.2), Duels(20.0, 6.4), Duels(19.4, 12.9)),
    "spider": (Duels(19.8, 4.2), Duels(19.4, 7.5), Duels(19.6, 11.2)),
    "witch": (Duels(20.0, 6.8), Duels(20.0, 7.0), Duels(7.7, 25.8, 6)),
    "wolf": (Duels(20.0, 3.3), Duels(20.0, 3.7), Duels(18.0, 11.0, 1)),
    "zombie": (Duels(20.0, 5.5), Duels(20.0, 7.9), Duels(20.0, 13.2)),
    "zombie_pigman": (Duels(20.0, 5.3), Duels(20.0, 8.9), Duels(19.6, 13.0)),
}
DUELS = {bot: {mob: row[index] for mob, row in _BY_MOB.items()} for index, bot in enumerate(DUEL_BOTS)}
