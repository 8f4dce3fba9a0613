from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.recording import recorded_fight
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import DEATH, SELF_DESTRUCT, TIMEOUT, WIN
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario


def series_of(bot, mission, seed=1, *, explain=False, fights_done=0, **options):
    scenario, policy = build_scenario(find_mission(mission), **options), Policy.untrained(load_bot(bot))
    return Series(
        SimulatedGame(scenario),
        TabularAgent(policy, learning=True),
        seed,
        explain=explain,
        fights_done=fights_done,
    )


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 2**62), st.integers(3, 300), st.booleans(), st.sampled_from(["1.8", "1.11.2"]))
def test_slices_and_explaining_change_no_fight(seed, ticks, jitter, rules):
    whole = series_of("general", "duel", seed, jitter=jitter, rules=rules)
    sliced = series_of("general", "duel", seed, jitter=jitter, rules=rules, explain=True)
    rows = []
    while sliced.fights_done < 14:
        rows.append(sliced.advance(ticks=ticks, fights=14 - sliced.fights_done).tobytes())
        sliced.frame()
    assert b"".join(rows) == whole.run(14).tobytes()
    assert sliced.agent.policy.cells.tobytes() == whole.agent.policy.cells.tobytes()


@pytest.mark.parametrize("rules", ["1.8", "1.11.2"])
@pytest.mark.parametrize(
    ("mission", "mobs"), [("duel", "all"), ("horde", "creeper+ghast"), ("arena", "blaze")]
)
def test_nothing_carries_over_from_one_fight_to_the_next(mission, mobs, rules):
    options = {"mobs": mobs, "armed": True, "rules": rules, "jitter": True}
    in_a_row = series_of("dumb", mission, **options).run(36)
    for fight in range(12, 36):
        assert (
            series_of("dumb", mission, fights_done=fight, **options).run(1).tobytes()
            == in_a_row[fight].tobytes()
        )


@pytest.mark.parametrize(("bot", "mission"), [("general", "duel"), ("gladiator", "arena")])
def test_a_replay_ends_as_its_fight_did(bot, mission):
    series = series_of(bot, mission, explain=True, jitter=True)
    rows = series.advance(fights=12, decisions=16000)
    for index, row in enumerate(rows):
        again = recorded_fight(series, rows, index).series().run(1)[0]
        same = ["fight", "outcome", "kills", "ticks", "decisions", "health", "damage_dealt", "damage_taken"]
        assert again[same].tolist() == row[same].tolist()
    assert len(rows) >= 3


def test_each_outcome_means_what_it_says():
    rows = series_of("dumb", "duel", mobs="creeper,blaze,zombie+skeleton", armed=True).run(600)
    assert set(rows["outcome"]) == {WIN, DEATH, TIMEOUT, SELF_DESTRUCT}
    assert ((rows["outcome"] == DEATH) == (rows["health"] == 0)).all()
    assert set(rows[rows["outcome"] == TIMEOUT]["ticks"]) == {500}
    assert set(rows[rows["outcome"] == SELF_DESTRUCT][["mob", "kills"]].tolist()) == {(0, 0)}
    assert set(rows[rows["outcome"] == WIN][["mob", "kills"]].tolist()) == {(0, 1), (1, 1), (2, 2)}


def test_the_arena_summons_each_zombie_in_a_corner_away_from_the_player():
    series, corners, last = series_of("gladiator", "arena", explain=True), set(), None
    for _ in range(4000):
        series.advance(ticks=1)
        frame = series.frame()
        assert len(frame.mobs) <= 1
        if frame.mobs and last and not last.mobs:
            zombie = frame.mobs[0]
            assert max(abs(zombie.x - frame.player.x), abs(zombie.z - frame.player.z)) > 3.5
            corners.add((zombie.x, zombie.z))
        last = frame
    assert corners == {(x, z) for x in (-7.5, 8.5) for z in (-7.5, 8.5)}


def test_new_opponents_start_with_the_next_fight():
    series = series_of("general", "duel", mobs="zombie")
    series.advance(ticks=10)
    series.set_opponents(
        replace(series.scenario, lineups=build_scenario(find_mission("duel"), mobs="wolf").lineups)
    )
    assert [series.mob_keys[mob] for mob in series.run(2)["mob"]] == ["zombie", "wolf"]


def test_jitter_drops_a_tenth_of_the_observations_and_delays_a_tenth_of_the_commands():
    series, seen, dropped, delayed = series_of("champion-arena", "arena", jitter=True), 0, 0, 0
    simulation = series.game.simulations[0]
    for _ in range(4000):
        answered = series.fighter.controls.sent != 0
        series.advance(ticks=1)
        dropped += series.in_fight and series.fighter.memory.history.tick != series.game.seen.tick
        seen, delayed = seen + answered, delayed + (answered and simulation.slipped[0].sent != 0)
    assert (dropped / 4000, delayed / seen) == pytest.approx((0.1, 0.1), abs=0.02)
