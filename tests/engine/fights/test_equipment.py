"""A bot that eats, drinks, throws and builds, with the items of a mission and of its TOML file."""

from contextlib import closing

import pytest

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.items import ITEMS
from gladiator_engine.game.outcomes import TIMEOUT, WIN
from gladiator_engine.game.rules import ABSORPTION, SPEED
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.client.equipment import equip
from gladiator_engine.malmo.game import MalmoGame
from gladiator_engine.missions.checking import check_mission
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import cuboid, entity, make_mission, serving

FAR_OFF = entity("Zombie", 0.5, 4, 45)
NEAR = entity("Zombie", 0.5, 4, 4.5)


@pytest.fixture
def series(tmp_path):
    def series(files, action, game=SimulatedGame):
        (tmp_path / "bot.toml").write_text(
            f"[tables.a.actions]\nonly = {{ {action} }}\n[timing]\nticks = 14\n"
        )
        agent = TabularAgent(Policy.untrained(load_bot(str(tmp_path / "bot.toml"))), learning=False)
        return Series(game(build_scenario(files)), agent, 1)

    return series


@pytest.mark.parametrize(
    ("item", "action", "effect", "left"),
    [
        ("golden_apple", "item = 'food', use = true", ABSORPTION, "air"),
        ("Swiftness_Potion", "item = 'potion', use = true", SPEED, "glass_bottle"),
        ("splash_swiftness_potion", "item = 'splash_potion', use = 'tap', look = 90", SPEED, "air"),
    ],
)
def test_a_bot_uses_up_an_item_and_has_it_again_in_the_next_fight(series, item, action, effect, left):
    files = make_mission(
        FAR_OFF, f"items = [{{ slot = 4, type = '{item}' }}]", start='x="0.5" y="4" z="0.5" pitch="90"'
    )
    fights = series(files, action)
    for _ in range(2):
        fights.advance(ticks=45)
        assert fights.game.world.creatures[0].affected >> effect & 1
        assert ITEMS[fights.game.seen.hotbar[4]].name == left
        fights.run(1)


def test_a_bot_places_a_block_where_it_looks(series):
    fights = series(
        make_mission(FAR_OFF, inventory='<InventoryItem slot="3" type="cobblestone" quantity="9"/>'),
        "item = 'block', look = 40, use = 'tap'",
    )
    for _ in range(2):
        fights.advance(ticks=2)
        assert fights.game.seen.clearance[0] == 8
        fights.advance(ticks=30)
        assert fights.game.seen.pitch == pytest.approx(40, abs=1) and fights.game.seen.clearance[0] < 3
        fights.run(1)


def test_an_enchanted_sword_kills_with_one_blow_here_and_through_malmo(series):
    files = make_mission(NEAR, "items = [{ slot = 0, enchantments = { Smite = 9 } }]")
    assert equip(build_scenario(files).stage.players[0]) == [
        "chat /replaceitem entity @p slot.hotbar.0 iron_sword 1 0 {ench:[{id:17,lvl:9}]}"
    ]
    with serving() as server:
        settings = MalmoSettings.parse(f"127.0.0.1:{server.address.port}", None, None)
        for game in (SimulatedGame, lambda scenario: MalmoGame(scenario, settings, files)):
            fights, lives = series(files, "attack = 'tap'", game), set()
            fights.game.speed = 5
            with closing(fights.game):
                while not len(results := fights.advance(ticks=1)):
                    lives |= {mob.life for mob in fights.game.seen.mobs[:1] if mob.id}
            assert results["outcome"] == WIN and lives == {0, 20}


def test_drawn_items_are_picked_up_unless_a_later_block_erased_them(series):
    arrow = '<DrawItem x="0" y="4" z="{}" type="arrow"/>'
    drawing = arrow.format(3) + arrow.format(6) + cuboid((0, 4, 6), (0, 4, 6), "air") + FAR_OFF
    fights = series(files := make_mission(drawing), "move = 1")
    for _ in range(2):
        fights.advance(ticks=60)
        assert fights.game.seen.arrows == 1
        fights.run(1)
    assert any("This arrow is erased" in finding.text for finding in check_mission(files))


def test_in_creative_mode_nothing_hurts(series):
    results = series(make_mission(NEAR, mode="Creative"), "move = 0").run(5)
    assert (results["outcome"] == TIMEOUT).all() and (results["health"] == 20).all()


@pytest.mark.parametrize("block", ["water", "web", "soul_sand", "ladder", "cactus"])
def test_blocks_that_act_on_bodies_are_accepted(series, block):
    files = make_mission(cuboid((-2, 3, 2), (2, 3, 3), block) + entity("Zombie", 0.5, 4, 8.5))
    assert not any(finding.fatal for finding in check_mission(files))
    assert len(series(files, "move = 1, attack = 'tap'").run(3)) == 3


@pytest.mark.parametrize(
    ("block", "reason"), [("water", "flowing water"), ("lava", "flowing lava"), ("redstone_wire", "redstone")]
)
def test_what_is_left_out_is_refused_by_name(block, reason):
    drawing = cuboid((3, 4, 3), (3, 4, 3), block) + cuboid((4, 4, 3), (4, 4, 3), "lever")
    findings = check_mission(make_mission(drawing))
    assert any(finding.fatal and reason in finding.text for finding in findings)


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("{ slot = 1 }", "Slot 1 is empty"),
        ("{ slot = 0 }, { slot = 0 }", "slot 0 twice"),
        ("{ slot = 1, type = 'heeling_potion' }", "healing_potion"),
        ("{ slot = 1, type = 'stone' }", "is a block"),
        ("{ slot = 1, type = 'healing_potion', quantity = 2 }", "at most 1"),
        ("{ slot = 0, enchantments = { power = 1 } }", "does not suit"),
        ("{ slot = 0, enchantments = { sharpnes = 1 } }", "sharpness"),
        ("{ slot = 41 }", "slot"),
    ],
)
def test_a_fault_in_items_is_named(items, message):
    with pytest.raises(GladiatorError, match=f"test.toml: .*{message}"):
        build_scenario(make_mission(NEAR, f"items = [{items}]"))
