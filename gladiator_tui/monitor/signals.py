"""Left alone, a signal kills a Textual app outright, with nothing saved and the terminal unusable."""

import asyncio
import signal
import sys
from typing import Any

from textual.app import App


def exit_on_signals(app: App[Any]) -> None:
    """Make them do what the quit key does. Call this in `on_mount`."""
    if sys.platform != "win32" and not app.is_headless:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, app.call_later, app.action_quit)
