"""The stand-in for MalmoPython and its clock, as a notebook or a test uses them."""

import ast
import datetime
import importlib
import json
import pickle
import queue
import sys
import tarfile
import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gladiator_engine.malmo.script import clock, portable
from gladiator_engine.malmo.script.remedies import remedy_for
from gladiator_engine.missions.mission import read_mission
from gladiator_tui import GladiatorError, simulate_malmo
from tests.malmo_support import SEEING, entity, make_mission

TIMED = '<RewardForTimeTaken initialReward="0" delta="1" density="PER_TICK"/>'


@pytest.fixture
def malmo():
    with simulate_malmo(seed=1):
        yield importlib.import_module("MalmoPython")


def begin(malmo, handlers=SEEING, port=10000, agent=None, record=None, **parts):
    agent, pool = agent or malmo.AgentHost(), malmo.ClientPool()
    pool.add(malmo.ClientInfo("127.0.0.1", port))
    mission = malmo.MissionSpec(make_mission(handlers=handlers, **parts).xml, True)
    agent.startMission(mission, pool, record or malmo.MissionRecordSpec(), 0, "")
    assert not agent.peekWorldState().has_mission_begun
    time.sleep(0.1)
    return agent


def latest(agent):
    return json.loads(agent.peekWorldState().observations[-1].text)


def test_every_spelling_gives_one_module_until_it_is_closed():
    sleep, now = time.sleep, vars(datetime.datetime)["now"]
    with simulate_malmo():
        import malmo.MalmoPython as dotted
        import malmo.minecraftbootstrap
        import MalmoPython
        import malmoutils
        from malmo import MalmoPython as taken
        from malmo import malmoutils as packaged
        from marlo import MalmoPython as marlos

        assert MalmoPython is dotted is taken is marlos and malmoutils is packaged
        assert malmo.minecraftbootstrap.launch_minecraft([10000]) == []
    assert time.sleep is sleep and vars(datetime.datetime)["now"] is now
    assert not {"MalmoPython", "malmo", "malmoutils"} & set(sys.modules)
    with pytest.raises(ImportError):
        import MalmoPython


def test_sleeping_plays_the_game_and_moves_every_clock(malmo):
    agent = begin(malmo, SEEING + TIMED)
    agent.getWorldState()
    clocks = (time.time, time.monotonic, time.perf_counter, lambda: datetime.datetime.now().timestamp())
    before = [clock() for clock in clocks]
    time.sleep(5)
    assert [clock() - then for clock, then in zip(clocks, before, strict=True)] == [
        pytest.approx(5, abs=1e-3)
    ] * 4
    state = agent.getWorldState()
    assert (state.number_of_observations_since_last_state, len(state.observations)) == (100, 1)
    assert [reward.getValue() for reward in state.rewards] == [100]
    age = datetime.datetime.now(datetime.UTC).replace(tzinfo=None) - state.observations[0].timestamp
    assert 0 <= age.total_seconds() < 0.05
    assert not agent.getWorldState().observations


def test_libraries_keep_real_time(malmo):
    import logging

    time.sleep(86400)
    assert time.time() - logging.makeLogRecord({}).created > 86000


@pytest.mark.parametrize("spin", ["peek", "clock", "sleep 0", "send"])
def test_busy_waiting_moves_the_game(malmo, spin):
    agent = begin(malmo, ending='<ServerQuitFromTimeUp timeLimitMs="500"/>')
    until = time.time() + 1
    while agent.peekWorldState().is_mission_running if spin == "peek" else time.time() < until:
        if spin == "sleep 0":
            time.sleep(0)
        elif spin == "send":
            agent.sendCommand("move 1")
    assert not agent.peekWorldState().is_mission_running


def test_a_loop_that_never_sleeps_takes_a_tick_for_each_pass(malmo):
    agent, counts = begin(malmo), []
    for _ in range(30):
        agent.peekWorldState()
        counts.append(agent.getWorldState().number_of_observations_since_last_state)
    assert counts[10:] == [1] * 20


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0.01, 0.1, 0.37, 2]), st.sampled_from(["move 1", "quit", "chat /kill", ""])
        )
    )
)
def test_the_latest_observation_is_the_last_of_all(steps):
    """Although the others are never built."""

    def play(policy):
        with simulate_malmo(seed=1):
            malmo, seen = importlib.import_module("MalmoPython"), []
            (agent := malmo.AgentHost()).setObservationsPolicy(policy)
            begin(malmo, agent=agent, drawing=entity("Zombie", 3, 4, 3))
            for seconds, command in [*steps, (20, "move 0")]:
                agent.sendCommand(command)
                time.sleep(seconds)
                state = agent.getWorldState()
                seen.append(
                    (state.number_of_observations_since_last_state, [o.text for o in state.observations[-1:]])
                )
            return seen

    assert play(0) == play(1)


