"""Fights in Minecraft, or in anything else that answers on a Malmo port. Each fight is one mission."""

import time
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.bots.policy import Policy
from engine.compiled.cache import Progress
from engine.compiled.records import raw
from engine.errors import GladiatorError
from engine.fights.results import Result, Results, no_results
from engine.fights.scenario import Scenario
from engine.fights.series import UNLIMITED, Series
from engine.game.observation import Observation
from engine.game.species import mob_kind
from engine.malmo.addresses import Game
from engine.malmo.client.answering import answer
from engine.malmo.client.briefing import briefing
from engine.malmo.client.direct import DirectLink
from engine.malmo.client.link import Event
from engine.malmo.client.official import OfficialLink
from engine.malmo.client.orders import CLEAN_START, CLEAR_MOBS, commands_for, summon
from engine.malmo.client.sight import Sight
from engine.missions.files import MissionFiles
from engine.missions.mission import MS_PER_TICK, read_mission
from engine.missions.support import redraws_itself

T = TypeVar("T")
Waiting = Generator[None, None, T]  # yields whenever `advance` may return

_SLICE_SECONDS = 0.025
_POLL_SECONDS = 0.02
_SLOWEST_MS = 1000  # Malmo counts whole ticks a second
_MOST_MISSED_TICKS = 200
_WOLF = mob_kind("wolf")
_WRECKERS = {mob_kind(name) for name in ("creeper", "ghast", "blaze", "silverfish")}


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    warning: float = 5.0  # until silence or a busy game is shown as a problem
    silence: float = 30.0  # until a silent fight is broken off
    loading: float = 300.0  # for a world to be built
    ending: float = 1.0  # for the last messages of a mission
    retry: float = 2.0


class Setback(Exception):
    """Something that a later try may get past."""


