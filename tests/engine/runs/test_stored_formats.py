"""Files that version 1 wrote must keep opening, with the same meaning. Never write these fixtures again."""

import csv
import io
import shutil
from pathlib import Path

import pytest

from engine.runs import exporting
from engine.runs.options import Options
from engine.runs.plans import plan_showing
from engine.runs.policies import load_policy
from engine.runs.run import Run
from engine.runs.saved import read_run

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
    with Run(plan_showing(saved, Options(seed=1))) as run:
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
