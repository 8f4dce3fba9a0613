from itertools import combinations, product

import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.scenario import lineup_key
from gladiator_engine.game.species import MOB_KEYS, SPECIES, STUDY_MOBS
from gladiator_engine.game.stage import Placement
from gladiator_engine.missions.files import MissionFiles, find_mission
from gladiator_engine.missions.opponents import read_opponents
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import cuboid, entity, make_mission

ROOMS = {"arena": (-9, 10), "horde": (-9, 10), "duel": (1, 30)}


def keys(scenario):
    return [lineup_key(lineup) for lineup in scenario.lineups]


def test_the_built_in_missions():
    arena, duel, horde = (build_scenario(find_mission(name)) for name in ("arena", "duel", "horde"))
    assert (arena.time_limit, duel.time_limit, horde.time_limit) == (24000, 500, 2400)
    assert (arena.respawn, arena.keep_away, len(arena.lineups[0][0].places)) == (True, 4, 4)
    assert keys(duel) == list(STUDY_MOBS)
    assert {mob.places for [mob] in duel.lineups} == {(Placement(18, 4, 10),)}
    assert duel.stage.players[0].inventory == {0: ("wooden_sword", 1), 1: ("bow", 1), 2: ("arrow", 64)}
    assert len(horde.lineups[0]) == 5
    assert len({(mob.places[0].x > 0, mob.places[0].z > 0) for mob in horde.lineups[0]}) == 4


def test_mob_names_groups_and_counts():
    scenario = build_scenario(find_mission("duel"), mobs="Cave Spider, zombie + SKELETON", count=3)
    assert keys(scenario) == ["cave_spider", "skeleton+zombie"]
    assert [len(lineup) for lineup in scenario.lineups] == [3, 6]


@pytest.mark.parametrize(
    ("mobs", "count", "message"),
    [
        ("zombi", 1, "Did you mean 'zombie'"),
        ("zombie+spider", 17, "not 34"),
        ("zombie", 0, "not 0"),
        (" , ", 1, "Name between"),
        ("ghast", 32, "no room for every ghast"),
    ],
)
def test_bad_opponents_are_explained(mobs, count, message):
    with pytest.raises(GladiatorError, match=message):
        build_scenario(find_mission("arena"), mobs=mobs, count=count)


@pytest.mark.parametrize("name", ROOMS)
@pytest.mark.parametrize(("mobs", "count"), [("all", 1), ("all", 6), ("zombie+spider", 16)])
def test_mobs_are_within_the_walls_and_apart(name, mobs, count):
    low, high = ROOMS[name]
    for lineup in build_scenario(find_mission(name), mobs=mobs, count=count).lineups:
        for mob in lineup:
            half = SPECIES[mob.kind].width / 2
            assert all(low + half <= at <= high - half for place in mob.places for at in (place.x, place.z))
        for one, other in combinations(lineup, 2):
            gap = (SPECIES[one.kind].width + SPECIES[other.kind].width) / 2
            assert all(
                max(abs(a.x - b.x), abs(a.z - b.z)) >= gap for a, b in product(one.places, other.places)
            )


def test_opponents_come_from_the_option_then_the_toml_then_the_drawing():
    drawing = entity("Spider", 5, 4, 5) + entity("Witch", -5, 4, 5)
    assert keys(build_scenario(make_mission(drawing, 'mobs = ["blaze", "wolf"]'), mobs="ghast")) == ["ghast"]
    assert keys(build_scenario(make_mission(drawing, 'mobs = ["blaze", "wolf"]'))) == ["blaze", "wolf"]
    [lineup] = build_scenario(make_mission(drawing)).lineups
    assert [(MOB_KEYS[mob.kind], mob.places[0].x) for mob in lineup] == [("spider", 5), ("witch", -5)]


def test_without_places_mobs_stand_on_the_players_own_floor():
    platform = cuboid((-3, 50, -3), (3, 50, 3), "stone")
    scenario = build_scenario(make_mission(platform, start='x="0.5" y="51" z="0.5"', ending=""))
    [[zombie]] = scenario.lineups
    assert {(place.x, place.y, place.z) for place in zombie.places} == {
        (0.5, 51, 3.5),
        (0.5, 51, -2.5),
        (3.5, 51, 0.5),
        (-2.5, 51, 0.5),
    }
    assert scenario.time_limit == 6000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pillars = 3", "pillars belongs below"),
        ("start = true", "start belongs below"),
        ("respwan = true", "Did you mean 'respawn'"),
        ("count = 99", "count"),
        ("count =\xa02", "no-break"),
        ("mobs = ", "line 1|end of"),
    ],
)
def test_faults_in_the_toml_name_the_file(text, message):
    with pytest.raises(GladiatorError, match=rf"test\.toml: .*({message})"):
        build_scenario(make_mission(opponents=text))


def test_the_keys_of_an_opponents_file_may_be_in_any_case():
    text = 'mobs = "zombie"\ncount = 2\nplaces = [{ x = 1, y = 64, z = 2 }]'
    lower, upper = (read_opponents(MissionFiles("pit.xml", "", one)) for one in (text, text.upper()))
    assert (upper.count, upper.places) == (2, lower.places)
    assert read_opponents(MissionFiles("pit.xml", "", 'count = "3"')).count == 3
    with pytest.raises(GladiatorError, match="differ only in letter case"):
        read_opponents(MissionFiles("pit.xml", "", "count = 2\nCount = 3"))


def test_a_place_from_which_a_mob_would_fall_to_its_death_is_refused():
    def scenario(mob, y):  # the roof's top is at 15
        places = f"places = [{{ x = 8.5, y = {y}, z = 8.5 }}]"
        return build_scenario(MissionFiles("pit.xml", find_mission("duel").xml, places), mobs=mob)

    with pytest.raises(GladiatorError, match=r"pit.toml: A zombie at \(8.5, 64, 8.5\) would fall .* y = 4"):
        scenario("zombie", 64)
    with pytest.raises(GladiatorError, match="A wolf"):
        scenario("zombie,wolf", 30)
    for mob, y in (("zombie", 30), ("zombie", 9), ("ghast", 64)):
        assert scenario(mob, y).lineups[0][0].places[0].y == y
