"""Items through the client's keys and the chat's commands. `benchmarks/fidelity` has the game's figures."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.rules import SPEED
from gladiator_engine.game.stage import LyingItem, Placement
from gladiator_engine.missions.blocks import make_block
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.sim import cheats
from gladiator_engine.sim.creatures import level_of
from gladiator_engine.sim.spawning import reset
from gladiator_engine.sim.terrain import block_id
from gladiator_engine.sim.tick import tick


def hold(game, name, count=1, **enchantments):
    cheats.give(game, 0, cheats.make_stack(game, name, count, enchantments), slot=0)
    return game


def carried(game):
    return [cheats.describe(game, stack)[:2] for stack in game.players[0].inventory if stack.count]


def lying(game):
    return [cheats.describe(game, item.stack)[:2] for item in game.world.dropped[: game.world.dropped_count]]


def block(game, *cell):
    return game.palette[block_id(game.world.terrain, *cell)].name


def test_holding_use_eats_until_the_player_is_full(scene, rules):
    game = hold(scene(rules, items={}), "bread", 5)
    game.players[0].food = 11
    game.send(use=1)
    assert game.changes(lambda: game.players[0].food, 150) == [33, 65]
    assert (game.seen.food, carried(game)) == (20, [("bread", 3)])


def test_a_potion_leaves_its_bottle(scene, rules):
    game = hold(scene(rules, items={}), "strong_swiftness_potion")
    game.send(use=1, move=1)
    game.tick(50)
    assert (level_of(game.player, SPEED), carried(game)) == (2, [("glass_bottle", 1)])
    assert game.body.vz == approx(1.4 * 0.2158 * 0.546, abs=0.001)


def test_a_splash_potion_is_thrown_on_the_click_and_acts_on_the_thrower_too(scene, rules):
    game = hold(scene(rules, items={}, pitch=90), "splash_strong_healing_potion")
    game.player.health = 5
    game.send(use=1)
    game.tick(8)
    assert (game.player.health, carried(game)) == (12, [])


@pytest.mark.parametrize(
    ("item", "names", "level", "words"),
    [
        ("bow", ["sharpness"], 1, "does not suit"),
        ("air", ["unbreaking"], 1, "does not suit"),
        ("iron_helmet", ["feather_falling"], 1, "does not suit"),
        ("iron_sword", ["knockback"], 3, "from 1 to 2"),
        ("iron_axe", [16, "minecraft:Smite"], 1, "with sharpness"),
        ("bow", ["power", "power"], 1, "with power"),
        ("iron_sword", ["sharpnes"], 1, "sharpness"),
    ],
)
def test_enchant_refuses_what_the_game_does(scene, item, names, level, words):
    game = hold(scene(), item)
    for name in names[:-1]:
        cheats.enchant(game, 0, name)
    with pytest.raises(GladiatorError, match=words):
        cheats.enchant(game, 0, names[-1], level)


def test_an_enchantment_goes_with_its_item(scene):
    game = scene(items={0: "wooden_sword"})
    cheats.enchant(game, 0, "sharpness", 5)
    cheats.discard_held_item(game, 0)
    game.tick(20)
    assert (carried(game), lying(game)) == ([], [("wooden_sword", 1)])
    game.place_player(0.5, 3.5)
    game.tick(40)
    creeper = game.dummy("creeper", z=5.5)
    game.click()
    assert creeper.health == 20 - 4 - 3


def test_in_creative_mode_mobs_lose_interest_and_nothing_is_used_up(scene, rules):
    game = scene(rules, items={1: "bow"})
    zombie = game.chaser("zombie", z=5.3)
    cheats.set_game_mode(game, 0, "creative")
    game.tick()
    game.click()
    assert zombie.health < 20  # from further off than 3
    game.send(slot=1, use=1)
    game.tick(20)
    game.send(use=0)
    game.tick(2)
    assert game.world.last_id == 3 and game.players[0].inventory[1].wear == 0
    assert game.trace(lambda: zombie.target, 100).max() < 0 and game.world.stuck_count == 0
    cheats.set_game_mode(game, 0, "survival")
    game.until(lambda: game.lost > 0)


@pytest.mark.parametrize(("item", "left"), [("stick", "air"), ("iron_sword", "bedrock")])
def test_in_creative_mode_a_click_breaks_any_block_unless_with_a_sword(scene, item, left):
    game = hold(scene(pitch=45), item)
    cheats.set_game_mode(game, 0, "creative")
    game.click()
    assert block(game, 0, 3, 2) == left


def test_an_invisible_player_is_noticed_only_from_near(scene, rules):
    game = scene(rules)
    cheats.give_effect(game, game.player, "invisibility", 1000)
    far, near = (game.dummy(z=z) for z in (3.1, 2.8))
    far.traits.follow_range = near.traits.follow_range = 35
    game.tick(200)
    assert (far.target, near.target) == (-1, 0)


@pytest.mark.parametrize(
    ("mode", "pitch", "placed"), [("survival", 45, 1), ("survival", 90, 0), ("adventure", 45, 0)]
)
def test_a_block_goes_before_the_face_struck_unless_someone_is_there(scene, rules, mode, pitch, placed):
    game = scene(rules, items={}, pitch=pitch)
    cheats.give(game, 0, cheats.make_stack(game, "planks", 3, block=make_block("planks")))
    cheats.set_game_mode(game, 0, mode)
    game.send(use=1)
    game.tick(2)
    assert carried(game) == [("planks", 3 - placed)]
    assert [block(game, 0, 4, z) for z in (0, 2)] == ["air", "planks" if placed else "air"]
    game.send(use=0, move=1)
    game.tick(30)
    assert (game.body.z == approx(1.7)) == placed


def test_filling_sets_only_the_blocks_asked_for(scene):
    game = scene()
    glass, sand = (cheats.block_index(game, make_block(name)) for name in ("glass", "sand"))
    assert cheats.fill_cells(game.worlds, 2, 4, 2, 4, 5, 4, glass, cheats.ANY_BLOCK) == 18
    assert cheats.fill_cells(game.worlds, 0, 4, 0, 3, 4, 3, sand, glass) == 4
    assert [block(game, at, 4, at) for at in (1, 3, 4)] == ["air", "sand", "glass"]
    game.restart(0)
    assert block(game, 3, 4, 3) == "air"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from(["bread", "diamond", "emerald", "bow"]), st.integers(1, 64)), max_size=12
    )
)
def test_no_item_is_lost_or_changed_in_merging_and_picking_up(scene, stacks):
    game, totals = scene(items={}), {}
    for name, count in stacks:
        count = 1 if name == "bow" else count
        totals[name] = totals.get(name, 0) + count
        cheats.drop_item(game, cheats.make_stack(game, name, count), (0.5, 5.5, 1.0))
    game.tick(12)
    picked = [items[:2] for _, items in cheats.pickups_since(game, 0)]
    for found in (carried(game), picked):
        assert {name: sum(count for one, count in found if one == name) for name, _ in found} == totals
    assert not lying(game) and all(count <= (1 if name == "bow" else 64) for name, count in carried(game))


def test_a_full_inventory_leaves_the_rest_lying(scene):
    game = scene(items=dict.fromkeys(range(35), "arrow"))
    cheats.give(game, 0, cheats.make_stack(game, "bread", 60))
    cheats.drop_item(game, cheats.make_stack(game, "bread", 10), (0.5, 4, 0.5))
    game.tick(12)
    assert lying(game) == [("bread", 6)]


def test_the_dead_leave_items_only_in_a_world_with_drops(scene, rules):
    for drops in (False, True):
        game = scene(rules)
        game.world.drops = drops
        pig = game.mob("pig", z=9.5, fire=100)
        for victim in (pig, game.player):
            cheats.give_effect(game, victim, "instant_damage", 1, 4)
        game.tick()
        assert {name for name, _ in lying(game)} == (
            {"cooked_porkchop", "wooden_sword", "bow", "arrow"} if drops else set()
        )


def test_a_stages_items_and_blocks_are_there_in_every_fight_of_a_training_world():
    scenario = build_scenario(find_mission("duel"))
    at = scenario.stage.start
    items = (LyingItem("obsidian", Placement(at.x, at.y, at.z), 2),)
    stage = replace(scenario.stage, items=items).with_first(start=replace(at, pitch=45), inventory={})
    game = SimulatedGame(replace(scenario, stage=stage))
    world = game.world
    for _ in range(2):
        reset(world)
        world.players[0].client.use_held = True
        counts = [tick(world) or int(world.players[0].inventory[0].count) for _ in range(14)]
        assert list(dict.fromkeys(counts)) == [0, 2, 1]
