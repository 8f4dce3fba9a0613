"""The virtual clock. It moves only when the script sleeps or polls, and it ticks missions as it goes.

Threads take turns: one runs until it waits, and then the one that is due first goes on. So what a script
sees depends on neither the machine nor its load. Times are whole nanoseconds.
"""

import math
import multiprocessing
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from types import FrameType
from typing import NamedTuple, Protocol

SECOND, MILLISECOND = 10**9, 10**6
_READING = 1000  # what a look at the clock takes, so that no two readings are equal
_SHORTEST_SLEEP = MILLISECOND // 10
_IDLE_POLL = 50 * MILLISECOND
# A script that polls at one place, or reads the clock, more often than this without a sleep is waiting.
_FREE_POLLS, _FREE_READINGS = 8, 200
_UNTRACED_POLLS = 2  # after a sleep, since most scripts poll no more often
# In real seconds: how long the others wait for a thread that stands at one place, and for one that computes.
_BLOCKED_SECONDS, _BUSY_SECONDS, _CHECK_SECONDS = 1.0, 10.0, 0.002
_IDLE_WORK = 0.25  # processor seconds. With more, a thread that stands at one place is in a long computation.
_LEFT_BEHIND = (
    "A thread was blocked, or busy for long, and the game went on without it. Such a run may not repeat "
    "exactly. Threads keep in step if they wait by sleep, join, Event or Queue."
)
_Place = tuple[int, ...]  # who polls, and from where: the whole chain of calls


class Ticking(Protocol):
    due: int
    length: int  # of a tick

    def tick(self, observed: bool) -> None:
        """`observed` is false if another tick follows before the script can look."""


class _Wait(NamedTuple):
    until: float  # infinite for no time limit
    ready: Callable[[], bool] | None = None


@dataclass
class _ThreadActivity:
    """What those that wait have seen of a running thread. Times are real."""

    since: float | None = None
    place: object = None
    there_since: float = 0.0
    worked: float = 0.0  # the processor time of the whole process by then
    awake: bool = True


