import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result
from gladiator_engine.game.outcomes import DEATH, WIN
from gladiator_engine.game.rules import BLAST
from gladiator_engine.live.curves import RECENT_FIGHTS, curve_of
from gladiator_engine.live.history import BUCKETS, KEPT_FIGHTS, RunHistory
from gladiator_engine.live.statistics import overall, recent
from gladiator_engine.live.studies import published_curve
from gladiator_engine.runs.spans import spans_of

MOBS = ["zombie", "creeper", "witch"]


def fights(count):
    chance, results = np.random.default_rng(count), np.zeros(count, Result.dtype)
    results["fight"], results["mob"] = np.arange(1, count + 1), np.arange(count) % 3
    results["reward"], results["ticks"] = chance.integers(-200, 200, count) / 4, 100
    dies = results["mob"] == 1
    results["outcome"], results["killed_by"] = (
        np.where(dies, DEATH, WIN),
        np.where(dies, BLAST, UNKNOWN_CAUSE),
    )
    results["damage_by"][dies, BLAST] = 20
    return results


@settings(max_examples=25)
@given(st.integers(3, 40_000), st.integers(1, 6), st.sampled_from([None, *MOBS]))
def test_peaks_and_means_survive_however_the_fights_arrive(count, batches, mob):
    results = fights(count)
    history = RunHistory.empty().plus(np.array_split(results, batches), MOBS)
    rewards = results["reward"][results["mob"] == MOBS.index(mob)] if mob else results["reward"]
    curve = curve_of(history, "reward", mob)
    assert (curve.least.min(), curve.most.max()) == (rewards.min(), rewards.max())
    assert curve.overall[-1] == pytest.approx(rewards.mean(dtype=float))
    recent = curve_of(history, "reward", mob, recent=True)
    assert len(recent.fights) == min(RECENT_FIGHTS, len(rewards))
    assert recent.moving[-1] == pytest.approx(rewards[-50:].mean(dtype=float))
    assert recent.overall[0] == pytest.approx(
        rewards[: len(rewards) - len(recent.fights) + 1].mean(dtype=float)
    )
    assert history.counts[0].shape == (3, BUCKETS) and len(history.latest) <= KEPT_FIGHTS


def test_the_moving_mean_is_of_fifty_fights():
    results = fights(100)
    results["kills"] = np.arange(1, 101)
    curve = curve_of(RunHistory.empty().plus([results], MOBS), "kills")
    assert curve.moving[[0, 49, 99]].tolist() == [1, 25.5, 75.5]


def test_a_long_logs_spans_count_like_their_fights():
    results = fights(30_000)
    results["reward"][15_000] = 999
    history = RunHistory.empty().plus(
        [results[:10_000], spans_of(results[10_000:20_000]), results[20_000:]], MOBS
    )
    assert overall(history) == overall(RunHistory.empty().plus([results], MOBS))
    curve = curve_of(history, "reward")
    assert curve.most.max() == 999 and abs(curve.fights[curve.most.argmax()] - 15_000) <= history.bucket_width


def test_adding_leaves_the_earlier_history_as_it_was():
    results = fights(20)
    earlier = RunHistory.empty().plus([results[:10]], MOBS)
    earlier.plus([results[10:]], [*MOBS, "ghast"])
    assert overall(earlier).fights == 10


def test_statistics_name_the_causes():
    history = RunHistory.empty().plus([fights(300)], [*MOBS, "ghast"])
    creeper = overall(history, "creeper")
    assert (creeper.fights, creeper.deaths, creeper.seconds) == (100, 1, 5)
    assert (creeper.killed_by, creeper.hurt_by) == ({"blast": 100}, {"blast": 20})
    assert recent(history, "creeper").killed_by == {"blast": 50} and recent(history, "witch").wins == 1
    assert recent(history, "ghast") is None and curve_of(history, "kills", "ghast") is None


@pytest.mark.parametrize("count", [30, 9000])
def test_only_wins_have_a_time_to_kill(count):
    results = fights(count)
    results["ticks"][results["outcome"] == DEATH] = 40
    history = RunHistory.empty().plus([results], MOBS)
    for statistics in (overall, recent):
        assert statistics(history).seconds_to_kill == 5 > statistics(history).seconds
        assert statistics(history, "creeper").seconds_to_kill is None
    for only_recent in (False, True):
        curve = curve_of(history, "win_ticks", recent=only_recent)
        assert {*curve.least, *curve.moving, *curve.overall} == {5}
        assert curve_of(history, "win_ticks", "creeper", only_recent) is None


def test_published_figures_are_offered_only_where_they_apply():
    assert published_curve("arena", "random", "kills", None, 9).values[-1] == 11.5
    assert published_curve("duel", "dumb", "health", "witch", 9).values.tolist() == [7.7, 7.7]
    assert published_curve("duel", "general", "kills", None, 9) is None
    assert published_curve("duel", "general", "health", "spider+witch", 9) is None
    assert published_curve("horde", "general", "kills", None, 9) is None