def test_hosts_on_different_ports_play_side_by_side(malmo):
    first, second = begin(malmo), begin(malmo, port=10001)
    first.sendCommand("move 1")
    time.sleep(1)
    assert latest(first)["ZPos"] > 3 and latest(second)["ZPos"] == 0.5
    for agent, code in ((first, "ALREADY_RUNNING"), (None, "INSUFFICIENT_CLIENTS_AVAILABLE")):
        with pytest.raises(malmo.MissionException) as caught:
            begin(malmo, agent=agent)
        assert caught.value.details.errorCode == malmo.MissionErrorCode[f"MISSION_{code}"]


def test_a_mission_ends_when_its_host_is_dropped(malmo):
    begin(malmo, ending="")
    assert begin(malmo).peekWorldState().is_mission_running


def test_the_clocks_functions_can_be_sent_to_a_worker(malmo):
    assert pickle.loads(pickle.dumps(time.sleep)) is time.sleep


def test_threads_take_turns_by_the_clock(malmo):
    began, items, done, events = time.time(), queue.Queue(), threading.Event(), []

    def count(name, seconds):
        while not done.wait(seconds):
            items.put(name)

    threads = [threading.Thread(target=count, args=pair) for pair in (("a", 100), ("b", 170))]
    for thread in (*threads, threading.Timer(350, done.set)):
        thread.start()
    with pytest.raises(queue.Empty):
        while True:
            events.append((items.get(timeout=200), round(time.time() - began)))
    for thread in threads:
        thread.join()
    assert events == [("a", 100), ("b", 170), ("a", 200), ("a", 300), ("b", 340)]


def test_a_thread_that_waits_for_a_lock_is_passed_over():
    with simulate_malmo() as simulated:
        lock, began = threading.Lock(), time.time()

        def hold():
            for _ in range(20):
                with lock:
                    time.sleep(100)

        (other := threading.Thread(target=hold)).start()
        hold()
        other.join()
        assert round(time.time() - began) == 4000
        assert "may not repeat" in simulated.notes[0]


def test_between_missions_the_clock_waits_for_a_thread_that_computes_for_long(malmo, monkeypatch):
    monkeypatch.setattr(clock, "_BUSY_SECONDS", 0.01)

    def learn():
        until = time.thread_time() + 0.1
        while time.thread_time() < until:
            pass

    (learner := threading.Thread(target=learn)).start()
    tries = 0
    while learner.is_alive():
        time.sleep(0.5)
        tries += 1
    assert tries < 20


def test_a_library_in_a_folder_of_its_own_keeps_real_time_and_so_does_its_timer(malmo, tmp_path, monkeypatch):
    (tmp_path / "waiter-1.0.dist-info").mkdir()
    text = "import threading, time; time.sleep(0.01); (t := threading.Timer(0.01, int)).start(); t.join()"
    (tmp_path / "waiter.py").write_text(text)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    began = time.time()
    importlib.import_module("waiter")
    assert time.time() - began < 0.001


def test_what_runs_in_another_python_needs_only_the_standard_library_of_3_6():
    for path in Path(portable.__file__).parent.glob("*.py"):
        for node in ast.parse(path.read_text(), feature_version=(3, 6)).body:
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                name = getattr(node, "module", node.names[0].name)
                assert name.partition(".")[0] in sys.stdlib_module_names, path


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("ModuleNotFoundError: No module named 'keras.layers.merge'", "--python"),
        ("AttributeError: module 'tensorflow' has no attribute 'placeholder'", "--python"),
        ("ModuleNotFoundError: No module named 'tensorflow'", "needs tensorflow"),
        ("ModuleNotFoundError: No module named 'Tkinter'", "2to3"),
        ("  File 'a.py', line 1\nSyntaxError: Missing parentheses", "2to3"),
        (f"FileNotFoundError: {FileNotFoundError(2, 'No such file', 'maps' + chr(92) + 'a')}", "Windows"),
        ("_tkinter.TclError: no display name and no $DISPLAY environment variable", "xvfb-run"),
        ("TypeError: Entity() got an unexpected keyword argument 'motionX'", "--malmo-version 0.22"),
    ],
)
def test_common_errors_have_a_remedy(error, advice):
    assert advice in remedy_for(error, "0.37", "python")


def test_waiting_or_asking_for_ever_is_stopped(malmo):
    with pytest.raises(SystemExit, match="no mission was running"):
        agent = malmo.AgentHost()
        while not agent.getWorldState().has_mission_begun:
            time.sleep(0.1)
    (mission := malmo.MissionSpec()).createDefaultTerrain()
    with pytest.raises(SystemExit, match="only flat worlds"):
        while True:
            try:
                agent.startMission(mission, malmo.MissionRecordSpec())
            except RuntimeError:
                time.sleep(2)


