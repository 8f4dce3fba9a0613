"""Starting, following and ending missions with a game that may be slow, busy or gone.

Each step is a generator that yields while it waits, so that whoever drives it stays responsive.
"""

import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar
from xml.etree.ElementTree import Element

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.client.link import Event, Link
from gladiator_engine.malmo.client.observations import ObservationReader

T = TypeVar("T")
Waiting = Generator[None, None, T]

MOST_MISSED_TICKS = 200
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    warning: float = 5.0  # until silence or a busy game is shown as a problem
    silence: float = 30.0  # until a silent fight is broken off
    loading: float = 300.0  # for a world to be built
    ending: float = 1.0  # for the last messages of a mission
    busy: float = 300.0  # until a busy game is given up on
    retry: float = 2.0


class Interruption(Exception):
    """Something that a later try may get past."""


class MalmoClient:
    def __init__(self, link: Link) -> None:
        self.link, self.timeouts = link, Timeouts()
        self.problem: str | None = None  # what is wrong, until observations come again
        self.requested = False  # a mission has been asked for, and cannot be left waiting
        self.running = False
        self._has_run = False
        self._events: deque[Event] = deque()
        self._ending: str | None = None  # the mission's status and quit text, once the game has ended it
        self._closed = False  # no more observations will come

    def request(self, mission: Callable[[], Element]) -> Waiting[None]:
        """Until the game has accepted it. `await_world` comes next."""
        timeouts, asked = self.timeouts, time.monotonic()
        which = "or one of the others " if self.link.pool and not self.link.game.role else ""
        while True:
            self.requested = True
            self._events.clear()
            self._ending, self._closed = None, False
            self.link.start(mission())
            reply = yield from self._expect(timeouts.loading, "does not answer")
            if reply.kind == "refused":
                raise GladiatorError(self._about(f"refused the mission: {reply.text[:1000]}"))
            if reply.kind == "accepted":
                break
            if reply.kind == "early":
                if time.monotonic() - asked > timeouts.loading:
                    raise Interruption("was never given a world to join")
                yield from _sleep(min(timeouts.retry, (time.monotonic() - asked) / 4))
                continue
            self.requested = False
            if (waited := time.monotonic() - asked) > timeouts.busy:
                raise GladiatorError(
                    self._about(
                        f"{which}has been busy for {timeouts.busy:g} s. End its mission, or restart it."
                    )
                )
            if waited > timeouts.warning:
                self.complain(f"{which}is busy with another mission. Waiting up to {timeouts.busy:g} s")
            yield from _sleep(min(timeouts.retry, _POLL_SECONDS + waited / 4))

    def observe(self, reader: ObservationReader) -> Waiting[int]:
        """Read on to the next whole observation, and return how many ticks that took."""
        passed, heard = 0, time.monotonic()
        while passed < MOST_MISSED_TICKS:
            event: Event | None = None
            if self._ending is None and not self._closed:
                event = yield from self._expect(self.timeouts.silence, "has gone silent", since=heard)
            elif self._ending is None or not self._closed:  # the two travel apart, in either order
                event = yield from self._wait(self.timeouts.ending)
            if event is None:
                if reader.seen.life <= 0 or not self.ended_in_death:
                    raise self.broken_off()
                reader.seen.life = 0.0  # no observation has shown the death
                return passed + 1
            if event.kind == "observation":
                passed, heard = passed + 1, time.monotonic()
                if reader.read(event.text):
                    self.problem = None
                    return passed
        raise Interruption(f"sends observations that cannot be read ({reader.fault[:200]})")

    def unread(self, seconds: float) -> int:
        """How many observations have come that `read_next` has not read, after waiting that long for news."""
        while events := self.link.poll(seconds):
            self._events.extend(events)
            seconds = 0
            if len(self._events) > MOST_MISSED_TICKS or events[-1].kind == "lost":
                break
        events = [self._take() for _ in range(len(self._events))]
        self._events.extend(event for event in events if event.kind == "observation")
        return len(self._events)

    def read_next(self, reader: ObservationReader) -> bool:
        """One must be `unread`. Returns whether it was whole."""
        if whole := reader.read(self._take().text):
            self.problem = None
        return whole

    @property
    def has_ended(self) -> bool:
        return self._ending is not None

    @property
    def ended_in_death(self) -> bool:
        return (self._ending or "").startswith(wire.PLAYER_DIED)

    def broken_off(self) -> Interruption:
        return Interruption(f"broke off the fight ({(self._ending or 'the connection closed')[:200]})")

    def complain(self, problem: str) -> None:
        self.problem = self._about(f"{problem}.")

    def await_end(self) -> Waiting[bool]:
        """After `quit`. Returns whether the game ended the mission in time."""
        deadline = time.monotonic() + self.timeouts.ending
        with suppress(Interruption):
            while self._ending is None and (yield from self._wait(deadline - time.monotonic())):
                pass
        if self._ending is None:
            self.disconnect()
        self.running = False
        return self._ending is not None

    def recover(self, interruption: Interruption) -> Waiting[None]:
        """After `disconnect`."""
        which = "or one of the others " if self.link.pool else ""
        self.complain(f"{which}{interruption}. Trying again")
        yield from _sleep(self.timeouts.retry)

    def disconnect(self) -> None:
        self.link.drop()
        self._events.clear()
        self.requested = self.running = False

    def await_world(self) -> Waiting[None]:
        unheard = (
            f"took the mission, but has not called back to {self.link.where_we_listen()}. "
            "If it runs in a container or behind a firewall, use --listen and open those ports"
        )
        event: Event | None = yield from self._expect(self.timeouts.loading, unheard)
        deadline = time.monotonic() + self.timeouts.loading
        while event and time.monotonic() < deadline:
            if event.kind == "began":
                self.running = self._has_run = True
                return
            if event.kind == "ended":
                problem = f"could not start the mission ({event.text[:500]})"
                raise Interruption(problem) if self._has_run else GladiatorError(self._about(f"{problem}."))
            event = yield from self._wait(deadline - time.monotonic())
        raise Interruption("never finished building the world")

    def _expect(self, seconds: float, problem: str, since: float | None = None) -> Waiting[Event]:
        start = since or time.monotonic()
        for limit in (min(seconds, self.timeouts.warning), seconds):
            if event := (yield from self._wait(start + limit - time.monotonic())):
                return event
            self.complain(problem)
        raise Interruption(problem)

    def _wait(self, seconds: float) -> Waiting[Event | None]:
        deadline = time.monotonic() + seconds
        while not self._events:
            yield
            self._events.extend(self.link.poll(_POLL_SECONDS))
            if not self._events and time.monotonic() >= deadline:
                return None
        return self._take()

    def _take(self) -> Event:
        event = self._events.popleft()
        if event.kind == "lost":
            raise Interruption(f"is out of reach ({event.text})")
        if event.kind == "ended":
            self._ending = event.text
        self._closed |= event.kind == "closed"
        return event

    def _about(self, text: str) -> str:
        return f"The game at {self.link.game.address} {text}"


def _sleep(seconds: float) -> Waiting[None]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        time.sleep(_POLL_SECONDS)
