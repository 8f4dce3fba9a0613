"""The player's blows: damage, charge, criticals, sweeps, reach and the miss lock."""

import pytest
from pytest import approx

from gladiator_engine.game.items import NO_ITEM
from gladiator_engine.game.rules import STRENGTH, WEAKNESS
from gladiator_engine.sim.effects import add_effect


def blow(game, victim, charge_ticks=100, falling=False):
    """What one click takes off a victim that has recovered from the last."""
    before, victim.hurt_timer = victim.health, 0
    game.send(tap=True)
    game.tick()
    game.world.players[0].swing_ticks = charge_ticks
    if falling:
        game.player.on_ground, game.player.fall = False, 0.1
    game.tick()
    return before - victim.health


def blows_to_kill(game, key="zombie", **how):
    game.restart(0)
    victim, blows = game.dummy(key, knockback_resistance=1), 0
    while victim.health > 0:
        assert blow(game, victim, **how) > 0
        blows += 1
    return blows


@pytest.mark.parametrize(
    ("rules", "material", "damage", "blows", "critical_blows"),
    [
        ("1.11.2", "wooden", 3.936, 6, 4),
        ("1.11.2", "golden", 3.936, 6, 4),
        ("1.11.2", "stone", 4.920, 5, 3),
        ("1.11.2", "iron", 5.904, 4, 3),
        ("1.11.2", "diamond", 6.888, 3, 2),
        ("1.8", "wooden", 4.6, 5, 3),
        ("1.8", "golden", 4.6, 5, 3),
        ("1.8", "stone", 5.52, 4, 3),
        ("1.8", "iron", 6.44, 4, 3),
        ("1.8", "diamond", 7.36, 3, 2),
    ],
)
def test_swords_against_a_zombie(scene, rules, material, damage, blows, critical_blows):
    game = scene(rules, items={0: f"{material}_sword"})
    assert blow(game, game.dummy()) == approx(damage, abs=1e-4)
    assert (blows_to_kill(game), blows_to_kill(game, falling=True)) == (blows, critical_blows)


@pytest.mark.parametrize(
    ("item", "old", "new", "charge_ticks"),
    [
        ("wooden_axe", 4, 7, 25),
        ("golden_axe", 4, 7, 20),
        ("stone_axe", 5, 9, 25),
        ("iron_axe", 6, 9, 22.22),
        ("diamond_axe", 7, 9, 20),
        ("bow", 1, 1, 5),
    ],
)
def test_other_weapons(scene, item, old, new, charge_ticks):
    game = scene("1.8", items={0: item})
    assert blow(game, game.dummy("creeper"), charge_ticks=0) == old
    game = scene(items={0: item})
    victim = game.dummy("creeper", knockback_resistance=1)
    assert blow(game, victim) == new
    assert blow(game, victim, 3) == approx(new * (0.2 + 0.8 * (3.5 / charge_ticks) ** 2), abs=1e-3)


@pytest.mark.parametrize(("ticks", "factor"), [(0, 0.2013), (5, 0.3549), (10, 0.7645), (11, 0.8771), (13, 1)])
def test_charge(scene, ticks, factor):
    game = scene()
    assert blow(game, game.dummy("creeper"), ticks) / 4 == approx(factor, abs=1e-4)


def test_twelve_ticks_of_charge_leave_a_sliver(scene):
    assert [blows_to_kill(scene(), "creeper", charge_ticks=ticks) for ticks in (12, 13)] == [6, 5]


def test_a_miss_spends_the_charge(scene):
    game = scene()
    game.click()
    victim = game.dummy("creeper")
    game.tick(7)
    game.click()
    assert 20 - victim.health == approx(4 * 0.7645, abs=1e-3)  # ten ticks after the miss


def test_a_key_held_at_a_block_keeps_the_charge_at_nothing(scene):
    game = scene(pitch=60)
    game.send(attack=1)
    game.tick(30)
    assert game.world.players[0].swing_ticks == 1


@pytest.mark.parametrize(("wait", "damage"), [(0, 1), (1, 1), (2, 5)])
def test_a_new_item_counts_only_once_the_server_has_updated(scene, wait, damage):
    game = scene("1.8", items={1: "wooden_sword"})
    victim = game.dummy("creeper")
    game.send(slot=1)
    game.tick(wait)
    game.click()
    assert 20 - victim.health == damage


