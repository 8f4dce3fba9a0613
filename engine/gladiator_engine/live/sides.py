"""Another player's part in the fight on the screen."""

from dataclasses import dataclass

from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.series import Series
from gladiator_engine.live.decisions import Decisions, LiveDecisions


@dataclass(frozen=True)
class Side:
    name: str  # as --versus has it
    role: int
    policy: Policy
    frame: Frame | None
    decisions: Decisions


class Sides:
    def __init__(self) -> None:
        self.shown = 0  # the role that the panels are to show
        self._decisions = LiveDecisions()
        self._own_frame: Frame | None = None
        self._other: Side | None = None

    def switch(self, series: Series) -> None:
        if not series.others:
            raise GladiatorError("There is no other player here. Add one with --versus.")
        self.shown = (self.shown + 1) % (len(series.others) + 1)

    def other(self, own_frame: Frame | None, series: Series, names: tuple[str, ...]) -> Side | None:
        """The one that is shown, or else the first. A frame that is new must be the latest of the series."""
        role = max(1, self.shown)
        if series.others and (
            not self._other or self._other.role != role or own_frame is not self._own_frame
        ):
            side, self._own_frame = series.others[role - 1], own_frame
            frame, name = own_frame and side.frame(), names[(role - 1) % len(names)] if names else "self"
            self._other = Side(name, role, side.agent.policy, frame, self._decisions.up_to(frame, side))
        return self._other
