"""A script in a process of its own, as its monitor sees it."""

import os
import secrets
import subprocess
import threading
from collections import deque
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

import msgspec
from rich.text import Text

from gladiator_engine.malmo.script.monitor_link import Figures, ScriptStatus, SpeedControls
from gladiator_engine.malmo.script.options import ScriptOptions, command_for
from gladiator_engine.malmo.server.snapshots import ServerSnapshot

_KEPT_LINES, _LONGEST_LINE = 1000, 2000
_WAIT_SECONDS = 3.0  # for each way of ending it


class ScriptProcess:
    def __init__(
        self, script: Path, arguments: list[str], options: ScriptOptions, controls: SpeedControls
    ) -> None:
        self.controls, self.snapshot = controls, ServerSnapshot()
        self.status = ScriptStatus(None, (), 0.0, [])
        self.ended: list[Figures] = []
        self._lines = deque([b""], maxlen=_KEPT_LINES)
        self._link: Connection | None = None
        self._lock = threading.Lock()
        listener = Listener(authkey=(key := secrets.token_bytes()))
        options = msgspec.structs.replace(options, monitor=(str(listener.address), key))
        self._process = subprocess.Popen(
            command_for(script, arguments, options),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:backslashreplace"},
        )
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()
        threading.Thread(target=self._read_status, args=(listener,), daemon=True).start()

    @property
    def exit_code(self) -> int | None:
        code = self._process.poll()
        return 128 - code if code and code < 0 else code

    def output(self, most: int = _KEPT_LINES) -> tuple[str, ...]:
        """Its latest lines, as a terminal would have left them."""
        with self._lock:
            lines = list(self._lines)
        lines = (lines if lines[-1] else lines[:-1])[-most:]
        texts = (line.rstrip(b"\r").rpartition(b"\r")[2].decode(errors="replace") for line in lines)
        return tuple((Text.from_ansi(text).plain if "\x1b" in text else text).expandtabs() for text in texts)

    def set_controls(self, **changes: Any) -> None:
        with self._lock, suppress(OSError):
            self.controls = replace(self.controls, **changes)
            if self._link:
                self._link.send(self.controls)

    def type(self, line: str) -> None:
        assert self._process.stdin
        self._add_output(typed := f"{line}\n".encode())
        with suppress(OSError):
            self._process.stdin.write(typed)

    def end(self) -> int:
        """Returns its exit code. It is asked first, so that it can clean up."""
        assert self._process.stdin
        self.set_controls(stop=True)
        for insist in (self._process.terminate, self._process.kill):
            try:
                self._process.wait(_WAIT_SECONDS)
            except subprocess.TimeoutExpired:
                insist()
        self._process.wait()
        self._process.stdin.close()
        self._reader.join(1.0)  # its own children may hold the pipe open
        return self.exit_code or 0

    def _read_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while data := pipe.read(1 << 16):
                self._add_output(data)

    def _add_output(self, data: bytes) -> None:
        with self._lock:
            self._lines.extend(line[-_LONGEST_LINE:] for line in (self._lines.pop() + data).split(b"\n"))

    def _read_status(self, listener: Listener) -> None:
        with listener:
            self._link = listener.accept()
        self.set_controls()  # sends what was set before the script connected
        with suppress(EOFError, OSError):
            while True:
                self.status = status = self._link.recv()
                self.ended += status.ended
                if status.snapshot:
                    self.snapshot = replace(
                        status.snapshot, stage=status.snapshot.stage or self.snapshot.stage
                    )
