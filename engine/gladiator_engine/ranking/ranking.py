"""Has a pool play every entry's fights, and collects their scores."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from gladiator_engine.ranking.entries import Entry
from gladiator_engine.ranking.jobs import Job, Limits, Played
from gladiator_engine.ranking.terms import Terms
from gladiator_engine.sweeps.pools import Pool

_POLL_SECONDS = 0.1


class Ranking:
    def __init__(self, entries: Sequence[Entry], terms: Terms, limits: Limits) -> None:
        self.entries, self.terms, self._limits = entries, terms, limits
        self.errors = {entry.name: entry.error for entry in entries if entry.error}
        self.played: dict[tuple[str, int, int], Played] = {}  # by the entry's name, the seed and the mission
        self.stopping = False
        # The entries take turns, so that one that hangs is found out before it holds every core.
        self._waiting = deque(product(range(terms.seeds), range(len(terms.setups)), entries))
        self._running, self.jobs = 0, len(self._waiting)

    @property
    def jobs_done(self) -> int:
        return self.jobs - len(self._waiting) - self._running

    def stop(self) -> None:
        """Safe in a signal handler."""
        self.stopping = True

    def run(self, pool: Pool, report: Callable[[], None] = lambda: None) -> None:
        """Until it is done or stopped. `report` is called several times a second."""
        while (self._waiting or self._running) and not self.stopping:
            while self._waiting and self._running < pool.size:
                index, mission, entry = self._waiting.popleft()
                if entry.name not in self.errors:
                    one = replace(entry, policies=entry.policies[mission : mission + 1])
                    pool.submit(Job(one, self.terms, mission, index, self._limits))
                    self._running += 1
            for job, played in pool.finished(_POLL_SECONDS) if self._running else ():
                self._running -= 1
                if played.error:
                    self.errors.setdefault(job.entry.name, played.error)
                else:
                    self.played[job.entry.name, job.index, job.mission] = played
            report()
