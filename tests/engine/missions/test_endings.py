import math
from contextlib import closing
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import TIMEOUT, WIN
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.game import MalmoGame
from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.missions.terrain import block_at
from tests.malmo_support import cuboid, entity, make_mission, serving

ZOMBIE = entity("Zombie", 0.5, 4, 30)
GOLD = cuboid((-9, 3, 5), (9, 3, 6), "gold_block")
MINUTE = '<ServerQuitFromTimeUp timeLimitMs="60000"/>'


def touching(block='type="gold_block"'):
    return f"<AgentQuitFromTouchingBlockType><Block {block}/></AgentQuitFromTouchingBlockType>"


def reaching(z, tolerance=1):
    marker = f'<Marker x="0.5" y="4" z="{z}" tolerance="{tolerance}"/>'
    return f"<AgentQuitFromReachingPosition>{marker}</AgentQuitFromReachingPosition>"


def mission(drawing, handlers, ending=MINUTE):
    handlers = f"<ContinuousMovementCommands/><MissionQuitCommands/>{handlers}"
    return make_mission(drawing + ZOMBIE, handlers=handlers, ending=ending)


def charge(files):
    series = Series(
        SimulatedGame(build_scenario(files)),
        TabularAgent(Policy.untrained(load_bot("charge")), learning=False),
        1,
    )
    return series.run(2)[-1], series.game.seen


@pytest.mark.parametrize(("handler", "edge"), [(touching(), 4.699), (reaching(9), 8)])
def test_a_fight_ends_in_the_tick_in_which_the_player_gets_there(handler, edge):
    result, seen = charge(mission(GOLD, handler))
    assert result["outcome"] == TIMEOUT and edge <= seen.z < edge + 0.25


@pytest.mark.parametrize("handler", ["", touching('type="wool" colour="RED"'), reaching(-20)])
def test_an_ending_that_is_not_met_changes_nothing(handler):
    blue = '<DrawCuboid x1="-9" y1="3" z1="8" x2="9" y2="3" z2="9" type="wool" colour="BLUE"/>'
    result, _ = charge(mission(GOLD + blue, handler))
    assert result["outcome"] == WIN and result == charge(mission(GOLD + blue, ""))[0]


def test_a_fight_through_malmo_ends_at_the_same_block():
    files = mission(GOLD, touching())
    with serving() as server:
        game, policy = (
            MalmoSettings.parse(f"127.0.0.1:{server.address.port}", None, None),
            Policy.untrained(load_bot("charge")),
        )
        series = Series(
            MalmoGame(build_scenario(files), game, files), TabularAgent(policy, learning=False), 1
        )
        series.game.speed = 5
        with closing(series.game):
            while not len(results := series.advance()):
                pass
            assert results[0]["outcome"] == TIMEOUT and 4.699 <= series.game.seen.z < 7.4


def test_a_limit_of_two_days_is_kept():
    files = mission("", "", '<ServerQuitFromTimeUp timeLimitMs="172800000"/>')
    assert build_scenario(files).time_limit == 48 * 3600 * 20 and not check_mission(files, mobs="wolf")


corners = st.tuples(st.integers(-4, 4), st.integers(1, 7), st.integers(-4, 4))


@settings(max_examples=15)
@given(st.lists(st.tuples(corners, corners, st.sampled_from(["dirt", "air", "stone"])), max_size=5))
def test_zones_hold_just_the_places_that_touch_the_block(shapes):
    drawing = "".join(cuboid(*shape) for shape in shapes)
    scenario = build_scenario(mission(drawing, touching('type="dirt"')))
    for x, y, z in product(
        (-500.5, -3.9, -1.5, 0.2, 2.8, 4.5), (1.1, 3, 3.1, 4, 6.5), (-4.2, 0.5, 3.1, 90.5)
    ):
        reach = ((x - 0.301, x + 0.301), (y - 0.001, y + 1.801), (z - 0.301, z + 0.301))
        cells = product(*(range(math.floor(low), math.floor(high) + 1) for low, high in reach))
        touches = any(block_at(scenario.stage.landscape, *cell).name == "dirt" for cell in cells)
        boxes = (zone.box for zone in scenario.zones)
        assert touches == any(b[0] <= x <= b[3] and b[1] <= y <= b[4] and b[2] <= z <= b[5] for b in boxes)


SPECKS = "".join(
    cuboid((x, 3, z), (x, 3, z), "gold_block") for x, z in product(range(2, 50, 2), range(2, 50, 2))
)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (mission("", '<AgentQuitFromReachingCommandQuota total="9"/>'), "never ends a bot's fight"),
        (mission("", touching('type="fire"')), "Only fire that is there at the start"),
        (mission("", touching('type="grass"')), "ends at once"),
        (mission("", reaching(1)), "ends at once"),
        (mission(SPECKS, touching()), "more than 512 patches"),
        (mission("", "", '<ServerQuitFromTimeUp timeLimitMs="99999999999"/>'), "after 365 days"),
        (mission("", reaching(9), ""), "stops after 300 s"),
    ],
)
def test_an_ending_that_is_not_kept_or_not_meant_is_named(files, words):
    assert [finding for finding in check_mission(files) if words in finding.text]
