import math

import numpy as np
import pytest

from gladiator_engine.bots.acting import carry_out
from gladiator_engine.bots.state import NOBODY
from gladiator_engine.compiled.angles import wrapped, yaw_towards
from gladiator_engine.game.controls import Controls

STANDING = {"tables": {"t": {"actions": {"wait": {}}}}}
ARCHER = ["draw 1", "draw 2", "draw 3", "draw 4", "draw 5", "fire"]


def target_after(bot):
    bot.look()
    return bot.fighter.memory.target


def test_the_target_is_held_on_a_tie_and_until_another_is_clearly_nearer(witness):
    bot = witness()
    bot.place(0, 0.5, 9.5)
    bot.place(1, 0.5, -4.5)
    assert target_after(bot) == 1
    for z, target in [(5.5, 1), (5.2, 1), (4.9, 0), (5.5, 0), (5.8, 0), (6.1, 1)]:
        bot.place(0, 0.5, z)
        assert target_after(bot) == target


def test_corpses_are_ignored(witness):
    bot = witness()
    bot.place(0, 0.5, 2)
    assert target_after(bot) == 0
    bot.place(0, 0.5, 2, life=0)
    assert target_after(bot) == NOBODY
    bot.place(1, 0.5, 12)
    assert target_after(bot) == 1


def test_an_action_chooses_the_target(witness):
    rules = ["weakest", "same", "nearest", "next"]
    bot = witness(tables={"t": {"actions": {rule: {"target": rule} for rule in rules}}})
    for slot, (z, life) in enumerate([(3, 20), (6, 20), (12, 4)]):
        bot.place(slot, 0.5, z, life=life)
    targets = [target_after(bot)]
    for command in bot.fighter.tables[0].commands[:4]:
        carry_out(command, bot.fighter.memory, bot.seen, Controls.new())
        targets.append(target_after(bot))
    assert targets == [0, 2, 2, 0, 1]


def yaw_errors(series, ticks):
    """While the mob is kept still, from a start that faces away from it."""
    series.advance(ticks=1)
    series.game.world.creatures[1].traits.speed = 0
    errors = []
    for _ in range(ticks):
        series.advance(ticks=1)
        seen, mob = series.game.seen, series.game.seen.mobs[0]
        errors.append(wrapped(yaw_towards(mob.x - seen.x, mob.z - seen.z) - seen.yaw))
    return np.array(errors)


@pytest.mark.parametrize("every", ["tick", "decision"])
@pytest.mark.parametrize("mission", ["duel", "arena"])
def test_the_view_turns_to_the_target_and_stays(series_of, mission, every):
    for seed in range(4):
        errors = yaw_errors(
            series_of(STANDING, f"aim.every={every}", mission=mission, seed=seed, mobs="zombie"), 60
        )
        assert abs(errors[0]) > 10 and np.abs(errors[20:]).max() < 0.1
        assert (errors * np.sign(errors[0])).min() > -0.1


@pytest.mark.parametrize("every", ["tick", "decision"])
@pytest.mark.parametrize("mission", ["duel", "arena"])
def test_with_jitter_an_overshoot_dies_away(series_of, mission, every):
    for seed in range(30):
        series = series_of(
            STANDING, f"aim.every={every}", mission=mission, seed=seed, mobs="zombie", jitter=True
        )
        errors = yaw_errors(series, 70)
        assert np.abs(errors[50:]).max() < 0.5
        assert np.count_nonzero(np.diff(np.sign(errors[np.abs(errors) > 1]))) <= 2


def follow(series, actions):
    """Makes the attack table of `general` take those actions in turn. Returns the arrows as they start."""
    table, world, arrows = series.agent.policy.layout.tables[1], series.game.world, []
    series.agent.policy.values(0)[:, 1] = 1  # stand
    for action in [*actions, "sword"]:
        series.agent.policy.values(1)[:] = np.arange(len(table.actions)) == table.actions.index(action)
        for _ in range(4):
            before = world.projectile_count
            series.advance(ticks=1)
            if world.projectile_count > before:
                shot = world.projectiles[before]
                arrows.append((math.hypot(shot.vx, shot.vy, shot.vz), bool(shot.critical)))
    return arrows


@pytest.mark.parametrize("rules", ["1.8", "1.11.2"])
@pytest.mark.parametrize("before", [[], ["sword"], ["sword", "sword"], ARCHER, ["draw 1", "fire"]])
def test_five_draw_steps_give_a_full_critical_shot(series_of, rules, before):
    speed, critical = follow(
        series_of("general", learning=False, mobs="witch", rules=rules), before + ARCHER
    )[-1]
    assert critical and speed == pytest.approx(3, abs=0.1)


def test_four_draw_steps_do_not(series_of):
    [(speed, critical)] = follow(series_of("general", learning=False, mobs="witch"), [*ARCHER[:4], "fire"])
    assert not critical and speed == pytest.approx(2.24, abs=0.1)


def hits_on_a_runner(series_of, *settings, pace, distance, draws=5):
    """Of twenty shots at a wolf that is carried across the view."""
    hits = 0
    for seed in range(20):
        series = series_of("general", "aim.bow_height=0.5", *settings, seed=seed, learning=False, mobs="wolf")
        series.advance(ticks=1)
        wolf, table = series.game.world.creatures[1], series.agent.policy.layout.tables[1]
        series.agent.policy.values(0)[:, 1] = 1
        series.agent.policy.values(1)[:, 1 : draws + 1] = 2
        series.agent.policy.values(1)[:, table.actions.index("fire")] = 1
        series.agent.policy.values(1)[:, 0] = -1
        wolf.traits.speed = 0
        for tick in range(42):
            wolf.x, wolf.z = 10 + pace * tick, 20 - distance
            series.advance(ticks=1)
        hits += wolf.health < 8
    return hits


@pytest.mark.parametrize("shot", [{"pace": 0.2, "distance": 10}, {"pace": 0, "distance": 14, "draws": 4}])
def test_a_predicting_aim_allows_for_movement_and_drop(series_of, shot):
    assert hits_on_a_runner(series_of, **shot) <= 2
    assert hits_on_a_runner(series_of, "aim.predict=true", **shot) >= 18
