"""What there is to say about a mission: by `gladiator check`, and before a bot's first fight."""

from collections.abc import Iterator

from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.rules import DEFAULT_RULES
from gladiator_engine.game.spawners import why_idle
from gladiator_engine.game.species import SPECIES
from gladiator_engine.missions.files import MissionFiles
from gladiator_engine.missions.findings import Finding, MissionError
from gladiator_engine.missions.hazards import hazards
from gladiator_engine.missions.mission import Mission, read_mission
from gladiator_engine.missions.opponents import opponents_file, read_opponents
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.missions.spawning import spawned_by
from gladiator_engine.missions.support import unsupported
from gladiator_engine.missions.traps import fight_traps, traps


def findings_of(mission: Mission) -> list[Finding]:
    return sorted(unsupported(mission) + traps(mission))


def check_mission(
    files: MissionFiles,
    *,
    mobs: str | None = None,
    count: int | None = None,
    armed: bool = False,
    rules: str = DEFAULT_RULES,
) -> list[Finding]:
    """If none is fatal, the mission can be trained on. A fault in its opponents is raised instead."""
    try:
        findings = findings_of(mission := read_mission(files.xml, files.name))
    except MissionError as error:
        return error.findings
    if any(finding.fatal for finding in findings):
        return findings
    scenario = build_scenario(files, rules=rules, mobs=mobs, count=count, armed=armed)
    return sorted([*findings, *hazards(mission, scenario), *_of_opponents(files, mission, scenario)])


def notes_on(files: MissionFiles, scenario: Scenario) -> list[str]:
    """All that makes a bot's fights other than the mission's author meant."""
    mission = read_mission(files.xml, files.name)
    findings = [
        *unsupported(mission),
        *fight_traps(mission),
        *hazards(mission, scenario),
        *_of_opponents(files, mission, scenario),
        *_left_to_scripts(mission),
    ]
    return [finding.describe(files.name) for finding in sorted(findings)]


def differences_in_minecraft(files: MissionFiles) -> list[str]:
    """What the TOML file asks for that only the simulator can give."""
    opponents = read_opponents(files)
    parts = {"hurt timer": opponents.plain_hurt_timer, "armour": opponents.plain_armour}
    asked = " and ".join(name for name, plain in parts.items() if plain)
    text = f"{files.name} asks for the plain game's {asked}, which Malmo changes. The real fight will differ."
    return [text] if asked else []


def _of_opponents(files: MissionFiles, mission: Mission, scenario: Scenario) -> Iterator[Finding]:
    yield from _unused_keys(files, mission, scenario)
    sources = {spawned_by(shape.material): shape.node for shape in reversed(mission.shapes)}
    for spawner in {one.kind: one for one in scenario.stage.spawners}.values():
        if reason := why_idle(spawner, scenario.stage, scenario.rules):
            node = sources.get(SPECIES[spawner.kind].malmo_name, mission.root)
            yield node.finding("trap", f"This spawner makes nothing: {reason}.")
    unhurt = {SPECIES[kind].malmo_name for kind in scenario.bystander_kinds}
    unhurt -= {SPECIES[opponent.kind].malmo_name for lineup in scenario.lineups for opponent in lineup}
    unhurt &= {node.attrib["type"] for node in mission.mobs}
    for node in mission.handlers.every("RewardForDamagingEntity/Mob"):
        if node.number("reward") > 0 and (hunted := unhurt.intersection(node.attrib["type"].split())):
            text = (
                f"To a bot, a {min(hunted)} is a bystander. "
                f"To have it hunted, write bystanders = [] in {opponents_file(files)}."
            )
            yield node.finding("ignored", text, "bots")


def _unused_keys(files: MissionFiles, mission: Mission, scenario: Scenario) -> Iterator[Finding]:
    choice = any(len(opponent.places) > 1 for lineup in scenario.lineups for opponent in lineup)
    opponents = read_opponents(files)
    if not any(scenario.lineups):
        vary = opponents.vary or {}
        given = {key: key in vary for key in ("count", "total", "armed", "distance")}
        given["count"] |= opponents.count != 1
        given["armed"] |= opponents.armed
        given["distance"] &= not (vary.get("start") and scenario.stage.others)  # it parts the players too
        for key in filter(given.get, given):
            text = f"{key} in {opponents_file(files)} does nothing, since no mobs are named or drawn."
            yield mission.root.finding("ignored", text)
    if opponents.keep_away and not choice:
        text = f"keep_away in {opponents_file(files)} does nothing, since each mob has just one place."
        yield mission.root.finding("ignored", text)


def _left_to_scripts(mission: Mission) -> Iterator[Finding]:
    rewards = [node for node in mission.handlers.every("*") if node.tag.startswith("RewardFor")]
    if rewards:
        names = ", ".join(f"<{node.tag}>" for node in rewards)
        yield rewards[0].finding("ignored", f"A bot earns the [reward] of its own file, not {names}.")
    for node in mission.handlers.every("*/ModifierList")[:1]:
        yield node.finding("ignored", "<ModifierList> limits a script's commands, not a bot's actions.")
    for node in [mob for mob in mission.mobs if any(mob.number(f"{axis}Vel") for axis in "xyz")][:1]:
        yield node.finding(
            "ignored", "In a bot's fight, creatures start at rest, whatever their drawn velocity."
        )
