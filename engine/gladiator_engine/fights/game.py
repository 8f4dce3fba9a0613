"""What a series asks of the place where its fights happen: the simulator, or Minecraft."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.records import Array
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import BuiltRoom, Frame
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.step import Match
from gladiator_engine.game.observation import Observation


class Game(ABC):
    scenario: Scenario
    seen: Observation  # the latest
    role = 0  # whose observation that is
    room: BuiltRoom | None = None  # of a varied fight, in a game that has no world to look at
    broken_off = 0  # fights that the game cut short, which have no result

    @property
    def engaged(self) -> bool:
        """Whether it runs by itself just now, so that `play` must be called again at once."""
        return False

    @abstractmethod
    def prepare(self, progress: Progress) -> None:
        """Get ready now instead of at the first `play`. `progress` may raise to give up."""

    @abstractmethod
    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        """Play the array's one match, as `step.py` lays down, until a limit or until it waits for its agent.

        It may return sooner. Returns how many fights ended, whose results are then in `match.results`.
        """

    def as_seen_by(self, role: int) -> "Game":
        """To look at, not to play."""
        raise GladiatorError("A mission with several agents can be fought only in the simulator.")

    def take_roles(self, matches: Sequence[Array[Match]]) -> None:  # noqa: B027
        """One match for each player. `play` then plays them all, as `roles.py` lays down."""

    def check(self, scenario: Scenario) -> None:  # noqa: B027
        """Raise GladiatorError if the game cannot bring on those opponents."""

    def set_scenario(self, scenario: Scenario) -> None:
        """Between fights, take on other opponents."""
        self.scenario = scenario

    def with_detail(self, frame: Frame) -> Frame:
        """With whatever the game knows beyond the observation."""
        return frame

    def close(self) -> None:  # noqa: B027
        pass
