"""Files that version 1 wrote must keep opening, with the same meaning. Never write these fixtures again."""

import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gladiator_engine.errors import GladiatorError
from gladiator_engine.runs import exporting
from gladiator_engine.runs.plans import plan_evaluation
from gladiator_engine.runs.policies import load_policy
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.setup import Options

FIXTURES = Path(__file__).parents[2] / "fixtures" / "version-1"


def assert_exports(write, source, name):
    """Later versions may add columns."""
    write(source, text := io.StringIO())
    expected = csv.DictReader((FIXTURES / name).read_text("utf-8").splitlines())
    for now, then in zip(csv.DictReader(text.getvalue().splitlines()), expected, strict=True):
        assert now.items() >= then.items()


def test_a_policy(compiled):
    saved = load_policy(FIXTURES / "gladiator.policy")
    assert (saved.setup.mission.name, saved.setup.rules, saved.fights) == ("arena", "1.8", 20)
    assert saved.epsilon == pytest.approx(0.5 * 0.99**20)
    assert saved.policy.cells["value"].sum(dtype=float) == pytest.approx(30084.74)
    assert saved.policy.cells["visits"].sum() == 54267
    with Run(plan_evaluation(saved, Options(seed=1))) as run:
        assert run.advance(fights=1)["decisions"] > 0


def test_a_run_with_changes():
    run = read_run(FIXTURES / "short")
    assert_exports(exporting.write_fights, run, "short-fights.csv")
    assert_exports(exporting.write_tables, run.saved.policy, "short-tables.csv")
    assert [str(change) for change in run.progress.changes] == [
        "alpha=0.1",
        "mob=blaze+witch,creeper",
        "count=2",
    ]
    assert (run.settings.seed, run.saved.policy.bot.learner.alpha) == (1, 0.1)


def test_a_run_with_aggregates(small_log):
    assert_exports(exporting.write_aggregates, read_run(FIXTURES / "long"), "long-aggregates.csv")


@pytest.mark.parametrize(("name", "fights"), [("short", 36), ("long", 265)])
def test_a_run_resumes(compiled, small_log, tmp_path, name, fights):
    with Run.resume(shutil.copytree(FIXTURES / name, tmp_path / name)) as run:
        run.advance(fights=1)
    *_, latest = read_run(run.folder).log.parts()
    assert latest["fight"][-1] == fights + 1


def test_a_sweep_opens_and_goes_on(gladiator, compiled):
    folder = shutil.copytree(FIXTURES / "sweep", gladiator.folder / "sweep")
    then = json.loads((FIXTURES / "sweep-ranking.json").read_text("utf-8"))
    now = gladiator.json("sweep", "--resume", folder, "--trials", 3, "--jobs", 1)
    assert [trial for trial in now["ranking"] if trial["trial"] < 3] == then
    assert (now["trials"], Path(now["best_bot"]).name) == (3, "best.toml")


# Adds a made-up fight to a run's log, and exports it, in a Gladiator that has one more cause of damage.
WITH_A_NEW_CAUSE = """
import sys
from pathlib import Path
from gladiator_engine.game import rules
rules.CAUSES = ("cactus", *rules.CAUSES)
import numpy as np
from msgspec.structs import replace
from gladiator_engine.fights.results import Result
from gladiator_engine.game.outcomes import DEATH
from gladiator_engine.runs import exporting, log
from gladiator_engine.runs.saved import read_run
from gladiator_engine.runs.writer import RunWriter

log.FIRST, log.LATEST, log.BLOCK = 200, 40, 10
writer, run = RunWriter.resume(Path(sys.argv[1]))
row = np.zeros(1, Result.dtype)
row["fight"], row["outcome"], row["damage_by"][0, 0] = run.progress.fights + 1, DEATH, 20
writer.log.add(row)
writer.checkpoint(run.saved, replace(run.progress, fights=run.progress.fights + 1))
writer.close()
getattr(exporting, sys.argv[2])(read_run(run.folder), sys.stdout)
"""


@pytest.mark.parametrize("source", ["version 1", "today"])
@pytest.mark.parametrize(
    ("name", "fights", "write"),
    [("short", 36, "write_fights"), ("long", 265, "write_fights"), ("long", 265, "write_aggregates")],
)
def test_a_new_cause_of_damage_changes_no_format(
    gladiator, train, small_log, tmp_path, source, name, fights, write
):
    folder = train(name, fights) if source == "today" else shutil.copytree(FIXTURES / name, tmp_path / name)
    getattr(exporting, write)(read_run(folder), text := io.StringIO())
    script = [sys.executable, "-c", WITH_A_NEW_CAUSE, folder, write]
    output = subprocess.check_output(script, env=gladiator.environment, text=True)
    before, after = (list(csv.DictReader(lines.splitlines())) for lines in (text.getvalue(), output))
    if write == "write_fights":
        assert (
            after.pop().items() >= {"killed_by": "cactus", "damage_cactus": "20", "damage_bite": "0"}.items()
        )
    new = {"damage_cactus" if write == "write_fights" else "mean_damage_cactus": "0"}
    assert before and after == [row | new for row in before]
    with pytest.raises(GladiatorError, match="'cactus'"):
        read_run(folder)
