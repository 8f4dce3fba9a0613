import numpy as np
import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.following import Follower
from gladiator_engine.live.worker import Worker
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from tests.monitor_support import do, logged, new_run, wait_until, working


def versus_run(folder, versus, explain=True):
    return Run.create(plan_training("gladiator", Options(versus=[versus], seed=1)), folder, explain=explain)


def test_the_other_side_is_published_and_can_be_shown(tmp_path):
    with working(Worker(versus_run(tmp_path, "strafer"), paused=True, shown=True)) as worker:
        wait_until(lambda: worker.snapshot.phase == "paused", 120)
        for _ in range(5):
            do(worker, "step")
        own, other = worker.snapshot, worker.snapshot.other_side
        assert (own.shown, other.name, other.frame.tick) == (own, "strafer", own.frame.tick)
        assert len(other.decisions) == 9 and len(other.frame.decision.choices) == 3
        do(worker, "switch_side")
        assert worker.snapshot.shown.policy.bot.name == "strafer"
        do(worker, "switch_side")
        assert worker.snapshot.shown.policy.bot.name == "gladiator"
    with working(Follower(tmp_path)) as follower:
        assert wait_until(lambda: follower.snapshot.other_side).policy.bot.name == "strafer"


def test_with_one_player_there_is_no_side_to_switch_to(tmp_path):
    with (
        working(Worker(new_run(tmp_path), shown=True)) as worker,
        pytest.raises(GladiatorError, match="--versus"),
    ):
        do(worker, "switch_side")


def test_self_play_is_the_same_on_the_screen_and_publishes_its_ratings(tmp_path):
    Worker(versus_run(tmp_path / "plain", "self", explain=False), fights=1100).work()
    with working(Worker(versus_run(tmp_path / "shown", "self"), fights=1100, shown=True)) as worker:
        wait_until(lambda: worker.snapshot.phase == "done", 120)
        replay = worker.snapshot.replays[-1]
        do(worker, "replay", replay)
        do(worker, "seek", 10**6)
        assert (worker.snapshot.frame.outcome, worker.snapshot.frame.tick) == (replay.outcome, replay.ticks)
    assert np.array_equal(logged(tmp_path / "shown"), logged(tmp_path / "plain"))
    assert [rating.fights for rating in worker.snapshot.ratings] == [0, 500, 1000]
    with working(Follower(tmp_path / "shown")) as follower:
        assert wait_until(lambda: follower.snapshot.ratings) == worker.snapshot.ratings
