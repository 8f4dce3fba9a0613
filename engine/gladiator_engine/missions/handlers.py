"""Habits of Malmo's handlers, which `check` warns of and `serve` shares."""

from gladiator_engine.missions.document import Node
from gladiator_engine.missions.grammar import VERBS
from gladiator_engine.missions.shapes import Material

# RewardForDamagingEntity looks for the displayed name, which for these has a space in it.
NEVER_PAID_FOR = ("CaveSpider", "PigZombie")
TOUCH = 0.001  # a block this near to the player's box is touched


def describes(block: Node, material: Material) -> bool:
    """Whether a handler's <Block> element means this material."""
    looks = ((block.get("colour"), material.colour), (block.get("variant"), material.variant))
    return material.name in block.attrib["type"].split() and all(
        not wanted or own in wanted.split() for wanted, own in looks
    )


def allowed_verbs(handler: Node) -> set[str]:
    """In lower case. Malmo compares the lower-cased verb with the list as it is written."""
    verbs = set(VERBS[handler.tag].lower().split())
    listed = {command.text for command in handler.every("ModifierList/command")}
    only = handler.find("ModifierList[@type='allow-list']") is not None
    return {verb for verb in verbs if (verb in listed) == only}
