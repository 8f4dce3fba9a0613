"""What scripts can do to the wider world, and what they see of it."""

import pytest

from gladiator_engine.malmo.server.video import Video
from tests.engine.malmo.test_session import DUMMY, SMOOTH, STEPPED, Script
from tests.malmo_support import cuboid, said

POSTS = [f"chat /summon zombie {x} 4 8 {{NoAI:1,CustomName:at{x}}}" for x in (0, 4, 8)]


def names(observation):
    return [one["name"] for one in observation["near"][1:] if one.get("life") != 0]


def living(observation):
    return [one["name"] for one in observation["near"][1:] if one.get("life")]


@pytest.mark.parametrize(
    ("selector", "left"),
    [
        ("@e[x=8,y=4,z=8,r=2]", ["at0", "at4"]),
        ("@e[x=8,y=4,z=8,rm=2,type=zombie]", ["at8"]),
        ("@e[x=7,y=4,z=8,c=2]", ["at0"]),
        ("@e[x=4,y=5,z=8,dx=-4]", ["at8"]),
        ("@e[x=1,y=4,z=8,dx=2]", ["at0", "at4", "at8"]),
        ("@e[x=8.5,z=8,r=1]", ["at4", "at8"]),
        ("@e[type=!player,c=-1]", ["at0", "at4"]),
    ],
)
def test_selectors_by_position(selector, left):
    script = Script()
    script.play(*POSTS)
    assert living(script.play(f"chat /kill {selector}")) == left


def test_the_old_games_selectors_take_bare_numbers_and_no_decimals():
    script = Script(rules="1.8")
    script.play(*POSTS)
    assert living(script.play("chat /kill @e[8,4,8,2]", "chat /kill @e[x=0.5,z=8,r=1]")) == ["at0", "at4"]


def test_a_fireball_can_be_named_moved_and_killed():
    script = Script()
    script.play("chat /summon ghast 0 8 14 {Attributes:[{Name:generic.movementSpeed,Base:0}]}")
    assert any("Fireball" in names(script.play(ticks=1)) for _ in range(400))
    seen = script.play(
        "chat /entitydata @e[type=fireball,name=Fireball] {CustomName:One,Pos:[9d,9d,9d]}", ticks=1
    )
    [fireball] = (one for one in seen["near"] if one["name"] == "One")
    assert fireball["x"] == pytest.approx(9, abs=0.5)
    assert "One" not in names(script.play("chat /kill @e[name=One]", ticks=1))
    assert not script.log.entries


def test_pos_moves_a_mob_but_summon_overrides_it():
    script = Script()
    assert script.play("chat /summon zombie 3 4 3 {NoAI:1,Pos:[9d,4d,9d]}")["near"][1]["x"] == 3.5
    assert script.play("chat /entitydata @e[type=zombie] {Pos:[9d,4d,9d]}", ticks=9)["near"][1]["x"] == 9


def test_effects_go_by_number_or_name():
    script = Script()
    script.play(
        "chat /effect @p 11 100 4 true", "chat /effect @p night_vision", "chat /effect @p hunger 8 200"
    )
    seen = script.play("chat /effect @p instant_damage", ticks=100)
    assert seen["Life"] == 20 and seen["Food"] < 20 and not script.log.entries


def test_a_minecart_is_refused_by_name():
    script = Script()
    script.play("chat /summon minecart 0 4 0 {Passengers:[{id:ghast}]}")
    assert "minecarts are not simulated" in said(script.log)


def test_the_new_creatures_are_seen_and_paid_for_by_malmos_names():
    pay = '<RewardForDamagingEntity><Mob type="Pig ZombieVillager" reward="1"/></RewardForDamagingEntity>'
    for key, name, paid in (("pig", "Pig", 1), ("zombie_villager", "ZombieVillager", 0)):
        script = Script(SMOOTH + pay, start='x="0.5" y="4" z="0.5" pitch="25"')
        assert script.play(f"chat /summon {key} 0 4 2 {{NoAI:1}}")["LineOfSight"]["type"] == name
        assert script.play("attack 1")["DamageDealt"] > 50 and script.paid() == paid


def test_the_old_game_has_its_own_names_and_lacks_the_husk():
    script = Script(rules="1.8")
    mobs = ("EntityHorse 5 4 5", "Skeleton 5 4 9 {SkeletonType:1}", "Zombie 9 4 5 {IsVillager:1}", "husk")
    assert names(script.play(*(f"chat /summon {mob}" for mob in mobs))) == [
        "Horse",
        "WitherSkeleton",
        "ZombieVillager",
    ]
    assert "1.8 has no husk" in said(script.log)


