"""The figures of tools and blocks, and the fires that depend on them."""

import pytest
from pytest import approx

from gladiator_engine.game.rules import rule_column
from gladiator_engine.missions.blocks import make_block
from gladiator_engine.sim.explosions import explode
from gladiator_engine.sim.fires import light_fire
from gladiator_engine.sim.state.creatures import NOBODY

# Random numbers overflow on purpose, which NumPy remarks on when a kernel runs as Python.
pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")

# Damage and wear, each under 1.8 and 1.11.2; attacks a second; durability. Measured in the game.
TOOLS = {
    "wooden_pickaxe": ((3, 2), (2, 2), 1.2, 59),
    "diamond_pickaxe": ((6, 5), (2, 2), 1.2, 1561),
    "golden_shovel": ((2, 2.5), (2, 2), 1, 32),
    "iron_shovel": ((4, 4.5), (2, 2), 1, 250),
    "stone_hoe": ((1, 1), (0, 1), 2, 131),
    "diamond_hoe": ((1, 1), (0, 1), 4, 1561),
    "iron_axe": ((6, 9), (2, 2), 0.9, 250),
    "stone_sword": ((6, 5), (1, 1), 1.6, 131),
    "bow": ((1, 1), (0, 0), 4, 384),
}


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_hits_and_wears(scene, rules, name):
    (damage, wear, rate, durability), column = TOOLS[name], rule_column(rules)
    game = scene(rules, items={0: name})
    creeper, stack = game.dummy("creeper"), game.world.players[0].inventory[0]
    game.click()
    assert (20 - creeper.health, stack.wear) == (damage[column], wear[column])
    figures = game.world.items[stack.kind]
    assert (20 / figures.charge_ticks, figures.durability) == approx((rate, durability))


@pytest.mark.parametrize(
    ("floor", "by_blast", "by_blaze"),
    [
        ("obsidian", True, True),
        ("double_stone_slab", True, True),
        ("barrier", False, True),
        ("stone_slab", False, False),
        ("glass", False, False),
        ("glowstone", False, False),
    ],
)
def test_which_floors_catch_fire(scene, floor, by_blast, by_blaze):
    game, fires = scene(blocks=[(floor, 3, 3, 3, 13, 3, 13)]), 0
    for _ in game.seeds(5):
        explode(game.world, (8.5, 4.3, 8.5), 1.0, NOBODY, True)
        fires += sum(game.block(x, 4, z) == "fire" for x in range(6, 11) for z in range(6, 11))
    assert (fires > 0) == by_blast
    game.restart(0)
    light_fire(game.world, 8, 4, 8)
    assert (game.block(8, 4, 8) == "fire") == by_blaze


@pytest.mark.parametrize(("rules", "ticks"), [("1.8", 10), ("1.11.2", 20)])
def test_a_still_player_catches_fire_sooner_under_the_old_rules(scene, rules, ticks):
    game = scene(rules, blocks=[("fire", 0, 4, 0, 0, 4, 0)]).toughen()
    assert game.until(lambda: game.player.fire > 0) == ticks


@pytest.mark.parametrize(("block", "chokes"), [("stone", True), ("barrier", True), ("glass", False)])
def test_which_blocks_suffocate(scene, block, chokes):
    game = scene(blocks=[(block, 4, 4, 4, 6, 6, 6)])
    creeper = game.dummy("creeper", x=5.5, z=5.5)
    assert (creeper.health < 20) == chokes


@pytest.mark.parametrize(
    ("name", "resistance", "dig_ticks", "opaque"),
    [
        ("stone", 6, 150, True),
        ("bookshelf", 1.5, 45, True),
        ("tnt", 0, 0, True),
        ("packed_ice", 0.5, 15, True),
        ("soul_sand", 0.5, 15, True),
        ("red_nether_brick", 6, 200, True),
        ("quartz_ore", 3, 300, True),
        ("anvil", 1200, 500, False),
        ("wooden_door", 3, 90, False),
        ("chorus_flower", 0.4, 12, False),
        ("web", 4, 400, False),
        ("torch", 0, 0, False),
    ],
)
def test_a_block(name, resistance, dig_ticks, opaque):
    block = make_block(name)
    assert (block.resistance, block.dig_ticks, block.opaque) == (resistance, approx(dig_ticks), opaque)
