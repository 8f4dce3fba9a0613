"""Scores fencer. docs/results.md gives the method, and `--write` renews its tables."""

import argparse
import time

import numpy as np
from msgspec.structs import replace

from benchmarks.champion import PAGE, SEED
from benchmarks.pages import Rows, markdown, write_table
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import DEATH, WIN
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.runs.finding import find_policy
from gladiator_engine.runs.recipes import recipes_of, spar
from gladiator_engine.runs.setup import PIT, Options

FIGHTS = 2000
PARTNERS = [
    f"{style}{form}" for form in ("", "-perfect") for style in ("rusher", "jumper", "strafer", "archer")
]
COLUMNS = {
    f"{rules}{' with jitter' * jitter}": Options(mission=PIT, rules=rules, jitter=jitter)
    for rules in RULE_SETS
    for jitter in (False, True)
}


def against(rival: Policy, options: Options, fights: int = FIGHTS, seed: int = SEED) -> Results:
    """Greedy fights, from fencer's side."""
    fencer = find_policy("fencer", options)
    agent, other = (TabularAgent(policy, learning=False) for policy in (fencer.policy, rival))
    return Series(SimulatedGame(fencer.setup.scenario()), agent, seed, others=[other]).run(fights)


def wins_against(partner: str, options: Options, fights: int = FIGHTS, seed: int = SEED) -> float:
    return float(
        np.mean(against(find_policy(partner, options).policy, options, fights, seed)["outcome"] == WIN)
    )


def score_partners() -> Rows:
    return [
        {"Partner": f"`{partner}`"}
        | {column: f"{wins_against(partner, options):.1%}" for column, options in COLUMNS.items()}
        for partner in PARTNERS
    ]


def score_challengers() -> Rows:
    """A challenger is fencer's bot, trained from nothing for as long, against the shipped policy alone."""
    rows = []
    for recipe in recipes_of("fencer"):
        options, began = Options(rules=recipe.rules), time.process_time()
        fencer = find_policy("fencer", options)
        challenger = spar(replace(recipe, versus=("fencer",)), {"fencer": fencer.policy}, seed=2).policy
        print(f"{recipe.rules}: trained in {time.process_time() - began:.0f} s of processor time", flush=True)
        outcomes = against(challenger, options)["outcome"]
        rows.append(
            {
                "Rules": recipe.rules,
                "The challenger wins": f"{np.mean(outcomes == DEATH):.1%}",
                "`fencer` wins": f"{np.mean(outcomes == WIN):.1%}",
            }
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--challenger", action="store_true", help="train a new bot against fencer alone")
    parser.add_argument("--write", action="store_true", help=f"put the table into docs/{PAGE.name}")
    asked = parser.parse_args()
    if asked.challenger:
        heading, rows = "Against a bot trained to beat it", score_challengers()
    else:
        heading, rows = "Against the sparring partners", score_partners()
    print(markdown(rows))
    if asked.write:
        write_table(PAGE, heading, rows)


if __name__ == "__main__":
    main()
