"""What Malmo runs without complaint, but not as the mission's author meant."""

from collections.abc import Iterator

from gladiator_engine.game.items import ARMOUR, BOOTS_SLOT, HOTBAR_SLOTS, ITEMS, PLAIN, item_id
from gladiator_engine.game.rules import PLAYER_HEIGHT, PLAYER_WIDTH
from gladiator_engine.game.species import KIND_NAMED, SPECIES
from gladiator_engine.missions.document import Node
from gladiator_engine.missions.endings import ending_findings
from gladiator_engine.missions.findings import Finding
from gladiator_engine.missions.handlers import NEVER_PAID_FOR, allowed_verbs
from gladiator_engine.missions.mission import Mission, placement
from gladiator_engine.missions.places import body, in_blocks

_PIECES = ("boots", "leggings", "chestplate", "helmet")
_DRAWN_MOBS = {
    "Skeleton": "A drawn skeleton has no bow, and fights hand to hand. For an archer, send "
    "`chat /summon skeleton X Y Z` with no tags, or use --armed.",
    "PigZombie": "A drawn pigman has no sword, and stays calm until it is hit.",
    "Stray": "A drawn stray has no bow, and fights hand to hand. For an archer, use /summon or --armed.",
    "WitherSkeleton": "A drawn wither skeleton has no sword, and hits for 2 instead of 8.",
    "Enderman": "A drawn enderman stays calm until it is hit or stared at.",
    "Wolf": "A drawn wolf stays calm until it is hit.",
}


def traps(mission: Mission) -> list[Finding]:
    own = (found for role in mission.roles for found in (*_hotbar(role), *_commands(role), *_rewards(role)))
    return [*fight_traps(mission), *_bare_mobs(mission), *own]


def fight_traps(mission: Mission) -> list[Finding]:
    """Those that a bot meets as a script does."""
    own = (found for role in mission.roles for found in (*_start(role), *ending_findings(role)))
    return [*_mobs(mission), *dict.fromkeys(own)]


def _bare_mobs(mission: Mission) -> Iterator[Finding]:
    for name, node in {node.attrib["type"]: node for node in reversed(mission.mobs)}.items():
        if name in _DRAWN_MOBS:
            yield node.finding("trap", _DRAWN_MOBS[name])


def _mobs(mission: Mission) -> Iterator[Finding]:
    for node, eraser in mission.erased:
        yield node.finding(
            "trap",
            f"This {node.get('type')} is erased by the <{eraser.tag}> on line {eraser.line}: "
            "drawing a block, even air, removes what touches it. Draw entities last.",
        )
    for node in mission.mobs:
        species = SPECIES[KIND_NAMED[node.attrib["type"]]]
        if in_blocks(mission.stage.landscape, body(placement(node), species.width, species.height)):
            text = f"This {node.get('type')} is drawn inside a block. As a bot's opponent it is moved out."
            yield node.finding("trap", text)


def _start(mission: Mission) -> Iterator[Finding]:
    start = mission.agent.every("AgentStart")[0]
    if in_blocks(mission.stage.landscape, body(mission.stage.start, PLAYER_WIDTH, PLAYER_HEIGHT)):
        yield (start.every("Placement") or [start])[0].finding(
            "trap", "The player starts inside a block, and may suffocate."
        )
    if mission.stage.players[0].creative:
        yield mission.agent.finding(
            "trap", "In Creative mode mobs ignore the player, and never hurt it.", "bots"
        )
    stacks = _stacks(mission)
    names = [node.attrib["type"] for node in stacks.values()]
    for node in start.every("Inventory/*"):
        if stacks[slot := node.whole("slot")] is not node:
            yield node.finding("trap", f"A later item replaces this one in slot {slot}.")
    for slot, node in stacks.items():
        item = ITEMS[item_id(node.attrib["type"])]
        if item.use == ARMOUR and slot != (worn := BOOTS_SLOT + _PIECES.index(item.name.split("_")[1])):
            yield node.finding("trap", f"{item.name} is worn in slot {worn}, not in slot {slot}.")
        elif item.name in ("potion", "splash_potion"):
            text = "A potion of no kind does nothing. Give one with /give, or `items` in the TOML file."
            yield node.finding("trap", text)
        elif (
            item.name == "bow"
            and not mission.stage.players[0].creative
            and not any(name.endswith("arrow") for name in names)
        ):
            yield node.finding("trap", "The player has no arrows, so this bow cannot be drawn.")


