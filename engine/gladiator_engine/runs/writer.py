"""The one writer of a run folder. If the folder stops being its own, it goes on in a new one."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import bot_to_data
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.runs import folders, replays
from gladiator_engine.runs.folders import CHECKPOINT, LOG, POLICIES, POLICY_SUFFIX, SETTINGS, FolderLock
from gladiator_engine.runs.headers import Progress, RunSettings
from gladiator_engine.runs.log import FightLog
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.policies import SavedPolicy, policy_members, save_policy
from gladiator_engine.runs.replays import ReplayHeader, write_replay
from gladiator_engine.runs.rivals import NO_MEMBERS, Members
from gladiator_engine.runs.saved import SavedRun, read_run
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.storage import encode, write_archive, write_json, writing

_POLICY_NAME = re.compile(r"\w[\w .+-]{0,59}")


class RunWriter:
    def __init__(self, lock: FolderLock, settings: RunSettings, log: FightLog) -> None:
        self._lock, self._settings, self.log = lock, settings, log
        lost = log.lost()
        self.notice = log.describe_loss(lost) if len(lost) else None
        log.start_writing(damaged=bool(len(lost)))
        self._stamp = self._checkpoint_stamp()

    @classmethod
    def create(
        cls,
        folder: Path | None,
        plan: Plan,
        progress: Progress,
        versus: Members = NO_MEMBERS,
        *,
        minecraft: bool,
        bot: Bot | None = None,
    ) -> Self:
        """`bot` is as the user gave it, if the plan's has changed since."""
        bot, setup = bot or plan.policy.bot, plan.setup
        created = datetime.now().astimezone().isoformat(timespec="seconds")
        settings = RunSettings(
            created, plan.seed, plan.learning, minecraft, plan.source, bot_to_data(bot), plan.overrides, setup
        )

        def fill(place: Path) -> None:
            write_json(place / SETTINGS, settings)
            first = SavedPolicy(plan.policy, setup, 0, progress.epsilon)
            _write_checkpoint(place, first, progress, FightLog(place / LOG), versus)

        folder = folder or folders.new_folder(bot.name, Path(setup.mission.name).stem)
        return cls(folders.claim_new(folder, fill), settings, FightLog(folder / LOG))

    @classmethod
    def resume(cls, folder: Path) -> tuple[Self, SavedRun]:
        folders.checkpoint_in(folder)
        lock = FolderLock(folder)
        try:
            saved = read_run(folder)
            return cls(lock, saved.settings, saved.log), saved
        except BaseException:
            lock.release()
            raise

    @property
    def folder(self) -> Path:
        return self._lock.folder

    def checkpoint(self, saved: SavedPolicy, progress: Progress, versus: Members = NO_MEMBERS) -> None:
        self._move_if_lost()
        try:
            _write_checkpoint(self.folder, saved, progress, self.log, versus)
        except GladiatorError:
            if not self._move_if_lost():  # it may have gone in the middle of this save
                raise
            _write_checkpoint(self.folder, saved, progress, self.log, versus)
        self._stamp = self._checkpoint_stamp()

    def save_policy(self, saved: SavedPolicy, name: str | None) -> Path:
        """Under a name that is not yet taken, by adding a number if need be."""
        name = (name or "").strip().removesuffix(POLICY_SUFFIX) or f"fight-{saved.fights}"
        if not _POLICY_NAME.fullmatch(name):
            raise GladiatorError(f"{name!r} cannot name a policy. Use up to 60 letters, digits and dashes.")
        self._move_if_lost()
        with writing(folder := self.folder / POLICIES):
            folder.mkdir(exist_ok=True)
            path = next(path for path in folders.numbered(folder, name, POLICY_SUFFIX) if not path.exists())
        save_policy(path, saved)
        return path

    def save_latest(self, setup: Setup, mob: str, frames: Iterable[Frame]) -> None:
        header = ReplayHeader(self._settings.bot, setup, "latest", mob)
        write_replay(self.folder / replays.FOLDER / replays.LATEST, header, frames)

    def saved_policies(self) -> list[Path]:
        """The oldest first."""
        paths = () if self._lock.is_lost() else (self.folder / POLICIES).glob(f"*{POLICY_SUFFIX}")
        return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name))

    def close(self) -> None:
        self.log.close()
        self._lock.release()

    def discard(self) -> None:
        """Remove a closed run that holds nothing."""
        with suppress(OSError):
            if not self._lock.is_lost() and self._checkpoint_stamp() == self._stamp:
                for name in (CHECKPOINT, LOG, SETTINGS, folders.LOCK):
                    (self.folder / name).unlink(missing_ok=True)
                self.folder.rmdir()

    def _checkpoint_stamp(self) -> tuple[int, int] | None:
        with suppress(GladiatorError):
            return folders.checkpoint_stamp(self.folder)
        return None

    def _is_lost(self) -> bool:
        with writing(self.folder):
            files_are_ours = self.log.is_in_place() and self._checkpoint_stamp() == self._stamp
            return self._lock.is_lost() or not (files_are_ours and (self.folder / SETTINGS).exists())

    def _move_if_lost(self) -> bool:
        if lost := self._is_lost():
            self.notice, self._stamp = self._lock.move(), None
            write_json(self.folder / SETTINGS, self._settings)
            self.log.move_to(self.folder / LOG)
        return lost


def _write_checkpoint(
    folder: Path, saved: SavedPolicy, progress: Progress, log: FightLog, versus: Members
) -> None:
    members = policy_members(saved) | {"progress.json": encode(replace(progress, log=log.index))} | log.save()
    write_archive(folder / CHECKPOINT, {**members, **versus}, level=1)
