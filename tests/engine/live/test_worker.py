import math
import time

import numpy as np
import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.live.decisions import LiveDecisions
from gladiator_engine.live.following import Follower
from gladiator_engine.live.pacing import faster, slower
from gladiator_engine.live.worker import Worker
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options
from tests.monitor_support import do, logged, new_run, wait_until, working

pytestmark = pytest.mark.usefixtures("compiled")


def test_headless_plays_its_fights_and_saves(tmp_path):
    seen = []
    Worker(new_run(tmp_path, explain=False), fights=30).work(seen.append)
    assert logged(tmp_path)["fight"].tolist() == list(range(1, 31))
    assert (seen[-1].phase, seen[-1].played) == ("done", 30)


def test_stopping_from_the_listener_ends_the_work(tmp_path):
    worker = Worker(new_run(tmp_path), shown=True)
    worker.work(lambda snapshot: worker.stop() if snapshot.fights_done else None)
    assert len(logged(tmp_path)) == worker.snapshot.fights_done > 0


def test_pace_pauses_demos_and_replays_leave_the_fights_alone(tmp_path):
    Worker(new_run(tmp_path / "plain", explain=False), fights=3000).work()
    with working(Worker(new_run(tmp_path / "shown"), fights=3000, speed=4, shown=True)) as worker:
        for command in ("step", "toggle_greedy", "step", "toggle_greedy", "toggle_pause", "save_policy"):
            time.sleep(0.06)
            do(worker, command)
        for _ in range(3):
            do(worker, "shift_speed", faster)
            time.sleep(0.1)
        do(worker, "replay", wait_until(lambda: worker.snapshot.replays)[0])
        do(worker, "seek", 10**6)
        do(worker, "replay", None)
        do(worker, "shift_speed", faster)
        wait_until(lambda: worker.snapshot.phase == "done")
    assert np.array_equal(logged(tmp_path / "shown"), logged(tmp_path / "plain"))
    assert np.array_equal(*(load_policy(tmp_path / name).policy.cells for name in ("shown", "plain")))


def test_the_logged_changes_give_the_same_fights_again(tmp_path):
    with working(Worker(new_run(tmp_path / "live"), fights=400, speed=256, shown=True)) as worker:
        for command in (
            ("nudge_epsilon", 0.05),
            ("tune", ["reward.taken=-40", "n=3"], None),
            ("tune", ["alpha=0.1"], ("spider,witch", None, False)),
        ):
            time.sleep(0.07)
            do(worker, *command)
        do(worker, "shift_speed", faster)
        wait_until(lambda: worker.snapshot.phase == "done")

    changes = read_run(tmp_path / "live").progress.changes
    assert {change.key for change in changes} == {"epsilon", "reward.taken", "n", "alpha", "mob"}
    with new_run(tmp_path / "again", explain=False) as run:
        series = run.series
        for change in sorted(changes, key=lambda change: (change.fight, change.tick)):
            while (series.fights_done + 1, series.in_fight * series.game.seen.tick) < (
                change.fight,
                change.tick,
            ):
                run.advance(ticks=1)
            if change.key == "mob":
                run.change_opponents(change.value, None, False)
            else:
                run.change([str(change)])
        while series.fights_done < 400:
            run.advance(fights=400 - series.fights_done)
    assert np.array_equal(logged(tmp_path / "again"), logged(tmp_path / "live"))


def test_a_step_is_one_decision_and_a_pause_is_none(tmp_path):
    with working(Worker(new_run(tmp_path), speed=math.inf, paused=True, shown=True)) as worker:
        for number in (1, 2, 3):
            do(worker, "step")
            time.sleep(0.06)
            assert (worker.snapshot.frame.decision.number, worker.snapshot.demo) == (number, False)


@pytest.mark.parametrize("paused", [True, False])
def test_greedy_fights_leave_the_run_paused_or_not_as_it_was(tmp_path, paused):
    with working(Worker(new_run(tmp_path), speed=1, paused=True, shown=True)) as worker:
        do(worker, "step")
        frame = worker.snapshot.frame
        if not paused:
            do(worker, "toggle_pause")
        do(worker, "toggle_greedy")
        wait_until(lambda: worker.snapshot.demo)
        if not paused:
            do(worker, "step")
        do(worker, "toggle_greedy")
        assert (worker.snapshot.paused, worker.snapshot.demo) == (paused, False)
        assert not paused or worker.snapshot.frame == frame


