"""Missions of several agents: by the tick, over sockets with the official client, and under `run`."""

import importlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gladiator_engine.malmo import wire
from gladiator_engine.malmo.client.official import write_stand_in_schemas
from gladiator_engine.malmo.server import server as server_module
from gladiator_engine.malmo.server.host import MissionHost
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.video import Video
from gladiator_engine.missions.document import parse_xml
from gladiator_tui import simulate_malmo
from tests.malmo_support import (
    OFFICIAL_PYTHON,
    SEEING,
    RawAgent,
    make_mission,
    needs_official,
    said,
    serving,
    wait_until,
    with_agents,
)

LATE = '<ServerQuitFromTimeUp timeLimitMs="60000" description="late"/>'
WITH_ANY = LATE + "<ServerQuitWhenAnyAgentFinishes/>"
FACING = 'x="0.5" y="4" z="2.5" yaw="180" pitch="10"'
VIDEO = "<VideoProducer><Width>32</Width><Height>24</Height></VideoProducer>"
DEATH = """<RewardForMissionEnd rewardForDeath="{}"><Reward description="late" reward="3"/>
</RewardForMissionEnd>"""
SCRIPT = Path(__file__).with_name("duel_script.py")


def duel(handlers="", others=None, ending=LATE, starts=(FACING,)):
    generator = '<FlatWorldGenerator generatorString="3;7,2*3,2;1;" forceReset="true"/>'
    files = make_mission(handlers=SEEING + handlers, ending=ending, generator=generator)
    return with_agents(files, *starts, handlers=others and SEEING + others).xml


class Table:
    def __init__(self, xml):
        game = MissionHost(Log(), None, seed=1)
        self.sessions = game.start(game.accept(xml))
        self.seen, self.paid = [{} for _ in self.sessions], [0.0 for _ in self.sessions]
        self.play()

    def play(self, *commands, role=0, ticks=3):
        self.sessions[role].obey(commands)
        for _ in range(ticks):
            playing = [session for session in self.sessions if session.ending is None]
            for session in playing:
                tick = session.tick()
                self.seen[session.agent.role] |= tick.observation
                self.paid[session.agent.role] += tick.rewards.get(0, 0)
            for session in playing:
                session.obey([])
        return self.seen

    @property
    def endings(self):
        return [session.ending for session in self.sessions]


def test_each_sees_itself_first_and_the_other_by_name():
    first, second = Table(duel("<ObservationFromRay/>")).seen
    assert [one["name"] for one in first["entities"]] == ["Tester", "Second"]
    assert [one["id"] for one in second["entities"]] == [one["id"] for one in first["entities"]][::-1]
    assert (first["LineOfSight"]["type"], second["LineOfSight"]["type"]) == ("Second", "Tester")
    assert (first["entities"][1]["pitch"], second["ZPos"]) == (pytest.approx(10, abs=1.5), 2.5)


@pytest.mark.parametrize("role", [0, 1])
def test_a_blow_counts_for_the_one_who_dealt_it_and_pays_nothing(role):
    table = Table(duel('<RewardForDamagingEntity><Mob type="Zombie" reward="1"/></RewardForDamagingEntity>'))
    seen = table.play("attack 1", role=role)
    assert (seen[role]["DamageDealt"], seen[role]["Life"], seen[1 - role]["DamageTaken"]) == (60, 20, 60)
    assert table.paid == [0, 0]


def test_chat_is_heard_by_all_and_selectors_tell_players_apart():
    table = Table(duel("<ObservationFromChat/><ObservationFromHotBar/>"))
    gifts = ("/give @p apple", "/give tester bow", "/give @a arrow", "/give @a[name=!Second] stick")
    first, second = table.play("chat hello", *(f"chat {gift}" for gift in gifts), role=1)
    assert first["Chat"] == second["Chat"] == ["<Second> hello"]
    assert [first[f"Hotbar_{slot}_item"] for slot in (1, 2, 3)] == ["bow", "arrow", "stick"]
    assert [second[f"Hotbar_{slot}_item"] for slot in (1, 2, 3)] == ["apple", "arrow", "air"]


@pytest.mark.parametrize(("role", "paid"), [(0, [2, 6, 0]), (1, [0, 2, 0]), (2, [0, 6, 2])])
def test_a_distribution_pays_the_others(role, paid):
    share = "me:0.25 Second:0.75" if role != 1 else "Second:0.25"
    table = Table(
        duel(
            f'<RewardForSendingCommand reward="8" distribution="{share}"/>',
            starts=(FACING, 'x="5" y="4" z="0"'),
        )
    )
    table.play("jump 0", role=role)
    assert table.paid == paid


def test_one_that_quits_stands_still_while_the_other_plays_on():
    table = Table(duel())
    table.play("strafe 1", "quit", ticks=40)
    assert table.endings == ["", None] and abs(table.seen[1]["entities"][1]["x"] - 0.5) < 0.5
    table.play(ticks=1200)
    assert table.endings == ["", "late"]


@pytest.mark.parametrize("role", [0, 1])
def test_a_death_ends_it_for_all_if_the_mission_says_so(role):
    table = Table(
        duel(DEATH.format(-5), ending=LATE + '<ServerQuitWhenAnyAgentFinishes description="over"/>')
    )
    table.play("chat /kill", role=role, ticks=30)
    assert (table.endings[role], table.endings[1 - role]) == (wire.DIED, f"over;{wire.DIED}")
    assert table.paid == [-5, -5]


