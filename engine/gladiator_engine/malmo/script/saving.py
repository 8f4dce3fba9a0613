"""Keeps a script's missions in a run folder, as the fights of a program that keeps its own policy."""

import time
from pathlib import Path

from msgspec.structs import replace

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import AgentSettings
from gladiator_engine.bots.files import load_bot
from gladiator_engine.malmo.script.playing import RunningMission
from gladiator_engine.malmo.script.run import ScriptRun
from gladiator_engine.missions.files import MissionFiles
from gladiator_engine.runs.headers import Progress
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.policies import SavedPolicy
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.writer import RunWriter

_SAVE_SECONDS = 2.0


class ScriptSaver:
    def __init__(self, folder: Path, script: Path, run: ScriptRun) -> None:
        agent = AgentSettings("", "raw", "", learns=False, has_values=False, settings={})
        bot = replace(load_bot("random"), name=script.stem, description="A Malmo script", agent=agent)
        # The script writes its own missions, so the setup holds none.
        setup = Setup(MissionFiles(script.name, ""), run.rules)
        plan = Plan(Policy.untrained(bot), setup, run.seed, learning=False, source=script.name)
        self._policy, self._mob_keys = SavedPolicy(plan.policy, setup), list[str]()
        self._writer = RunWriter.create(folder, plan, Progress(0, 0.0, (), ()), minecraft=False)
        self._saved_at = time.monotonic()

    @property
    def folder(self) -> Path:
        return self._writer.folder

    def add(self, mission: RunningMission) -> None:
        results = mission.results()
        if (key := mission.state.lineup_key()) not in self._mob_keys:
            self._mob_keys.append(key)
        results["fight"], results["mob"] = self._writer.log.fights + 1, self._mob_keys.index(key)
        self._writer.log.add(results)
        if time.monotonic() > self._saved_at + _SAVE_SECONDS:
            self._save()

    def close(self) -> bool:
        """Returns whether there was anything to keep."""
        if fights := self._writer.log.fights:
            self._save()
        self._writer.close()
        if not fights:
            self._writer.discard()
        return bool(fights)

    def _save(self) -> None:
        fights = self._writer.log.fights
        saved = SavedPolicy(self._policy.policy, self._policy.setup, fights)
        self._writer.checkpoint(saved, Progress(fights, 0.0, tuple(self._mob_keys), ()))
        self._saved_at = time.monotonic()
