import copy
import math
from collections import Counter

import numpy as np
import pytest

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.compiled.records import bytes_each, raw
from gladiator_engine.fights.recording import recorded_fight
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.species import MOB_KEYS, SPECIES
from gladiator_engine.missions.files import MissionFiles, find_mission
from gladiator_engine.missions.scenarios import build_scenario

CRAMMED = """
[vary]
start = true
size = "11-20"
pillars = 32
pillar_width = "1-3"
walls = 8
wall_length = "2-40"
lava = 16
lava_width = "1-4"
distance = "3-9"
[[vary.fights]]
mobs = "zombie+spider"
total = "1-12"
[[vary.fights]]
mobs = "ghast"
"""


def varied(toml, like="wilds"):
    return MissionFiles("mine.xml", find_mission(like).xml, toml)


def series_of(files, bot="dumb", seed=1, *, explain=False, fights_done=0, **options):
    agent = TabularAgent(Policy.untrained(load_bot(bot)), learning=False)
    game = SimulatedGame(build_scenario(files, **options))
    return Series(game, agent, seed, explain=explain, fights_done=fights_done)


def openings(series, fights):
    """The world after the first tick of each fight."""
    for fight in range(fights):
        for side in (series, *series.others):
            side.match.in_fight, side.match.fights_done = False, fight
        series.advance(ticks=1)
        yield series.game.world


def free_cells(series):
    """Those that a player can stand in, from the world's own blocks."""
    landscape, terrain = series.scenario.stage.landscape, series.game.world.terrain
    (x0, y0, z0), y = landscape.origin, series.scenario.variety.floor
    cells = raw(terrain.cells).reshape(landscape.cells.shape)
    solid = np.array([bool(block.boxes) for block in landscape.palette])[cells]
    return {(x0 + x, z0 + z) for z, x in np.argwhere(solid[y - y0 - 1] & ~solid[y - y0]).tolist()}


def reached_from(cell, free):
    reached = [cell]
    for x, z in reached:
        beside = {(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)} & free
        free -= beside
        reached += beside
    return set(reached)


@pytest.mark.parametrize("files", [find_mission("wilds"), varied(CRAMMED)], ids=["wilds", "crammed"])
def test_everyone_starts_on_free_floor_that_can_be_walked_to(files):
    series = series_of(files)
    for world in openings(series, 120):
        layout = series.match.referee.drawing.layouts[0]
        player, free = layout.players[0], free_cells(series)
        assert (world.players[0].seen.x, world.players[0].seen.z) == (player.x, player.z)
        cell = math.floor(player.x), math.floor(player.z)
        assert cell in free
        reached = reached_from(cell, set(free))
        room = layout.room
        assert reached == {(x, z) for x, z in free if room.x0 <= x < room.x1 and room.z0 <= z < room.z1}
        assert world.creature_count - 1 == layout.mob_count > 0
        for mob in layout.mobs[: layout.mob_count]:
            half = SPECIES[mob.kind].width / 2 - 1e-6
            xs, zs = (range(math.floor(at - half), math.ceil(at + half)) for at in (mob.x, mob.z))
            assert {(x, z) for x in xs for z in zs} <= reached
        box = world.terrain.room
        assert {
            (x, z) for x in range(int(box.x0), int(box.x1)) for z in range(int(box.z0), int(box.z1))
        } <= free


def test_each_key_gives_what_it_lists_and_nothing_else():
    toml = """
    mobs = "zombie+skeleton"
    [vary]
    count = "0-2"
    armed = [true, false]
    distance = "5-7"
    size = [21, "24-25"]
    sword = ["iron", "none"]
    bow = [true, false]
    arrows = [0, "3-4"]
    armour = ["golden", "none"]
    armour_pieces = [1, 4]
    """
    series, seen = series_of(varied(toml)), {key: set() for key in ("mobs", "armed", "size", "kit", "worn")}
    for world in openings(series, 300):
        mobs, player = world.creatures[1 : world.creature_count], world.players[0]
        counts = Counter(MOB_KEYS[mob.kind] for mob in mobs)
        seen["mobs"].add((counts["zombie"], counts["skeleton"]))
        seen["armed"] |= {ITEMS[mob.weapon].name for mob in mobs if MOB_KEYS[mob.kind] == "skeleton"}
        seen["size"].add(world.terrain.room.x1 - world.terrain.room.x0)
        seen["kit"] |= {
            (slot, ITEMS[one.kind].name, one.count) for slot, one in enumerate(player.inventory[:3])
        }
        seen["worn"].add(tuple(ITEMS[one.kind].name for one in player.inventory[36:40] if one.count))
        assert (player.seen.x, player.seen.z) == (15, 20)
        assert all(4.3 <= math.hypot(mob.x - 15, mob.z - 20) <= 7.7 for mob in mobs)
    assert seen == {
        "mobs": {(a, b) for a in range(3) for b in range(3)} - {(0, 0)},
        "armed": {"air", "bow"},
        "size": {21, 24, 25},
        "kit": {(0, "iron_sword", 1), (1, "bow", 1), (2, "arrow", 3), (2, "arrow", 4)}
        | {(slot, "air", 0) for slot in range(3)},
        "worn": {
            (),
            ("golden_helmet",),
            tuple(f"golden_{one}" for one in ["boots", "leggings", "chestplate", "helmet"]),
        },
    }


@pytest.mark.parametrize("rules", ["1.8", "1.11.2"])
def test_nothing_carries_over_from_one_varied_fight_to_the_next(rules):
    options = {"rules": rules, "jitter": True}
    in_a_row = series_of(find_mission("wilds"), **options).run(120)
    for fight in range(96, 120):
        alone = series_of(find_mission("wilds"), fights_done=fight, **options).run(1)
        assert alone.tobytes() == in_a_row[fight].tobytes()


def test_a_varied_fight_replays_exactly():
    series = series_of(find_mission("wilds"), "random", explain=True)
    rows = series.advance(fights=12, decisions=16000)
    for index, row in enumerate(rows):
        again = recorded_fight(series, rows, index).series().run(1)[0]
        assert all(again[name] == row[name] for name in ("outcome", "ticks", "health", "damage_dealt"))


def test_many_worlds_each_have_their_own_room_and_stay_small():
    import gymnasium

    import gladiator_tui.environments  # noqa: F401

    env = gymnasium.make_vec("Gladiator/Duel-v0", num_envs=16, mission="wilds")
    env.reset(seed=3)
    worlds = env.unwrapped.worlds
    assert len({raw(one.world.terrain.cells).tobytes() for one in worlds.simulations}) > 12
    assert bytes_each(worlds.simulations) < 130_000
    twin, actions = copy.deepcopy(env), np.zeros(env.action_space.shape, env.action_space.dtype)
    for _ in range(300):
        assert np.array_equal(env.step(actions)[0], twin.step(actions)[0])
