"""MalmoPython's MissionRecordSpec, and the archive that it asks for."""

import io
import tarfile
import uuid
from pathlib import Path

from gladiator_engine.malmo.script.values import TimestampedString


class MissionRecordSpec:
    def __init__(self, path: str = "") -> None:
        self.path: Path | None = None
        self.parts: set[str] = set()
        self.video = False
        if path:
            self.setDestination(path)

    def setDestination(self, path: str) -> None:
        try:
            Path(path).write_bytes(b"")
        except OSError as error:
            raise RuntimeError(f"Cannot write to {path}: {error.strerror}.") from None
        self.path = Path(path).absolute()

    def recordObservations(self) -> None:
        self.parts.add("observations")

    def recordRewards(self) -> None:
        self.parts.add("rewards")

    def recordCommands(self) -> None:
        self.parts.add("commands")

    def recordMP4(self, *_: object) -> None:
        self.video = True

    recordBitmaps = recordMP4


class Recording:
    def __init__(self, path: Path, parts: set[str], mission_init: str) -> None:
        self.lines: dict[str, list[str]] = {part: [] for part in sorted(parts)}
        self._path, self._mission_init = path, mission_init

    def add(self, part: str, message: TimestampedString) -> None:
        if part in self.lines:
            self.lines[part].append(f"{message.timestamp:%Y%m%dT%H%M%S.%f} {message.text}\n")

    def save(self, mission_ended: str) -> None:
        files = {"missionInit.xml": self._mission_init, "missionEnded.xml": mission_ended}
        files |= {f"{part}.txt": "".join(lines) for part, lines in self.lines.items()}
        folder = uuid.uuid4()
        with tarfile.open(self._path, "w:gz", compresslevel=1) as archive:
            for name, text in files.items():
                member, content = tarfile.TarInfo(f"{folder}/{name}"), text.encode()
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
