"""Plays a series up to a budget of ticks, or a number of fights."""

from collections.abc import Iterator
from typing import Protocol

from gladiator_engine.fights.results import Results
from gladiator_engine.fights.series import UNLIMITED, Series
from gladiator_engine.runs.pool import FIRST_RATING, SelfPlayPool
from gladiator_engine.runs.selfplay import SelfPlay
from gladiator_engine.runs.setup import Setup

WATCHED_TICKS = 1000


class Timer(Protocol):
    """Ends a process whose entry hangs."""

    def restart(self) -> None: ...

    def stop(self) -> None: ...


class _UnratedSelfPlay(SelfPlay):
    def _rating(self) -> float:
        """Rating the selves would take fights outside the budget, and outside the timer's count."""
        return FIRST_RATING


def play_until(
    series: Series,
    setup: Setup,
    timer: Timer | None,
    *,
    ticks: int = UNLIMITED,
    fights: int = UNLIMITED,
    self_play: bool = False,
) -> Iterator[Results]:
    """Yields the fights that end. It stops at the first of the limits, even in the middle of a fight."""
    selves = self_play and _UnratedSelfPlay(series, series.others, SelfPlayPool({}))
    ended = spent = reported = 0
    while spent < ticks and series.fights_done < fights:
        rows = series.advance(
            ticks=min(ticks - spent, WATCHED_TICKS if timer else UNLIMITED),
            fights=min(fights - series.fights_done, selves.prepare(setup) if selves else UNLIMITED),
        )
        if len(rows):
            ended += int(rows["ticks"].sum())
            yield rows
        spent = ended + (int(series.game.seen.tick) if series.in_fight else 0)
        if timer and spent - reported >= WATCHED_TICKS:
            timer.restart()
            reported = spent
