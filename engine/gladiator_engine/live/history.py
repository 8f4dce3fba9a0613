"""Every fight of a run, boiled down to a fixed size: what curves and statistics are drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.fights.results import Results, no_results
from gladiator_engine.game.outcomes import DEATH, OUTCOMES, WIN
from gladiator_engine.game.rules import CAUSES
from gladiator_engine.runs import spans

WIN_TICKS = "win_ticks"  # the time to kill, which only a win has
MEASURES = ("wins", "kills", "reward", "health", WIN_TICKS, "ticks", "decisions", "epsilon")
BUCKETS = 1024
KEPT_FIGHTS = 6000

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class RunHistory:
    """Fights fall into buckets by their number. When the buckets run out, each pair becomes one."""

    mob_keys: tuple[str, ...]
    last_fight: int
    bucket_width: int
    earliest: Results  # the first KEPT_FIGHTS, one by one
    latest: Results  # the last, likewise
    counts: Floats  # [measure, mob, bucket], as are the next three: the fights that have that measure
    totals: Floats
    least: Floats
    most: Floats
    outcomes: Floats  # [mob, outcome]
    killed_by: Floats  # [mob, cause], as is the next
    damage_by: Floats

    @classmethod
    def empty(cls) -> Self:
        by_measure = [np.zeros((len(MEASURES), 0, BUCKETS))] * 4
        by_mob = [np.zeros((0, kinds)) for kinds in (len(OUTCOMES), len(CAUSES), len(CAUSES))]
        return cls((), 0, 1, no_results(), no_results(), *by_measure, *by_mob)

    def plus(self, parts: Iterable[NDArray[Any]], mob_keys: Sequence[str]) -> "RunHistory":
        """With later fights added: results, or the spans that stand for the middle of a long log."""
        history = self
        for part in parts:
            history = history._plus(part, mob_keys)
        return history

    def _plus(self, part: NDArray[Any], mob_keys: Sequence[str]) -> "RunHistory":
        if not len(part):
            return self
        if part.dtype == spans.FightSpan.dtype:
            grown = self._with_room(mob_keys, int(part["last"].max()))
            grown._add_spans(part)
            return replace(grown, latest=no_results())
        grown = self._with_room(mob_keys, int(part["fight"][-1]))
        grown._add_results(part)
        if len(self.earliest) == self.last_fight < KEPT_FIGHTS:
            grown = replace(grown, earliest=spans.joined([self.earliest, part[:KEPT_FIGHTS]])[:KEPT_FIGHTS])
        return replace(grown, latest=spans.joined([self.latest, part[-KEPT_FIGHTS:]])[-KEPT_FIGHTS:])

    def _with_room(self, mob_keys: Sequence[str], last_fight: int) -> "RunHistory":
        """A copy that may be added to."""
        merged = 1
        while last_fight > BUCKETS * self.bucket_width * merged:
            merged *= 2

        def grown(old: Floats, blank: float = 0.0, merge: np.ufunc | None = None) -> Floats:
            new = np.full((*old.shape[:-2], len(mob_keys), old.shape[-1]), blank, np.float64)
            if merge and merged > 1:
                old = merge.reduceat(old, np.arange(0, BUCKETS, merged), axis=-1)
            new[..., : old.shape[-2], : old.shape[-1]] = old
            return new

        return RunHistory(
            tuple(mob_keys),
            last_fight,
            self.bucket_width * merged,
            self.earliest,
            self.latest,
            grown(self.counts, 0, np.add),
            grown(self.totals, 0, np.add),
            grown(self.least, np.inf, np.minimum),
            grown(self.most, -np.inf, np.maximum),
            grown(self.outcomes),
            grown(self.killed_by),
            grown(self.damage_by),
        )

    def _add_results(self, results: Results) -> None:
        mob, dead = results["mob"].astype(np.intp), results["outcome"] == DEATH
        places = mob * BUCKETS + (results["fight"] - 1) // self.bucket_width
        for index, measure in enumerate(MEASURES):
            which, values = measured(results, measure)
            self._add_measure(index, places[which], 1.0, values, values, values)
        np.add.at(self.outcomes.reshape(-1), mob * len(OUTCOMES) + results["outcome"], 1.0)
        known = dead & (results["killed_by"] < len(CAUSES))
        np.add.at(self.killed_by, (mob[known], results["killed_by"][known]), 1.0)
        for cause in range(len(CAUSES)):
            self.damage_by[:, cause] += np.bincount(mob, results["damage_by"][:, cause], len(self.mob_keys))

    def _add_spans(self, part: NDArray[Any]) -> None:
        places = part["mob"] * BUCKETS + ((part["first"] + part["last"]) // 2 - 1) // self.bucket_width
        for index, measure in enumerate(MEASURES):
            if measure == WIN_TICKS:  # a span does not keep the quickest and slowest win
                won = part["timed_wins"] > 0
                wins, ticks = part["timed_wins"][won], part["win_ticks"][won]
                self._add_measure(index, places[won], wins, ticks, ticks / wins, ticks / wins)
            elif measure == "wins":
                wins, fights = part["outcomes"][:, WIN], part["fights"]
                self._add_measure(index, places, fights, wins, wins // fights, np.minimum(wins, 1))
            else:
                columns = (
                    part[kind][:, spans.MEASURES.index(measure)] for kind in ("totals", "least", "most")
                )
                self._add_measure(index, places, part["fights"], *columns)
        for name in ("outcomes", "killed_by", "damage_by"):
            np.add.at(getattr(self, name), part["mob"], part[name])

    def _add_measure(
        self,
        index: int,
        places: NDArray[np.intp],
        counts: Floats | float,
        totals: Floats,
        least: Floats,
        most: Floats,
    ) -> None:
        np.add.at(self.counts[index].reshape(-1), places, counts)
        np.add.at(self.totals[index].reshape(-1), places, totals)
        np.minimum.at(self.least[index].reshape(-1), places, least)
        np.maximum.at(self.most[index].reshape(-1), places, most)

    def latest_of(self, mob: str | None, count: int) -> Results:
        """The last `count` fights against one mob, or against any, as far as they are kept."""
        if mob is None:
            return self.latest[-count:]
        index = self.mob_keys.index(mob) if mob in self.mob_keys else -1
        return self.latest[np.flatnonzero(self.latest["mob"] == index)[-count:]]


def measured(results: Results, measure: str) -> tuple[slice | NDArray[np.bool_], Floats]:
    """Which of these fights have the measure, and its values in them."""
    if measure == WIN_TICKS:
        won = results["outcome"] == WIN
        return won, results["ticks"][won].astype(np.float64)
    values = results["outcome"] == WIN if measure == "wins" else results[measure]
    return slice(None), values.astype(np.float64)
