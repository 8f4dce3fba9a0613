"""What must hold in any fight, whoever is in it and whatever the player does."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gladiator_engine.compiled.records import raw
from gladiator_engine.game import controls as bits
from gladiator_engine.game.controls import Controls, Spawn
from gladiator_engine.game.observation import MAX_MOBS
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.game.species import SUMMONABLE, mob_kind
from gladiator_engine.sim.collision import fits

PILLARS = tuple(("obsidian", x, 4, z, x + 1, 11, z + 1) for x in (-6, 4) for z in (-6, 4))
CLUTTER = (
    ("stone_slab", -5, 4, 2, -2, 4, 5),
    ("fence", 2, 4, -4, 2, 4, 4),
    ("lava", -4, 3, -5, -2, 3, -3),
    ("stone", -1, 3, 5, 5, 4, 6),
    ("oak_stairs", -1, 4, -3, 1, 4, -3),
)
GROUNDS = {
    "hall": {},
    "pillars": {"blocks": PILLARS},
    "clutter": {"blocks": CLUTTER},
    "open": {"hall": False},
}
PLACES = [(x, z) for x in (-10.5, -0.5, 9.5) for z in (-10.5, 9.5)]
BODY = ("x", "y", "z", "vx", "vy", "vz", "health")

groups = st.lists(st.sampled_from(SUMMONABLE), min_size=1, max_size=6)
seeds = st.integers(0, 2**32)


def summon(game, keys, armed):
    for index, key in enumerate(keys):
        x, z = PLACES[index % len(PLACES)]
        spawn = Spawn.new(kind=mob_kind(key), armed=armed, x=x, y=4, z=z)
        game.obey(Controls.new(sent=bits.SUMMON, summon=spawn))


def flail(random):
    """Any commands but a summon."""
    move, strafe, turn, pitch = random.uniform(-1, 1, 4)
    sent = int(random.integers(bits.SUMMON) & random.integers(bits.SUMMON))
    jump, crouch, slot, step = random.random() < 0.3, random.random() < 0.2, *random.integers(2, size=2)
    return Controls.new(
        sent=sent,
        move=move,
        strafe=strafe,
        turn=turn,
        pitch=pitch,
        jump=jump,
        crouch=crouch,
        slot=slot,
        step_x=step,
    )


def bodies(game):
    return [game.body, *(mob for mob in raw(game.world.creatures)[1 : game.world.creature_count] if mob.id)]


def check_a_fight(game, seed, walled, steps=40):
    random, full = np.random.default_rng(seed), game.player.health
    game.player.knockback_resistance = 0
    for _ in range(steps):
        game.obey(flail(random))
        game.tick(int(random.integers(1, 20)))
        for body in bodies(game):
            assert all(np.isfinite(raw(body)[name]) for name in BODY)
            assert fits(game.world.terrain, body, (body.x, body.y, body.z))
            assert (
                not walled
                or body.traits.teleports
                or (-14 < body.x < 15 and -14 < body.z < 15 and body.y < 12)
            )
        flying = raw(game.world.projectiles)[: game.world.projectile_count]
        assert all(np.isfinite(flying[name]).all() for name in BODY[:6])
        assert game.lost == approx(full - game.player.health, abs=1e-6)


@pytest.mark.parametrize("key", SUMMONABLE)
@pytest.mark.parametrize("armed", [False, True])
def test_each_mob(scene, rules, key, armed):
    game = scene(rules, blocks=PILLARS).toughen()
    summon(game, [key], armed)
    check_a_fight(game, 1, walled=True, steps=25)


@settings(max_examples=60)
@given(
    st.sampled_from(RULE_SETS),
    st.sampled_from(list(GROUNDS)),
    groups,
    st.booleans(),
    st.integers(1, 3),
    seeds,
)
def test_mixed_groups(scene, rules, ground, keys, armed, difficulty, seed):
    game = scene(rules, seed=seed, **GROUNDS[ground]).toughen()
    game.world.difficulty, game.world.mob_spawning = difficulty, ground == "open"
    summon(game, keys, armed)
    check_a_fight(game, seed, walled=ground != "open")


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_full_house_for_a_long_time(scene, rules, ground):
    game = scene(rules, **GROUNDS[ground]).toughen()
    summon(game, SUMMONABLE * 3, armed=True)
    assert game.world.creature_count == 1 + MAX_MOBS
    game.tick(2000)
    game.toughen()
    raw(game.world.players[0].damage)[:] = 0
    check_a_fight(game, 1, walled=ground != "open", steps=5)


@settings(max_examples=40)
@given(st.sampled_from(RULE_SETS), seeds)
def test_the_rooms_short_cuts_move_the_player_and_arrows_as_the_general_code_does(scene, rules, seed):
    games = scene(rules, seed=seed), scene(rules, seed=seed).without_short_cuts()
    for game in games:
        game.place_player(13.5, 13.5)
        game.dummy(x=12, z=12, health=1000)
        random = np.random.default_rng(seed)
        for _ in range(60):
            game.obey(flail(random))
            game.tick(5)
    quick, general = ([raw(body)[name] for body in bodies(game) for name in BODY] for game in games)
    assert quick == approx(general, abs=1e-5)
    quick, general = (raw(game.world.stuck_arrows)[: game.world.stuck_count].tolist() for game in games)
    assert np.allclose(quick, general, atol=1e-5)


@pytest.mark.parametrize("key", SUMMONABLE)
def test_the_rooms_short_cuts_move_mobs_as_the_general_code_does(scene, rules, key):
    games = scene(rules), scene(rules).without_short_cuts()
    for seed in range(8):
        for game in games:
            game.restart(seed)
            game.toughen().place_player(-0.3 - seed / 2, -1.4)
            game.chaser(key, x=4.2, z=seed - 3.3, rolled=True)
            game.tick(90)
        quick, general = ([raw(body)[name] for body in bodies(game) for name in BODY] for game in games)
        assert quick == approx(general, abs=1e-5) and games[0].lost == games[1].lost


def test_a_fight_owes_nothing_to_the_one_before(scene, rules):
    game, outcomes = scene(rules, blocks=CLUTTER), []
    for seed in (1, 2, 1):
        game.restart(seed)
        summon(game.toughen(), SUMMONABLE, armed=True)
        random = np.random.default_rng(seed)
        for _ in range(30):
            game.obey(flail(random))
            game.tick(20)
        outcomes.append([raw(body)[name] for body in bodies(game) for name in BODY])
    assert outcomes[0] == outcomes[2] != outcomes[1]


def test_a_far_teleport_and_a_wild_velocity_do_not_stall_the_game(scene, rules):
    game = scene(rules, hall=False)
    wolf = game.chaser("wolf", persistent=True, vx=1e12)
    game.place_player(2.9e7, 2.9e7)
    game.tick(2000)
    assert abs(wolf.x) < 1000


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="needs NUMBA_BOUNDSCHECK=1")
def test_bounds_are_checked_deep_in_the_kernels(scene):
    game = scene()
    game.world.players[0].inventory[0].kind = 10_000
    game.send(use=1)
    with pytest.raises(IndexError):
        game.tick()
