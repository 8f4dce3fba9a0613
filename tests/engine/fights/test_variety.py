import copy
import math
import re
from collections import Counter
from dataclasses import replace
from xml.etree.ElementTree import tostring

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.compiled.records import bytes_each, raw
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.built import stage_in
from gladiator_engine.fights.recording import recorded_fight
from gladiator_engine.fights.referee import coming_layout
from gladiator_engine.fights.scenario import Opponent
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.grid import column_index
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.observation import GRID_RANGE
from gladiator_engine.game.outcomes import DEATH, WIN
from gladiator_engine.game.species import MOB_KEYS, SPECIES
from gladiator_engine.game.stage import Placement
from gladiator_engine.malmo.client.mission import mission_to_send
from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.files import MissionFiles, find_mission
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.runs.finding import find_policy
from gladiator_engine.runs.setup import Options
from gladiator_engine.sim.terrain import light_at
from tests.malmo_support import entity, make_mission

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


def drawn_in_xml(files, series, fight):
    """A scenario without variety, from the mission that Malmo would be sent for that fight."""
    layout = coming_layout(series.match.referee, series.seed, fight)
    options = {"time_limit": 1, "ms_per_tick": 50, "new_world": True, "redraw_ground": False}
    root = mission_to_send(read_mission(files.xml, files.name), **options, layout=layout)
    root.set("xmlns", "http://ProjectMalmo.microsoft.com")
    mobs = layout.mobs[: layout.mob_count]
    return replace(
        series.scenario,
        stage=read_mission(tostring(root, "unicode"), "sent.xml").stage,
        variety=None,
        lineups=(tuple(Opponent(mob.kind, (Placement(mob.x, mob.y, mob.z, mob.yaw),)) for mob in mobs),),
        armed=bool(mobs[0].armed),
    )


def test_a_varied_fight_is_the_one_that_its_xml_gives():
    """To the last bit, for a bot that reads the blocks round it. So are the monitor's blocks."""
    files, policy = find_mission("wilds"), find_policy("champion", Options(mission="duel")).policy
    series = Series(SimulatedGame(build_scenario(files)), TabularAgent(policy, learning=False), 5)
    series.fighter.reads_grid = True
    for fight in range(1, 25):
        scenario = drawn_in_xml(files, series, fight)
        fixed = Series(
            SimulatedGame(scenario), TabularAgent(policy, learning=False), 5, fights_done=fight - 1
        )
        fixed.fighter.reads_grid = True
        for one in (series, fixed):
            one.advance(ticks=1)
        assert grid_in(series.game.seen) == grid_in(fixed.game.seen)
        assert not series.frame().changed_blocks
        shown = stage_in(series.scenario.stage, series.frame()).landscape
        assert names_in(shown) == names_in(scenario.stage.landscape)
        if series.game.world.terrain.pool_count == 0:  # whose light takes no account of shadows
            ours, theirs = (one.run(1)[0] for one in (series, fixed))
            assert all(ours[name] == theirs[name] for name in ("outcome", "ticks", "reward", "health"))
        else:
            pool = series.game.world.terrain.pools[0]
            for dx in range(3):
                cell = pool.x0 - dx, pool.y1, pool.z0
                assert light_at(series.game.world, *cell) == light_at(fixed.game.world, *cell) >= 12
            series.run(1)


def grid_in(seen):
    around = range(-GRID_RANGE, GRID_RANGE + 1)
    return [seen.grid[column_index(seen.cell_x + dx, seen.cell_z + dz)] for dx in around for dz in around]


def names_in(landscape):
    names, (x, y, z) = np.array([block.name for block in landscape.palette]), landscape.origin
    return names[landscape.cells[3 - y : 12 - y, -z : 31 - z, -x : 31 - x]].tolist()


def test_two_players_get_one_room_and_the_same_equipment():
    toml = '[vary]\nstart = true\ndistance = "6-9"\npillars = "2-5"\nsword = ["stone", "iron"]'
    series, swords = series_of(varied(toml, "pit")), set()
    for world in openings(series, 40):
        one, other = (player.seen for player in world.players)
        assert 5.5 <= math.hypot(one.x - other.x, one.z - other.z) <= 9.5
        assert {(math.floor(at.x), math.floor(at.z)) for at in (one, other)} <= free_cells(series)
        assert series.frame().room == series.others[0].frame().room
        swords.add((ITEMS[one.hotbar[0]].name, ITEMS[other.hotbar[0]].name))
    assert swords == {("stone_sword",) * 2, ("iron_sword",) * 2}


SPANS = st.builds(lambda low, more: (low, low + more), st.integers(0, 6), st.integers(0, 6))


@settings(max_examples=25)
@given(
    st.fixed_dictionaries(dict.fromkeys(("size", "pillars", "lava", "lava_width", "wall_length"), SPANS)),
    st.booleans(),
)
def test_no_table_shuts_the_player_in(spans, outdoors):
    least = {"size": 11, "lava_width": 1, "wall_length": 8}
    lines = [
        f'{key} = "{low + least.get(key, 0)}-{high + least.get(key, 0)}"'
        for key, (low, high) in spans.items()
    ]
    toml = "\n".join(["[vary]", "start = true", "walls = 3", 'count = "1-9"', *lines])
    series = series_of(make_mission(opponents=toml) if outdoors else varied(toml))
    for _ in openings(series, 3):
        layout, free = series.match.referee.drawing.layouts[0], free_cells(series)
        cells = [
            (math.floor(at.x), math.floor(at.z))
            for at in (layout.players[0], *layout.mobs[: layout.mob_count])
        ]
        assert len(set(cells)) == len(cells) and set(cells) <= reached_from(cells[0], free)