def test_decisions_between_two_frames_are_listed_too(tmp_path):
    with new_run(tmp_path / "slow", "gladiator") as run:
        made = [(run.advance(decisions=1), run.series.frame().decision)[1] for _ in range(12)]
    run, decisions = new_run(tmp_path / "fast", "gladiator"), LiveDecisions()
    with run:
        for number in (5, 12):
            run.advance(decisions=number - run.series.decisions_made)
            assert decisions.up_to(run.series.frame(), run.series) == tuple(reversed(made[:number]))
        run.advance(fights=1)
        run.advance(decisions=15)
        assert decisions.up_to(run.series.frame(), run.series)[-12:] != tuple(reversed(made))


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (("seek", 1), "only in a replay"),
        (("step", -1), "only in a replay"),
        (("step", 1), "are done"),
        (("nudge_epsilon", -0.05), "is 0 already"),
        (("tune", ["alpha=0.9"], None), "not learning"),
    ],
)
def test_a_command_that_can_do_nothing_is_refused(command, reason):
    run = Run(plan_evaluation("champion", Options(seed=1)), explain=True)
    with working(Worker(run, fights=0, shown=True)) as worker:
        with pytest.raises(GladiatorError, match=reason):
            do(worker, *command)
        assert not worker.paused and not run.changes


def test_the_policy_is_saved_at_once_in_the_middle_of_a_fight(tmp_path):
    with working(Worker(new_run(tmp_path, "gladiator"), speed=1, paused=True, shown=True)) as worker:
        for _ in range(5):
            do(worker, "step")
        saved = load_policy(do(worker, "save_policy"))
        assert worker.run.series.in_fight and saved.policy.visits(0).sum() == 4
    assert len(logged(tmp_path)) == 1  # quitting finished the fight


def test_a_refused_tuning_changes_nothing(tmp_path):
    with working(Worker(new_run(tmp_path), paused=True, shown=True)) as worker:
        for settings, mobs in ((["alpha=0.1", "gamma=2"], "zombie"), (["alpha=0.1"], "zombi")):
            with pytest.raises(GladiatorError):
                do(worker, "tune", settings, (mobs, None, False))
        assert not worker.run.changes and worker.run.series.agent.bot.learner.alpha == 0.3


def test_a_demo_is_greedy_and_takes_real_time_while_the_run_races(tmp_path):
    with working(Worker(new_run(tmp_path), speed=math.inf, shown=True)) as worker:
        snapshot = wait_until(lambda: worker.snapshot.history.last_fight > 500 and worker.snapshot)
    assert snapshot.demo and snapshot.frame.fight < 10
    assert not any(choice.explored for choice in snapshot.frame.decision.choices)


def test_a_resumed_run_counts_each_of_its_fights_once(tmp_path, monkeypatch):
    monkeypatch.setattr("gladiator_engine.runs.log._ROWS_A_READ", 7)
    new_run(tmp_path, played=100).close()
    with working(Worker(Run.resume(tmp_path, explain=True), fights=300, shown=True)) as worker:
        wait_until(lambda: worker.snapshot.history.last_fight == 400)
    assert np.array_equal(worker.snapshot.history.latest, logged(tmp_path))


def test_speeds_step_from_any_value_and_stop_at_the_ends():
    assert [faster(speed) for speed in (0.25, 2, 256, math.inf)] == [1, 4, math.inf, math.inf]
    assert [slower(speed) for speed in (0.1, 0.25, 2, math.inf)] == [0.1, 0.25, 1, 256]


def test_a_follower_keeps_up_and_writes_nothing(tmp_path):
    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*") if path.name != ".lock"}

    with new_run(tmp_path, played=10) as run:
        run.checkpoint()
        with working(Follower(tmp_path)) as follower:
            assert follower.snapshot.history.last_fight == 10
            run.change(["alpha=0.1"])
            while run.series.fights_done < 50:
                run.advance(fights=50 - run.series.fights_done)
            run.checkpoint()
            before = files()
            snapshot = wait_until(lambda: follower.snapshot.fights_done == 50 and follower.snapshot)
        assert files() == before
    assert snapshot.history.outcomes.sum() == 50 and [str(change) for change in snapshot.changes] == [
        "alpha=0.1"
    ]
    assert np.array_equal(snapshot.policy.cells, run.series.agent.policy.cells) and snapshot.demo
