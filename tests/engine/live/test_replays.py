import math
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.frames import Frame
from gladiator_engine.game.outcomes import DEATH
from gladiator_engine.live.decisions import LISTED
from gladiator_engine.live.replay import ReplayRecorder
from gladiator_engine.live.replay_files import ReplayWorker, load_replay, save_replay
from gladiator_engine.live.replay_player import ReplayPlayer
from gladiator_engine.live.worker import Worker
from tests.monitor_support import logged, new_run

pytestmark = pytest.mark.usefixtures("compiled")
VERSION_1 = Path(__file__).parents[2] / "fixtures" / "version-1"


def played(folder, fights, **options):
    worker = Worker(new_run(folder, **options), fights=fights, speed=math.inf, shown=True)
    worker.work(lambda snapshot: worker.stop() if snapshot.phase == "done" else None)
    return worker.snapshot


@pytest.fixture
def fight(tmp_path):
    """A replay, its setup, and its frames as they were seen when it was fought."""
    with new_run(tmp_path / "seen", mob="blaze", played=2) as run:
        frames = []
        while run.series.fights_done < 3:
            run.advance(ticks=1)
            frames.append(run.series.frame())
    snapshot = played(tmp_path / "raced", 3, mob="blaze")
    return next(one for one in snapshot.replays if one.fight == 3), snapshot.setup, frames


def test_a_replay_shows_each_tick_as_it_was_in_any_order(fight):
    replay, _, frames = fight
    assert len(replay.frames) == len(frames)
    for index in (len(frames) - 1, 0, 41, 41, 40, 42):
        assert replay.frames[index] == frames[index]


def test_steps_go_from_decision_to_decision_both_ways(fight):
    player = ReplayPlayer(fight[0])
    places = []
    for direction in (1, 1, 1, -1, -1, -1, -1):
        player.step(direction)
        places.append((player.frame.tick, player.frame.decision.number))
    assert places == [(5, 2), (9, 3), (13, 4), (9, 3), (5, 2), (1, 1), (1, 1)]


@pytest.mark.parametrize(("fights", "options"), [(2000, {"armed": True}), (40, {"bot": "gladiator"})])
def test_the_last_death_and_the_best_fight_are_kept_flat_out(tmp_path, fights, options):
    kept = {one.reason: one for one in played(tmp_path, fights, **options).replays}
    log = logged(tmp_path)
    assert kept["last death"].fight == log["fight"][log["outcome"] == DEATH][-1]
    best = max(log, key=lambda row: (row["kills"], round(row["health"] * 10), -row["ticks"]))
    assert kept["best fight"].fight == best["fight"]
    last = kept["last death"].frames[kept["last death"].ticks - 1]
    assert (last.outcome, last.kills) == ("death", kept["last death"].kills)


@pytest.mark.parametrize("from_file", [False, True])
def test_the_decisions_listed_are_those_before_the_frame_after_any_jump(fight, tmp_path, from_file):
    replay, setup, frames = fight
    made = list({frame.decision.number: frame.decision for frame in frames}.values())
    player = ReplayPlayer(load_replay(save_replay(replay, setup, tmp_path))[0] if from_file else replay)
    for move, by in ((player.seek, 25), (player.seek, 10**6), (player.step, -1), (player.seek, 9)):
        move(by)
        assert player.decisions == tuple(reversed(made[: player.frame.decision.number]))[:LISTED]


@pytest.mark.parametrize(
    ("name", "ending"),
    [("simulator", (6, "skeleton", "win", 1, 20, 97)), ("malmo", (1, "witch", "timeout", 0, 14.17, 500))],
)
def test_a_version_1_file_shows_its_own_frames_without_the_simulator(name, ending, monkeypatch):
    monkeypatch.setattr("gladiator_engine.runs.setup.Setup.scenario", None)
    with zipfile.ZipFile(path := VERSION_1 / f"{name}.replay") as archive:
        stored = msgspec.msgpack.decode(archive.read("frames.msgpack"))
    worker, shown = ReplayWorker(path, paused=True), []
    for index in range(len(stored)):
        worker.seek(index)
        worker.publish()
        shown.append(worker.snapshot.frame)
    assert shown == msgspec.convert(stored, list[Frame]) and len(shown) == ending[-1]
    one = worker.snapshot.position.replay
    assert (one.fight, one.mob, one.outcome, one.kills, round(one.health, 2), one.ticks) == ending


def test_a_file_holds_the_same_frames_and_overwrites_nothing(fight, tmp_path):
    replay, setup, frames = fight
    paths = [save_replay(replay, setup, tmp_path) for _ in range(2)]
    assert [path.name for path in paths] == ["fight-3.replay", "fight-3-2.replay"]
    loaded, loaded_setup = load_replay(paths[0])
    assert list(loaded.frames) == frames
    assert (loaded.bot, loaded_setup) == (replay.bot, setup)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frames: frames.clear(),
        lambda frames: frames[-1].pop("player"),
        lambda frames: frames[-1].update(target=7),
        lambda frames: frames[-1]["player"].update(x=np.nan),
        lambda frames: frames[-1]["decision"].update(bins=[0, 0, 99]),
        lambda frames: frames[-1]["decision"]["choices"].pop(),
        lambda frames: frames[-1]["decision"]["choices"][0].update(action=9),
    ],
)
def test_a_damaged_file_is_refused_by_name(fight, tmp_path, spoil):
    with zipfile.ZipFile(save_replay(*fight[:2], tmp_path)) as archive:
        header, frames = archive.read("replay.json"), msgspec.msgpack.decode(archive.read("frames.msgpack"))
    spoil(frames)
    with zipfile.ZipFile(tmp_path / "bad.replay", "w") as archive:
        archive.writestr("replay.json", header)
        archive.writestr("frames.msgpack", msgspec.msgpack.encode(frames))
    with pytest.raises(GladiatorError, match=r"bad\.replay is damaged"):
        load_replay(tmp_path / "bad.replay")


def test_the_recorder_keeps_the_end_of_a_long_fight_and_drops_one_that_broke_off(fight, monkeypatch):
    frames, recorder = fight[2], ReplayRecorder()
    for frame in (*frames[:30], *frames[:10], frames[9]):
        recorder.add_frame(frame)
    assert list(recorder._take_frames()) == frames[:10]
    monkeypatch.setattr("gladiator_engine.live.replay.MOST_RECORDED_BYTES", 5000)
    for frame in frames:
        recorder.add_frame(frame)
    kept = list(recorder._take_frames())
    assert 0 < len(kept) < 10 and kept[-1] == frames[-1]
