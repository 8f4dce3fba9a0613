"""Progress on standard error: a bar in a terminal, and a plain line now and then in a log."""

import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from types import FrameType
from typing import TYPE_CHECKING, Self

from gladiator_tui.terminal import tell

if TYPE_CHECKING:
    from rich.console import RenderableType

_DRAW_EVERY, _LOG_EVERY, _RATE_OVER = 0.25, 10.0, 5.0  # seconds
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class ProgressBar:
    """Shows one job at a time, and leaves nothing behind."""

    def __init__(self) -> None:
        self._live = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            self._live = Live(console=Console(stderr=True), auto_refresh=False, transient=True)
        self._job = ""
        self._draw_at = 0.0
        self._history: deque[tuple[float, float]] = deque()

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            with suppress(OSError):  # the terminal may have been closed
                self._live.stop()

    def compiling(self, share: float) -> None:
        if self._job != (job := "Compiling the simulator (first launch only)") and not self._live:
            tell(f"{job}...")
        self.update(job, share, 1.0)

    def update(
        self,
        job: str,
        done: float,
        total: float | None,
        unit: str = "",
        below: Callable[[], str] | None = None,
    ) -> None:
        """Cheap to call often. Without a `unit`, it shows a percentage. Only a terminal gets `below`."""
        now = time.monotonic()
        if job != self._job:
            self._job, self._history = job, deque([(now, done)])
            self._draw_at = now if self._live else now + _LOG_EVERY
        if now < self._draw_at:
            return
        self._draw_at = now + (_DRAW_EVERY if self._live else _LOG_EVERY)
        figures = self._figures(now, done, total, unit)
        if self._live:
            with suppress(OSError):
                # A full line would wrap when the terminal echoes ^C, and could then not be rubbed out.
                width = max(4, min(40, self._live.console.width - len(job) - len(figures) - 5))
                bar = _bar(job, done, total, width, figures, below() if below else "")
                self._live.update(bar, refresh=True)
        else:
            tell(f"{job}: {figures}")

    def _figures(self, now: float, done: float, total: float | None, unit: str) -> str:
        if done > self._history[-1][1]:
            self._history.append((now, done))
        while len(self._history) > 8 and self._history[1][0] < now - _RATE_OVER:
            self._history.popleft()
        then, earlier = self._history[0]
        rate = (done - earlier) / (now - then) if now > then else 0.0
        figures = [
            f"{done:,}{f'/{total:,}' if total else ''} {unit}" if unit else f"{done / (total or 1):.0%}"
        ]
        if rate and unit:
            figures.append(f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.2g}/s")
        if rate and total and unit:
            figures.append(f"{timedelta(seconds=round(min(1e9, (total - done) / rate)))} left")
        return " · ".join(figures)


def _bar(
    job: str, done: float, total: float | None, width: int, figures: str, below: str
) -> "RenderableType":
    from rich.console import Group
    from rich.progress_bar import ProgressBar as Bar
    from rich.table import Table
    from rich.text import Text

    line = Table.grid(padding=(0, 1))
    line.add_column(no_wrap=True)
    line.add_column(width=width)
    line.add_column(no_wrap=True)
    line.add_row(Text(job, "bold"), Bar(total=total, completed=done), Text(figures))
    return Group(line, Text(below, no_wrap=True, overflow="ellipsis")) if below else line


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[list[int]]:
    """Ctrl+C, SIGTERM and a closed terminal call `stop`. The list gets the exit code of each that came."""
    codes: list[int] = []

    def handle(number: int, _: FrameType | None) -> None:
        codes.append(128 + number)
        stop()

    # `nohup` leaves SIGHUP ignored, and means it.
    heeded = [n for n in _STOP_SIGNALS if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield codes
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
