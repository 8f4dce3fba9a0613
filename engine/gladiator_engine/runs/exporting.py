"""Runs and policies as CSV."""

import csv
import itertools
import re
from collections.abc import Iterable
from typing import Any, TextIO

import numpy as np

from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.game.rules import CAUSES
from gladiator_engine.runs.saved import SavedRun
from gladiator_engine.runs.spans import MEASURES

_DAMAGE_COLUMNS = [f"damage_{cause}" for cause in CAUSES]
KILLERS = np.array([*CAUSES, *[""] * (UNKNOWN_CAUSE + 1 - len(CAUSES))], object)
_FORMULA = re.compile(r"(?![+-]?[\d.]+$)\s*[=+\-@]")
_ROWS_A_WRITE = 10_000


def write_fights(run: SavedRun, out: TextIO) -> None:
    """Those that are logged one by one."""
    _write(out, [["fight", "mob", "outcome", *MEASURES, "killed_by", *_DAMAGE_COLUMNS]])
    mobs, outcomes = np.array(run.progress.mob_keys, object), np.array(OUTCOMES, object)
    numbers = ["%d" if Result.dtype[measure].kind == "i" else "%.7g" for measure in MEASURES]
    line = ",".join(["%d", "%s", "%s", *numbers, "%s", *["%.7g"] * len(CAUSES)]) + "\n"
    for part in run.log.parts():
        for start in range(0, len(part) if part.dtype == Result.dtype else 0, _ROWS_A_WRITE):
            rows = part[start : start + _ROWS_A_WRITE]
            columns = [rows["fight"], mobs[rows["mob"]], outcomes[rows["outcome"]]]
            columns += [*(rows[measure] for measure in MEASURES), KILLERS[rows["killed_by"]]]
            columns += list(rows["damage_by"].T)
            out.write("".join(map(line.__mod__, zip(*(column.tolist() for column in columns), strict=True))))


def write_aggregates(run: SavedRun, out: TextIO) -> None:
    means = [f"mean_{name}" for name in (*MEASURES, *_DAMAGE_COLUMNS)]
    _write(out, [["first_fight", "last_fight", "mob", "fights", *(f"{name}s" for name in OUTCOMES), *means]])
    for span in run.log.spans:
        counts = [span["first"], span["last"], run.progress.mob_keys[span["mob"]], span["fights"]]
        totals = (*span["totals"], *span["damage_by"])
        _write(out, [[*counts, *span["outcomes"], *(f"{total / span['fights']:.7g}" for total in totals)]])


def write_changes(run: SavedRun, out: TextIO) -> None:
    rows = ([c.fight, c.tick, as_text(c.key), as_text(c.value)] for c in run.progress.changes)
    _write(out, [["fight", "tick", "key", "value"], *rows])


def write_tables(policy: Policy, out: TextIO) -> None:
    """A column for each feature, left empty for a table that does not use it."""
    if policy.network:
        raise GladiatorError(
            f"A neural network plays {policy.bot.name}, so it has no tables. "
            "In Python, gladiator_tui.load_policy(...).network.layers has its weights."
        )
    if (agent := policy.bot.agent) and not (agent.has_values and agent.observation == "state"):
        raise GladiatorError(
            f'{policy.bot.name} has no tables: that takes `values` and the observation "state".'
        )
    features, own = policy.layout.features, ("table", "state", "action", "value", "visits")
    names = [f"feature_{feature.name}" if feature.name in own else feature.name for feature in features]
    _write(out, [[*own[:2], *map(as_text, names), *own[2:]]])
    for index, table in enumerate(policy.layout.tables):
        name, actions = as_text(table.name), [as_text(action) for action in table.actions]
        labels = [[as_text(label) for label in features[used].labels] for used in table.features]
        places = [table.features.index(i) if i in table.features else -1 for i in range(len(features))]
        values, visits = policy.values(index), policy.visits(index)
        for state, bins in enumerate(itertools.product(*labels, [""])):
            start = [name, state, *(bins[place] for place in places)]
            cells = zip(actions, values[state].tolist(), visits[state].tolist(), strict=True)
            _write(out, ([*start, action, f"{value:.9g}", count] for action, value, count in cells))


def _write(out: TextIO, rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(out, lineterminator="\n").writerows(rows)


def as_text(text: str) -> str:
    """Keeps a spreadsheet from running a user's label as a formula, and a terminal from obeying it."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return f"'{text}" if _FORMULA.match(text) else text
