import json
import os
import signal
import sys
from contextlib import suppress

import psutil
import pytest

from gladiator_engine.bots.files import load_bot

pytestmark = pytest.mark.usefixtures("compiled")

SWEEP = ("sweep", "alpha=0.05..0.5:log", "n=1,5", "--seed", 1, "--trials", 14, "--seeds", 2, "--jobs", 2)
SWEEP += ("--fights", 600, "--eval-fights", 24, "--json")


def trials_in(folder):
    return len(list(folder.glob("trials/*.json")))


@pytest.fixture(scope="module")
def unbroken(compiled, tmp_path_factory, command_in):
    gladiator = command_in(tmp_path_factory.mktemp("sweep"))
    return gladiator.folder, json.loads(gladiator(*SWEEP).stdout)


def test_it_ends_with_a_ranking_a_bot_and_a_page(unbroken):
    folder, summary = unbroken
    ranking, best = summary["ranking"], load_bot(str(folder / summary["best_bot"]))
    assert len(ranking) == 14 and [one["mean"] for one in ranking] == sorted(one["mean"] for one in ranking)
    assert {"alpha": str(best.learner.alpha), "n": str(best.learner.n)} == ranking[0]["settings"]
    winner = summary["fresh"]["winner"]
    assert winner["settings"] == ranking[0]["settings"] and len(winner["scores"]) == 8
    assert winner["scores"][:2] != ranking[0]["scores"]
    page = (folder / summary["report"]).read_text("utf-8")
    assert "fresh seeds the winner scores" in page and "8 seeds" in page


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
def test_a_sweep_that_is_interrupted_and_killed_gives_the_same_table(gladiator, wait_for, unbroken):
    folder = gladiator.folder / "sweep"
    process = gladiator.start(*SWEEP, "--out", folder)
    wait_for(lambda: trials_in(folder) >= 2)
    process.send_signal(signal.SIGINT)
    assert "--resume" in process.communicate()[1] and process.returncode == 130

    process, done = gladiator.start("sweep", "--resume", folder), trials_in(folder)
    wait_for(lambda: trials_in(folder) > done or trials_in(folder) == 14)
    children = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=60)  # which waits for the workers too, since they hold its pipes
    assert children

    summary = gladiator.json("sweep", "--resume", folder, "--jobs", 1)
    assert (summary["ranking"], summary["fresh"]) == (unbroken[1]["ranking"], unbroken[1]["fresh"])


def test_ray_gives_the_same_table_though_a_worker_is_killed(gladiator, wait_for, unbroken):
    pytest.importorskip("ray")
    folder = gladiator.folder / "sweep"
    gladiator.environment["RAY_AUTH_MODE"] = "token"
    gladiator.environment["RAY_AUTH_TOKEN"] = os.urandom(32).hex()
    process = gladiator.start(*SWEEP, "--out", folder, "--ray", "local")
    wait_for(lambda: trials_in(folder) >= 5)

    def busy_worker():
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                if "ray::attempt" in child.cmdline()[:1]:
                    return child
        return None

    wait_for(busy_worker).kill()
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            assert "dashboard.py" not in " ".join(child.cmdline()[:3])
            assert all(
                "127.0.0.1" in one.laddr.ip or one.laddr.ip == "::1" for one in child.net_connections()
            )
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    summary = json.loads(out)
    assert (summary["ranking"], summary["fresh"]) == (unbroken[1]["ranking"], unbroken[1]["fresh"])


def test_options_that_would_be_ignored_are_refused(gladiator):
    assert "keeps its design" in gladiator.error("sweep", "--resume", "sweep", "--seeds", 0)
    assert "Leave out --jobs" in gladiator.error("sweep", "n=1,2", "--ray", "nowhere", "--jobs", 2)


def test_it_trains_and_scores_against_a_player_that_it_keeps(gladiator):
    idle = gladiator.folder / "idle.toml"
    idle.write_text('[learner]\nrule = "none"\n[tables.only.actions]\nstand = {}\n')
    sweep = ("sweep", "alpha=0.1,0.2", "--seeds", 1, "--fights", 5, "--eval-fights", 4, "--jobs", 1)
    assert "--versus rusher" in gladiator.error(*sweep, "--mission", "pit")
    assert "no code" in gladiator.error(*sweep, "--versus", "mine.py")
    first = gladiator.json(*sweep, "--versus", idle.name, "--score", "damage", "--trials", 1, "--out", "s")
    idle.unlink()
    output = gladiator("sweep", "--resume", "s", "--trials", 2, "--jobs", 1).stdout
    assert (first["mission"], first["versus"]) == ("pit", [idle.name])
    assert f"versus {idle.name}, seed" in output and f"best.toml --versus {idle.name}" in output
    scores = [json.loads(path.read_text())["scores"] for path in gladiator.folder.glob("s/trials/*.json")]
    assert scores == [[0], [0]]  # a copy of the bot would have hurt it