def test_each_has_its_own_picture():
    state = Table(duel(VIDEO, VIDEO.replace("32", "40"))).sessions[0].state
    [first], [second] = (Video(state.mission, role).frames(state.world) for role in (0, 1))
    assert second.pixels.shape == (24, 40, 3)
    assert (first.pixels != second.pixels[:, 4:-4]).any(axis=2).mean() > 0.1


def check_duels(done, missions):
    assert done.returncode == 0, done.stderr
    records = sorted(map(json.loads, done.stdout.splitlines()), key=lambda record: record["role"])
    assert len(records) == 2 * missions, done.stderr
    for record in records[:missions]:
        assert (record["Name"], record["names"]) == ("Tester", ["Tester", "Second"])
        assert (record["Life"], record["PlayersKilled"], record["reward"], record["errors"]) == (20, 1, 7, [])
    for record in records[missions:]:
        assert (record["Name"], record["Life"], record["reward"], record["errors"]) == ("Second", 0, -5, [])
        assert record["frame"][0] == 32 and record["frame"][1] > 2.5 and record["frame"][2]


@pytest.fixture
def duel_file(tmp_path):
    (path := tmp_path / "duel.xml").write_text(duel(DEATH.format(7), DEATH.format(-5) + VIDEO, WITH_ANY))
    return path


@needs_official
@pytest.mark.parametrize("way", ["together", "fork"])
def test_the_official_client_plays_both_roles(way, duel_file, tmp_path):
    write_stand_in_schemas(tmp_path, "0.36.0")
    with serving(agents=2, speed=10) as server:
        command = [OFFICIAL_PYTHON, SCRIPT, duel_file, "3", way, *(str(one.port) for one in server.addresses)]
        environment = os.environ | {"MALMO_XSD_PATH": str(tmp_path)}
        check_duels(subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120), 3)


@pytest.mark.parametrize(
    ("way", "python"),
    [
        *((way, []) for way in ("together", "threads", "fork", "spawn", "apart")),
        *((way, ["--python", sys.executable]) for way in ("threads", "fork", "spawn")),
    ],
)
def test_run_plays_both_roles(way, python, duel_file):
    def play(part):
        options = ["--headless", *python, *["--together"] * (way == "apart")]
        command = [
            sys.executable,
            "-m",
            "gladiator_tui",
            "run",
            *options,
            SCRIPT,
            duel_file,
            "2",
            part,
            "1",
            "2",
        ]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    with ThreadPoolExecutor() as threads:
        *guests, host = threads.map(play, "10" if way == "apart" else [way])
    host.stdout += "".join(guest.stdout for guest in guests)
    check_duels(host, 2)
    assert "went on without" not in host.stderr


def test_serve_says_how_to_get_enough_ports():
    request = wire.mission_init(parse_xml(duel(), "test"), wire.VERSION, {})
    with serving() as server:
        assert "--agents 2" in wire.ask(server.address, request, 5)
    with serving(agents=2) as server:
        assert "Start role 0 first" in wire.ask(server.addresses[1], request.replace("Role>0", "Role>1"), 5)
        assert "roles are 0 to 1" in wire.ask(server.addresses[1], request.replace("Role>0", "Role>2"), 5)


def test_serve_gives_up_on_a_role_that_never_comes(monkeypatch):
    monkeypatch.setattr(server_module, "GATHERING_SECONDS", 0.5)
    with serving(agents=2) as server:
        with RawAgent(server, xml=duel(), begins=False) as alone:
            assert wire.ask(server.address, "MALMO_FIND_SERVERgladiator", 5) == f"MALMOS{server.address}"
            assert "Second (role 1)" in alone.ending() and "Second (role 1)" in said(server.log)
        with RawAgent(server) as next_one:
            next(next_one.messages(1))


def test_each_port_can_host_a_mission_of_its_own():
    with (
        serving(agents=2) as server,
        RawAgent(server) as one,
        RawAgent(server, address=server.addresses[1]) as other,
    ):
        for agent in (one, other):
            next(agent.messages(1))
        wait_until(lambda: server.snapshot.missions == 2)


def test_run_explains_a_missing_role():
    with simulate_malmo() as game:
        malmo = importlib.import_module("MalmoPython")
        host, pool, mission = malmo.AgentHost(), malmo.ClientPool(), malmo.MissionSpec(duel(), True)
        codes = malmo.MissionErrorCode
        for role, code in (
            (1, codes.MISSION_SERVER_NOT_FOUND),
            (0, codes.MISSION_INSUFFICIENT_CLIENTS_AVAILABLE),
        ):
            with pytest.raises(malmo.MissionException) as refusal:
                host.startMission(mission, pool, malmo.MissionRecordSpec(), role, "")
            assert refusal.value.details.errorCode == code
            pool.add(malmo.ClientInfo("127.0.0.1", 10000 + role))
        host.startMission(mission, pool, malmo.MissionRecordSpec(), 0, "")
        time.sleep(101)
        state = host.getWorldState()
    assert not state.has_mission_begun and "Second (role 1)" in state.errors[0].text
    assert any("--together" in note for note in game.notes)
