"""Left alone, a signal kills a Textual app with nothing saved, and a closed terminal makes it hang."""

import asyncio
import io
import signal
import sys
from functools import cache
from typing import Any

from textual.app import App


def exit_on_signals(app: App[Any]) -> None:
    """Make them do what the quit key does. Call this in `on_mount`."""
    if sys.platform != "win32" and not app.is_headless:
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, _quit_once, app)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, app.call_later, app.action_quit)


def exit_when_the_terminal_closes(app: App[Any]) -> None:
    """Call this before `run`. A failed write ends Textual's writer, which the app then waits for."""

    class Terminal(io.FileIO):
        def write(self, data: Any) -> int:
            try:
                return super().write(data)
            except OSError:
                if app.is_running:
                    _quit_once(app)
                return len(data)

    if sys.platform != "win32":
        terminal = io.BufferedWriter(Terminal(sys.stderr.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(terminal, sys.stderr.encoding, "replace")
        sys.__stderr__ = sys.stderr  # type: ignore[misc]  # where Textual writes


@cache
def _quit_once(app: App[Any]) -> None:
    """A terminal that closes says so many times, and a second quit would not wait for the save."""
    app.call_later(app.action_quit)
