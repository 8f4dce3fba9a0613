"""The latest decisions of the fight on the screen, including those made between two of its frames."""

from collections.abc import Callable

from gladiator_engine.agents.explaining import decision_at
from gladiator_engine.fights.frames import Decision, Frame
from gladiator_engine.fights.series import Series

LISTED = 60

Decisions = tuple[Decision, ...]  # the latest first


def decisions_up_to(frame: Frame, known: Decisions, look_up: Callable[[int], Decision | None]) -> Decisions:
    """`known` are of the same fight, and save looking them up again."""
    if not (last := frame.decision):
        return ()
    if known and known[0].number == last.number:
        return known
    by_number = {decision.number: decision for decision in known}
    numbers = range(last.number - 1, max(0, last.number - LISTED), -1)
    return (last, *filter(None, (by_number.get(number) or look_up(number) for number in numbers)))


class LiveDecisions:
    def __init__(self) -> None:
        self._series: Series | None = None
        self._frame: Frame | None = None
        self._known: Decisions = ()

    def up_to(self, frame: Frame | None, series: Series) -> Decisions:
        """A frame that is new must be the latest of the series."""
        if frame is not (before := self._frame):
            same_fight = frame and before and frame.fight == before.fight and frame.tick >= before.tick
            known, first = (
                self._known if same_fight and series is self._series else (),
                series.fighter.first_step,
            )

            def look_up(number: int) -> Decision:
                return decision_at(series.agent.policy, series.fighter, first + number - 1, number)

            self._series, self._frame = series, frame
            self._known = decisions_up_to(frame, known, look_up) if frame else ()
        return self._known
