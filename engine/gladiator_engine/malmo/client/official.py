"""The route through the official `malmo` package, by way of `relay.py` in another interpreter."""

import os
import queue
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, cast
from xml.etree.ElementTree import Element

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.client.link import (
    NO_WORLD,
    REPLY_SECONDS,
    Event,
    Link,
    in_background,
    version_expected,
)
from gladiator_engine.missions.document import write_xml

_SCHEMAS = ("Mission", "MissionInit", "MissionEnded", "MissionHandlers", "Types")


def write_stand_in_schemas(folder: Path, version: str) -> None:
    """The package ships without Malmo's schemas, yet will not start without files that name its version."""
    for name in _SCHEMAS:
        (folder / f"{name}.xsd").write_text(
            f'<xs:schema jaxb:version="2.1" version="{version.rpartition(".")[0]}">\n</xs:schema>\n'
        )


class OfficialLink(Link):
    def __init__(self, game: MalmoSettings) -> None:
        super().__init__(game)
        self._relay: subprocess.Popen[str] | None = None
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._held = ExitStack()
        self._version = ""
        self._mission = Element("Mission")
        self._diagnosis: Future[Event] | None = None

    def open(self) -> None:
        super().open()
        self._launch()

    def start(self, mission: Element) -> None:
        if self._relay is None:
            self._launch()
        self._mission = mission
        self._write(f"start {write_xml(mission)}")

    def poll(self, seconds: float) -> list[Event]:
        if diagnosis := self._diagnosis:
            if not wait([diagnosis], seconds).done:
                return []
            self._diagnosis = None
            return [diagnosis.result()]
        try:
            kind, _, text = self._lines.get(timeout=seconds).rstrip("\n").partition(" ")
        except queue.Empty:
            return []
        if kind == "alone":
            return [Event("lost", NO_WORLD)]
        if kind == "failed":
            self._diagnosis = in_background(self._diagnose)
            return []
        return [Event(cast(Any, kind), text)]

    def send(self, commands: list[str]) -> None:
        self._write("send " + "\t".join(commands))

    def drop(self) -> None:
        """The package never notices that a game has gone, so only a new process can go on."""
        if self._relay:
            self._relay.kill()
        with suppress(OSError):
            self._held.close()
        self._relay = self._diagnosis = None

    def where_we_listen(self) -> str:
        return "every interface, on ports between 10000 and 10999"

    def _launch(self) -> None:
        folder = Path(self._held.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        errors = self._held.enter_context((folder / "errors").open("w+", errors="replace"))
        try:
            self._relay = self._held.enter_context(
                subprocess.Popen(
                    [
                        str(self.game.python),
                        str(Path(__file__).with_name("relay.py")),
                        str(self.game.role),
                        self.game.experiment,
                        *map(str, self.pool or [self.address]),
                    ],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env={"MALMO_XSD_PATH": str(folder), **os.environ},
                    encoding="utf-8",
                    errors="replace",
                    start_new_session=True,  # Ctrl+C must leave it alive to end the mission
                )
            )
        except OSError as error:
            self.drop()
            raise GladiatorError(
                f"--malmo-python: cannot run {self.game.python}: {error.strerror}."
            ) from None
        self._lines = queue.SimpleQueue()
        threading.Thread(target=_read_lines, args=(self._relay.stdout, self._lines), daemon=True).start()
        kind = ""
        with suppress(queue.Empty):
            kind, _, self._version = self._lines.get(timeout=REPLY_SECONDS).strip().partition(" ")
        if kind != "version":
            errors.seek(0)
            last = errors.read().strip().rpartition("\n")[2] or "no answer"
            self.drop()
            raise GladiatorError(
                f"--malmo-python: {self.game.python} cannot load the official package ({last}). "
                "Install `malmo` for it, or leave the option out."
            )
        write_stand_in_schemas(folder, self._version)

    def _write(self, line: str) -> None:
        if self._relay and self._relay.stdin:
            with suppress(OSError):
                print(line, file=self._relay.stdin, flush=True)

    def _diagnose(self) -> Event:
        """The package gives one error for every cause, so ask the game in ways that start nothing."""
        # The game checks a mission before it objects to the missing version.
        reply = wire.ask(self.address, wire.mission_init(self._mission, None, {}), REPLY_SECONDS)
        if reply.startswith(wire.ERROR) and not reply.startswith(wire.WRONG_VERSION):
            self.cancel(self.pool or [self.address])  # which the package does not
            return Event("refused", reply.removeprefix(wire.ERROR))
        reply = wire.ask(self.address, f"{wire.RESERVE}{self._version}:0:gladiator", REPLY_SECONDS)
        if version := version_expected(reply):
            return Event(
                "refused",
                f"it is Malmo {version}, but the package is {self._version}. Leave out --malmo-python.",
            )
        return Event("busy")


def _read_lines(output: Iterable[str], lines: "queue.SimpleQueue[str]") -> None:
    with suppress(ValueError):  # closed by `drop`
        for line in output:
            lines.put(line)
    lines.put("lost the official package's process ended")
