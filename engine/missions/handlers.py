"""Habits of Malmo's handlers, which `check` warns of and `serve` shares."""

from engine.missions.document import Node
from engine.missions.grammar import VERBS

# RewardForDamagingEntity looks for the displayed name, which for these has a space in it.
NEVER_PAID_FOR = ("CaveSpider", "PigZombie")


def allowed_verbs(handler: Node) -> set[str]:
    """In lower case. Malmo compares the lower-cased verb with the list as it is written."""
    verbs = set(VERBS[handler.tag].lower().split())
    listed = {command.text for command in handler.every("ModifierList/command")}
    only = handler.find("ModifierList[@type='allow-list']") is not None
    return {verb for verb in verbs if (verb in listed) == only}
