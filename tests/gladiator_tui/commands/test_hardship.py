"""Kills, full disks and rivals lose nothing that had been saved."""

import ctypes
import os
import random
import subprocess
import sys
import time

import numpy as np
import pytest

from gladiator_engine.fights.results import Result
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.spans import joined

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")]

# Trains in forked children that do little but save, and kills each: most kills land inside a save.
KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from gladiator_engine.runs import log, run
from gladiator_engine.runs.folders import checkpoint_stamp
from gladiator_engine.runs.saved import read_run

log.FIRST, log.LATEST, log.BLOCK, run.SAVE_EVERY, run.SAVING_SHARE = 200, 40, 10, 0, 5
with run.Run.resume(Path("run")) as warming_up:
    warming_up.advance(fights=1)
chance, saved, kills = random.Random(0), 0, int(sys.argv[1])
while (kills := kills - 1) >= 0 or saved < 300:
    if not (child := os.fork()):
        with run.Run.resume(Path("run")) as training:
            while True:
                training.advance(ticks=5000)
    stamp, waits = checkpoint_stamp(Path("run")), chance.random() < 0.8
    while waits and checkpoint_stamp(Path("run")) == stamp and not os.waitpid(child, os.WNOHANG)[0]:
        time.sleep(0.002)
    time.sleep(chance.uniform(0, 0.02))
    os.kill(child, signal.SIGKILL)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    assert saved <= (saved := read_run(Path("run")).progress.fights)
"""


def assert_as_if_unbroken(folder, train):
    broken = read_run(folder)
    whole = read_run(train("unbroken", broken.progress.fights))
    assert broken.saved.policy.cells.tobytes() == whole.saved.policy.cells.tobytes()
    assert np.array_equal(broken.log.spans, whole.log.spans)
    rows = [
        joined([part for part in run.log.parts() if part.dtype == Result.dtype]) for run in (broken, whole)
    ]
    assert np.array_equal(*rows)


def test_kills_inside_saves(gladiator, train, small_log, pytestconfig):
    folder, kills = train("run", 150), max(40, pytestconfig.getoption("kills"))
    script = [sys.executable, "-c", KILLER, str(kills)]
    subprocess.run(script, cwd=gladiator.folder, env=gladiator.environment, check=True)
    assert read_run(folder).log.spans["fights"].sum() > 0
    assert_as_if_unbroken(folder, train)


def test_kills_of_the_command(gladiator, train, pytestconfig):
    folder, chance, saved = train("run", 1), random.Random(0), 1
    began = time.monotonic()
    gladiator("train", "--headless", "--resume", folder, "--fights", 5000)
    lifetime = time.monotonic() - began
    for _ in range(pytestconfig.getoption("kills")):
        process = gladiator.start("train", "--headless", "--resume", folder, "--fights", 5000)
        time.sleep(chance.uniform(0.3, 1.1) * lifetime)
        process.kill()
        assert "Error" not in process.communicate()[1]
        assert saved <= (saved := read_run(folder).progress.fights)
    gladiator("train", "--headless", "--resume", folder, "--fights", 10)
    assert_as_if_unbroken(folder, train)
    assert not list(folder.glob("*.part"))


@pytest.mark.parametrize(("room", "file"), [(50_000, "fights.rows"), (3000, "checkpoint.policy")])
def test_a_full_disk(gladiator, train, room, file):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    folder, more = train("run", 10), 1000 if file == "fights.rows" else 5
    failed = gladiator("train", "--json", "--resume", "run", "--fights", more, code=1, preexec_fn=fill_disk)
    assert failed.stderr.startswith(f"Error: Cannot write run/{file}: File too large.\n")
    assert "saved up to fight 10," in failed.stderr
    assert read_run(folder).progress.fights == 10
    assert gladiator.json("train", "--resume", "run", "--fights", 20)["run_fights"] == 30
    assert_as_if_unbroken(folder, train)


def test_a_folder_that_cannot_be_written(gladiator, train, tmp_path):
    def heed_permissions():
        if os.geteuid() == 0:
            assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0  # drops CAP_DAC_OVERRIDE

    folder = train("run", 10)
    paths = [tmp_path, folder, *folder.iterdir()]
    for path in paths:
        path.chmod(0o555)
    for words in (["--resume", "run"], ["--out", "new"], []):
        failed = gladiator("train", "--json", "--fights", 1, *words, code=1, preexec_fn=heed_permissions)
        assert "Cannot write" in failed.stderr and "Permission denied" in failed.stderr
    assert gladiator("export", "run", preexec_fn=heed_permissions).stdout.count("\n") == 11
    for path in paths:
        path.chmod(0o755)


def test_of_two_that_want_one_folder_one_gets_it(gladiator, train):
    words = ("train", "--json", "--fights", 50, "--seed", 1, "--out", "run")
    rivals = [gladiator.start(*words) for _ in range(2)]
    errors = sorted(rival.communicate()[1] for rival in rivals)
    assert sorted(rival.returncode for rival in rivals) == [0, 1]
    assert "already holds a run" in errors[1]
    assert_as_if_unbroken(gladiator.folder / "run", train)


def test_two_first_launches_at_once(gladiator, tmp_path, pytestconfig):
    if not pytestconfig.getoption("slow"):
        pytest.skip("compiles from nothing: use --slow")
    gladiator.environment["GLADIATOR_CACHE"] = str(tmp_path / "cache")
    launches = [gladiator.start("train", "--headless", "--fights", 24, "--seed", 1) for _ in range(2)]
    for launch in launches:
        assert "Compiling" in launch.communicate()[1] and launch.returncode == 0
    first, second = (gladiator("export", folder).stdout for folder in (tmp_path / "runs").iterdir())
    assert first == second and first.count("\n") == 25
