"""Scores champion and marksman against their targets. docs/results.md gives the method and the figures."""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace

from benchmarks.malmo import serving
from benchmarks.measuring import Figure
from engine.agents.policy import Policy
from engine.agents.tabular import TabularAgent
from engine.fights.results import Results
from engine.fights.series import Series
from engine.fights.simulation import SimulatedGame
from engine.game.outcomes import WIN
from engine.game.rules import RULE_SETS, TICKS_PER_SECOND
from engine.game.species import MOB_KEYS
from engine.malmo.addresses import MalmoSettings
from engine.malmo.game import MalmoGame
from engine.runs.plans import Plan, plan_evaluation
from engine.runs.recipes import follow, recipes_of
from engine.runs.setup import Options

SEED = 714_220_931  # used neither in training nor in tuning
KEPT = 0.95  # of each win rate and kill count, with jitter or through Malmo
SERVED = {"duel": 120, "arena": 2, "horde": 50}  # fights; the game sets the pace there

Trained = dict[tuple[str, str, str], Policy]  # by bot, mission and rules


@dataclass(frozen=True)
class Task:
    bot: str
    mission: str
    rules: str
    fights: int
    targets: dict[str, float]  # by the keys of SCORES
    count: int | None = None
    armed: bool = False

    def __str__(self) -> str:
        options = [
            self.mission,
            self.rules,
            *["armed"] * self.armed,
            *[f"{self.count} zombies"] * bool(self.count),
        ]
        return f"`{self.bot}`, {', '.join(options)}"

    def plan(self, trained: Trained, jitter: bool = False) -> Plan:
        where = {"mission": self.mission, "rules": self.rules, "count": self.count, "armed": self.armed}
        plan = plan_evaluation(self.bot, Options(**where, jitter=jitter, seed=SEED))
        policy = trained[self.bot, self.mission, self.rules] if trained else plan.policy
        return Plan(policy, plan.setup, SEED, learning=False)


TASKS = (
    Task("champion", "duel", "1.8", 12_000, {"wins": 99.5, "damage": 0.3, "seconds": 4.0}),
    Task("champion", "duel", "1.11.2", 12_000, {"wins": 99.5, "damage": 0.3, "seconds": 4.3}),
    *(Task("champion", "duel", rules, 12_000, {"wins": 99}, armed=True) for rules in RULE_SETS),
    Task("champion", "arena", "1.8", 200, {"kills": 120}),
    Task("champion", "horde", "1.11.2", 1000, {"wins": 99.5, "damage": 4}, count=5),
    Task("champion", "horde", "1.11.2", 1000, {"wins": 90}, count=10),
    Task("marksman", "arena", "1.8", 200, {"kills": 60}),
)


def worst_win_rate(rows: Results) -> float:
    return min(100 * np.mean(rows["outcome"][rows["mob"] == mob] == WIN) for mob in set(rows["mob"]))


SCORES: dict[str, Callable[[Results], float]] = {
    "wins": worst_win_rate,
    "kills": lambda rows: rows["kills"].mean(),
    "damage": lambda rows: rows["damage_taken"].mean(),
    "seconds": lambda rows: rows["ticks"].mean() / TICKS_PER_SECOND,
}
MORE_IS_BETTER = ("wins", "kills")


def simulated(plan: Plan, fights: int) -> Results:
    return Series(
        SimulatedGame(plan.setup.scenario()), TabularAgent(plan.policy, learning=False), plan.seed
    ).run(fights)


def served(plan: Plan, fights: int, speed: float) -> Results:
    setup = plan.setup
    if setup.armed:  # no command makes a wolf hostile
        setup = replace(setup, mobs=",".join(key for key in MOB_KEYS if key != "wolf"))
    scenario, mission, batches = setup.scenario(), setup.mission, []
    with serving("--rules", setup.rules, "--seed", str(SEED)) as address:
        game = MalmoGame(scenario, MalmoSettings.parse(address), mission)
        series = Series(game, TabularAgent(plan.policy, learning=False), plan.seed)
        with closing(game):
            game.speed = speed
            game.prepare(lambda share: None)
            while series.fights_done < fights:
                batches += [rows] if len(rows := series.advance(fights=1)) else []
    return np.concatenate(batches)


def figures(task: Task, plain: Results, other: Results) -> Iterator[tuple[Figure, Figure]]:
    """Each score beside its target, and the same score of the other fights beside the share to be kept."""
    for name, target in task.targets.items():
        first, second = (float(SCORES[name](rows)) for rows in (plain, other))
        figure = partial(Figure, name, unit="")
        if name in MORE_IS_BETTER:
            yield figure(first, at_least=target), figure(second, at_least=KEPT * first)
        else:
            yield figure(first, at_most=target), figure(second)


def text_of(figure: Figure) -> str:
    digits = 1 if figure.name in MORE_IS_BETTER else 2
    return f"{figure.value:.{digits}f}{'%' * (figure.name == 'wins')}{' **missed**' * (figure.met is False)}"


def report(trained: Trained, heading: str, play_other: Callable[[Task], Results]) -> None:
    print(f"| Task | Score | Target | Measured | {heading} |\n|---|---|---|---|---|")
    for task in TASKS:
        for first, second in figures(task, simulated(task.plan(trained), task.fights), play_other(task)):
            target = f"≥ {first.at_least:g}" if first.at_least else f"≤ {first.at_most:g}"
            print(f"| {task} | {first.name} | {target} | {text_of(first)} | {text_of(second)} |", flush=True)


def report_jitter(trained: Trained) -> None:
    report(trained, "With jitter", lambda task: simulated(task.plan(trained, jitter=True), task.fights))


def retrained(seed: int) -> Trained:
    """Only the policies that have a target."""
    wanted, trained, began = {(task.bot, task.mission, task.rules) for task in TASKS}, {}, time.process_time()
    for bot in ("champion", "marksman"):
        for recipe in recipes_of(bot):
            if (key := (bot, recipe.mission, recipe.rules)) in wanted:
                trained[key] = follow(recipe, seed).policy
    print(f"\nSeed {seed}, trained in {time.process_time() - began:.0f} s of processor time:\n")
    return trained


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--retrain", nargs="+", type=int, metavar="SEED", help="instead of the shipped policies"
    )
    parser.add_argument("--malmo", type=float, metavar="SPEED", help="through serve, at this times real time")
    asked = parser.parse_args()
    if asked.malmo:
        report({}, "Through Malmo", lambda task: served(task.plan({}), SERVED[task.mission], asked.malmo))
    else:
        for seed in asked.retrain or [None]:
            report_jitter({} if seed is None else retrained(seed))


if __name__ == "__main__":
    main()
