"""Malmo's commands, observations, rewards and endings, without the clock or the sockets."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.compiled.records import assign
from gladiator_engine.game.controls import Spawn
from gladiator_engine.game.items import item_id
from gladiator_engine.game.rules import HARD
from gladiator_engine.game.species import MOB_KEYS
from gladiator_engine.malmo.client.commands import summon
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.session import Session
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.grammar import CHOICES
from gladiator_engine.missions.mission import read_mission
from tests.malmo_support import cuboid, entity, make_mission, said

SMOOTH, STEPPED = "<ContinuousMovementCommands/>", "<DiscreteMovementCommands/>"
SENSES = """<ObservationFromFullStats/><ObservationFromRay/><ObservationFromFullInventory/>
<ObservationFromNearbyEntities><Range name="near" xrange="20" yrange="9" zrange="20"/>
</ObservationFromNearbyEntities>
<InventoryCommands/><AbsoluteMovementCommands/><ChatCommands/><MissionQuitCommands quitDescription="bye"/>"""
DUMMY = "chat /summon zombie 0 4 2 {NoAI:1}"


class Script:
    def __init__(self, handlers=SMOOTH, before=None, rules="1.11.2", **parts):
        files = make_mission(handlers=handlers + SENSES, **parts)
        self.log = Log()
        self.state = MissionState(
            read_mission(files.xml, files.name), rules, 1, self.log, before and before.state
        )
        self.session, self.rewards = Session(self.state), []

    def play(self, *commands, ticks=3):
        """The observation that many ticks after the commands were applied, as it would travel."""
        self.session.obey(commands)
        for _ in range(ticks):
            self.last = self.session.tick()
            self.rewards.append(self.last.rewards)
            if self.last.ending is not None:
                break
            self.session.obey([])
        return msgspec.json.decode(msgspec.json.encode(self.last.observation))

    def paid(self, dimension=0):
        return sum(rewards.get(dimension, 0) for rewards in self.rewards)


def place(observation):
    return observation["XPos"], observation["YPos"], observation["ZPos"]


def test_the_servers_figures_miss_the_first_observation():
    script = Script()
    assert set(script.play(ticks=1)) == {"near"}
    seen = script.play(ticks=1)
    assert (seen["Life"], seen["Food"], seen["Name"], place(seen)) == (20, 20, "Tester", (0.5, 4, 0.5))
    assert [one["name"] for one in seen["near"]] == ["Tester"]


def test_turning_and_walking():
    script = Script()
    assert script.play("TURN 5", ticks=10)["near"][0]["yaw"] == 90
    script.play("turn 0", "move 1", ticks=20)
    before, after = script.play(ticks=1), script.play(ticks=20)
    assert before["XPos"] - after["XPos"] == pytest.approx(4.317, abs=0.01)
    assert after["DistanceTravelled"] - before["DistanceTravelled"] == pytest.approx(432, abs=2)


def test_a_click_is_paid_for_its_charge_and_the_mob_loses_the_swords_damage():
    script = Script(
        SMOOTH + '<RewardForDamagingEntity><Mob type="Spider Zombie" reward="10"/></RewardForDamagingEntity>'
    )
    sight = script.play(DUMMY)["LineOfSight"]
    assert (sight["type"], sight["inRange"], sight["z"], sight["distance"]) == (
        "Zombie",
        True,
        2.5,
        pytest.approx(1.7),
    )
    seen = script.play("attack 1", "attack 0")
    assert seen["near"][1]["life"] == pytest.approx(20 - 5.904)
    assert (seen["DamageDealt"], script.paid()) == (59, 10)


PAY_FOR_ZOMBIES = '<RewardForDamagingEntity><Mob type="Zombie" reward="10"/></RewardForDamagingEntity>'
BOW = '<InventoryItem slot="0" type="bow"/><InventoryItem slot="1" type="arrow" quantity="9"/>'


@pytest.mark.parametrize("distance", [2, 5, 9])
@pytest.mark.parametrize(("draw", "least", "most"), [(30, 60, 110), (12, 30, 40)])
def test_an_arrow_pays_once_for_its_speed_and_is_no_damage_dealt(distance, draw, least, most):
    script = Script(SMOOTH + PAY_FOR_ZOMBIES, inventory=BOW)
    script.play(f"chat /summon zombie 0 4 {distance} {{NoAI:1}}")
    script.play("use 1", ticks=draw)
    seen = script.play("use 0", ticks=30)
    [payment] = filter(None, script.rewards)
    assert least <= payment[0] <= most and payment[0] % 10 == 0
    assert seen["near"][1]["life"] < 20 and seen["DamageDealt"] == 0


@pytest.mark.parametrize(
    ("mob", "wall", "paid"),
    [
        ("zombie 0 4 5 {NoAI:1,Invulnerable:1}", 9, 1),
        ("zombie 0 4 5 {NoAI:1}", 4, 0),
        ("creeper 0 4 5 {NoAI:1}", 9, 0),
    ],
)
def test_an_arrow_pays_for_reaching_a_listed_mob_whether_or_not_it_hurts(mob, wall, paid):
    drawing = cuboid((-1, 4, wall), (1, 7, wall), "stone")
    script = Script(SMOOTH + PAY_FOR_ZOMBIES, inventory=BOW, drawing=drawing)
    script.play(f"chat /summon {mob}", "use 1", ticks=30)
    script.play("use 0", ticks=30)
    assert sum(map(bool, script.rewards)) == paid


@pytest.mark.parametrize(("rules", "swept", "dealt"), [("1.11.2", True, 59), ("1.8", False, 70)])
def test_damage_dealt_counts_only_the_target_of_a_strike(rules, swept, dealt):
    script = Script(rules=rules)
    script.play(DUMMY, "chat /summon zombie 1.3 4 2.5 {NoAI:1}", ticks=20)
    seen = script.play("attack 1", "attack 0")
    assert (seen["near"][2]["life"] < 20, seen["DamageDealt"]) == (swept, dealt)


@pytest.mark.parametrize("armed", [False, True])
@pytest.mark.parametrize(("key", "weapon"), [("skeleton", "bow"), ("zombie_pigman", "golden_sword")])
def test_the_clients_opponents_keep_their_weapons_and_never_despawn(key, weapon, armed):
    script, spawn = Script(), Spawn.new()
    assign(spawn, kind=MOB_KEYS.index(key), armed=armed, x=200, y=4, z=0)
    script.play(*summon(spawn), ticks=50)
    [mob] = script.state.mobs()
    assert mob.persistent and mob.weapon == armed * item_id(weapon) and not script.log.entries


def test_a_blocked_step_touches_the_block():
    script = Script(
        STEPPED + '<RewardForTouchingBlockType><Block type="gold_block lapis_block" reward="7"/>'
        '</RewardForTouchingBlockType><AgentQuitFromTouchingBlockType><Block type="lapis_block" '
        'description="goal"/></AgentQuitFromTouchingBlockType>',
        drawing=cuboid((0, 4, 1), (0, 4, 1), "gold_block") + cuboid((-1, 4, 0), (-1, 4, 0), "lapis_block"),
    )
    assert (place(script.play()), script.paid()) == ((0.5, 4, 0.5), 0)
    assert (place(script.play("move 1", "move 1")), script.paid()) == ((0.5, 4, 0.5), 7)
    script.play("movewest 1")
    assert (script.last.ending, script.paid()) == ("goal", 14)


@pytest.mark.parametrize(
    ("distribution", "share"),
    [
        ("", 1),
        ("Tester:0.25 Other:0.75", 0.25),
        ("me:2", 2),
        ("me:2 Tester:-1", -1),
        ("Other:1", 0),
        ("me:x", 1),
    ],
)
@pytest.mark.parametrize(
    ("handler", "last"),
    [
        ('<RewardForSendingCommand reward="2" distribution="{}"/>', "quit"),
        (
            '<RewardForTimeTaken initialReward="8" delta="0" density="MISSION_END" rewardDistribution="{}"/>',
            "quit",
        ),
        (
            '<RewardForMissionEnd><Reward description="bye" reward="8" distribution="{}"/>'
            "</RewardForMissionEnd>",
            "quit",
        ),
        (
            '<RewardForMissionEnd rewardForDeath="8" rewardForDeathDistribution="{}">'
            '<Reward description="bye" reward="1"/></RewardForMissionEnd>',
            "chat /kill",
        ),
        (PAY_FOR_ZOMBIES.replace('"10"', '"8" distribution="{}"'), "quit"),
        (
            '<RewardForTouchingBlockType><Block type="grass" reward="8" distribution="{}"/>'
            "</RewardForTouchingBlockType>",
            "quit",
        ),
        (
            '<RewardForReachingPosition><Marker x="0" y="4" z="0" tolerance="2" reward="8" '
            'distribution="{}"/>'
            "</RewardForReachingPosition>",
            "quit",
        ),
    ],
)
def test_a_distribution_scales_the_reward(handler, last, distribution, share):
    script = Script(SMOOTH + handler.format(distribution))
    script.play(DUMMY)
    script.play("attack 1", "attack 0")
    script.play(last, ticks=30)
    assert script.paid() == 8 * share
    assert bool(script.log.entries) == (distribution in ("Other:1", "me:x"))


def test_items_keep_their_colour_and_variant():
    script = Script(
        "<ObservationFromHotBar/>",
        inventory='<InventoryBlock slot="0" type="wool" colour="RED"/><InventoryBlock slot="1" type="wool"/>'
        '<InventoryBlock slot="2" type="planks" variant="birch"/>'
        '<InventoryItem slot="3" type="bow" colour="RED"/>',
    )
    seen = script.play("combineInventoryItems 0 1", "swapInventoryItems 0 5", "chat /give @p wool 2 14")
    for prefix in ("Hotbar", "InventorySlot"):
        looks = {
            key: seen[key] for key in seen if key.startswith(prefix) and key.endswith(("colour", "variant"))
        }
        assert looks == {
            f"{prefix}_1_colour": "WHITE",
            f"{prefix}_2_variant": "birch",
            f"{prefix}_5_colour": "RED",
        }
    assert seen["Hotbar_5_size"] == 3
    script.state.mission.handlers.first("ObservationFromFullInventory").set("flat", "false")
    assert [(one.get("colour"), one.get("variant")) for one in script.play()["inventory"]] == [
        ("WHITE", None),
        (None, "birch"),
        (None, None),
        ("RED", None),
    ]


def test_verbs_are_echoed_and_counted_in_lower_case():
    script = Script(
        SMOOTH + "<ObservationFromRecentCommands/><AgentQuitFromReachingCommandQuota>"
        '<Quota commands="move" quota="2" description="spent"/></AgentQuitFromReachingCommandQuota>'
    )
    seen = script.play("MOVE 1", "setYaw 5", "Chat Hello", ticks=1)
    assert seen["CommandsSinceLastObservation"] == ["move 1", "setyaw 5", "chat Hello"]
    script.play("Move 0")
    assert script.last.ending == "spent"


def test_a_selector_of_players_obeys_its_tests():
    assert Script().play("chat /kill @a[name=Other]")["Life"] == 20


def test_whichever_movement_handler_is_listed_first_takes_the_command():
    assert place(Script(STEPPED + SMOOTH).play("move 0.3", "moveeast 1", "turn 0.1", "move 1")) == (
        0.5,
        4,
        1.5,
    )
    assert 0.5 < Script(SMOOTH + STEPPED).play("move 0.3")["ZPos"] < 0.6
    script = Script(STEPPED + SMOOTH)
    script.play(DUMMY)
    assert script.play("attack 1")["near"][1]["life"] == 20


def test_discrete_steps_jumps_and_digs():
    script = Script(STEPPED, drawing=cuboid((0, 4, 1), (0, 4, 1), "wool", 'colour="RED"'))
    assert place(script.play("movesouth 1")) == (0.5, 4, 0.5)
    sight = script.play("look 1")["LineOfSight"]
    assert (sight["type"], sight["colour"]) == ("wool", "RED")
    assert place(script.play("jumpsouth 1")) == (0.5, 5, 1.5)
    script.play("movenorth 1", ticks=10)
    assert script.play("attack 1")["LineOfSight"]["type"] == "grass"


def test_grids_run_along_x_then_z_then_y():
    grid = '<Grid name="g"><min x="-1" y="-1" z="-1"/><max x="1" y="0" z="1"/></Grid>'
    script = Script(
        f"<ObservationFromGrid>{grid}</ObservationFromGrid>", drawing=cuboid((1, 4, -1), (1, 4, -1), "glass")
    )
    assert script.play()["g"] == ["grass"] * 9 + ["air", "air", "glass"] + ["air"] * 6
    assert script.play("tp 500.5 4 0.5")["g"] == ["grass"] * 9 + ["air"] * 9


def test_teleports_and_angles():
    script = Script()
    seen = script.play("tp 5 4 -3", "setYaw 370", "setPitch 20")
    assert (*place(seen), seen["Yaw"], seen["Pitch"], seen["near"][0]["yaw"]) == (5, 4, -3, 10, 20, 370)
    assert place(script.play("chat /tp Tester ~2 ~ 7")) == (7, 4, 7.5)


def test_summon_with_the_usual_tags():
    script = Script()
    tags = (
        '{NoAI:1b,Health:35.0f,CustomName:"Big Bob",Attributes:[{Name:generic.maxHealth,Base:40}],'
        "HandItems:[{id:minecraft:iron_sword,Count:1},{}],ArmorItems:[{},{},{},{id:diamond_helmet}],HealF:3}"
    )
    [_, bob] = script.play(f"chat /summon Zombie ~ ~ ~3 {tags}")["near"]
    assert (bob["name"], bob["life"], bob["z"]) == ("Big Bob", 35, 3.5)
    assert script.state.mobs()[0].traits.armour == 2 + 3
    assert "'HealF' does nothing" in said(script.log)


def test_only_a_skeleton_without_tags_has_a_bow():
    for tags, shoots in (("", True), (" {}", False)):
        script = Script()
        script.play(f"chat /summon skeleton 0 4 12{tags}")
        assert (
            any(one["name"] == "Arrow" for _ in range(150) for one in script.play(ticks=1).get("near", []))
            == shoots
        )


def test_kill_leaves_a_corpse_for_a_second():
    script = Script(drawing=entity("Zombie", 9, 4, 9) + entity("Spider", -9, 4, 9))
    assert [one["life"] for one in script.play("chat /kill @e[type=zombie]")["near"][:3]] == [20, 0, 16]
    assert sum("life" in one for one in script.play("chat /kill @e[type=!player]", ticks=22)["near"]) == 1


def test_items():
    script = Script()
    commands = (
        "chat /give @p minecraft:arrow 40",
        "chat /give @p arrow 40",
        "swapInventoryItems 0 5",
        "hotbar.6 1",
    )
    seen = script.play(*commands, "chat /replaceitem entity @a slot.weapon.offhand minecraft:shield")
    stacks = {
        slot: (seen[f"InventorySlot_{slot}_item"], seen[f"InventorySlot_{slot}_size"]) for slot in range(41)
    }
    assert {slot: stack for slot, stack in stacks.items() if stack != ("air", 0)} == {
        1: ("arrow", 64),
        2: ("arrow", 16),
        5: ("iron_sword", 1),
        40: ("shield", 1),
    }
    assert seen["currentItemIndex"] == 5


def test_effects_rules_time_and_difficulty():
    script = Script(drawing=entity("Zombie", 9, 4, 9))
    seen = script.play(
        "chat /gamerule naturalRegeneration false", "chat /effect @p 7 1 1", "chat /time set day", ticks=50
    )
    assert (seen["Life"], seen["DamageTaken"], seen["WorldTime"]) == (8, 120, 1050)
    assert len(script.play("chat /difficulty peaceful")["near"]) == 1


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("dance 1", "not a command"),
        ("movenorth 1", "needs <DiscreteMovementCommands/>"),
        ("attack yes", "argument"),
        ("move fast", "not a usable number"),
        ("move nan", "not a usable number"),
        ("chat /clone 0 0 0 1 1 1 5 5 5", "not simulated"),
        ("chat /summon slime", "mobs are"),
        ("chat /summon zombie 0 4 0 {Health:", "not closed"),
        ("chat /effect @p boredom", "effects are"),
        ("chat /give Nobody bow", "no player"),
        ("chat /clear Nobody", "no player"),
        ("chat /kill @p {Health:1}", "use /kill"),
        ("chat /entitydata @e", "use /entitydata"),
        ("chat /entitydata @p {Health:1}", "leaves the player alone"),
        ("chat /gamerule mobGriefing yes", "true or false"),
        ("chat /kill @a[team=red]", "selectors take"),
        ("chat /tp 1 4 1 90 0", "undoes the turn"),
        ("chat /give @p arrow 1 3", "data value"),
        ("chat /kill @e[type=pig]" + " " * 256, "cut after 256"),
        ("chat /summon zombie 9 4 9 {HandItems:[{id:cake}]}", "'cake' does nothing"),
        ("chat /summon zombie 9 4 9 {Attributes:[{Name:generic.armor,Base:1,Modifiers:[]}]}", "Modifiers"),
    ],
)
def test_nothing_is_ignored_silently(command, words):
    script = Script()
    script.play(command, command)
    [entry] = script.log.entries
    assert words in entry.text


def test_a_bad_number_holds_up_the_commands_behind_it():
    session = Script().session
    assert session.obey(["move x", "turn 1"]) == [("move x", False)]
    assert session.obey([]) == [("turn 1", True)]


def test_rewards_for_commands_time_and_the_ending():
    script = Script(
        SMOOTH + '<RewardForSendingCommand reward="-2"/>'
        '<RewardForTimeTaken initialReward="9" delta="0.5" density="PER_TICK" dimension="1"/>'
        '<RewardForMissionEnd rewardForDeath="-50"><Reward description="BYE" reward="7"/>'
        "</RewardForMissionEnd>"
    )
    script.play("move 0", "attack 0", "dance", ticks=2)
    assert script.play("quit", "move 1") == {}
    assert (script.last.ending, script.rewards) == ("bye", [{0: -4, 1: 0.5}, {1: 0.5}, {0: 5, 1: 0.5}])


def test_death_ends_the_mission_a_second_later():
    script = Script(
        '<RewardForMissionEnd rewardForDeath="-50"><Reward description="x" reward="1"/></RewardForMissionEnd>'
    )
    assert script.play("chat /kill", ticks=20)["Life"] == 0
    script.play(ticks=1)
    assert (script.last.ending, script.paid()) == ("MALMO_AGENT_DIED", -50)


@pytest.mark.parametrize(
    ("handler", "ending", "ticks"),
    [
        ("", "late", 201),
        ('<AgentQuitFromTimeUp timeLimitMs="500" description="soon"/>', "soon", 11),
        ('<AgentQuitFromReachingCommandQuota total="2" description="spent"/>', "spent", 1),
        (
            '<AgentQuitFromReachingPosition><Marker x="0.5" y="4" z="2.5" description="there"/>'
            "</AgentQuitFromReachingPosition>",
            "there",
            1,
        ),
        (
            '<AgentQuitFromTouchingBlockType><Block type="gold_block" description="rich"/>'
            "</AgentQuitFromTouchingBlockType>",
            "rich",
            1,
        ),
    ],
)
def test_endings(handler, ending, ticks):
    script = Script(STEPPED + handler, drawing=cuboid((0, 3, 2), (0, 3, 2), "gold_block"))
    script.play("move 1", "move 1", ticks=300)
    assert (script.last.ending, script.session.ticks) == (ending, ticks)


def test_rewards_for_places_and_blocks():
    script = Script(
        STEPPED + '<RewardForTouchingBlockType><Block type="grass" reward="1"/></RewardForTouchingBlockType>'
        '<RewardForReachingPosition><Marker x="0.5" y="4" z="1.5" reward="100" tolerance="0.1"/>'
        "</RewardForReachingPosition>"
    )
    for command in ("turn 0", "move 1", "move 1", "move -1"):
        script.play(command)
    assert script.paid() == 3 + 100


def test_the_next_mission_finds_the_world_as_it_was_left():
    first = Script()
    first.play(
        DUMMY, "chat /summon spider 9 4 9 {NoAI:1}", "chat /effect @p poison 99", "chat /difficulty hard"
    )
    first.play("attack 1", "attack 0")
    second = Script(before=first, drawing=cuboid((7, 4, 7), (11, 6, 11), "air"))
    seen = second.play(ticks=30)
    assert [(one["name"], one["life"] < 20) for one in seen["near"][1:]] == [("Zombie", True)]
    assert seen["DamageDealt"] == 59 and seen["TotalTime"] == 36 and seen["DamageTaken"] > 0
    assert second.state.world.difficulty == HARD
    fresh = Script(
        before=second, generator='<FlatWorldGenerator generatorString="3;7,2*3,2;1;" forceReset="true"/>'
    )
    seen = fresh.play(ticks=30)
    assert (len(seen["near"]), seen["DamageDealt"], seen["DamageTaken"]) == (1, 0, 0)


numbers = st.sampled_from(
    ["0", "1", "-1", "40", "255", "~", "~9", "1e9", "29999999", "-3e7", "1e38", "inf", "x", ""]
)
tag_names = (
    "Health Motion Rotation Fire Anger IsBaby HandItems ArmorItems Attributes ActiveEffects CustomName"
)
tag_values = st.sampled_from(
    [
        "1",
        "-5",
        "1e30",
        "x",
        "{}",
        "[]",
        "[9,9,9]",
        "[1e9,0]",
        "[{id:bow}]",
        "[{Id:1,Duration:99,Amplifier:255}]",
    ]
    + [f"[{{Name:generic.{name},Base:1e9}}]" for name in ("movementSpeed", "followRange", "maxHealth")]
)
tags = st.builds("{{{}:{}}}".format, st.sampled_from(tag_names.split()), tag_values)
heads = st.sampled_from(
    [*CHOICES["command"], "chat /tp @e", "chat /effect @e speed", "chat /give @p bow", "chat /time add"]
    + [f"chat /summon {mob}" for mob in ("zombie", "ghast", "creeper", "spider")] * 3
)
lines = (
    st.builds(lambda head, words: " ".join([head, *words]), heads, st.lists(numbers, max_size=3))
    | st.builds("chat /summon {} ~1 ~ ~ {}".format, st.sampled_from(["zombie", "skeleton", "ghast"]), tags)
    | st.builds("chat /entitydata @e {{{}".format, st.text('{}[],:"a1 ', max_size=12))
    | st.text(max_size=8)
)


@settings(max_examples=120)
@given(st.lists(lines, max_size=12), st.booleans())
def test_no_command_can_break_the_game(commands, stepped):
    script = Script(STEPPED if stepped else SMOOTH)
    for command in commands:
        assert "null" not in msgspec.json.encode(script.play(command, ticks=2)).decode()  # as NaN would be
