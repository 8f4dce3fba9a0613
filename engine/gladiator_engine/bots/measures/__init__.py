"""What a bot can measure. To add a measure, write a function like the others in one of these files.

Its name is its name in bot files, and the decorator gives its bins, unless a bot file says otherwise.
"""

from gladiator_engine.bots.measures import bystanders, player, sight, surroundings, target, threats

__all__ = ["bystanders", "player", "sight", "surroundings", "target", "threats"]
