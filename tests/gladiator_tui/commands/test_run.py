"""`gladiator run`, as users start it."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from benchmarks.scripts import SCRIPT
from benchmarks.terminal import Terminal
from gladiator_engine.malmo.client.official import write_stand_in_schemas
from gladiator_engine.runs.saved import read_run
from tests.malmo_support import OFFICIAL_PYTHON, SEEING, make_mission, needs_official, serving

PLAYER = """
import os, sys, time
import MalmoPython

def play():
    agent = MalmoPython.AgentHost()
    agent.startMission(MalmoPython.MissionSpec(), MalmoPython.MissionRecordSpec())
    time.sleep(1)
    agent.sendCommand("fly 1")
    time.sleep(600)
    return agent.getWorldState().number_of_observations_since_last_state  # the first tick has none
"""
EITHER_PYTHON = pytest.mark.parametrize("python", [[], ["--python", sys.executable]], ids=["own", "other"])
COMPARING = Path(__file__).parents[2] / "engine" / "malmo" / "script" / "comparing_script.py"


def write(folder, text):
    (folder / "script.py").write_text(PLAYER + textwrap.dedent(text))
    return "script.py"


@EITHER_PYTHON
def test_the_script_keeps_its_arguments_output_and_exit_code(gladiator, tmp_path, python):
    script = write(tmp_path, "print(__name__, sys.argv, play()); sys.exit(7)")
    done = gladiator("run", "--headless", *python, script, "--seed", "--json", "-h", code=7)
    assert done.stdout == "__main__ ['script.py', '--seed', '--json', '-h'] 199\n"
    assert "1 mission, 601.0 s" in done.stderr and "'fly 1' is not a command" in done.stderr


def test_an_error_shows_only_the_scripts_traceback_and_a_remedy(gladiator, tmp_path):
    process = gladiator.start("run", "--headless", write(tmp_path, "import not_installed"))
    error = process.communicate(timeout=600)[1]
    assert process.returncode == 1 and error.count('  File "') == 1 and "needs not_installed" in error
    assert "no file" in gladiator.error("run", "--headless", "other.py")
    assert "--headless" in gladiator.error("run", "script.py")
    assert "no program" in gladiator.error("run", "--headless", "--python", "./nowhere", "script.py")


def test_another_python_gets_malmos_values_and_errors(gladiator, tmp_path):
    text = """
    import datetime, malmoutils
    agent = MalmoPython.AgentHost()
    os.mkdir("records")
    os.chdir("records")
    mission, record = MalmoPython.MissionSpec(), MalmoPython.MissionRecordSpec("first.tgz")
    record.setDestination("second.tgz")
    mission.requestVideo(8, 4)
    agent.setVideoPolicy(MalmoPython.VideoPolicy.KEEP_ALL_FRAMES)
    agent.startMission(mission, record)
    while agent.peekWorldState().number_of_video_frames_since_last_state < 3:
        pass
    frames = agent.getWorldState().video_frames
    print(len(frames), frames[0].frametype, len(frames[0].pixels), frames[1].timestamp - frames[0].timestamp)
    try:
        agent.startMission(mission, record)
    except MalmoPython.MissionException as error:
        print(error.details.errorCode is MalmoPython.MissionErrorCode.MISSION_ALREADY_RUNNING)
    assert str(MalmoPython.MissionException("the script's own")) == "the script's own"
    del agent
    print(play(), hasattr(mission, "nothing"))
    import cv2.not_installed
    """
    (tmp_path / write(tmp_path, text)).rename(tmp_path / "-script.py")
    process = gladiator.start("run", "--headless", "--python", sys.executable, "./-script.py")
    output, error = process.communicate(timeout=600)
    assert output == "3 VIDEO 96 0:00:00.050000\nTrue\n199 False\n", error
    assert process.returncode == 1 and "needs opencv-python" in error
    assert sorted(path.name for path in (tmp_path / "records").iterdir()) == ["first.tgz", "second.tgz"]


def test_a_script_within_malmos_folder_finds_it(gladiator, tmp_path, monkeypatch):
    monkeypatch.delenv("MALMO_XSD_PATH", raising=False)
    for name in ("Schemas", "Examples"):
        (tmp_path / name).mkdir()
    write(tmp_path / "Examples", "print(os.environ['MALMO_XSD_PATH'])")
    assert gladiator("run", "--headless", "Examples/script.py").stdout == f"{tmp_path / 'Schemas'}\n"


def test_a_seed_repeats_a_run_which_report_opens(gladiator, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        gladiator("run", "--headless", "--seed", seed, "--out", name, "--missions", 3, SCRIPT, 9)
    first, again, other = (next(read_run(tmp_path / name).log.parts()) for name in "abc")
    assert len(first) == 3 and first["kills"].all() and first["reward"].all()
    assert (first == again).all() and (first != other).any()
    gladiator("report", "a", "c")
    assert "malmo_script" in (tmp_path / "report.html").read_text()
    assert "program of its own" in gladiator.error("eval", "a")


@EITHER_PYTHON
def test_a_script_that_swallows_every_error_is_still_stopped(gladiator, tmp_path, python):
    script = write(tmp_path, "while True:\n    try: print(play(), flush=True)\n    except: pass")
    assert gladiator("run", "--headless", "--missions", 2, *python, script).stdout == "199\n199\n"


def test_threads_are_stopped_quietly_with_the_script(gladiator, tmp_path):
    text = """
    import threading
    threading.Thread(target=lambda: [time.sleep(100) for _ in iter(int, 1)]).start()
    while True: print(play())
    """
    assert gladiator("run", "--headless", "--missions", 1, write(tmp_path, text)).stdout == "199\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_play_games_of_their_own(gladiator, tmp_path, method):
    text = f"""
    def work():
        print(play(), flush=True)

    if __name__ == "__main__":
        import multiprocessing
        child = multiprocessing.get_context("{method}").Process(target=work)
        child.start()
        child.join()
    """
    done = gladiator("run", "--headless", write(tmp_path, text))
    assert done.stdout == "199\n" and "game of its own" in done.stderr


def test_what_2to3_leaves_of_python_2_runs(gladiator, tmp_path):
    (tmp_path / "tabs.py").write_text("def best(score):\n        worst = None\n\treturn score > worst\n")
    text = """
    import pickle, random, tabs
    random.seed((1, 2))
    assert random.sample({"a": 1}.keys(), 1) == ["a"]
    from collections import Sequence
    from numpy import float
    sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 0)
    with open("table.p", "w") as file:
        pickle.dump({"a": 1}, file)
    print(tabs.best(-5), pickle.load(open("table.p")), 1 / 2)
    (numbers := [1, 3, 2]).sort(lambda a, b: cmp(b, a))
    print(numbers, sorted("bA", cmp=cmp, key=str.lower), sorted([2, 1]))
    """
    done = gladiator("run", "--headless", "--malmo-version", "0.22", write(tmp_path, text))
    assert done.stdout == "True {'a': 1} 0.5\n[3, 2, 1] ['A', 'b'] [1, 2]\n"


@needs_official
def test_the_official_client_and_serve_give_a_script_the_same(gladiator, tmp_path):
    handlers = f"""{SEEING}<AbsoluteMovementCommands/><InventoryCommands/><ObservationFromRay/>
    <ObservationFromChat/><ObservationFromHotBar/><RewardForSendingCommand reward="-0.1"/>
    <RewardForDamagingEntity><Mob type="Zombie" reward="3"/></RewardForDamagingEntity>"""
    (mission := tmp_path / "m.xml").write_text(make_mission(handlers=handlers).xml)
    write_stand_in_schemas(tmp_path, "0.36.0")
    with serving(seed=5, speed=0.2) as server:  # slow, so that the script answers within the tick
        command = [OFFICIAL_PYTHON, COMPARING, str(server.address.port), mission]
        official = subprocess.check_output(
            command, env=os.environ | {"MALMO_XSD_PATH": str(tmp_path)}, timeout=120
        )
    for python in ([], ["--python", sys.executable]):
        ours = json.loads(
            gladiator("run", "--headless", "--seed", 5, *python, COMPARING, 10000, mission).stdout
        )
        assert ours == json.loads(official)
    assert len(ours["observations"]) == 25 and max(ours["rewards"]) > 0


def test_the_monitor_shows_the_script_and_obeys_its_keys(tmp_path):
    script = write(tmp_path, "print('[red]hello', input('Name? '))\nwhile True: play()")
    with Terminal("run", script, folder=tmp_path) as terminal:
        terminal.wait_for(r"Name\?", 300)
        terminal.press("\r")
        terminal.wait_for("a line for the script")
        terminal.press("quentin\r")
        terminal.wait_for(r"\[red\]hello quentin")
        terminal.wait_for("✗ fly 1")
        terminal.press(" ")
        terminal.wait_for("paused · mission 1")
        terminal.press("]]]]] n")
        terminal.wait_for(r"max speed.*mission \d\d")
        terminal.wait_for("mean of the last")
        terminal.wait_for("is not a command")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