def test_changing_items_spends_the_charge(scene):
    game = scene(items={1: "wooden_sword"})
    victim = game.dummy("creeper")
    game.send(slot=1)
    game.tick(7)
    game.click()
    assert 20 - victim.health == approx(4 * 0.3549, abs=1e-3)


def test_a_jump_is_critical_after_its_seventh_to_tenth_move(scene):
    game, critical = scene(), []
    for moves in range(1, 12):
        game.restart(0)
        victim = game.dummy("ghast", z=4.5, health=50, no_ai=True)
        game.send(jump=True)
        game.tick(moves)
        game.click()
        critical += [moves] * bool(victim.health == 44)
    assert critical == [7, 8, 9, 10]


@pytest.mark.parametrize(("rules", "lost"), [("1.11.2", 1), ("1.8", 0)])
def test_a_sweep_catches_neighbours_even_while_walking(scene, rules, lost):
    game = scene(rules)
    near, far = game.dummy("creeper", x=1.6, z=3.5), game.dummy("creeper", x=-1.5, z=3.5)
    game.dummy(z=3.5)
    game.send(move=1)
    game.tick(8)
    game.click()
    assert (20 - near.health, far.health) == (lost, 20)


@pytest.mark.parametrize(("rules", "reach"), [("1.11.2", 3.3), ("1.8", 3.4)])
@pytest.mark.parametrize("beyond", [-0.01, 0.01])
def test_reach(scene, rules, reach, beyond):
    game = scene(rules)
    victim = game.dummy(z=0.5 + reach + beyond, no_ai=True)
    assert (blow(game, victim) > 0) == (beyond < 0)


def test_a_wall_stops_a_blow(scene):
    game = scene(blocks=[("glass", 0, 4, 1, 0, 5, 1)])
    assert blow(game, game.dummy(z=2.6)) == 0


def swings(game, commands):
    """The ticks, of clicks four apart, in which the arm swung."""
    swung = []
    for tick in range(0, 16, 4):
        game.send(**commands)
        game.tick()
        swung += [tick] * bool(game.client.swung)
        game.tick(3)
    return swung


def test_a_miss_locks_a_held_key_for_ten_ticks(scene, rules):
    assert swings(scene(rules), {"attack": 1}) == [0, 12]
    assert swings(scene(rules), {"tap": True}) == [0, 4, 8, 12]
    assert swings(scene(rules, pitch=60), {"attack": 1}) == [0, 4, 8, 12]  # a block is no miss


def test_holding_the_key_strikes_only_once(scene, rules):
    game = scene(rules)
    victim = game.dummy(knockback_resistance=1)
    game.send(attack=1)
    assert game.changes(lambda: victim.health, 40) == [2]


def test_clicks_are_dropped_during_a_draw_and_at_its_release(scene, rules):
    game = scene(rules, items={0: "bow", 1: "arrow"})
    victim = game.dummy()
    for commands in ({"use": 1}, {"tap": True}, {"use": 0, "tap": True}):
        game.send(**commands)
        game.tick()
    game.tick()
    assert victim.health == 20 and blow(game, victim) > 0


@pytest.mark.parametrize(
    ("rules", "effect", "damage"),
    [("1.11.2", WEAKNESS, 0), ("1.11.2", STRENGTH, 7), ("1.8", WEAKNESS, 4.5), ("1.8", STRENGTH, 11.5)],
)
def test_weakness_and_strength(scene, rules, effect, damage):
    game = scene(rules)
    victim = game.dummy("creeper")
    add_effect(game.player, effect, 100, 1)
    assert blow(game, victim) == approx(damage)
    assert victim.on_ground == (damage == 0)


@pytest.mark.parametrize(("item", "blows"), [("wooden_sword", 60), ("wooden_axe", 30), ("golden_sword", 33)])
def test_weapons_wear_out(scene, item, blows):
    game = scene(items={0: item})
    victim = game.dummy(health=1000, knockback_resistance=1)
    for _ in range(blows):
        assert game.seen.hotbar[0] != NO_ITEM
        blow(game, victim)
    assert game.seen.hotbar[0] == NO_ITEM
