"""Scores the baselines and the shipped bots in the trials. `--write` renews the tables of docs/trials.md."""

import argparse
from functools import cache
from pathlib import Path

from benchmarks.pages import Rows, markdown, write_table
from gladiator_engine.missions.files import TRIALS
from gladiator_engine.ranking.entries import read_entries
from gladiator_engine.ranking.jobs import Job, Limits, play_job
from gladiator_engine.ranking.terms import set_terms
from gladiator_engine.runs.setup import Options

PAGE = Path(__file__).parents[1] / "docs" / "trials.md"
FOLDER = Path(__file__).with_name("references")
FIGHTS, SEED = 1200, 1
RANDOM_BOTS = ("random", "dumb")
BOTS = (*RANDOM_BOTS, "charge", "rusher", "champion", "fencer", "veteran")
REFERENCES = dict.fromkeys(TRIALS, "veteran") | {
    "timing": "rusher",
    "distance": "champion",
    "dodging": "dodger.toml",
    "guarding": "guard.toml",
    "rival": "strafer-perfect",
}


@cache
def wins(bot: str, trial: str, fights: int = FIGHTS, seed: int = SEED, own_timing: bool = True) -> float:
    """The percentage that `gladiator rank` gives, with `--allow timing,aim` or without."""
    terms = set_terms([trial], Options(seed=seed), allow=["timing", "aim"] * own_timing, fights=fights)
    [entry] = read_entries([str(FOLDER / bot) if bot.endswith(".toml") else bot], terms)
    played = play_job(Job(entry, terms, 0, 0, Limits()))
    if error := entry.error or played.error:
        raise RuntimeError(f"{bot} in {trial}: {error}")
    return float(played.scores.mean())


def scores() -> Rows:
    rows = [
        {"Trial": f"`{trial}`"} | {f"`{bot}`": f"{wins(bot, trial):.1f}" for bot in BOTS} for trial in TRIALS
    ]
    means = {f"`{bot}`": f"{sum(wins(bot, trial) for trial in TRIALS) / len(TRIALS):.1f}" for bot in BOTS}
    return [*rows, {"Trial": "Mean"} | means]


def references() -> Rows:
    return [
        {
            "Trial": f"`{trial}`",
            "Reference": f"[`{bot}`](../benchmarks/references/{bot})"
            if bot.endswith(".toml")
            else f"`{bot}`",
            "With its own timing and aim": f"{wins(bot, trial):.1f}",
            "With the default": f"{wins(bot, trial, own_timing=False):.1f}",
        }
        for trial, bot in REFERENCES.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"put the tables into docs/{PAGE.name}")
    asked = parser.parse_args()
    for heading, rows in (("Scores", scores()), ("References", references())):
        print(markdown(rows))
        if asked.write:
            write_table(PAGE, heading, rows)
    for trial, bot in REFERENCES.items():
        if wins(bot, trial) <= 90 or max(wins(one, trial) for one in RANDOM_BOTS) >= 10:
            raise SystemExit(f"In {trial}, {bot} must win over 90%, and a random bot under 10%.")


if __name__ == "__main__":
    main()