def test_a_world_has_its_own_blocks_if_an_ordered_fight_could_add_some():
    files = varied('[vary]\npillars = 3\n[[vary.fights]]\nmobs = "zombie"\npillars = 0')
    assert build_scenario(files).stage.rebuilt and build_scenario(files, mobs="spider").stage.rebuilt
    assert not build_scenario(varied("[vary]\nstart = true")).stage.rebuilt


def test_the_command_line_goes_before_the_file():
    series = series_of(find_mission("wilds"), mobs="skeleton", count=3)
    for world in openings(series, 5):
        assert [MOB_KEYS[mob.kind] for mob in world.creatures[1 : world.creature_count]] == ["skeleton"] * 3


def test_what_the_mission_draws_stays_clear():
    files = make_mission(entity("Villager", 4.5, 4, 4.5), "[vary]\nsize = 15\npillars = 32\nlava = 4")
    series = series_of(files)
    for _ in openings(series, 20):
        assert {(x + dx, x + dz) for x in (0, 4) for dx in (-1, 0, 1) for dz in (-1, 0, 1)} <= free_cells(
            series
        )


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ("pilars = 3", "Did you mean 'pillars'"),
        ('mobs = "zombie"', "mobs belongs above"),
        ('[[vary.fights]]\nmobs = "zombie"\nrespawn = true', "respawn belongs above"),
        ('[[vary.fights]]\nmobs = "zombie"\nstart = true', "start is the same for all fights"),
        ('size = "20-10"', "a rising range"),
        ("size = 40", "is 29 by 29, and size goes up to 40"),
        ("size = 9", "would shut out"),
        ("pillars = 2.5", "whole numbers from 0 to 32"),
        ("pillars = true", "whole numbers"),
        ("pillars = []", "1 to 16 choices"),
        ("pillars = [[1, 2]]", "whole numbers"),
        ("wall_height = 2", "does nothing without walls"),
        ("bow = 2", "true, false"),
        ('sword = "wood"', "Did you mean 'wooden'"),
        ("count = 0", "between 1 and 32 mobs"),
        ("count = 1\ntotal = 2", "not both"),
        ("distance = 60", "Nobody can start at a distance of 60"),
        ("start = true\nsize = 7\ndistance = 3\ncount = 30", "more than half"),
        ("start = 1", "true or false"),
        ("fights = 3", "[[vary.fights]]"),
        ("[[vary.fights]]\ncount = 2", "number 1 of [[vary.fights]]: It needs mobs"),
        ('[[vary.fights]]\nmobs = "zombie+spider"\ncount = "1-20"', "not 40"),
    ],
)
def test_a_fault_is_named(toml, said):
    with pytest.raises(GladiatorError, match=f"mine.toml: .*{re.escape(said)}"):
        build_scenario(varied(f"[vary]\n{toml}"))


@pytest.mark.parametrize(
    ("toml", "unused"),
    [
        ("count = 3\narmed = true", {"count", "armed"}),
        ("[vary]\ntotal = 3\narmed = true\ndistance = 9", {"total", "armed", "distance"}),
        ("[vary]\ncount = 3\nstart = true\ndistance = 9", {"count"}),
    ],
)
def test_keys_for_mobs_are_said_to_do_nothing_without_mobs(toml, unused):
    for mobs, expected in ((None, unused), ("zombie", set())):
        findings = check_mission(varied(toml, "pit"), mobs=mobs)
        assert {one.text.split()[0] for one in findings if "does nothing" in one.text} == expected


def test_a_guard_loses_when_the_villager_dies():
    drawing = entity("Villager", 20.5, 4, 0.5) + "".join(entity("Zombie", x, 4, z) for x, z in PEN)
    pen = '<DrawCuboid x1="17" y1="4" z1="-3" x2="23" y2="7" z2="3" type="bedrock"/>'
    pen += '<DrawCuboid x1="18" y1="4" z1="-2" x2="22" y2="6" z2="2" type="air"/>'
    ending = '<ServerQuitFromTimeUp timeLimitMs="60000"/>'
    guarded, plain = (
        series_of(make_mission(pen + drawing, toml, ending=ending)).run(10) for toml in ("guard = true", "")
    )
    assert set(guarded["outcome"]) == {DEATH} and (guarded["health"] > 0).all()
    assert (guarded["ticks"] < plain["ticks"]).all() and not {DEATH, WIN} & set(plain["outcome"])
    with pytest.raises(GladiatorError, match="guard needs a bystander"):
        build_scenario(make_mission(opponents="guard = true"))


PEN = [(18.5, -1.5), (22.5, -1.5), (18.5, 2.5), (22.5, 2.5)]


def test_a_varied_run_resumes_exactly(gladiator, compiled):
    words = ("train", "--headless", "--bot", "general", "--mission", "wilds", "--seed", 1)
    gladiator.json(*words, "--fights", 40, "--out", "whole")
    gladiator.json(*words, "--fights", 17, "--out", "parts")
    gladiator.json("train", "--headless", "--resume", "parts", "--fights", 23)
    ours, theirs = (
        find_policy(str(gladiator.folder / name), Options()).policy for name in ("whole", "parts")
    )
    assert ours.cells.tobytes() == theirs.cells.tobytes()
