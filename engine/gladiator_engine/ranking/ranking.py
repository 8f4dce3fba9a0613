"""Has a pool play every entry's fights, and collects their scores."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from gladiator_engine.errors import GladiatorError
from gladiator_engine.ranking.entries import Entry
from gladiator_engine.ranking.jobs import Job, Limits, Played
from gladiator_engine.ranking.pairings import Pairing
from gladiator_engine.ranking.terms import MOST_FIGHTS, Terms
from gladiator_engine.sweeps.pools import Pool

MOST_PLAYERS = 100  # in a round robin
_POLL_SECONDS = 0.1


class Ranking:
    def __init__(self, entries: Sequence[Entry], terms: Terms, limits: Limits) -> None:
        self.entries, self.terms, self._limits = entries, terms, limits
        self.errors = {entry.name: entry.error for entry in entries if entry.error}
        self.played: dict[tuple[str, int, int], Played] = {}  # by the entry's name, the seed and the mission
        self.pairings: dict[tuple[str, str, int], Played] = {}  # by both names, and the seed
        self.stopping = False
        self.jobs_done, self.jobs = 0, terms.seeds * len(terms.setups) * len(entries)
        if terms.round_robin:
            if not 2 <= len(entries) <= MOST_PLAYERS:
                raise GladiatorError(f"A round robin takes from 2 to {MOST_PLAYERS} entries.")
            if terms.fights * terms.seeds * (len(entries) - 1) > MOST_FIGHTS:
                raise GladiatorError(f"An entry may play {MOST_FIGHTS:,} fights in all. Lower --fights.")
            self.jobs += terms.seeds * math.comb(len(entries), 2)

    @property
    def ranked(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.name not in self.errors]

    def stop(self) -> None:
        """Safe in a signal handler."""
        self.stopping = True

    def run(self, pool: Pool, report: Callable[[], None] = lambda: None) -> None:
        """Until it is done or stopped. `report` is called several times a second."""
        self._play(self._jobs(), pool, report)
        if self.terms.round_robin:
            self._play(self._pairings(), pool, report)

    def _jobs(self) -> Iterator[Job]:
        """The entries take turns, so that one that hangs is found out before it holds every core."""
        terms = self.terms
        for index, mission, entry in product(range(terms.seeds), range(len(terms.setups)), self.entries):
            if entry.name in self.errors:
                self.jobs_done += 1
            else:
                one = replace(entry, policies=entry.policies[mission : mission + 1])
                yield Job(one, terms, mission, index, self._limits)

    def _pairings(self) -> Iterator[Pairing]:
        def side(entry: Entry, index: int) -> Job:
            ready = self.played[entry.name, index, 0].policy
            assert ready
            return Job(replace(entry, policies=(ready,)), self.terms, 0, index, self._limits)

        pairs = combinations(sorted(self.entries, key=lambda entry: entry.name), 2)
        for index, (first, second) in product(range(self.terms.seeds), pairs):
            if first.name in self.errors or second.name in self.errors:
                self.jobs_done += 1
            else:
                yield Pairing((side(first, index), side(second, index)))

    def _play(self, jobs: Iterator[Job | Pairing], pool: Pool, report: Callable[[], None]) -> None:
        running = 0
        while not self.stopping:
            while running < pool.size and (job := next(jobs, None)):
                pool.submit(job)
                running += 1
            if not running:
                return
            for job, played in pool.finished(_POLL_SECONDS):
                running, self.jobs_done = running - 1, self.jobs_done + 1
                self._keep(job, played)
            report()

    def _keep(self, job: Job | Pairing, played: Played) -> None:
        sides = job.sides if isinstance(job, Pairing) else (job,)
        if played.error:
            for name in played.blamed or [side.entry.name for side in sides]:
                self.errors.setdefault(name, played.error)
        elif isinstance(job, Pairing):
            self.pairings[sides[0].entry.name, sides[-1].entry.name, sides[0].index] = played
        else:
            self.played[job.entry.name, job.index, job.mission] = played
