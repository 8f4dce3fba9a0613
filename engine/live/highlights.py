"""The few fights that are kept for replay: the last death, the best, and the most recent."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.bots.definition import Bot
from engine.fights.results import DEATH, OUTCOMES, Results
from engine.live.reels import Reel

RECENT = 8


@dataclass(frozen=True, eq=False)
class Highlight:
    reason: str
    fight: int
    mob: str
    outcome: str
    kills: int
    health: float
    ticks: int
    bot: Bot
    reel: Reel


class Highlights:
    def __init__(self) -> None:
        self._death: Highlight | None = None
        self._best: Highlight | None = None
        self._best_score = -np.inf
        self._recent: deque[Highlight] = deque(maxlen=RECENT)

    def all(self) -> tuple[Highlight, ...]:
        return tuple(one for one in (self._death, self._best, *self._recent) if one)

    def pick_from(
        self, results: Results, mob_keys: list[str], bot: Bot, reel_of: Callable[[int], Reel | None]
    ) -> None:
        """Of a batch, only the last fight counts as recent."""

        def highlight(reason: str, index: int) -> Highlight | None:
            if (reel := reel_of(index)) is None:
                return None
            fight, mob, outcome, kills, health, ticks = (
                results[name][index].item()
                for name in ("fight", "mob", "outcome", "kills", "health", "ticks")
            )
            return Highlight(reason, fight, mob_keys[mob], OUTCOMES[outcome], kills, health, ticks, bot, reel)

        if last := highlight("recent", len(results) - 1):
            self._recent.appendleft(last)

        def kept(reason: str, index: int) -> Highlight | None:
            return (
                last and replace(last, reason=reason)
                if index == len(results) - 1
                else highlight(reason, index)
            )

        if len(deaths := np.flatnonzero(results["outcome"] == DEATH)):
            self._death = kept("last death", int(deaths[-1])) or self._death
        # The most kills, then the most health left, then the quickest.
        scores = (
            results["kills"] * 1e11 + np.round(results["health"] * 10.0) * np.float64(1e7) - results["ticks"]
        )
        index = int(scores.argmax())
        if scores[index] > self._best_score and (best := kept("best fight", index)):
            self._best, self._best_score = best, scores[index]
