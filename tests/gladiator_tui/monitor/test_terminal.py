"""The real program on a real pseudo-terminal."""

import signal
import sys

import pytest

from gladiator_engine.runs.saved import read_run
from tests.malmo_support import cuboid, make_mission

if sys.platform == "win32":
    pytest.skip("needs a Unix pseudo-terminal", allow_module_level=True)

import pyte

from benchmarks.terminal import Terminal

TRAIN = ("train", "--seed", 1, "--out", "r")
FIGHTING = r"state \d+ of"
CRASHING = """
import {module} as module, itertools
real, calls = module.{name}, itertools.count()
module.{name} = lambda *a, **k: real(*a, **k) if next(calls) < 5 else 1 / 0
from gladiator_tui.cli import main
main()
"""


@pytest.mark.parametrize("how", ["q", "\x03", signal.SIGTERM, signal.SIGINT], ids=repr)
def test_every_way_out_saves_and_restores_the_terminal(tmp_path, how):
    with Terminal(*TRAIN, folder=tmp_path) as terminal:
        terminal.wait_for(FIGHTING)
        terminal.press(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.wait_for_exit() == 0 and terminal.is_restored
        assert "--resume r" in terminal.text
    assert read_run(tmp_path / "r").progress.fights >= 1


@pytest.mark.parametrize("how", ["q", "\x03", signal.SIGTERM], ids=repr)
def test_a_second_quit_does_not_wait_for_a_fight_of_hours(tmp_path, how):
    def leave():
        terminal.press(how) if isinstance(how, str) else terminal.process.send_signal(how)

    glass = cuboid((-1, 4, -1), (1, 7, 1), "glass") + cuboid((0, 4, 0), (0, 5, 0), "air")
    walls = cuboid((-15, 4, -15), (15, 9, 15), "bedrock") + cuboid((-14, 4, -14), (14, 8, 14), "air")
    mission = make_mission(
        walls + glass, mode="Adventure", ending='<ServerQuitFromTimeUp timeLimitMs="86400000"/>'
    )
    (tmp_path / "day.xml").write_text(mission.xml, "utf-8")
    (tmp_path / "day.toml").write_text("places = [{ x = 6, y = 4, z = 6 }]", "utf-8")
    with Terminal(*TRAIN, "--mission", "day.xml", "--count", 32, folder=tmp_path) as terminal:
        terminal.wait_for(FIGHTING)
        leave()
        terminal.wait_for("Finishing this fight")
        leave()
        assert terminal.wait_for_exit() == 0 and terminal.is_restored
        assert "Left in the middle of a fight" in terminal.text
    assert read_run(tmp_path / "r").progress.fights == 0


def test_closing_the_terminal_saves(tmp_path):
    with Terminal(*TRAIN, folder=tmp_path) as terminal:
        terminal.wait_for(FIGHTING)
        terminal.hang_up()
        assert terminal.wait_for_exit() == 0
    assert read_run(tmp_path / "r").progress.fights >= 1


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("gladiator_engine.live.drivers", "Driver._advance"),
        ("gladiator_tui.monitor.drawing.scene", "MapScene.lines"),
    ],
)
def test_a_crash_of_the_worker_or_the_screen_saves_and_fails(tmp_path, module, name):
    program = (sys.executable, "-c", CRASHING.format(module=module, name=name))
    with Terminal(*TRAIN, folder=tmp_path, program=program) as terminal:
        assert terminal.wait_for_exit() == 1 and terminal.is_restored
        assert "ZeroDivisionError" in terminal.text
    assert read_run(tmp_path / "r").progress.fights >= 1


def test_quitting_while_it_compiles_leaves_nothing(tmp_path):
    with Terminal(folder=tmp_path, GLADIATOR_CACHE=str(tmp_path / "cache")) as terminal:
        terminal.wait_for(r"COMPILING.*\d%")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0 and terminal.is_restored
    assert not list(tmp_path.glob("runs/*"))


def test_watch_follows_a_headless_run(tmp_path, gladiator, wait_for):
    gladiator.start(*TRAIN, "--headless")
    wait_for((tmp_path / "r" / "checkpoint.policy").exists)
    with Terminal("watch", "r", folder=tmp_path) as terminal:
        terminal.wait_for(r"FOLLOWING +fight [1-9][\d,]{3}")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0


def test_the_screen_follows_a_resize(tmp_path, wait_for):
    def fills(columns, rows):
        terminal.read_for(0.2)
        screen = pyte.Screen(columns, rows)
        pyte.ByteStream(screen).feed(bytes(terminal.output))
        lines = screen.display
        return lines[1].endswith("╮") and lines[-3].endswith("╯") and "q quit" in lines[-1]

    with Terminal(*TRAIN, "--paused", folder=tmp_path, size=(80, 24)) as terminal:
        wait_for(lambda: fills(80, 24))
        for size in ((150, 50), (70, 20)):
            terminal.output.clear()
            terminal.resize(*size)
            wait_for(lambda size=size: fills(*size))