class MalmoSeries(Series):
    patience = Patience()

    def __init__(
        self,
        scenario: Scenario,
        policy: Policy,
        seed: int,
        *,
        game: Game,
        mission: MissionFiles,
        **options: Any,
    ) -> None:
        super().__init__(scenario, policy, seed, **options)
        self.speed = 1.0  # a multiple of real time, from the next fight on
        self.status = ""  # what is being waited for, between fights
        self.problem: str | None = None  # what is wrong, until a fight is under way again
        self._name = f"The game at {game.address}"
        self.link = OfficialLink(game) if game.python else DirectLink(game)
        self._mission = read_mission(mission.xml, mission.name)
        self._redraws = redraws_itself(self._mission)
        self._seen, self._result = Observation.new(), Result.many(1)
        self._events: deque[Event] = deque()
        self._opened = self._engaged = self._running = self._has_fought = False
        self._new_world = True
        self._play = self._fight_for_ever()

    def prepare(self, progress: Progress) -> None:
        if not self._opened:
            self.link.open()
            self._opened = True
        answer.prepare(progress)

    def advance(
        self, *, ticks: int = UNLIMITED, decisions: int = UNLIMITED, fights: int = UNLIMITED
    ) -> Results:
        """Follow the game for a moment. It waits for nobody, so call this again at once while `in_fight`."""
        self.prepare(lambda share: None)
        done, deadline = self.fights_done, time.monotonic() + _SLICE_SECONDS
        while fights > 0 and time.monotonic() < deadline:
            was_engaged, tick = self._engaged, self._seen.tick
            next(self._play)
            if self.fights_done > done:
                results: Results = raw(self._result).copy()
                return results
            ticks -= max(0, int(self._seen.tick - tick))
            if ticks <= 0 or (was_engaged and not self._engaged):
                break
        return no_results()

    @property
    def seen(self) -> Observation:
        return self._seen

    @property
    def in_fight(self) -> bool:
        """From the request for a mission on, since that cannot be left waiting either."""
        return self._engaged

    def set_opponents(self, scenario: Scenario) -> None:
        if scenario.armed and any(mob.kind == _WOLF for lineup in scenario.lineups for mob in lineup):
            raise GladiatorError(
                "No Minecraft command makes a wolf hostile. Leave it out of --mob, or drop --armed."
            )
        super().set_opponents(scenario)

    def close(self) -> None:
        if self._running:
            self.link.send([CLEAR_MOBS, "quit"])
            for _ in self._see_out():
                pass
        self._break_off()

    def _fight_for_ever(self) -> Iterator[None]:
        while True:
            try:
                yield from self._start_mission()
                yield from self._fight()
                yield from self._see_out()
            except Setback as setback:
                self.link.send(["quit"])
                self._break_off()
                self.status, self.problem = "Trying again", f"{self._name} {setback}. Trying again."
                yield from _rest(self.patience.retry)

    def _break_off(self) -> None:
        self.link.drop()
        self._events.clear()
        if self._engaged:
            self._seen.tick = 0
        self.fighter.in_fight = self._engaged = self._running = False
        self._new_world = True

    def _start_mission(self) -> Waiting[None]:
        patience, asked = self.patience, time.monotonic()
        self.status = "Starting a mission"
        while True:
            ms_per_tick = min(_SLOWEST_MS, max(1, round(MS_PER_TICK / self.speed)))
            time_limit, self._engaged, self._seen.tick = self.scenario.time_limit, True, 0
            self._events.clear()
            self.link.start(
                briefing(
                    self._mission,
                    time_limit=time_limit,
                    ms_per_tick=ms_per_tick,
                    new_world=self._new_world,
                    mend=not self._redraws,
                )
            )
            reply = yield from self._expect(patience.loading, "does not answer")
            if reply.kind == "refused":
                self._break_off()
                raise GladiatorError(f"{self._name} refused the mission: {reply.text[:1000]}")
            if reply.kind == "accepted":
                break
            self._engaged = False
            if (waited := time.monotonic() - asked) > patience.warning:
                self.problem = f"{self._name} is busy with another mission. Waiting for it."
            yield from _rest(min(patience.retry, _POLL_SECONDS + waited / 4))

        self.status = "Waiting for the world"
        unheard = (
            f"took the mission, but has not called back to {self.link.where_we_listen()}. "
            "If it runs in a container or behind a firewall, use --listen and open those ports"
        )
        event = yield from self._expect(patience.loading, unheard)
        deadline = time.monotonic() + patience.loading
        while event.kind != "began":
            if event.kind == "ended":
                if self._has_fought:
                    raise Setback(f"could not start the mission ({event.text[:200]})")
                self._break_off()
                raise GladiatorError(f"{self._name} could not start the mission: {event.text[:1000]}")
            if (later := (yield from self._wait(deadline - time.monotonic()))) is None:
                raise Setback("never finished building the world")
            event = later
        self._running = True

    def _fight(self) -> Waiting[None]:
        fighter, seen, sight = self.fighter, self._seen, Sight(self._seen)
        self.status = "Bringing on the opponents"
        yield from self._observe(sight)
        self._answer()
        fighter.controls.slot = 0
        opening = [fighter.referee.opening[index] for index in range(fighter.referee.card.count)]
        self._new_world = not self._redraws and any(spawn.kind in _WRECKERS for spawn in opening)
        self.link.send([*CLEAN_START, *(command for spawn in opening for command in summon(spawn))])
        for _ in range(_MOST_MISSED_TICKS):
            yield from self._observe(sight)
            if sight.mob_count >= len(opening):
                break
        else:
            raise Setback("did not summon the opponents")
        self.status, self.problem, self._has_fought, passed = "", None, True, 1
        while True:
            seen.tick += passed
            self._answer()
            if not fighter.in_fight:
                break
            if fighter.controls.sent:
                self.link.send(commands_for(fighter.controls))
            yield
            passed = yield from self._observe(sight)
            self.problem = None
        self.link.send([CLEAR_MOBS, "quit"])
        self._engaged = False
        yield

    def _answer(self) -> None:
        answer(self.fighter, self._seen, self.cards, raw(self.policy.cells), self.steps, self._result[0])

    def _observe(self, sight: Sight) -> Waiting[int]:
        """Read on to the next whole observation, and return how many ticks that took."""
        passed, heard, ending = 0, time.monotonic(), None
        while passed < _MOST_MISSED_TICKS:
            if ending is None:
                event = yield from self._expect(self.patience.silence, "has gone silent", since=heard)
            elif (last := (yield from self._wait(self.patience.ending))) is None:
                raise Setback(f"broke off the fight ({ending[:200]})")
            else:
                event = last
            if event.kind == "observation":
                passed, heard = passed + 1, time.monotonic()
                if sight.read(event.text):
                    if ending:  # the last observations travel apart from the news of the end
                        self._events.append(Event("ended", ending))
                    return passed
            elif event.kind in ("ended", "closed"):
                ending = event.text or ending or "the connection closed"
        raise Setback(f"sends observations that cannot be read ({sight.fault[:200]})")

    def _see_out(self) -> Waiting[None]:
        self.status, deadline = "Ending the mission", time.monotonic() + self.patience.ending
        try:
            while event := (yield from self._wait(deadline - time.monotonic())):
                if event.kind == "ended":
                    self._running = False
                    return
        except Setback:
            pass
        self._break_off()

    def _expect(self, seconds: float, complaint: str, since: float | None = None) -> Waiting[Event]:
        start = since or time.monotonic()
        event = yield from self._wait(start + min(seconds, self.patience.warning) - time.monotonic())
        if event is None:
            self.problem = f"{self._name} {complaint}."
            event = yield from self._wait(start + seconds - time.monotonic())
        if event is None:
            raise Setback(complaint)
        return event

    def _wait(self, seconds: float) -> Waiting[Event | None]:
        deadline = time.monotonic() + seconds
        while not self._events:
            yield
            self._events.extend(self.link.poll(_POLL_SECONDS))
            if not self._events and time.monotonic() >= deadline:
                return None
        event = self._events.popleft()
        if event.kind == "lost":
            raise Setback(f"is out of reach ({event.text})")
        return event


def _rest(seconds: float) -> Waiting[None]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        time.sleep(_POLL_SECONDS)
