"""Runs `gladiator` on a real pseudo-terminal, and reads what it draws. Unix only."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from benchmarks.measuring import ENVIRONMENT, GLADIATOR

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")


class Terminal:
    def __init__(
        self,
        *arguments: object,
        folder: Path,
        size: tuple[int, int] = (120, 40),
        program: tuple[str, ...] = GLADIATOR,
        **environment: str,
    ) -> None:
        self._ours, theirs = os.openpty()
        self.output = bytearray()
        self.resize(*size)
        self._settings = termios.tcgetattr(self._ours)
        inherited = {key: value for key, value in ENVIRONMENT.items() if key not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [*program, *map(str, arguments)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=folder,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self.started = time.perf_counter()
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def resize(self, columns: int, rows: int) -> None:
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def press(self, keys: str) -> None:
        """Forgets the output so far, so that `wait_for` sees only the answer."""
        self.output.clear()
        os.write(self._ours, keys.encode())

    def hang_up(self) -> None:
        if self._ours >= 0:
            os.close(self._ours)
            self._ours = -1

    @property
    def text(self) -> str:
        """The output without its escape codes."""
        return _ESCAPES.sub(b"", self.output).decode(errors="replace")

    @property
    def is_restored(self) -> bool:
        left_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        return left_screen and b"\x1b[?25h" in self.output and termios.tcgetattr(self._ours) == self._settings

    def read_for(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0 and self._read(left):
            pass

    def wait_for(self, pattern: str, seconds: float = 120) -> re.Match[str]:
        deadline = time.perf_counter() + seconds
        while not (found := re.search(pattern, self.text)):
            if (left := deadline - time.perf_counter()) < 0 or not self._read(left):
                raise TimeoutError(f"{pattern!r} never appeared. The output ended with: {self.text[-2000:]}")
        return found

    def wait_for_exit(self, seconds: float = 60) -> int:
        if self._ours >= 0:
            self.read_for(seconds)
        return self.process.wait(seconds)

    def _read(self, seconds: float) -> bool:
        """Returns whether the other end is still open."""
        if not select.select([self._ours], [], [], seconds)[0]:
            return True
        with suppress(OSError):
            self.output += (data := os.read(self._ours, 1 << 16))
            return bool(data)
        return False