def test_the_builders_write_a_valid_mission(malmo):
    spec = malmo.MissionSpec()
    spec.drawBlock(1, 227, 1, "stone")
    spec.setTimeOfDay(18000, False)
    spec.timeLimitInSeconds(2.5)
    spec.startAtWithPitchAndYaw(0.5, 227.0, 1e-7, 10, 90)
    spec.observeGrid(-1, -1, -1, 1, 1, 1, "near")
    spec.requestVideoWithDepth(8, 6)
    spec.allowDiscreteMovementCommand("movenorth")
    spec.rewardForReachingPosition(3, 227, 3, 10, 1)
    mission = read_mission(spec.getAsXML(True), "built")
    assert (mission.time_limit, mission.stage.time_of_day, mission.stage.start.yaw) == (50, 18000, 90)
    assert spec.getListOfCommandHandlers(0) == ["ContinuousMovement", "DiscreteMovement"]
    assert spec.getAllowedCommands(0, "DiscreteMovement") == ["movenorth"]
    (agent := malmo.AgentHost()).startMission(spec, malmo.MissionRecordSpec())
    time.sleep(0.5)
    [frame] = (state := agent.getWorldState()).video_frames
    assert (frame.channels, len(frame.pixels), frame.yaw) == (4, 8 * 6 * 4, 90)
    assert state.number_of_video_frames_since_last_state == 10
    with pytest.raises(RuntimeError, match="well-formed"):
        malmo.MissionSpec("<Mission", False)


def test_a_frame_shows_its_own_moment_however_late_it_is_read():
    def film(late):
        with simulate_malmo(seed=1):
            video = "<VideoProducer><Width>32</Width><Height>24</Height></VideoProducer>"
            handlers = f"<DiscreteMovementCommands/>{video}"
            agent = begin(importlib.import_module("MalmoPython"), handlers, drawing=entity("Zombie", 1, 4, 5))
            frames = []
            for command in ("move 0", "look 1", "attack 1", "turn 1"):
                agent.sendCommand(command)
                time.sleep(0.3)
                frame = agent.getWorldState().video_frames[-1]
                frames.append(frame if late else bytes(frame.pixels))
            return [bytes(frame.pixels) for frame in frames] if late else frames

    assert (at_once := film(late=False)) == film(late=True) and len(set(at_once)) == 4


def test_arguments(malmo):
    agent = malmo.AgentHost()
    agent.addOptionalIntArgument("rounds,r", "100% of them", 3)
    agent.addOptionalStringArgument("name", "", "x")
    assert not agent.receivedArgument("name")
    agent.parse(["script.py", "word", "--rou=7", "--test"])
    assert (agent.getIntArgument("rounds"), agent.getStringArgument("name")) == (7, "x")
    assert agent.receivedArgument("test") and not agent.receivedArgument("help")
    assert "100% of them" in agent.getUsage()
    for words in (["--other"], ["-r", "many"]):
        with pytest.raises(RuntimeError):
            agent.parse(["script.py", *words])


def test_the_ending_and_the_recording(malmo, tmp_path):
    record = malmo.MissionRecordSpec(str(path := tmp_path / "one.tgz"))
    record.recordCommands()
    record.recordObservations()
    agent = begin(malmo, record=record)
    agent.sendCommand("chat /kill")
    time.sleep(2)
    agent.sendCommand("move 1")
    state = agent.getWorldState()
    assert state.has_mission_begun and not state.is_mission_running and len(state.errors) == 1
    assert ElementTree.fromstring(state.mission_control_messages[-1].text)[0].text == "PLAYER_DIED"
    with tarfile.open(path) as archive:
        texts = {one.name.split("/")[1]: archive.extractfile(one).read().decode() for one in archive}
    assert texts["commands.txt"].endswith(" chat /kill\n")
    assert texts["observations.txt"].count("\n") == state.number_of_observations_since_last_state


@pytest.mark.parametrize("version", ["0.21", "0.22"])
def test_old_versions_report_what_they_did(version):
    handlers = f"<DiscreteMovementCommands/>{SEEING}<ObservationFromRay/><ObservationFromHotBar/>"
    with simulate_malmo(malmo_version=version):
        agent = begin(importlib.import_module("MalmoPython"), handlers)
        agent.sendCommand("chat /summon PigZombie 0 4 3 {NoAI:1,HealF:7}")
        agent.sendCommand("turn 0.01")  # which Discrete would make a quarter turn
        time.sleep(0.3)
        seen = latest(agent)
    later = {"life": 7} if version == "0.22" else {}
    place = {"x": 0.5, "y": 4, "z": 3.5, "yaw": 0, "pitch": 0}
    assert seen["entities"][1] == {"name": "Zombie Pigman", **place, **later}
    assert seen["LineOfSight"]["type"] == "Zombie Pigman" and 0 < seen["Yaw"] < 1
    assert ("DamageDealt" in seen) == ("distance" in seen["LineOfSight"]) == (version == "0.22")
    assert [key for key in seen if "Hotbar" in key] == ["Hotbar_0_size", "Hotbar_0_item"]
    with pytest.raises(GladiatorError, match=r"ran Minecraft 1\.8"):
        simulate_malmo(malmo_version=version, rules="1.11.2")


def test_a_pass_with_many_polls_takes_one_tick(malmo):
    agent, passes = begin(malmo), 0

    def look():
        return agent.getWorldState()

    def look_thrice():
        return look(), look(), look()

    while agent.peekWorldState().is_mission_running:
        passes += 1
        for _ in range(3):
            look_thrice(), look_thrice(), look_thrice()
    assert 195 < passes < 210
