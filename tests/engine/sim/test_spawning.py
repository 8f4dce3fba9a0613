"""Spawners and natural spawning."""

from dataclasses import replace

import numpy as np
import pytest

from gladiator_engine.compiled.records import raw
from gladiator_engine.game.rules import PEACEFUL
from gladiator_engine.game.species import MOB_KEYS, mob_kind
from gladiator_engine.game.stage import AIR, SpawnerBlock
from gladiator_engine.sim.simulator import Simulator
from gladiator_engine.sim.terrain import set_block


def with_spawner(scene, key, rules="1.11.2", **settings):
    stage = scene(blocks=[("mob_spawner", 0, 4, 9, 0, 4, 9)]).stage
    spawners = (SpawnerBlock(0, 4, 9, mob_kind(key)),)
    game = Simulator(replace(stage, spawners=spawners, **{"spawning": True} | settings), rules)
    game.world.mob_spawning = False  # which leaves spawners alone
    return game


def in_the_open(scene, time=18000, **settings):
    return Simulator(replace(scene(hall=False, time=time).stage, spawning=True, **settings), "1.11.2")


def mobs(game):
    return [mob for mob in list(game.creatures)[1:] if mob.id]


def far_mobs(game):
    return raw(game.world.spawning.far_mobs)[: game.world.spawning.far_count]


def test_a_spawner_starts_after_a_second_in_every_fight_and_its_skeletons_have_bows(scene, rules):
    game = with_spawner(scene, "skeleton", rules)
    for seed in range(3):
        game.restart(seed)
        game.tick(20)
        assert not mobs(game)
        game.tick(3)
        assert 1 <= len(mobs(game)) <= 4 and all(mob.weapon and not mob.persistent for mob in mobs(game))


@pytest.mark.parametrize(
    ("key", "settings"),
    [("zombie", {"spawning": False}), ("zombie", {"allowed_mobs": ("spider",)}), ("cave_spider", {})],
)
def test_only_the_old_malmo_runs_every_spawner(scene, rules, key, settings):
    game = with_spawner(scene, key, rules, **settings)
    game.tick(40)
    assert bool(mobs(game)) == (rules == "1.8")


def test_a_broken_spawner_stops_and_pigs_need_grass(scene):
    broken, pigs = with_spawner(scene, "zombie"), with_spawner(scene, "pig")
    set_block(broken.world.terrain, 0, 4, 9, AIR)
    for game in (broken, pigs):
        game.tick(100)
        assert not mobs(game)


def test_some_seventy_monsters_fill_the_night_and_none_comes_near(scene):
    game, kinds, near = in_the_open(scene), set(), 0
    for seed in range(10):
        game.restart(seed)
        game.tick(10)
        far = far_mobs(game)
        assert 70 < len(far) + len(mobs(game)) < 128
        assert all(23 < np.hypot(mob.x, mob.z) < 50 for mob in mobs(game))
        assert np.hypot(far["x"], far["z"]).max() < 130
        kinds, near = kinds | {MOB_KEYS[kind] for kind in far["kind"]}, near + len(mobs(game))
    assert kinds == {"zombie", "zombie_villager", "skeleton", "spider", "creeper", "enderman", "witch"}
    assert 30 < near < 160  # the ring from 24 to 48 is a ninth of the land within 128


def test_nothing_spawns_by_day_on_peaceful_or_unless_allowed(scene):
    day, calm, spiders = (
        in_the_open(scene, 6000),
        in_the_open(scene),
        in_the_open(scene, allowed_mobs=("spider",)),
    )
    calm.world.difficulty = PEACEFUL
    for game in (day, calm, spiders):
        game.tick(100)
    assert not any(mobs(game) or len(far_mobs(game)) for game in (day, calm))
    assert set(far_mobs(spiders)["kind"]) == {mob_kind("spider")}


def test_a_far_mob_takes_a_slot_when_the_player_comes(scene):
    game = in_the_open(scene)
    game.tick(10)
    far = far_mobs(game)[0].copy()
    for body in (game.player, game.players[0].client.body):
        body.x, body.z = far["x"] + 30, far["z"]
    game.tick()
    assert (far["x"] + 0.5, far["z"] + 0.5, far["kind"]) in [(mob.x, mob.z, mob.kind) for mob in mobs(game)]
