"""Finds the scenarios and tables in a folder."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.fidelity.comparing import Verdicts
from benchmarks.fidelity.learning import judge_learning
from benchmarks.fidelity.scenarios import judge_scenario
from benchmarks.fidelity.tables import judge_row
from gladiator_engine.errors import GladiatorError

OWN_COPY = Path(__file__).with_name("measured")
RUNS = 600


class Case(NamedTuple):
    """A scenario, or a row of a table, under one version."""

    rules: str
    name: str
    judge: Callable[[], Verdicts]


def cases_in(folder: Path, runs: int = RUNS, seed: int = 0) -> list[Case]:
    cases: list[Case] = []
    for file in [folder] if folder.is_file() else sorted(folder.rglob("*.json")):
        try:
            cases += _cases_of(file, runs, seed)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise GladiatorError(f"{file} is not a file of measurements: {error!r}") from None
    if not cases:
        raise GladiatorError(f"There are no measurements in {folder}.")
    return cases


def _cases_of(file: Path, runs: int, seed: int) -> Iterator[Case]:
    data = json.loads(file.read_bytes())
    if "scenarios" not in data and "tables" not in data:
        yield Case(data["rules"], file.stem, partial(judge_learning, data, seed))
    for name, scenario in data.get("scenarios", {}).items():
        for rules, game in scenario["game"].items():
            yield Case(rules, name, partial(judge_scenario, scenario["spec"], rules, game, runs, seed))
    for name, table in data.get("tables", {}).items():
        for row in table["rows"]:
            label = f"{name}[{','.join(map(str, row['in']))}]"
            for rules in (key for key in row if key != "in"):
                yield Case(rules, label, partial(judge_row, table, row, rules, runs, seed))
