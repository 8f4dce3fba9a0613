"""A run as it stood at its last checkpoint. Reading takes no lock, so another process may be training it."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from engine.runs.folders import LOG, SETTINGS, checkpoint_in
from engine.runs.headers import Progress, Settings
from engine.runs.log import FightLog
from engine.runs.policies import SavedPolicy, read_policy
from engine.runs.storage import MAX_JSON_BYTES, decode, read_json, reading


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    settings: Settings
    progress: Progress
    saved: SavedPolicy
    log: FightLog


def read_run(folder: Path) -> SavedRun:
    checkpoint = checkpoint_in(folder)
    with reading(folder / SETTINGS), (folder / SETTINGS).open("rb") as file:
        settings = decode(file.read(MAX_JSON_BYTES), Settings)
    with reading(checkpoint), zipfile.ZipFile(checkpoint) as archive:
        progress = read_json(archive, "progress.json", Progress)
        log = FightLog.read(folder / LOG, archive, progress)
        return SavedRun(folder, settings, progress, read_policy(archive), log)
