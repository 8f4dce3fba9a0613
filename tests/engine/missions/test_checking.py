import pytest

from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.files import built_in_missions, find_mission
from tests.malmo_support import REFUSED_IN_THE_WILD, WILD, cuboid, entity, make_mission, needs_wild

QUIT = "<MissionQuitCommands quitDescription='done'/>"
SMOOTH, STEPPED = "<ContinuousMovementCommands/>", "<DiscreteMovementCommands/>"
AIR = cuboid((-9, 4, -9), (9, 9, 9), "air")


def ending_reward(description):
    return (
        f'{QUIT}<RewardForMissionEnd><Reward description="{description}" reward="1"/></RewardForMissionEnd>'
    )


@pytest.mark.parametrize(
    ("parts", "level", "words"),
    [
        ({"drawing": entity("Zombie", 3, 4, 3) + AIR}, "trap", "erased by the <DrawCuboid> on line 8"),
        ({"drawing": entity("Skeleton", 3, 4, 3)}, "trap", "no bow"),
        ({"drawing": entity("Zombie", 3, 3, 3)}, "trap", "inside a block"),
        ({"handlers": QUIT + STEPPED + SMOOTH}, "trap", "No mob can be hit"),
        ({"handlers": SMOOTH}, "trap", "`quit`"),
        ({"handlers": ending_reward("victory")}, "trap", "never paid"),
        (
            {
                "handlers": f'{QUIT}<RewardForDamagingEntity><Mob type="CaveSpider" reward="1"/>'
                "</RewardForDamagingEntity>"
            },
            "trap",
            "never paid",
        ),
        ({"inventory": '<InventoryItem slot="36" type="iron_helmet"/>'}, "trap", "worn in slot 39"),
        ({"inventory": '<InventoryItem slot="0" type="bow"/>'}, "trap", "no arrows"),
        ({"ending": '<ServerQuitFromTimeUp timeLimitMs="30"/>'}, "trap", "milliseconds"),
        (
            {
                "conditions": "<AllowSpawning> true </AllowSpawning><AllowedMobs>Slime</AllowedMobs>",
                "opponents": "mobs = 'wolf'",
            },
            "ignored",
            "Slimes are not simulated",
        ),
        ({"handlers": QUIT + "<SimpleCraftCommands/>"}, "ignored", "SimpleCraftCommands"),
        ({"drawing": cuboid((5, 1, 5), (6, 1, 6), "magma")}, "ignored", "out of the player's way"),
        ({"drawing": cuboid((5, 3, 5), (6, 3, 6), "magma")}, "refused", "magma"),
        ({"drawing": cuboid((5, 4, 5), (6, 4, 6), "water")}, "refused", "flowing water"),
        ({"drawing": cuboid((5, 4, 5), (5, 4, 5), "lava")}, "refused", "flowing lava"),
        ({"drawing": entity("Slime", 3, 4, 3)}, "refused", "Slime"),
        ({"generator": "<DefaultWorldGenerator/>"}, "refused", "only flat worlds"),
        ({"handlers": QUIT + '<ContinuousMovementCommands turnSpeedDegs="0"/>'}, "refused", "turnSpeedDegs"),
        (
            {"drawing": cuboid((5, 4, 5), (5, 4, 5), "wool") + entity("Blaze", 3, 4, 3)},
            "ignored",
            "never burns",
        ),
        ({"mode": "Spectator"}, "refused", "Spectator"),
    ],
)
def test_each_fault_gives_its_one_finding(parts, level, words):
    [finding] = check_mission(make_mission(**parts))
    assert finding.level == level and words in finding.text


@pytest.mark.parametrize(
    "parts",
    [
        {"drawing": AIR + entity("Zombie", 3, 4, 3)},
        {"handlers": QUIT + SMOOTH + STEPPED},
        {"handlers": ending_reward("DONE")},
        {"handlers": ending_reward("late")},
        {"drawing": cuboid((5, 3, 5), (6, 3, 6), "lava")},
    ],
)
def test_the_right_way_gives_none(parts):
    assert check_mission(make_mission(**parts)) == []


@pytest.mark.parametrize("name", built_in_missions())
def test_built_in_missions_are_clean(name):
    assert check_mission(find_mission(name)) == []


@needs_wild
def test_verdicts_on_other_peoples_missions():
    found = {path.stem: check_mission(find_mission(path)) for path in WILD.glob("*.xml")}
    fatal = {name: [one.text for one in findings if one.fatal] for name, findings in found.items()}
    assert len(found) == 12
    refused = {name: words for name, words in REFUSED_IN_THE_WILD.items() if "agents" not in words}
    assert {name for name, reasons in fatal.items() if reasons} == set(refused)
    assert all(words in fatal[name][0] for name, words in refused.items())
    traps = {
        "fight-club-spiders": "description 'quit'",
        "open-field-zombie": "`quit`",
        "pigman-discrete": "never hurts a mob",
        "wool-box-zombie": "no time limit",
    }
    assert all(any(words in one.text for one in found[name]) for name, words in traps.items())


@pytest.mark.parametrize(
    ("ending", "named"),
    [("3;,biome_1", ""), ("1;0", ""), ("2;biome_1", "biome_1"), ("1;village(size=9)", "village")],
)
def test_generated_features_are_named_only_if_they_would_build_something(ending, named):
    files = make_mission(generator=f'<FlatWorldGenerator generatorString="3;7,2*3,2;{ending}"/>')
    texts = [finding.text for finding in check_mission(files, mobs="zombie") if "Generated" in finding.text]
    assert texts == [f"Generated features ({named}) are left out of the flat world."] * bool(named)