GRID = """<ObservationFromGrid><Grid name="g"><min x="-4" y="0" z="-4"/><max x="4" y="2" z="4"/></Grid>
</ObservationFromGrid>"""
DOWNWARDS = 'x="0.5" y="4" z="0.5" pitch="45"'
APPLES = '<Item type="apple" reward="{}"/>'


def held(observation, slot=0):
    return observation[f"InventorySlot_{slot}_item"], observation[f"InventorySlot_{slot}_size"]


@pytest.mark.parametrize(
    ("commands", "dealt"),
    [
        (["/enchant @p sharpness 5"], 89),
        (["/enchant Tester 17 1"], 84),
        (["/enchant @p sharpness 6"], 59),
        (["/clear @p iron_sword", "/give @p iron_sword 1 0 {ench:[{id:16,lvl:9001}]}"], 200),
    ],
)
def test_enchantments_add_damage_and_move_with_their_item(commands, dealt):
    script = Script()
    script.play(DUMMY, *(f"chat {command}" for command in commands))
    script.play("swapInventoryItems 0 5", "swapInventoryItems 0 5", ticks=25)
    assert script.play("attack 1")["DamageDealt"] == pytest.approx(dealt, abs=1)


@pytest.mark.parametrize(
    ("commands", "stones"),
    [
        (["/setblock 2 4 2 stone"], 1),
        (["/setblock ~-2 ~ ~2 minecraft:stone 0 keep", "/setblock -2 4 2 dirt 0 keep"], 1),
        (["/fill 4 6 4 2 4 2 stone"], 27),
        (["/fill 2 4 2 4 6 4 stone", "/fill 2 4 2 4 6 4 stone 0 hollow"], 26),
        (["/fill 2 4 2 4 6 4 stone", "/fill 2 4 2 4 6 4 dirt 0 outline"], 1),
        (["/fill 2 4 2 4 4 4 wool 3", "/setblock 2 4 2 wool", "/fill 2 4 2 4 6 4 stone 0 replace wool 3"], 8),
    ],
)
def test_setblock_and_fill(commands, stones):
    script = Script(SMOOTH + GRID)
    assert script.play(*(f"chat {command}" for command in commands))["g"].count("stone") == stones
    assert not script.log.entries


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("chat /setblock 2 4 2 water", "no flowing liquids"),
        ("chat /setblock 2 4 2 piston", "no redstone"),
        ("chat /setblock 900 4 2 stone", "only near the start"),
        ("chat /fill -30 0 -30 30 8 30 stone", "at most 32,768"),
        ("chat /gamemode 7", "choose from"),
        ("chat /enchant @p power", "does not suit"),
        ("chat /summon minecart 2 4 2", "minecarts are not simulated"),
        ("craft stick", "crafting is not simulated"),
    ],
)
def test_what_cannot_be_done_is_named(command, words):
    script = Script()
    script.play(command)
    assert words in said(script.log) and script.log.notes[-1].kind == "refused"


def test_a_set_block_stops_the_player_and_shows_in_the_ray_and_the_picture():
    script = Script(SMOOTH + "<VideoProducer><Width>16</Width><Height>16</Height></VideoProducer>")
    video = Video(script.state.catalogue.mission)
    seen = script.play(
        "chat /fill -1 4 2 1 6 2 gold_block", "chat /setblock 0 5 2 wool 14", "move 1", ticks=30
    )
    assert seen["ZPos"] == pytest.approx(1.7) and seen["LineOfSight"]["colour"] == "RED"
    [frame] = video.of(script.state.catalogue.mission).frames(script.state.world)
    assert frame.pixels.any(axis=2).all()


def test_a_set_spawner_spawns():
    script = Script()
    assert "Zombie" in names(
        script.play("chat /setblock 9 4 9 mob_spawner 0 replace {SpawnData:{id:zombie}}", ticks=90)
    )


@pytest.mark.parametrize("handler", [SMOOTH, STEPPED])
def test_use_places_the_held_block(handler):
    script = Script(
        handler + GRID,
        start=DOWNWARDS,
        inventory='<InventoryItem slot="0" type="wool" colour="RED" quantity="9"/>',
    )
    script.play()
    seen = script.play("use 1", *["use 0"] * (handler == SMOOTH), ticks=4)
    assert (seen["g"].count("wool"), held(seen), seen["LineOfSight"]["colour"]) == (1, ("wool", 8), "RED")


def test_discrete_commands_dig_a_block_up_and_build_on_it():
    script = Script(
        STEPPED, start=DOWNWARDS, inventory="", drawing=cuboid((0, 4, 1), (0, 4, 1), "cobblestone")
    )
    script.play()
    assert held(script.play("attack 1")) == ("cobblestone", 1)
    seen = script.play("look 1", "jumpuse", ticks=9)
    assert (seen["YPos"], held(seen)) == (5, ("air", 0))


