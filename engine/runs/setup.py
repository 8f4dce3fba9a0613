"""A mission and its options, as policies and runs store them."""

from typing import TYPE_CHECKING

from msgspec import Struct

from engine.missions.files import MissionFiles

if TYPE_CHECKING:
    from engine.fights.scenario import Scenario


class Setup(Struct, frozen=True):
    mission: MissionFiles
    rules: str
    mobs: str | None = None  # the text of --mob; by default, the mission's own opponents
    count: int | None = None
    armed: bool = False
    jitter: bool = False

    def scenario(self) -> "Scenario":
        from engine.missions.scenarios import build_scenario  # needs NumPy, which listing runs does not

        return build_scenario(
            self.mission,
            rules=self.rules,
            mobs=self.mobs,
            count=self.count,
            armed=self.armed,
            jitter=self.jitter,
        )
