"""Through Malmo's JSON and commands, a bot sees and does exactly what it does in the simulator."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.bots.files import load_bot
from gladiator_engine.compiled.records import raw
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.observation import Observation
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.addresses import Address, MalmoSettings
from gladiator_engine.malmo.client.commands import commands_for
from gladiator_engine.malmo.client.mission import mission_to_send
from gladiator_engine.malmo.client.observations import ObservationReader
from gladiator_engine.malmo.game import _answer
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.session import Session
from gladiator_engine.malmo.server.state import MissionState
from gladiator_engine.missions.document import write_xml
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.mission import read_mission
from gladiator_engine.missions.scenarios import build_scenario
from tests.malmo_support import REFUSED_IN_THE_WILD, WILD, needs_schemas, needs_wild, schema


def sent_for(name, grid=False):
    files = find_mission(name)
    return mission_to_send(
        read_mission(files.xml, files.name),
        time_limit=500,
        ms_per_tick=50,
        new_world=False,
        redraw_ground=True,
        grid=grid,
    )


def figures(seen):
    own = {name: raw(seen)[name].tolist() for name in Observation.dtype.names}
    own["mobs"] = [mob[1:] for mob in own["mobs"] if mob[0]]
    own["projectiles"] = own["projectiles"][: seen.projectile_count]
    return own | {"tick": 0, "mob_slots": 0}


@pytest.mark.parametrize(
    ("bot", "mission", "mobs"),
    [
        ("dumb", "duel", "ghast+blaze+witch"),
        ("random", "arena", "zombie"),
        ("gladiator-discrete", "arena", "zombie"),
    ],
)
def test_the_served_fight_is_the_simulated_one(bot, mission, mobs):
    scenario = build_scenario(find_mission(mission), mobs=mobs)
    direct = Series(SimulatedGame(scenario), TabularAgent(Policy.untrained(load_bot(bot)), learning=True), 3)
    state = MissionState(read_mission(write_xml(sent_for(mission)), "sent"), scenario.rules, 0, log := Log())
    session, reader = Session(state), ObservationReader(Observation.new())
    session.obey(["chat /gamerule doMobLoot false"])  # as the client does
    session.tick()
    assert reader.read(msgspec.json.encode(session.tick().observation))

    direct.advance(ticks=1)
    for name in ("tick", "chance", "last_id", "creature_count"):
        raw(state.world)[name] = raw(direct.game.world)[name]
    raw(state.world.players)[:] = direct.game.world.players
    raw(state.world.creatures)[:] = direct.game.world.creatures
    while direct.in_fight and direct.game.seen.tick < 400:
        commands = commands_for(direct.fighter.controls)
        direct.advance(ticks=1)
        assert reader.read(msgspec.json.encode(session.tick().observation))
        assert figures(reader.seen) == figures(direct.game.seen)
        session.obey(commands)
    assert direct.game.seen.tick > 50 and not log.entries


odd = st.sampled_from([0, -1, 0.5, 20, 1e9, -1e9, 1e300, "x", None])
plain = st.floats(-1e9, 1e9) | st.floats(-30, 30)
entities = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["Zombie", "Creeper", "Arrow", "Fireball", "Pig"]),
        "id": st.sampled_from("abcdef"),
    }
    | dict.fromkeys(("x", "y", "z", "yaw", "pitch", "life", "motionX", "motionY"), plain)
)
reports = st.tuples(entities, st.lists(entities, max_size=4), st.sampled_from([1, 1, 200]), plain | odd)
TABULAR_BOTS = [bot for bot in built_in_bots() if not load_bot(bot).is_network]


@settings(max_examples=40)
@given(st.sampled_from(TABULAR_BOTS), st.lists(reports, max_size=12))
def test_no_report_can_upset_the_compiled_bot(bot, sequence):
    series = Series(
        SimulatedGame(build_scenario(find_mission("arena"))),
        TabularAgent(Policy.untrained(load_bot(bot)), learning=True),
        1,
    )
    reader = ObservationReader(seen := Observation.new())
    for me, others, copies, number in sequence:
        crowd = [one | {"id": f"{one['id']}{copy}"} for one in others for copy in range(copies)]
        report = {"entities": [me | {"name": "Gladiator", "id": "me"}, *crowd], "Food": 20, "inventory": []}
        report |= {"row": ["air"] * 17, "column": ["?"] * 17, "around": ["lava"] * 49}
        if reader.read(msgspec.json.encode(report | dict.fromkeys(("XPos", "YPos", "ZPos"), number))):
            seen.tick += 4
            _answer(series.match, seen)
            assert not any("nan" in command for command in commands_for(series.fighter.controls))
    assert np.isfinite(series.agent.policy.values(0)).all()


@needs_schemas
@needs_wild
def test_our_messages_are_valid_for_malmo():
    from lxml import etree

    names = ["arena", "duel", *(path for path in WILD.glob("*.xml") if path.stem not in REFUSED_IN_THE_WILD)]
    for name in names:
        message = wire.mission_init(sent_for(name, grid=True), wire.VERSION, {})
        assert message.isascii() and "\n" not in message
        schema("MissionInit").assertValid(etree.fromstring(message))
    for rewards in ({}, {0: -1e-7, 2: 1e20}):
        schema("MissionEnded").assertValid(etree.fromstring(wire.mission_ended("ENDED", "<é>", rewards)))


def test_frames_survive_any_cutting():
    stream, frames = b"".join(map(wire.framed, [b"one", b"", b"three"])), wire.Frames()
    assert [frame for byte in stream for frame in frames.feed(bytes([byte]))] == [b"one", b"", b"three"]
    with pytest.raises(wire.NotMalmo):
        frames.feed(b"HTTP/1.1 400")


def test_addresses():
    texts = ("box:10001", "box", "10001", ":10001")
    wanted = [("box", 10001), ("box", 10000), ("127.0.0.1", 10001), ("127.0.0.1", 10001)]
    assert [MalmoSettings.parse(text).address for text in texts] == [Address(*pair) for pair in wanted]
    for text in ("box:port", "box:70000", "http://box:1", ""):
        with pytest.raises(GladiatorError, match="takes HOST:PORT"):
            MalmoSettings.parse(text)
    for blank in ({"python": ""}, {"listen": ""}):
        with pytest.raises(GladiatorError):
            MalmoSettings.parse("box", **blank)
