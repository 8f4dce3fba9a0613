"""Everything that `gladiator check` has to say."""

from engine.missions.files import MissionFiles
from engine.missions.findings import Finding, MissionError
from engine.missions.mission import Mission, read_mission
from engine.missions.scenarios import build_scenario
from engine.missions.support import unsupported
from engine.missions.traps import traps


def findings_of(mission: Mission) -> list[Finding]:
    return sorted(unsupported(mission) + traps(mission))


def check_mission(files: MissionFiles) -> list[Finding]:
    """If none is fatal, the mission can be trained on. A fault in its opponents is raised instead."""
    try:
        findings = findings_of(read_mission(files.xml, files.name))
    except MissionError as error:
        return error.findings
    if not any(finding.fatal for finding in findings):
        build_scenario(files)
    return findings
