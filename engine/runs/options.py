"""What a user may ask of any series of fights, in the command line's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from engine.missions.files import find_mission
from engine.runs.setup import Setup


@dataclass(frozen=True, kw_only=True)
class Options:
    """What is left at None comes from the bot, the policy or the run."""

    mission: str | None = None
    mob: str | None = None
    count: int | None = None
    armed: bool | None = None
    rules: str | None = None
    jitter: bool | None = None
    seed: int | None = None
    settings: Sequence[str] = ()  # as for --set

    def applied_to(self, setup: Setup) -> Setup:
        """Another mission brings its own opponents."""
        if self.mission is not None and (mission := find_mission(self.mission)) != setup.mission:
            setup = replace(setup, mission=mission, mobs=None, count=None)
        given = {
            "mobs": self.mob,
            "count": self.count,
            "armed": self.armed,
            "rules": self.rules,
            "jitter": self.jitter,
        }
        return replace(setup, **{key: value for key, value in given.items() if value is not None})
