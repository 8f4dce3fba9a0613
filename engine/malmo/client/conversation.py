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

from engine.errors import GladiatorError
from engine.malmo import wire
from engine.malmo.client.link import Event, Link
from engine.malmo.client.sight import Sight

T = TypeVar("T")
Waiting = Generator[None, None, T]

MOST_MISSED_TICKS = 200
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    warning: float = 5.0  # until silence or a busy game is shown as a problem
    silence: float = 30.0  # until a silent fight is broken off
    loading: float = 300.0  # for a world to be built
    ending: float = 1.0  # for the last messages of a mission
    busy: float = 300.0  # until a busy game is given up on
    retry: float = 2.0


class Setback(Exception):
    """Something that a later try may get past."""


class Conversation:
    def __init__(self, link: Link) -> None:
        self.link, self.patience = link, Patience()
        self.problem: str | None = None  # what is wrong, until observations come again
        self.engaged = False  # a mission has been asked for, and cannot be left waiting
        self.running = False
        self._has_run = False
        self._events: deque[Event] = deque()
        self._ending: str | None = None  # the mission's status and quit text, once the game has ended it
        self._closed = False  # no more observations will come

    def start(self, mission: Callable[[], Element]) -> Waiting[None]:
        patience, asked = self.patience, time.monotonic()
        while True:
            self.engaged = True
            self._events.clear()
            self._ending, self._closed = None, False
            self.link.start(mission())
            reply = yield from self._expect(patience.loading, "does not answer")
            if reply.kind == "refused":
                raise GladiatorError(self._about(f"refused the mission: {reply.text[:1000]}"))
            if reply.kind == "accepted":
                break
            self.engaged = False
            if (waited := time.monotonic() - asked) > patience.busy:
                raise GladiatorError(
                    self._about(f"has been busy for {patience.busy:g} s. End its mission, or restart it.")
                )
            if waited > patience.warning:
                self.problem = self._about(
                    f"is busy with another mission. Waiting up to {patience.busy:g} s."
                )
            yield from _rest(min(patience.retry, _POLL_SECONDS + waited / 4))
        yield from self._await_world()
        self.running = self._has_run = True

    def observe(self, sight: Sight) -> Waiting[int]:
        """Read on to the next whole observation, and return how many ticks that took."""
        passed, heard = 0, time.monotonic()
        while passed < MOST_MISSED_TICKS:
            event: Event | None = None
            if self._ending is None and not self._closed:
                event = yield from self._expect(self.patience.silence, "has gone silent", since=heard)
            elif self._ending is None or not self._closed:  # the two travel apart, in either order
                event = yield from self._wait(self.patience.ending)
            if event is None:
                if sight.seen.life <= 0 or not (self._ending or "").startswith(wire.PLAYER_DIED):
                    raise Setback(f"broke off the fight ({(self._ending or 'the connection closed')[:200]})")
                sight.seen.life = 0.0  # no observation has shown the death
                return passed + 1
            if event.kind == "observation":
                passed, heard = passed + 1, time.monotonic()
                if sight.read(event.text):
                    self.problem = None
                    return passed
        raise Setback(f"sends observations that cannot be read ({sight.fault[:200]})")

    def see_out(self) -> Waiting[bool]:
        """After `quit`. Returns whether the game ended the mission in time."""
        deadline = time.monotonic() + self.patience.ending
        with suppress(Setback):
            while self._ending is None and (yield from self._wait(deadline - time.monotonic())):
                pass
        if self._ending is None:
            self.hang_up()
        self.running = False
        return self._ending is not None

    def recover(self, setback: Setback) -> Waiting[None]:
        self.link.send(["quit"])
        self.hang_up()
        self.problem = self._about(f"{setback}. Trying again.")
        yield from _rest(self.patience.retry)

    def hang_up(self) -> None:
        self.link.drop()
        self._events.clear()
        self.engaged = self.running = False

    def _await_world(self) -> Waiting[None]:
        unheard = (
            f"took the mission, but has not called back to {self.link.where_we_listen()}. "
            "If it runs in a container or behind a firewall, use --listen and open those ports"
        )
        event: Event | None = yield from self._expect(self.patience.loading, unheard)
        deadline = time.monotonic() + self.patience.loading
        while event and time.monotonic() < deadline:
            if event.kind == "began":
                return
            if event.kind == "ended":
                complaint = f"could not start the mission ({event.text[:500]})"
                raise Setback(complaint) if self._has_run else GladiatorError(self._about(f"{complaint}."))
            event = yield from self._wait(deadline - time.monotonic())
        raise Setback("never finished building the world")

    def _expect(self, seconds: float, complaint: str, since: float | None = None) -> Waiting[Event]:
        start = since or time.monotonic()
        for limit in (min(seconds, self.patience.warning), seconds):
            if event := (yield from self._wait(start + limit - time.monotonic())):
                return event
            self.problem = self._about(f"{complaint}.")
        raise Setback(complaint)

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
        if event.kind == "ended":
            self._ending = event.text
        self._closed |= event.kind == "closed"
        return event

    def _about(self, text: str) -> str:
        return f"The game at {self.link.game.address} {text}"


def _rest(seconds: float) -> Waiting[None]:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        time.sleep(_POLL_SECONDS)
