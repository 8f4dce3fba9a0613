"""Fixtures that any test may use."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=2, help="how often to kill a training run")
    parser.addoption("--slow", action="store_true", help="also run the tests that compile from nothing")


class Command:
    """Runs `gladiator` in a process of its own, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "engine")))}
        self._started = []

    def start(self, *words, **options):
        """Without waiting for it. It is killed when the test ends."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = pipes | {"cwd": self.folder, "env": self.environment, "encoding": "utf-8"} | options
        self._started.append(
            subprocess.Popen([sys.executable, "-m", "gladiator_tui", *map(str, words)], **options)
        )
        return self._started[-1]

    def __call__(self, *words, code=0, **options):
        """Checks the exit code, unless `code` is None, and that there was no traceback."""
        process = self.start(*words, **options)
        out, err = process.communicate(timeout=600)
        assert "Traceback" not in (err or ""), err
        assert code in (None, process.returncode), err
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def json(self, *words):
        return json.loads(self(*words, "--json").stdout)

    def error(self, *words):
        """The message of a command that must fail."""
        result = self(*words, code=None)
        assert result.returncode in (1, 2) and not result.stdout
        return result.stderr

    def end_all(self):
        for process in self._started:
            with process:
                process.kill()


@pytest.fixture
def gladiator(tmp_path):
    command = Command(tmp_path)
    yield command
    command.end_all()


@pytest.fixture(scope="session")
def command_in():
    """As `gladiator`, for a fixture that outlives a test: call it with a folder."""
    return Command


@pytest.fixture
def wait_for():
    """Polls until a function returns something true, and returns that."""

    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture(scope="session")
def compiled():
    """Compiles the simulator, if need be, before a test that should not wait for that."""
    from gladiator_engine.fights.simulation import play

    play.prepare()


@pytest.fixture
def train(compiled, tmp_path):
    """Trains in this process, into a folder of that name under tmp_path, and returns the folder."""
    from gladiator_engine.runs.plans import plan_training
    from gladiator_engine.runs.run import Run
    from gladiator_engine.runs.setup import Options

    def train(name, fights, bot="general", **options):
        with Run.create(plan_training(bot, Options(**{"seed": 1} | options)), tmp_path / name) as run:
            while run.fights_played < fights:
                run.advance(fights=fights - run.fights_played)
        return run.folder

    return train


@pytest.fixture
def small_log(monkeypatch):
    """Makes logs keep the first 200 fights and the latest 40, in blocks of 10."""
    for name, value in {"FIRST": 200, "LATEST": 40, "BLOCK": 10}.items():
        monkeypatch.setattr(f"gladiator_engine.runs.log.{name}", value)
