"""Minecraft with Malmo in it, as `serve` and `run` share it: it judges missions and starts them."""

import random
from functools import lru_cache

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.game.species import KIND_NAMED, exists_under
from gladiator_engine.malmo.server import ray
from gladiator_engine.malmo.server.hits import play_tick
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.session import Session
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.malmo.server.versions import LATEST, OLD_VERSIONS, rules_for
from gladiator_engine.missions.checking import findings_of
from gladiator_engine.missions.findings import Finding, MissionError
from gladiator_engine.missions.mission import Mission, read_mission
from gladiator_engine.sim.cheats import fill_cells
from gladiator_engine.sim.simulator import Simulator


class MissionHost:
    """It keeps its world from one mission to the next."""

    def __init__(self, log: Log, rules: str | None, version: str = LATEST, seed: int | None = None) -> None:
        self.log, self.rules, self.version = log, rules_for(version, rules), version
        self._seeds = random.Random(seed)
        self._state: MissionState | None = None

    @staticmethod
    def prepare(progress: Progress) -> None:
        """Load the machine code."""
        Simulator.prepare(progress)
        ray.look.prepare(progress)
        play_tick.prepare(progress)
        fill_cells.prepare(progress)

    def accept(self, xml: str) -> Mission:
        """Raises MissionError, with every reason, if the mission cannot be played."""
        mission, findings = _checked(xml)
        if self.version <= "0.21" and (node := mission.root.first(".//RewardForDamagingEntity")) is not None:
            findings = [*findings, node.finding("error", f"Malmo {self.version} has no <{node.tag}>.")]
        for node in (
            one for one in mission.mobs if not exists_under(KIND_NAMED[one.attrib["type"]], self.rules)
        ):
            findings = [
                *findings,
                node.finding("error", f"Minecraft {self.rules} has no {node.get('type')}."),
            ]
        if any(finding.fatal for finding in findings):
            raise MissionError("mission", findings)
        for finding in findings:
            if finding.concerns == "all" or (
                finding.concerns == "new scripts" and self.version not in OLD_VERSIONS
            ):
                self.log.add_once(finding.level, finding.text)
        return mission

    def start(self, mission: Mission) -> list[Session]:
        """A session for each role."""
        seed = self._seeds.getrandbits(62)
        self._state = MissionState(mission, self.rules, seed, self.log, self._state, self.version)
        return [Session(self._state, agent.role) for agent in self._state.agents]


@lru_cache(maxsize=32)
def _checked(xml: str) -> tuple[Mission, list[Finding]]:
    """Most scripts send the same few missions again and again."""
    mission = read_mission(xml, "mission")
    return mission, findings_of(mission)
