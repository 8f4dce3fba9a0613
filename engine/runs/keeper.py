"""The one writer of a run folder."""

import itertools
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import BaseFileLock

from engine.bots.files import bot_to_data
from engine.errors import GladiatorError
from engine.runs import folders
from engine.runs.headers import Progress, Settings
from engine.runs.log import FightLog
from engine.runs.plans import Plan
from engine.runs.policies import SavedPolicy, policy_members, save_policy
from engine.runs.saved import SavedRun, read_run
from engine.runs.storage import encode, write_archive, write_atomically, writing

_POLICY_NAME = re.compile(r"\w[\w .+-]{0,59}")


class Keeper:
    def __init__(self, folder: Path, lock: BaseFileLock, log: FightLog) -> None:
        self.folder, self.log, self._lock = folder, log, lock

    @classmethod
    def create(cls, folder: Path | None, plan: Plan, progress: Progress, *, minecraft: bool) -> Self:
        bot, setup = plan.policy.bot, plan.setup
        created = datetime.now().astimezone().isoformat(timespec="seconds")
        settings = Settings(
            created, plan.seed, plan.learning, minecraft, plan.source, bot_to_data(bot), plan.overrides, setup
        )

        def fill(place: Path) -> None:
            with write_atomically(place / folders.SETTINGS) as file:
                file.write(encode(settings))
            first = SavedPolicy(plan.policy, setup, 0, progress.epsilon)
            _write_checkpoint(place, first, progress, FightLog(place / folders.LOG))

        folder = folder or folders.new_folder(bot.name, Path(setup.mission.name).stem)
        return cls(folder, folders.claim_new(folder, fill), FightLog(folder / folders.LOG))

    @classmethod
    def resume(cls, folder: Path) -> tuple[Self, SavedRun]:
        folders.checkpoint_in(folder)
        lock = folders.claim(folder)
        try:
            saved = read_run(folder)
            saved.log.cut_back()
        except BaseException:
            lock.release()
            raise
        return cls(folder, lock, saved.log), saved

    def checkpoint(self, saved: SavedPolicy, progress: Progress) -> None:
        _write_checkpoint(self.folder, saved, progress, self.log)

    def save_policy(self, saved: SavedPolicy, name: str | None) -> Path:
        """Under a name that is not yet taken, by adding a number if need be."""
        name = (name or "").strip().removesuffix(folders.POLICY_SUFFIX) or f"fight-{saved.fights}"
        if not _POLICY_NAME.fullmatch(name):
            raise GladiatorError(f"{name!r} cannot name a policy. Use up to 60 letters, digits and dashes.")
        shelf = self.folder / folders.POLICIES
        with writing(shelf):
            shelf.mkdir(exist_ok=True)
            names = (name if number == 1 else f"{name}-{number}" for number in itertools.count(1))
            path = next(
                path for free in names if not (path := shelf / (free + folders.POLICY_SUFFIX)).exists()
            )
        save_policy(path, saved)
        return path

    def saved_policies(self) -> list[Path]:
        """The oldest first."""
        paths = (self.folder / folders.POLICIES).glob(f"*{folders.POLICY_SUFFIX}")
        return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name))

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        """Remove a run that holds nothing."""
        with suppress(OSError):
            for name in (folders.CHECKPOINT, folders.LOG, folders.SETTINGS):
                (self.folder / name).unlink(missing_ok=True)
        self.release()
        with suppress(OSError):
            (self.folder / folders.LOCK).unlink()
            self.folder.rmdir()


def _write_checkpoint(folder: Path, saved: SavedPolicy, progress: Progress, log: FightLog) -> None:
    members = policy_members(saved) | {"progress.json": encode(progress)} | log.save()
    write_archive(folder / folders.CHECKPOINT, members, level=1)
