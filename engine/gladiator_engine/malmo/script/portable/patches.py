"""Puts the virtual clock behind Python's ways to sleep, to wait and to tell the time, for a script's code."""

import ctypes
import datetime
import gc
import queue
import sys
import threading
import time
import timeit
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Callable
from weakref import WeakKeyDictionary

from .callers import is_script

if TYPE_CHECKING:
    from gladiator_engine.malmo.script.clock import Clock as LocalClock

    from .remote_clock import RemoteClock

    Clock = LocalClock | RemoteClock
else:
    Clock = object
Function = Callable[..., Any]

_SECOND = 10**9  # clocks count nanoseconds
_UPTIME = 1000 * _SECOND  # what the clocks without a date start from
_clock: "Clock | None" = None  # a global, since a script may keep these functions from one run to the next
_finished: "WeakKeyDictionary[threading.Thread, bool]" = WeakKeyDictionary()  # the script's own threads


class _TimeFunction(partial):  # type: ignore[type-arg]
    """Like the built-in that it stands for, it stays unbound when a class keeps it, and pickles by name."""

    def __get__(self, *_: object) -> Any:
        return self

    def __reduce__(self) -> str:
        return self.func.__name__


def replace(undo: ExitStack, owner: object, name: str, value: object) -> None:
    if hasattr(owner, name):
        undo.callback(setattr, owner, name, getattr(owner, name))
    else:
        undo.callback(delattr, owner, name)
    setattr(owner, name, value)


def use_clock(
    undo: ExitStack, clock: Clock, more_waits: "tuple[tuple[type, str, Function], ...]" = ()
) -> None:
    replace(undo, sys.modules[__name__], "_clock", clock)
    for name in _TIME.keys() & vars(time).keys():
        function = _TimeFunction(_either(getattr(time, name), _TIME[name]))
        vars(function).update(__module__="time", __name__=name, __doc__=function.func.__doc__)
        replace(undo, time, name, function)
    replace(undo, timeit, "default_timer", time.perf_counter)
    replace(undo, time, "clock", time.perf_counter)  # Python had it until 3.7
    for owner, name, virtual in _WAITS + more_waits:
        replace(undo, owner, name, _either(getattr(owner, name), virtual))
    for name, virtual in (("now", _now), ("utcnow", _utcnow)):
        real = vars(datetime.datetime)[name]
        undo.callback(_set_on_datetime, name, real)
        _set_on_datetime(name, classmethod(_either(real, virtual)))


def is_scripts_thread(thread: threading.Thread) -> bool:
    return thread in _finished


def _either(real: Function, virtual: Function) -> Function:
    def function(*args: Any, **kwargs: Any) -> Any:
        caller = sys._getframe(1)
        if _clock and (
            is_script(caller) or (caller.f_code is _TIMER and threading.current_thread() in _finished)
        ):
            return virtual(_clock, real, *args, **kwargs)
        return real(*args, **kwargs)

    function.__name__, function.__doc__ = real.__name__, real.__doc__
    return function


def _set_on_datetime(name: str, method: object) -> None:
    """The class is built in, so it takes no attributes. A subclass in its place would break pandas."""
    gc.get_referents(vars(datetime.datetime))[0][name] = method
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime.datetime))


def _time(clock: Clock, _: object = None) -> float:
    return (clock.epoch + clock.read()) / _SECOND


def _of_now(clock: Clock, real: Function, seconds: "float | None" = None) -> Any:
    return real(_time(clock) if seconds is None else seconds)


def _strftime(clock: Clock, real: Function, form: str, moment: Any = None) -> Any:
    return real(form, moment or time.localtime(_time(clock)))


def _now(clock: Clock, _: Function, kind: Any, tz: "datetime.tzinfo | None" = None) -> Any:
    return kind.fromtimestamp(_time(clock), tz)


def _utcnow(clock: Clock, real: Function, kind: Any) -> Any:
    return _now(clock, real, kind, datetime.timezone.utc).replace(tzinfo=None)


def _start(clock: Clock, real: Function, thread: Any) -> None:
    def run(run: Function = thread.run) -> None:
        try:
            clock.await_turn()
            run()
        finally:
            _finished[thread] = True
            del thread.run
            clock.leave()

    if thread.ident is None:  # or else it is an error, which is Python's to raise
        thread.run, _finished[thread] = run, False
        clock.register(thread)
    real(thread)


def _join(clock: Clock, real: Function, thread: threading.Thread, timeout: "float | None" = None) -> None:
    if thread not in _finished or thread is threading.current_thread():
        real(thread, timeout)
    elif clock.wait_for(lambda: _finished[thread], timeout):
        real(thread)


def _wait(clock: Clock, _: Function, event: threading.Event, timeout: "float | None" = None) -> bool:
    return clock.wait_for(event.is_set, timeout)


def _get(clock: Clock, real: Function, items: Any, block: bool = True, timeout: "float | None" = None) -> Any:
    came = block and clock.wait_for(lambda: not items.empty(), timeout)
    return real(items, came)


def _put(
    clock: Clock, real: Function, items: Any, item: Any, block: bool = True, timeout: "float | None" = None
) -> None:
    real(items, item, block and clock.wait_for(lambda: not items.full(), timeout))


def _join_queue(clock: Clock, _: Function, items: Any) -> None:
    clock.wait_for(lambda: not items.unfinished_tasks, None)


_TIMER = threading.Timer.run.__code__
_TIME: "dict[str, Function]" = {
    "sleep": lambda clock, _, seconds: clock.sleep(seconds),
    "time": _time,
    "time_ns": lambda clock, _: clock.epoch + clock.read(),
    **dict.fromkeys(("monotonic", "perf_counter"), lambda clock, _: (_UPTIME + clock.read()) / _SECOND),
    **dict.fromkeys(("monotonic_ns", "perf_counter_ns"), lambda clock, _: _UPTIME + clock.read()),
    **dict.fromkeys(("localtime", "gmtime", "ctime"), _of_now),
    "strftime": _strftime,
}
_WAITS: "tuple[tuple[type, str, Function], ...]" = (
    (threading.Thread, "start", _start),
    (threading.Thread, "join", _join),
    (threading.Event, "wait", _wait),
    (queue.Queue, "get", _get),
    (queue.Queue, "put", _put),
    (queue.Queue, "join", _join_queue),
)
