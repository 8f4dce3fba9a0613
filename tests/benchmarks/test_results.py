"""The shipped policies score what docs/results.md says. `python -m benchmarks.champion --write` renews it."""

import math

import numpy as np
import pytest

from benchmarks.champion import HEADING, PAGE, SCORES, TASKS, simulated
from benchmarks.pages import read_table, write_table
from gladiator_engine.game.rules import TICKS_PER_SECOND
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.shipped import FOLDER

ERRORS = 4


def misses(task, column, fights):
    """The scores of the page that are further from these fights' than chance and rounding explain."""
    said = {row["Score"]: row[column] for row in read_table(PAGE, HEADING) if row["Task"] == str(task)}
    assert tuple(said) == task.scores
    for name, text in said.items():
        figure, both = float(text.removesuffix("%")), 1 / len(fights) + 1 / task.fights
        if name == "wins":  # of one mob; a page that saw no loss leaves room for three
            mobs = len(set(fights["mob"]))
            losing = max(1 - figure / 100, 3 * mobs / task.fights)
            allowed = ERRORS * 100 * math.sqrt(losing * (1 - losing) * mobs * both) + 0.05
        else:
            values = {"kills": fights["kills"], "damage": fights["damage_taken"]}
            spread = values.get(name, fights["ticks"] / TICKS_PER_SECOND).std()
            allowed = ERRORS * spread * math.sqrt(both) + (0.05 if name == "kills" else 0.02)
        if abs((score := SCORES[name](fights)) - figure) > allowed:
            yield f"{name}: the page says {text}, and it is {score:.2f} (±{allowed:.2f} allowed)"


def play(task, jitter=False):
    plan = task.plan({}, jitter)
    return simulated(Plan(plan.policy, plan.setup, 99, learning=False), task.fights // 2)


@pytest.mark.parametrize("column", ["Measured", "With jitter"])
@pytest.mark.parametrize("task", TASKS, ids=str)
def test_a_shipped_policy_scores_what_the_page_says(task, column):
    assert not list(misses(task, column, play(task, jitter=column == "With jitter")))


def test_a_small_drop_is_caught():
    duel, arena = (next(task for task in TASKS if task.mission == name) for name in ("duel", "arena"))
    duels, lives = play(duel), play(arena)
    duels["ticks"] = np.ceil(1.04 * duels["ticks"])
    duels["outcome"][np.flatnonzero(duels["mob"] == 0)[::40]] += 1
    lives["kills"] = 0.94 * lives["kills"]
    found = [*misses(duel, "Measured", duels), *misses(arena, "Measured", lives)]
    assert [text.split(":")[0] for text in found] == ["wins", "seconds", "kills"]


def test_the_page_scores_every_shipped_policy():
    assert {f"{task.bot}-{task.mission}-{task.rules}" for task in TASKS} == {
        path.stem
        for path in FOLDER.glob("*.policy")
        if not path.stem.startswith(("fencer", "veteran"))  # those have test_networks.py
    }


def test_writing_a_table_changes_nothing_else(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A\n\n| x |\n|---|\n| 1 |\n\n## B\n\nText.\n\n| y |\n|---|\n| 2 |\n\nMore.\n")
    write_table(page, "B", [{"y": "3", "z": ""}])
    assert (
        page.read_text()
        == "# A\n\n| x |\n|---|\n| 1 |\n\n## B\n\nText.\n\n| y | z |\n|---|---|\n| 3 |  |\n\nMore.\n"
    )
    assert read_table(page, "B") == [{"y": "3", "z": ""}]
