import pytest

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import bot_from_data
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import DEATH, WIN
from gladiator_engine.missions.checking import check_mission, notes_on
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import cuboid, entity, make_mission

IDLE = bot_from_data({"learner": {"rule": "none"}, "tables": {"only": {"actions": {"stand": {}}}}})
MINUTE = '<ServerQuitFromTimeUp timeLimitMs="60000"/>'
CELL = cuboid((-1, 4, -1), (1, 6, 1), "glass") + cuboid((0, 4, 0), (0, 5, 0), "air")  # keeps the player safe
PIT = cuboid((4, 3, 4), (6, 3, 6), "lava")
IN_THE_PIT = 'x="5.5" y="4" z="5.5"'
MOAT = cuboid((-4, 3, -4), (4, 3, 4), "lava") + cuboid((-1, 3, -1), (1, 3, 1), "stone")
ROOM = cuboid((-8, 4, -8), (8, 9, 8), "stone") + cuboid((-7, 4, -7), (7, 8, 7), "air")


def clock(start, passes="true"):
    return f"<Time><StartTime>{start}</StartTime><AllowPassageOfTime>{passes}</AllowPassageOfTime></Time>"


def idle_outcomes(scenario):
    return (
        Series(SimulatedGame(scenario), TabularAgent(Policy.untrained(IDLE), learning=False), 1)
        .run(10)["outcome"]
        .tolist()
    )


@pytest.mark.parametrize(
    ("parts", "mobs", "words", "outcome"),
    [
        ({"drawing": entity("Zombie", 5.5, 64, 5.5)}, None, "(5.5, 64, 5.5) falls to death", WIN),
        ({"drawing": PIT + entity("Zombie", 5.5, 6, 5.5)}, None, "burns in lava", WIN),
        ({"drawing": PIT, "opponents": "places = [{ x = 5.5, y = 4, z = 5.5 }]"}, None, "burns in lava", WIN),
        ({"drawing": MOAT + entity("Spider", 0.5, 4, 8.5)}, None, "runs straight ahead and burns", WIN),
        ({"conditions": ""}, "skeleton", "skeleton burns in daylight", WIN),
        ({"conditions": clock(23300), "drawing": CELL + entity("Zombie", 5, 4, 5)}, None, "after 8 s", WIN),
        ({"start": 'x="0.5" y="64" z="0.5"'}, None, "The player falls to death", DEATH),
        (
            {"drawing": PIT + entity("Wolf", 0, 4, 0), "start": IN_THE_PIT},
            None,
            "The player burns in lava",
            DEATH,
        ),
    ],
)
def test_a_fight_that_ends_by_itself_is_named(parts, mobs, words, outcome):
    files = make_mission(ending=MINUTE, **parts)
    scenario = build_scenario(files, mobs=mobs)
    assert idle_outcomes(scenario).count(outcome) >= 6
    assert any(words in finding.text for finding in check_mission(files, mobs=mobs))
    assert any(words in note for note in notes_on(files, scenario))


@pytest.mark.parametrize(
    ("parts", "mobs"),
    [
        ({"drawing": entity("Zombie", 5.5, 12, 5.5)}, None),
        ({"drawing": entity("Blaze", 5.5, 64, 5.5)}, None),
        ({"drawing": PIT + entity("PigZombie", 5.5, 4, 5.5)}, None),
        ({"drawing": PIT + entity("Spider", 9.5, 4, 9.5)}, None),
        ({"drawing": MOAT + entity("Zombie", 0.5, 4, 8.5)}, None),
        ({"conditions": "", "drawing": ROOM}, "skeleton"),
        ({"conditions": ""}, "witch"),
        ({"conditions": clock(23400, "false")}, "skeleton"),
        ({"conditions": clock(12600)}, "skeleton"),
    ],
)
def test_a_fair_fight_is_not(parts, mobs):
    files = make_mission(ending=MINUTE, **parts)
    scenario = build_scenario(files, mobs=mobs)
    assert WIN not in idle_outcomes(scenario) and notes_on(files, scenario) == []


def test_a_start_without_a_floor_is_the_reason_given():
    with pytest.raises(GladiatorError, match="over lava"):
        check_mission(make_mission(PIT, start=IN_THE_PIT))
