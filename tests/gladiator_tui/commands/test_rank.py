import csv
import json
import os
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest

DOUBLE_Q = Path(__file__).parents[3] / "examples" / "double_q.py"
QUICK = ("--fights", 12, "--seed", 1, "--score", "seconds")
DICE = """
import os, random, helper
assert not os.path.exists("cache") and open("side.txt").read() == helper.SIDE
open("cache", "w").close()
def act(seen):
    print("thinking")
    return random.randrange(2), 1
"""
LATE = """
import os, gladiator_tui
class Late(gladiator_tui.Agent):
    observation, fights = "raw", 0
    def act(self, seen):
        self.fights += seen["tick"] < getattr(self, "tick", 0)
        self.tick = seen["tick"]
        return os._exit(3) if self.fights else (1, 1)
"""
FAULTS = {
    "raises": ("def act(seen):\n    return 1 / 0", "ZeroDivisionError"),
    "hangs": ("import re\ndef act(seen):\n    re.match('(a*)*b', 'a' * 99)", "hung, at line 3"),
    "exits": ("import os\nos._exit(3)", "exit code 3"),
    "crashes": ("import ctypes\nctypes.string_at(0)", "at line 2 of crashes.py"),
    "=1+1<b>": ("def act(", "SyntaxError"),
}
if sys.platform == "linux":
    FAULTS["eats"] = ("kept = []\nwhile True:\n    kept.append(bytes(1 << 28))", "more than 4 GB")


def write_class(folder):
    for name in ("ada", "bob"):
        (folder / name).mkdir(parents=True)
        (folder / name / "agent.py").write_text(DICE)
        (folder / name / "helper.py").write_text(f"SIDE = {name!r}")
        (folder / name / "side.txt").write_text(name)


def test_entries_that_fail_or_meddle_cost_the_others_nothing(gladiator, compiled):
    write_class(gladiator.folder / "class")
    for name, (text, _) in FAULTS.items():
        (gladiator.folder / f"{name}.py").write_text(text)
    names = ["class", "class/*/agent.py", "charge", *(f"{name}.py" for name in FAULTS)]
    summary = gladiator.json("rank", *names, *QUICK, "--timeout", 5, "--out", "out", "--jobs", 2)
    errors = {one["name"]: one["error"] for one in summary["failed"]}
    assert len(errors) == len(FAULTS)
    for name, (_, message) in FAULTS.items():
        assert message in errors[f"{name}.py"]
    scores = {row["name"]: row["score"] for row in summary["ranking"]}
    assert list(scores.values()) == sorted(scores.values())
    assert scores["class/ada/agent.py"] == scores["class/bob/agent.py"] != scores["charge"]

    out = gladiator.folder / "out"
    assert json.loads((out / "ranking.json").read_text()) == summary
    rows = list(csv.DictReader((out / "ranking.csv").read_text().splitlines()))
    assert [float(row["score"]) for row in rows[:3]] == pytest.approx(list(scores.values()), abs=1e-4)
    assert "'=1+1<b>.py" in [row["name"] for row in rows if row["error"]]
    page = (out / "ranking.html").read_text("utf-8")
    assert "<svg" in page and "<b>" not in page and "ZeroDivisionError" in page
    assert "not empty" in gladiator.error("rank", "charge", "--out", "out")


def test_an_agent_plays_what_it_learned_or_trains_afresh(gladiator, compiled):
    for name in ("ada.py", "bob.py"):
        shutil.copy(DOUBLE_Q, gladiator.folder / name)
    gladiator("train", "--bot", "ada.py", "--headless", "--fights", 20, "--mission", "duel", "--out", "ada")
    summary = gladiator.json("rank", "ada.py", "bob.py", "bob.py=ada", *QUICK)
    rows = {row["name"]: row for row in summary["ranking"]}
    assert rows["ada.py"]["score"] == rows["bob.py=ada"]["score"] != rows["bob.py"]["score"]
    assert [name for name, row in rows.items() if row["untrained"]] == ["bob.py"]
    ada, bob = gladiator.json("rank", "ada.py", "bob.py", *QUICK, "--budget", 5000, "--seeds", 2)["ranking"]
    assert ada["by_seed"] == bob["by_seed"] and not ada["untrained"]
    assert "ada.py=ada" in gladiator.error("rank", "ada")


def test_the_table_states_its_terms(gladiator, compiled):
    text = gladiator("rank", "champion", "random", "--mission", "duel", "--mission", "horde", "--fights", 12)
    words = " ".join(text.stdout.split())
    assert "mean over the 2 missions" in words and "own timing (see --allow timing): champion." in words
    assert "Did you mean 'champion'" in gladiator.error("rank", "champoin")


def test_ctrl_c_leaves_no_agent_running(gladiator, compiled, wait_for):
    started = gladiator.folder / "started"
    text = f"import os\nos.symlink(str(os.getpid()), {str(started)!r})\nact = lambda seen: (0, 0)"
    (gladiator.folder / "slow.py").write_text(text)
    process = gladiator.start("rank", "slow.py", "--fights", 10**6)
    wait_for(started.is_symlink)
    agent = psutil.Process(int(started.readlink().name))
    process.send_signal(signal.SIGINT)
    assert "Nothing was ranked" in process.communicate(timeout=60)[1] and process.returncode == 130
    wait_for(lambda: not agent.is_running() or agent.status() == psutil.STATUS_ZOMBIE)


def test_ray_gives_the_same_ranking(gladiator, compiled):
    pytest.importorskip("ray")
    write_class(gladiator.folder / "class")
    words = ("rank", "class/ada/agent.py", "champion", *QUICK)
    here = gladiator.json(*words)
    gladiator.environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(32).hex()}
    assert gladiator.json(*words, "--ray", "local")["ranking"] == here["ranking"] and not here["failed"]


def test_in_a_round_robin_a_fault_is_not_the_opponents(gladiator):
    write_class(gladiator.folder / "class")
    for name in ("raises", "hangs"):
        (gladiator.folder / f"{name}.py").write_text(FAULTS[name][0])
    (gladiator.folder / "late.py").write_text(LATE)
    (gladiator.folder / "blind.py").write_text("observation = 'nothing'\nact = print")
    words = ("--mission", "pit", "--fights", 4, "--timeout", 5, "--seed", 1, "--out", "out")
    summary = gladiator.json(
        "rank", "class/*/agent.py", "rusher", "raises.py", "hangs.py", "blind.py", "late.py", *words
    )
    raises, hangs, blind, late = summary["failed"]
    assert "Unknown observation" in blind["error"] and "exit code 3" in late["error"]
    assert FAULTS["raises"][1] in raises["error"] and FAULTS["hangs"][1] in hangs["error"]
    scores = {row["name"]: row["score"] for row in summary["ranking"]}
    assert scores["class/ada/agent.py"] == scores["class/bob/agent.py"] != scores["rusher"]
    assert "Pair by pair" in (gladiator.folder / "out" / "ranking.html").read_text("utf-8")