def _hotbar(mission: Mission) -> Iterator[Finding]:
    stacks = _stacks(mission)
    spare = [node for slot, node in stacks.items() if 0 < slot < HOTBAR_SLOTS and node.get("type") != "arrow"]
    spare = [node for node in spare if ITEMS[item_id(node.attrib["type"])].use not in (PLAIN, ARMOUR)]
    if spare and mission.handlers.find("InventoryCommands") is None:
        yield spare[0].finding(
            "trap", "This cannot be selected: `hotbar.N` does nothing without <InventoryCommands/>."
        )


def _stacks(mission: Mission) -> dict[int, Node]:
    start = mission.agent.every("AgentStart")[0]
    return {node.whole("slot"): node for node in start.every("Inventory/*")}


def _commands(mission: Mission) -> Iterator[Finding]:
    handlers = mission.handlers
    smooth, stepped = handlers.first("ContinuousMovementCommands"), handlers.first("DiscreteMovementCommands")
    if stepped is not None and smooth is None:
        text = "Discrete `attack` never hurts a mob. To fight, add <ContinuousMovementCommands/> above this."
        yield stepped.finding("trap", text)
    elif (
        stepped is not None
        and smooth is not None
        and list(handlers).index(stepped) < list(handlers).index(smooth)
    ):
        if taken := sorted(allowed_verbs(stepped) & allowed_verbs(smooth)):
            harm = " No mob can be hit." if "attack" in taken else ""
            text = (
                f"Discrete is listed before Continuous, so it takes {', '.join(taken)}.{harm} Swap the two."
            )
            yield stepped.finding("trap", text, "new scripts")
    if handlers.find("MissionQuitCommands") is None:
        yield handlers.finding(
            "trap", "If the script sends `quit`, nothing happens: add <MissionQuitCommands/>.", "check"
        )
    for node in handlers.every("*/ModifierList/command"):
        if node.text and node.text != node.text.lower():
            yield node.finding(
                "trap", f"{node.text} never matches, since Malmo compares it with a lower-cased verb."
            )


def _rewards(mission: Mission) -> Iterator[Finding]:
    endings = {text.casefold() for text in _quit_texts(mission)}
    for node in mission.handlers.every("RewardForMissionEnd/Reward"):
        if (wanted := node.attrib["description"]).casefold() not in endings:
            text = f"This reward is never paid: no quit handler has the description {wanted!r}."
            yield node.finding("trap", text)
    for handler in mission.handlers.every("RewardForDamagingEntity"):
        paid = False
        for node in handler.every("Mob"):
            names = node.attrib["type"].split()
            paid = paid or any(name not in NEVER_PAID_FOR for name in names)
            for name in (name for name in names if name in NEVER_PAID_FOR):
                text = (
                    f"This reward is never paid: Malmo compares {name} with the name that the game displays."
                )
                yield node.finding("trap", text)
        if paid:
            text = "This pays 0.2 to 1.5 times its reward for each landed click, not for the damage done."
            yield handler.finding("trap", text)
    present = {block.name for block in mission.stage.landscape.palette}
    for node in mission.handlers.every("RewardForTouchingBlockType/Block"):
        if (
            present.isdisjoint(node.attrib["type"].split())
            and mission.root.find(".//FlatWorldGenerator") is not None
        ):
            yield node.finding("trap", f"This reward is never paid: the world has no {node.get('type')}.")


def _quit_texts(mission: Mission) -> Iterator[str]:
    yield "MALMO_AGENT_DIED"
    for handler in mission.root.every("ServerSection/ServerHandlers/*") + mission.handlers.every("*"):
        for node in handler.iter():
            if "Quit" in handler.tag or "Quit" in node.tag:
                yield from node.get("description", node.get("quitDescription", "")).split(";")
