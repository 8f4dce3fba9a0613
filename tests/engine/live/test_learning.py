"""The curves of the learner, the random baseline, a fight's events and the parts of a target."""

import numpy as np
import pytest

from gladiator_engine.game.outcomes import WIN
from gladiator_engine.live.baseline import RandomBaseline
from gladiator_engine.live.curves import clearest_measure, curve_of, curve_with_start, mean_of
from gladiator_engine.live.decisions import LiveDecisions
from gladiator_engine.live.events import FightEvents
from gladiator_engine.live.history import RunHistory
from gladiator_engine.live.learning import LearningMeter, visited
from gladiator_engine.live.targets import target_of
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options
from gladiator_engine.runs.spans import spans_of


def series_of(bot, **options):
    return Run(plan_training(bot, Options(seed=1, **options)), explain=True).series


def history_of(series, fights):
    return RunHistory.empty().plus([series.run(fights)], series.mob_keys)


def one_fight(series, **limit):
    listed, ended = LiveDecisions(), ()
    while not len(ended):
        ended = series.advance(**limit, fights=1)
        yield (frame := series.frame()), listed.up_to(frame, series), ended


def test_wins_and_epsilon_come_from_fights_and_from_spans_and_a_log_axis_keeps_the_start():
    series = series_of("novice", mob="witch")
    fights = series.run(7000)
    won, history = fights["outcome"] == WIN, RunHistory.empty().plus([fights[:9], fights[9:]], ["witch"])
    summed = RunHistory.empty().plus([spans_of(fights)], ["witch"])
    for measure, values in (("wins", won), ("epsilon", fights["epsilon"])):
        assert mean_of(history, measure) == pytest.approx(values.mean()) == mean_of(summed, measure)
    curve = curve_with_start(history, "wins")
    assert curve_of(history, "wins").fights[0] > 1 and curve.fights[[0, 119, -1]].tolist() == [1, 120, 7000]
    assert curve.moving[119] == pytest.approx(won[70:120].mean()) and (np.diff(curve.fights) > 0).all()


@pytest.mark.parametrize(
    ("bot", "mob", "measure"),
    [("novice", "witch", "wins"), ("general", "zombie", "reward"), ("gladiator", None, "kills")],
)
def test_curves_open_on_a_measure_that_moves(bot, mob, measure):
    assert clearest_measure(history_of(series_of(bot, mob=mob), 200), winnable=True) == measure


def test_the_meter_reads_the_updates_that_were_made_and_the_states_that_were_met():
    series, meter = series_of("gladiator"), LearningMeter()
    updates = [frame.decision.choices[0].update for frame, _, _ in one_fight(series, decisions=1)][1:-1]
    meter.read(series)
    sizes = [abs(update.new - update.old) for update in updates]
    assert meter.history().curve("updates").moving == pytest.approx([np.mean(sizes)], rel=0.05)
    policy = series.agent.policy
    assert meter.history().curve("visited").moving == [visited(policy)] == [policy.visits(0).any(1).mean()]


def test_the_baseline_is_what_the_random_bot_gets_and_follows_the_reward():
    def level():
        while not baseline.play(series):
            pass
        return mean_of(baseline.history, "reward")

    series, baseline = series_of("general", mob="zombie"), RandomBaseline()
    series.run(200)
    cells, before = series.agent.policy.cells.copy(), level()
    assert before == pytest.approx(series_of("dumb", mob="zombie").run(300)["reward"].mean(), rel=0.1)
    assert not baseline.play(series) and (cells == series.agent.policy.cells).all()
    series.retune(plan_training("general", Options(settings=["reward.dealt=0"])).policy.bot)
    assert level() < 0 < before


def test_a_fights_events_add_up_to_its_result_and_go_back_with_a_replay():
    moments, fight = list(one_fight(series_of("general", mob="zombie"), ticks=1)), FightEvents()
    for frame, decisions, _ in moments:
        fight.add(frame, decisions)
    result = moments[-1][2][0]
    assert fight.earned[-1][1] == pytest.approx(result["reward"], abs=1e-3)
    assert sum(event.amount for event in fight.events if event.kind in ("dealt", "kill")) == pytest.approx(20)
    assert [event.kind for event in fight.events[-2:]] == ["kill", "win"]
    fight.add(*moments[0][:2])
    assert not fight.events and len(fight.earned) <= 1


@pytest.mark.parametrize("settings", [["n=1"], ["n=4"], ["n=3", "shared=true"]])
def test_a_target_is_its_rewards_and_the_discounted_value_of_the_next_action(settings):
    series, checked = series_of("general", mob="zombie", settings=["rule=sarsa", *settings]), 0
    series.run(50)
    for frame, decisions, _ in one_fight(series, decisions=1):
        if target := target_of(series.agent.bot, 0, decisions):
            chosen = [choice.values[choice.action] for choice in frame.decision.choices]
            value = sum(chosen) if series.agent.bot.learner.shared else chosen[0]
            assert target.value == pytest.approx(value, abs=0.01)
            checked += 1
    assert checked > 5