class Clock:
    def __init__(self, note: Callable[[str], None]) -> None:
        self.now = 0
        self.epoch = int(time.time()) * SECOND  # whole seconds, so that differences always round alike
        self.missions: list[Ticking] = []
        self.interrupt: Callable[[], None] | None = None  # called at each wait, so that it may raise
        # For each thread that stands for one in another Python, the calls through which that one last polled.
        self.remote_places: dict[threading.Thread, list[int]] = {}
        self._note = note
        self._polls = self._readings = 0
        self._looping_at: _Place | None = None
        self._polled_at: Counter[_Place] = Counter()  # since the last wait
        self._blocking_places: set[object] = set()
        self.forget_threads()

    def forget_threads(self) -> None:
        """All but this one, as after a fork."""
        self.lock = threading.RLock()  # held while anything changes
        self._turns = threading.Condition(self.lock)
        self._running = {threading.current_thread(): _ThreadActivity()}
        self._waiting: dict[threading.Thread, _Wait] = {}  # the longest waiting first
        self._busy: set[threading.Thread] = set()  # passed over while they computed

    def read(self) -> int:
        self._readings += 1
        if self._readings > _FREE_READINGS:
            self.wait(self.now + MILLISECOND)
        else:
            self.now += _READING
        return self.now

    def poll(self, host: object = None, frame: FrameType | None = None) -> None:
        """In a loop that never sleeps each pass takes a tick, however many polls it holds."""
        self._polls += 1
        if self._polls <= _UNTRACED_POLLS:
            return
        calls = [id(host), *self.remote_places.get(threading.current_thread(), ())]
        while frame:
            calls.append(id(frame.f_code) + frame.f_lasti)
            frame = frame.f_back
        if (place := tuple(calls)) != self._looping_at:
            self._polled_at[place] += 1
            if self._polled_at[place] + _UNTRACED_POLLS <= _FREE_POLLS:
                return
            # The outermost of those that recur is the likeliest to come once in each pass.
            self._looping_at = min((one for one, count in self._polled_at.items() if count > 1), key=len)
        self._readings = 0
        self._polled_at.clear()
        self.wait(min([mission.due for mission in self.missions], default=self.now + _IDLE_POLL))

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        if (length := round(seconds * SECOND)) >= MILLISECOND:
            self._polls, self._readings, self._looping_at = 0, 0, None
            self._polled_at.clear()
        if not self.missions and (self._busy or multiprocessing.active_children()):
            time.sleep(seconds)  # it is likely to be waiting for their work, which takes real time
        self.wait(self.now + max(length, _SHORTEST_SLEEP))

    def wait_for(self, ready: Callable[[], bool], seconds: float | None) -> bool:
        """For what another thread will bring about. Returns whether it did so in time."""
        if not ready():
            self.wait(
                math.inf if seconds is None else self.now + max(round(seconds * SECOND), _READING), ready
            )
        return ready()

    def wait(self, until: float, ready: Callable[[], bool] | None = None) -> None:
        if self.interrupt:
            self.interrupt()
        me = threading.current_thread()
        with self.lock:
            if ready is None and not self._waiting and len(self._running) == 1 and me in self._running:
                self._advance(int(until))
                return
            self._running.pop(me, None)
            self._busy.discard(me)
            self._waiting[me] = _Wait(until, ready)
            self.await_turn()

    def register(self, thread: threading.Thread) -> None:
        """Before it starts. It must begin with `await_turn`, and end with `leave`."""
        with self.lock:
            self._waiting[thread] = _Wait(self.now)

    def await_turn(self) -> None:
        me = threading.current_thread()
        with self.lock:
            try:
                while me in self._waiting:
                    if self.interrupt:
                        self.interrupt()
                    self._pass_over_blocked()
                    if self._running or not self._wake_next():
                        self._turns.wait(_CHECK_SECONDS)
            finally:
                self._waiting.pop(me, None)
                self._running[me] = _ThreadActivity()

    def leave(self) -> None:
        """Nobody need wait for this thread any longer."""
        with self.lock:
            for threads in (self._running, self._waiting, self.remote_places):
                threads.pop(threading.current_thread(), None)
            self._busy.discard(threading.current_thread())
            self._turns.notify_all()

    def _wake_next(self) -> bool:
        waiting = self._waiting
        thread = next((one for one, wait in waiting.items() if wait.ready and wait.ready()), None)
        if thread is None:
            thread = min(waiting, key=lambda one: waiting[one].until)
            if waiting[thread].until == math.inf:
                return False
            self._advance(int(waiting[thread].until))
        del waiting[thread]
        self._running[thread] = _ThreadActivity(awake=False)
        self._turns.notify_all()
        return True

    def _pass_over_blocked(self) -> None:
        """A thread that waits for a lock, a key or a socket gives no sign, except that it does not move."""
        for thread, turn in list(self._running.items()):
            if not turn.awake:
                continue
            now, frame = time.monotonic(), sys._current_frames().get(thread.ident or 0)
            if frame is None:  # it has ended
                del self._running[thread]
                continue
            place, worked = (frame.f_code, frame.f_lasti), time.process_time()
            if place != turn.place or worked > turn.worked + _IDLE_WORK or thread in self.remote_places:
                turn.since, turn.place, turn.there_since, turn.worked = turn.since or now, place, now, worked
            elif now - turn.there_since > _BLOCKED_SECONDS:
                self._blocking_places.add(place)
            if place not in self._blocking_places:
                if now - (turn.since or now) <= _BUSY_SECONDS:
                    continue
                self._busy.add(thread)
            del self._running[thread]
            self._note(_LEFT_BEHIND)

    def _advance(self, until: int) -> None:
        missions = self.missions
        while missions:
            mission = missions[0] if len(missions) == 1 else min(missions, key=attrgetter("due"))
            if (due := mission.due) > until:
                break
            if due > self.now:
                self.now = due
            mission.tick(due + mission.length > until)
        if until > self.now:
            self.now = until
