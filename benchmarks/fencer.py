"""Scores fencer. docs/results.md gives the method, and `--write` renews its tables."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

import gladiator_tui
from benchmarks.champion import PAGE, SEED
from benchmarks.pages import Rows, markdown, write_table
from benchmarks.veteran import wins
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.runs.recipes import Lesson, Recipe, recipes_of

FIGHTS = 2000
LONGER = 1.4  # an exploiter's ticks over fencer's, which makes their times alike: it has no opponent to train
ENTROPY_BONUS, GAMMA = (0.05, 0.0), 0.99  # an exploiter's
# With fencer's reward an exploiter can settle for dodging until the time is up, which would flatter fencer.
REWARDS = {
    "As `fencer`'s": (),
    "No cost for losing": ("reward.taken=-0.02", "reward.death=0", "reward.timeout=0"),
}
PARTNERS = [
    f"{style}{form}" for form in ("", "-perfect") for style in ("rusher", "jumper", "strafer", "archer")
]
COLUMNS: dict[str, dict[str, Any]] = {
    f"{rules}{' with jitter' * jitter}": {"rules": rules, "jitter": jitter}
    for rules in RULE_SETS
    for jitter in (False, True)
}


def score_partners() -> Rows:
    return [
        {"Partner": f"`{partner}`"}
        | {
            column: f"{wins(FIGHTS, policy='fencer', versus=partner, **keywords):.1%}"
            for column, keywords in COLUMNS.items()
        }
        for partner in PARTNERS
    ]


def score_exploiter(recipe: Recipe, reward: str) -> dict[str, str]:
    """A network like fencer's, trained from nothing against it alone, for as long as it took."""
    from gladiator_tui.training.rounds import Training

    assert recipe.network
    lessons = (Lesson(worlds=512, versus="fencer"),)
    settings = (*recipe.settings, *REWARDS[reward])
    alone = replace(recipe, ticks=int(LONGER * recipe.ticks), lessons=lessons, settings=settings)
    training = Training(alone, replace(recipe.network, entropy_bonus=ENTROPY_BONUS, gamma=GAMMA), seed=2)
    began = time.process_time()
    for _ in training.rounds():
        pass
    print(f"{recipe.rules}: trained in {time.process_time() - began:.0f} s of processor time", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        training.save(path := Path(folder) / "exploiter.policy")
        outcomes = gladiator_tui.evaluate(path, versus="fencer", fights=FIGHTS, seed=SEED)["outcome"]
    return {
        "Rules": recipe.rules,
        "The exploiter's reward": reward,
        "The exploiter wins": f"{(outcomes == 'win').mean():.1%}",
        "`fencer` wins": f"{(outcomes == 'death').mean():.1%}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exploiter", action="store_true", help="train a new network against fencer alone")
    parser.add_argument("--write", action="store_true", help=f"put the table into docs/{PAGE.name}")
    asked = parser.parse_args()
    if asked.exploiter:
        heading = "Against a bot trained to beat it"
        rows = [score_exploiter(recipe, reward) for recipe in recipes_of("fencer") for reward in REWARDS]
    else:
        heading, rows = "Against the sparring partners", score_partners()
    print(markdown(rows))
    if asked.write:
        write_table(PAGE, heading, rows)


if __name__ == "__main__":
    main()