def test_discrete_commands_pay_for_what_a_block_drops_and_for_placing_it():
    dirt = '<Item type="dirt" reward="{}"/>'
    handlers = f"""<RewardForCollectingItem>{dirt.format(1)}</RewardForCollectingItem>
    <RewardForDiscardingItem>{dirt.format(10)}</RewardForDiscardingItem>"""
    script = Script(STEPPED + handlers, start=DOWNWARDS, inventory="")
    script.play()
    assert held(script.play("attack 1")) == ("dirt", 1)
    assert held(script.play("use 1")) == ("air", 0) and script.paid() == 11


def test_eating_and_drinking():
    script = Script(inventory="")
    gifts = ("/give @p golden_apple 1 1", "/give @p potion 1 0 {Potion:minecraft:strong_harming}")
    seen = script.play(*(f"chat {gift}" for gift in gifts), "use 1", ticks=40)
    assert (held(seen), held(seen, 1)) == (
        ("air", 0),
        ("potion", 1),
    ) and script.session.agent.creature.absorption == 16
    seen = script.play("chat /effect @p clear", "hotbar.2 1", ticks=42)
    assert held(seen, 1) == ("glass_bottle", 1) and seen["DamageTaken"] == 120


def test_items_lie_among_the_entities_and_pay_when_thrown_and_collected():
    handlers = f"""<RewardForCollectingItem>{APPLES.format(5)}</RewardForCollectingItem>
    <RewardForDiscardingItem dimension="1">{APPLES.format(-1)}</RewardForDiscardingItem>
    <AgentQuitFromCollectingItem><Item type="wool" colour="RED" description="won"/>
    </AgentQuitFromCollectingItem>"""
    script = Script(SMOOTH + handlers, inventory='<InventoryItem slot="0" type="apple" quantity="3"/>')
    seen = script.play("discardCurrentItem", "discardCurrentItem", ticks=60)
    assert sum(one.get("quantity", 0) for one in seen["near"] if one["name"] == "apple") == 2
    seen = script.play("chat /summon item 0 4 9 {Item:{id:wool,Count:1,Damage:14}}")
    assert seen["near"][-1]["colour"] == "RED"
    script.play("move 1", ticks=60)
    assert (script.paid(), script.paid(1), script.last.ending) == (10, -2, "won")


@pytest.mark.parametrize("loot", ["true", "false"])
def test_the_dead_leave_items_which_outlast_the_mission(loot):
    script = Script()
    script.play(
        f"chat /gamerule doMobLoot {loot}", "chat /summon cow 9 4 9", "chat /kill @e[type=cow]", ticks=30
    )
    script = Script(before=script)
    assert ("beef" in names(script.play())) == (loot == "true")
    assert names(script.play("chat /kill @e[type=item]")) == []


def test_game_modes():
    script = Script()
    assert script.play("chat /gamemode c", "chat /summon zombie 0 4 1", ticks=60)["Life"] == 20
    assert script.play("chat /gamemode 3", "chat /tp 0 9 0", ticks=20)["YPos"] == 9
    assert script.play("chat /gamemode survival Tester", ticks=60)["DamageTaken"] > 0


def test_air_runs_out_under_water():
    script = Script(drawing=cuboid((-2, 4, -2), (2, 7, 2), "glass") + cuboid((-1, 4, -1), (1, 7, 1), "water"))
    assert script.play(ticks=100)["Air"] == pytest.approx(200, abs=2)


@pytest.mark.parametrize(("ticks", "dug"), [(5, False), (40, True)])
def test_the_log_says_that_digging_drops_nothing_once_a_block_has_gone(ticks, dug):
    script = Script(start=DOWNWARDS, inventory="")
    script.play()
    script.play("attack 1", ticks=ticks)
    assert said(script.log).count("drops nothing") == dug


@pytest.mark.parametrize(
    ("block", "z", "told"),
    [("chest", 1, True), ("furnace", 1, True), ("chest", -1, False), ("wool", 1, False)],
)
def test_the_log_says_that_a_container_which_is_used_does_not_open(block, z, told):
    script = Script(start=DOWNWARDS, inventory="", drawing=cuboid((0, 4, z), (0, 4, z), block))
    script.play()
    script.play("use 1", "use 0", "use 1")
    assert said(script.log).count(f"{block}: chests and other containers cannot be opened") == told


def test_swapping_with_a_container_changes_nothing_and_says_why():
    script = Script()
    before = held(script.play())
    assert held(script.play("swapInventoryItems inventory:0 chest:3")) == before
    assert "chest:3': chests and other containers cannot be opened" in said(script.log)
