"""Finding, listing and locking run folders. This loads no heavy library, so that listing them is quick."""

import itertools
import os
import re
import shutil
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gladiator_engine.errors import GladiatorError, unknown
from gladiator_engine.runs.headers import PolicyHeader
from gladiator_engine.runs.storage import read_json, reading, remove_drafts, writing

RUNS = Path("runs")
SETTINGS, CHECKPOINT, LOG, LOCK = "settings.json", "checkpoint.policy", "fights.rows", ".lock"
POLICIES, POLICY_SUFFIX = "policies", ".policy"
SWEEP, TRIALS = "sweep.json", "trials"  # in the folder of a sweep


@dataclass(frozen=True)
class RunListing:
    folder: Path
    bot: str
    mission: str
    rules: str
    fights: int
    saved: float  # seconds since the epoch


def list_runs(root: Path = RUNS) -> list[RunListing]:
    """The readable runs in `root`, the latest saved first."""
    listings = []
    for path in root.glob(f"*/{CHECKPOINT}"):
        with suppress(GladiatorError), reading(path), zipfile.ZipFile(path) as archive:
            header = read_json(archive, "policy.json", PolicyHeader)
            bot, setup, saved = str(header.bot.get("name")), header.setup, path.stat().st_mtime
            listings.append(
                RunListing(path.parent, bot, setup.mission.name, setup.rules, header.fights, saved)
            )
    return sorted(listings, key=lambda listing: -listing.saved)


def holds_run(folder: Path) -> bool:
    with reading(folder):
        return (folder / CHECKPOINT).is_file()


def checkpoint_in(folder: Path) -> Path:
    with reading(folder):
        if (folder / CHECKPOINT).is_file():
            return folder / CHECKPOINT
        nearby = [
            str(path.parent)
            for place in {folder, folder.parent, RUNS}
            for path in place.glob(f"*/{CHECKPOINT}")
        ]
        exists = folder.exists()
        if folder.is_file():
            raise GladiatorError("This is a file, not a run. Name the run's folder.")
        if (folder / SWEEP).is_file():
            raise GladiatorError(
                f"This is a sweep, not a run. A finished sweep has its runs in {folder / RUNS}."
            )
    if nearby and not exists:
        raise unknown("run", str(folder), sorted(nearby)[-50:])
    problem = f"it has no {CHECKPOINT}" if exists else "there is no such folder"
    raise GladiatorError(f"{folder} is not a run: {problem}. `gladiator list` shows the saved runs.")


def checkpoint_stamp(folder: Path) -> tuple[int, int]:
    """Changes whenever the run is saved."""
    with reading(folder / CHECKPOINT):
        status = (folder / CHECKPOINT).stat()
    return status.st_mtime_ns, status.st_ino


def numbered(folder: Path, name: str, suffix: str = "") -> Iterator[Path]:
    """name, name-2, name-3 and so on."""
    return (folder / f"{name}{f'-{number}' * (number > 1)}{suffix}" for number in itertools.count(1))


def new_folder(*words: str) -> Path:
    """An empty folder under runs/, named after the time and the words."""
    name = re.sub(r"[^\w.]+", "-", " ".join([time.strftime("%Y%m%d-%H%M%S"), *words]))[:80].rstrip(".-")
    return _make_folder(RUNS, name)


def _make_folder(parent: Path, name: str) -> Path:
    with writing(parent):
        parent.mkdir(parents=True, exist_ok=True)
        for folder in numbered(parent, name):
            with suppress(FileExistsError):
                folder.mkdir()
                break
    return folder


class FolderLock:
    """Makes this process a folder's only writer. The system lets go of it when the process dies."""

    def __init__(self, folder: Path) -> None:
        self._first = folder.resolve() if folder.name in ("", "..") else folder
        self._take(folder)

    def is_lost(self) -> bool:
        """Whether the folder has been deleted, moved or replaced. No lock can prevent that."""
        try:
            return not os.path.samestat(self._status, (self.folder / LOCK).stat())
        except (FileNotFoundError, NotADirectoryError):
            return True

    def move(self) -> str:
        """To a new folder beside the first. Returns what to tell the user."""
        lost, lock = self.folder, self._lock
        self._take(_make_folder(self._first.parent, f"{self._first.name}-recovered"))
        lock.release()
        return f"{lost} was deleted, moved or changed while in use. Saving in {self.folder} instead."

    def release(self) -> None:
        self._lock.release()

    def _take(self, folder: Path) -> None:
        from filelock import FileLock, Timeout

        lock = FileLock(folder / LOCK, thread_local=False, preserve_lock_file=True)
        with writing(folder):
            try:
                lock.acquire(timeout=0.5)  # a reader may be holding it for a moment, to see if it is free
            except Timeout:
                raise GladiatorError(f"{folder} is in use by another process. Stop that one first.") from None
            remove_drafts(folder)
            self.folder, self._lock, self._status = folder, lock, (folder / LOCK).stat()


def claim_new(folder: Path, fill: Callable[[Path], None]) -> FolderLock:
    """Lock a new or empty folder, and have `fill` write its first files. A new one appears only with them."""
    with writing(folder):
        if not folder.exists():
            draft = folder.with_name(f".{os.getpid()}-{threading.get_ident()}.draft")
            try:
                draft.mkdir(parents=True, exist_ok=True)
                fill(draft)
                draft.rename(folder)
                return FolderLock(folder)
            except GladiatorError as error:
                raise GladiatorError(str(error).replace(draft.name, folder.name)) from None
            except OSError:
                if not folder.exists():  # or else another process was quicker
                    raise
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        if not folder.is_dir():
            raise GladiatorError(f"{folder} is a file. Name a new or empty folder.")
        _refuse_if_used(folder)
        lock = FolderLock(folder)
        try:
            _refuse_if_used(folder)
            fill(folder)
        except BaseException:
            lock.release()
            raise
    return lock


def _refuse_if_used(folder: Path) -> None:
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".") or path.name == LOCK}
    if CHECKPOINT in names:
        raise GladiatorError(f"{folder} already holds a run. Go on with --resume, or name another folder.")
    if names and not (LOCK in names and names <= {LOCK, SETTINGS}):  # the start of a run that was never saved
        raise GladiatorError(f"{folder} is not empty. Name a new or empty folder.")


def check_replaceable(path: Path) -> None:
    """Refuse to write over a file that a run or a sweep consists of."""

    def is_run(folder: Path) -> bool:
        return (folder / SETTINGS).exists() and any((folder / name).exists() for name in (LOG, LOCK))

    with writing(path):
        folder, name = path.parent.resolve(), path.name.casefold()
        if (
            (name in (SETTINGS, CHECKPOINT, LOG, LOCK) and is_run(folder))
            or (folder.name == POLICIES and is_run(folder.parent) and path.exists())
            or (name in (SWEEP, LOCK) and (folder / SWEEP).exists())
            or (folder.name == TRIALS and (folder.parent / SWEEP).exists())
        ):
            raise GladiatorError(f"{path} is part of a run or a sweep, so it is kept. Name another file.")


def is_training(folder: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        if (folder / LOCK).exists():
            with FileLock(folder / LOCK, blocking=False, preserve_lock_file=True):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False
