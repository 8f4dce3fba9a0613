"""What a user asks of a series of fights, and what policies and runs store of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from gladiator_engine.errors import GladiatorError
from gladiator_engine.missions.files import MissionFiles, find_mission

if TYPE_CHECKING:
    from gladiator_engine.fights.scenario import Scenario

PIT = "pit"


class Setup(Struct, frozen=True):
    """A mission with its rules and opponents."""

    mission: MissionFiles
    rules: str
    mobs: str | None = None  # the text of --mob; by default, the mission's own opponents
    count: int | None = None
    armed: bool = False
    jitter: bool = False
    versus: tuple[str, ...] = ()  # who plays the other agents; only names, which are never opened as code

    def scenario(self) -> "Scenario":
        from gladiator_engine.missions.scenarios import (
            build_scenario,  # needs NumPy, which listing runs does not
        )

        return build_scenario(
            self.mission,
            rules=self.rules,
            mobs=self.mobs,
            count=self.count,
            armed=self.armed,
            jitter=self.jitter,
        )


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user asked for. What is left at None comes from the bot, the policy or the run."""

    mission: str | None = None
    mob: str | list[str] | None = None
    count: int | None = None
    armed: bool | None = None
    rules: str | None = None
    jitter: bool | None = None
    seed: int | None = None
    settings: Sequence[str] = ()  # as for --set
    versus: Sequence[Any] = ()  # names or, from Python, policies
    versus_from: Any = None

    def applied_to(self, setup: Setup) -> Setup:
        """Another mission brings its own opponents. `versus` brings the pit, if it has nobody to play."""
        name = PIT if self.mission is None and self.versus and not _has_other_agents(setup) else self.mission
        if name is not None and (mission := find_mission(name)) != setup.mission:
            armed = setup.armed and not _has_other_agents(replace(setup, mission=mission))
            setup = replace(setup, mission=mission, mobs=None, count=None, armed=armed, versus=())
        given = {
            "mobs": ",".join(self.mob) if isinstance(self.mob, list) else self.mob,
            "count": self.count,
            "armed": self.armed,
            "rules": self.rules,
            "jitter": self.jitter,
        }
        wanted = replace(setup, **{key: value for key, value in given.items() if value is not None})
        if self.armed is False and not setup.armed and any(wanted.scenario().armed_lineups):
            raise GladiatorError(
                f"The TOML file of {setup.mission.name} arms its mobs, and --no-armed only takes back "
                "--armed. Leave it out, or change armed in a copy of the mission."
            )
        return wanted


def _has_other_agents(setup: Setup) -> bool:
    from gladiator_engine.missions.mission import read_mission

    return bool(read_mission(setup.mission.xml, setup.mission.name).stage.others)
