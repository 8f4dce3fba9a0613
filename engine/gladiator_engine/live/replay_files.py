"""Saving the monitor's replays, and opening replay files."""

import itertools
import zipfile
from copy import copy
from pathlib import Path

import msgspec

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.files import bot_from_data, bot_to_data
from gladiator_engine.bots.layout import Layout, layout_of
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Decision, Frame
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.live.base import BaseWorker
from gladiator_engine.live.replay import PackedFrames, Replay
from gladiator_engine.live.snapshot import RunSnapshot
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.runs.replays import FOLDER, MAX_FRAME_BYTES, SUFFIX, ReplayHeader, write_replay
from gladiator_engine.runs.setup import Setup
from gladiator_engine.runs.storage import read_json, read_member, reading

_LARGEST = 1e9  # of a coordinate, an angle, a speed or a health


def is_replay(path: Path) -> bool:
    return path.suffix.casefold() == SUFFIX


def saved_replays(run: Path | None) -> list[Path]:
    return sorted(((run or Path()) / FOLDER).glob(f"*{SUFFIX}"))


def save_replay(replay: Replay, setup: Setup, run: Path | None) -> Path:
    """Under replays/ in the run's folder, or else in the current one. No earlier file is overwritten."""
    frames, folder = copy(replay.frames), (run or Path()) / FOLDER
    names = (f"fight-{replay.fight}{f'-{n}' * (n > 1)}{SUFFIX}" for n in itertools.count(1))
    path = next(folder / name for name in names if not (folder / name).exists())
    header = ReplayHeader(bot_to_data(replay.bot), setup, replay.reason, replay.mob)
    write_replay(path, header, (frames[index] for index in range(len(frames))))
    return path


def load_replay(path: Path) -> tuple[Replay, Setup]:
    with reading(path), zipfile.ZipFile(path) as archive:
        header = read_json(archive, "replay.json", ReplayHeader)
        bot = bot_from_data(header.bot)
        content = read_member(archive, "frames.msgpack", MAX_FRAME_BYTES)
        if not (frames := msgspec.msgpack.decode(content, type=list[msgspec.Raw])):
            raise ValueError("it has no frames")
    checked = _CheckedFrames(frames, path, layout_of(bot))
    last = checked[len(checked) - 1]
    ending = last.outcome or "timeout", last.kills, last.player.life, last.tick
    return Replay(header.reason, last.fight, header.mob, *ending, bot, checked), header.setup


class _CheckedFrames(PackedFrames):
    """Each frame is checked as it is read, so that a long replay opens at once."""

    def __init__(self, packed: list[msgspec.Raw], path: Path, layout: Layout) -> None:
        super().__init__(packed)
        self._path, self._layout = path, layout

    def __getitem__(self, index: int) -> Frame:
        with reading(self._path):
            if not _is_sound(frame := super().__getitem__(index), self._layout):
                raise ValueError(f"frame {index + 1} is impossible")
            return frame


def _is_sound(frame: Frame, layout: Layout) -> bool:
    figures = (frame.player, *frame.mobs)
    numbers = [frame.yaw, *(n for f in figures for n in (f.x, f.z, f.full_life))]
    numbers += [n for p in frame.projectiles for n in (p.x, p.z, p.vx, p.vz)]
    numbers += (
        [frame.room.x, frame.room.z, *(n for box in frame.room.boxes for n in box[:6])] if frame.room else []
    )
    return (
        all(abs(number) < _LARGEST for number in numbers)
        and all(0 <= f.life <= f.full_life and f.full_life > 0 and 0 <= f.fuse <= 2 for f in figures)
        and frame.target in (None, *range(len(frame.mobs)))
        and frame.outcome in (None, *OUTCOMES)
        and all(abs(worth) < 1e39 for worth in (frame.last_reward or {}).values())
        and (frame.decision is None or _fits(frame.decision, layout))
    )


def _fits(decision: Decision, layout: Layout) -> bool:
    numbers = [*decision.reward.values()]
    for choice, table in zip(decision.choices, layout.tables, strict=True):
        update, actions = choice.update, len(table.actions)
        numbers += [*choice.values, *((update.old, update.target, update.new) if update else ())]
        if not any(choice.allowed):
            return False
        if {len(choice.allowed), len(choice.values), len(choice.visits)} != {actions} or not all(
            0 <= pick.state < table.states and 0 <= pick.action < actions
            for pick in (choice, update or choice)
        ):
            return False
    bins = zip(decision.bins, layout.features, strict=True)
    return all(abs(number) < 1e39 for number in numbers) and all(0 <= at < len(f.labels) for at, f in bins)


class ReplayWorker(BaseWorker):
    """Plays a replay file, with no run behind it."""

    def __init__(self, path: Path, speed: float = 1.0, paused: bool = False) -> None:
        super().__init__(speed, paused=True)
        replay, setup = load_replay(path)
        with reading(path):  # only the room: whether today's simulator would allow the fight does not matter
            stage = read_mission(setup.mission.xml, setup.mission.name).stage
        policy, mobs = Policy.untrained(replay.bot), len(replay.frames[0].mobs)
        self._still = RunSnapshot("replaying", policy, setup, stage, mobs, phase="done")
        super().replay(replay)
        self.shift_speed(lambda _: speed)
        if paused:
            self.toggle_pause()
        self.publish()

    def replay(self, replay: Replay | None) -> None:
        raise GladiatorError("This is a replay, with no run behind it. Press q to quit, or n to start one.")

    def toggle_greedy(self) -> None:
        raise GladiatorError("A replay holds one fight, and no policy to fight others with.")

    def _describe(self) -> RunSnapshot:
        return self._still
