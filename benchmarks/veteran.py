"""Scores veteran beside champion. docs/results.md gives the method, and `--write` renews its table."""

import argparse
import warnings
from typing import Any

import gladiator_tui
from benchmarks.champion import PAGE, SEED
from benchmarks.pages import Rows, markdown, write_table

FIGHTS = 2400
SETTINGS: list[dict[str, Any]] = [
    {"mission": "duel"},
    {"mission": "duel", "armed": True, "mob": "zombie+skeleton+spider+creeper"},
    {"mission": "horde"},
    {"mission": "horde", "count": 20},
    {"mission": "horde", "armed": True, "mob": "skeleton", "count": 1},
    {"mission": "horde", "armed": True, "mob": "zombie+skeleton", "count": 2},
    {"mission": "horde", "armed": True, "mob": "zombie+skeleton+spider", "count": 2},
    {"mission": "wilds"},
]
COLUMNS: dict[str, dict[str, Any]] = {
    "`champion`": {"policy": "champion"},
    "`veteran`": {"policy": "veteran"},
    "With jitter": {"policy": "veteran", "jitter": True},
    "Under 1.8": {"policy": "veteran", "rules": "1.8"},
}


def wins(fights: int = FIGHTS, seed: int = SEED, **keywords: Any) -> float:
    with warnings.catch_warnings(action="ignore"):  # that champion was trained elsewhere
        results = gladiator_tui.evaluate(fights=fights, seed=seed, **{"rules": "1.11.2"} | keywords)
    return float((results["outcome"] == "win").mean())


def as_options(setting: dict[str, Any]) -> str:
    words = (f"--{key}" if value is True else f"--{key} {value}" for key, value in setting.items())
    return f"`{' '.join(words).removeprefix('--mission ')}`"


def score(settings: list[dict[str, Any]]) -> Rows:
    return [
        {"Mission": as_options(setting)}
        | {column: f"{wins(**setting, **keywords):.1%}" for column, keywords in COLUMNS.items()}
        for setting in settings
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--missions", nargs="+", metavar="XML", help="instead of the page's")
    kind.add_argument("--write", action="store_true", help=f"put the table into docs/{PAGE.name}")
    asked = parser.parse_args()
    rows = score([{"mission": mission} for mission in asked.missions] if asked.missions else SETTINGS)
    print(markdown(rows))
    if asked.write:
        write_table(PAGE, "Veteran", rows)


if __name__ == "__main__":
    main()
