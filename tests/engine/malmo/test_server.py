"""The server on real sockets: against the official client, and against agents that misbehave."""

import json
import os
import re
import socket
import subprocess
import textwrap
from contextlib import ExitStack
from pathlib import Path

import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.malmo import wire
from gladiator_engine.malmo.client.official import write_stand_in_schemas
from gladiator_engine.malmo.server import connection
from gladiator_engine.malmo.server.log import Log
from gladiator_engine.malmo.server.server import Server
from gladiator_engine.missions.document import parse_xml
from tests.malmo_support import (
    OFFICIAL_PYTHON,
    REFUSED_IN_THE_WILD,
    SEEING,
    WILD,
    RawAgent,
    make_mission,
    needs_official,
    needs_wild,
    said,
    serving,
    wait_until,
)


def still_serves(server):
    wait_until(lambda: not server.snapshot.running)
    with RawAgent(server) as polite:
        polite.commands.sendall(b"quit\n")
        assert polite.ending() == ""


def run_official(server, missions, path, folder):
    write_stand_in_schemas(folder, "0.36.0")
    script = Path(__file__).with_name("official_script.py")
    command = [OFFICIAL_PYTHON, script, str(server.address.port), str(missions), path]
    return subprocess.run(
        command, env=os.environ | {"MALMO_XSD_PATH": str(folder)}, capture_output=True, text=True, timeout=120
    )


@needs_official
def test_the_official_client_plays_a_hundred_missions_without_an_error(tmp_path):
    reward = '<RewardForMissionEnd><Reward description="late" reward="2.5"/></RewardForMissionEnd>'
    ending = '<ServerQuitFromTimeUp timeLimitMs="500" description="late"/>'
    generator = '<FlatWorldGenerator forceReset="true"/>'
    (path := tmp_path / "m.xml").write_text(
        make_mission(handlers=SEEING + reward, ending=ending, generator=generator).xml
    )
    with serving(speed=25) as server:
        done = run_official(server, 100, path, tmp_path)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0, done.stderr
    assert [(one["errors"], one["reward"]) for one in records] == [([], 2.5)] * 100
    assert sum(one["observations"] for one in records) > 900
    assert any("Zombie" in one["names"] for one in records)


@needs_official
@needs_wild
@pytest.mark.parametrize("path", sorted(WILD.glob("*.xml")), ids=lambda path: path.stem)
def test_other_peoples_missions_under_the_official_client(path, tmp_path):
    with serving(speed=50) as server:
        done = run_official(server, 1, path, tmp_path)
    if path.stem in REFUSED_IN_THE_WILD:
        assert done.returncode == 1 and "refused" in said(server.log)
        return
    assert done.returncode == 0, done.stderr
    record = json.loads(done.stdout)
    assert record["errors"] == [] and record["observations"] > 100
    assert (record["frames"] > 0) == ("<VideoProducer" in path.read_text())


@needs_official
def test_the_manuals_steps_start_a_script(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "malmo.md").read_text()
    steps = manual[manual.index("\n2. ") : manual.index("### What is served")]
    commands = textwrap.dedent("".join(re.findall(r"^ {7}.*\n", steps, re.MULTILINE)))
    (tmp_path / "malmo-env").symlink_to(Path(OFFICIAL_PYTHON).absolute().parent.parent)
    with serving(speed=5) as server:
        assert commands.count('1", 10000') == 1
        commands = commands.replace('1", 10000', f'1", {server.address.port}')
        done = subprocess.run(["sh", "-ec", commands], cwd=tmp_path, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["DistanceTravelled"] > 3000


def test_reservations():
    with serving() as server:
        requests = ["MALMO_REQUEST_CLIENT:0.36.0:20000:a"] * 2 + [wire.CANCEL] * 2 + ["MALMO_FIND_SERVERa"]
        replies = [wire.ask(server.address, request, 5)[:13] for request in requests]
    assert replies == ["MALMOOK", "MALMOBUSY", "MALMOOK", "MALMOERRORThe", "MALMONOSERVER"]


def test_a_refused_mission_is_explained_to_both_sides():
    mission = parse_xml(make_mission(generator="<DefaultWorldGenerator/>").xml, "test")
    with serving() as server:
        assert "only flat worlds" in wire.ask(server.address, wire.mission_init(mission, wire.VERSION, {}), 5)
        assert "only flat worlds" in said(server.log)
        still_serves(server)


def test_rubbish_on_the_control_port():
    with serving() as server, socket.create_connection(server.address):  # this one never says anything
        with pytest.raises(wire.NotMalmo):
            wire.ask(server.address, "GET / HTTP/1.1\x1b[2J", 5)
        assert wire.ask(server.address, "<MissionInit><", 5).startswith(wire.ERROR)
        assert "not a Malmo request" in said(server.log) and "\x1b" not in said(server.log)
        still_serves(server)


@pytest.mark.parametrize("fault", ["vanishes", "never connects", "never reads", "babbles"])
def test_it_outlives_an_agent_that(fault, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.5)
    video = "<VideoProducer><Width>2000</Width><Height>1000</Height></VideoProducer>" * (
        fault == "never reads"
    )
    with serving(speed=50) as server:
        with RawAgent(server, SEEING + video, connect=fault != "never connects") as rude:
            if fault == "vanishes":
                rude.commands.close()
            elif fault == "babbles":
                rude.commands.sendall(b"\xff\x00\n\nmove \xfe\n" + b"x" * 100_000)
            assert rude.ending() == "MALMO_AGENT_NOT_RESPONDING"
        still_serves(server)


@pytest.mark.parametrize("count", [16, 100])
def test_idle_connections_lock_nobody_out(count):
    with serving() as server, ExitStack() as idle:
        for _ in range(count):
            idle.enter_context(socket.create_connection(server.address))
        still_serves(server)


def test_malmoenvs_client_is_told_apart():
    with serving() as server, socket.create_connection(server.address, 5) as client:
        client.sendall(wire.framed(b"<MalmoEnv0.37.0/>") + wire.framed(b"<MissionInit>\n</MissionInit>"))
        wait_until(lambda: server.log.notes, 5)
        [note] = server.log.notes
        assert "malmoenv" in note.text
        still_serves(server)


def test_a_speed_beyond_the_fastest_is_named():
    with serving(speed=200) as server:
        wait_until(lambda: "the speed is 50" in said(server.log), 5)


def test_stopping_ends_the_mission():
    with serving() as server, RawAgent(server) as script:
        next(script.messages(1))
        server.stop()
        assert script.ending() == "The server was stopped."


def test_a_port_in_use_is_explained():
    with serving() as server, pytest.raises(GladiatorError, match="another --port"):
        Server(server.address, Log())
