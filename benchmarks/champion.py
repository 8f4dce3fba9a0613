"""Scores champion and marksman. docs/results.md gives the method, and `--write` renews its tables."""

import argparse
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.malmo import serving
from benchmarks.pages import Rows, markdown, read_table, write_table
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.game.rules import RULE_SETS, TICKS_PER_SECOND
from gladiator_engine.game.species import STUDY_MOBS
from gladiator_engine.malmo.addresses import MalmoSettings
from gladiator_engine.malmo.game import MalmoGame
from gladiator_engine.runs.plans import Plan, plan_evaluation
from gladiator_engine.runs.recipes import follow, recipes_of
from gladiator_engine.runs.setup import Options

PAGE = Path(__file__).parent.parent / "docs" / "results.md"
SEED = 714_220_931  # used neither in training nor in tuning
HEADING = "Champion and marksman"
SERVED = {"duel": 120, "arena": 2, "horde": 50}  # fights; the game sets the pace there
CHANGES = {  # to the recipe for duels
    "None": (),
    "`n = 1`": ("n=1",),
    "`visit_boost = 0`": ("visit_boost=0",),
    "`trace_decay = 1`": ("trace_decay=1",),
    "Alpha and epsilon do not fall": ("alpha_floor={alpha}", "epsilon_floor={epsilon}"),
    '`rule = "expected-sarsa"`': ("rule=expected-sarsa",),
    "`aim.predict = false`": ("aim.predict=false",),
}

Trained = dict[tuple[str, str, str], Policy]  # by bot, mission and rules


@dataclass(frozen=True)
class Task:
    bot: str
    mission: str
    rules: str
    fights: int
    scores: tuple[str, ...]  # of SCORES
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
    Task("champion", "duel", "1.8", 12_000, ("wins", "damage", "seconds")),
    Task("champion", "duel", "1.11.2", 12_000, ("wins", "damage", "seconds")),
    *(Task("champion", "duel", rules, 12_000, ("wins",), armed=True) for rules in RULE_SETS),
    Task("champion", "arena", "1.8", 200, ("kills",)),
    Task("champion", "arena", "1.11.2", 200, ("kills",)),
    Task("champion", "horde", "1.8", 1000, ("wins", "damage"), count=5),
    Task("champion", "horde", "1.8", 1000, ("wins",), count=10),
    Task("champion", "horde", "1.11.2", 1000, ("wins", "damage"), count=5),
    Task("champion", "horde", "1.11.2", 1000, ("wins",), count=10),
    Task("marksman", "arena", "1.8", 200, ("kills",)),
    Task("marksman", "arena", "1.11.2", 200, ("kills",)),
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
        setup = replace(setup, mobs=",".join(key for key in STUDY_MOBS if key != "wolf"))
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


def text_of(name: str, fights: Results) -> str:
    return f"{SCORES[name](fights):.{1 if name in MORE_IS_BETTER else 2}f}{'%' * (name == 'wins')}"


def score(trained: Trained, column: str, play_other: Callable[[Task], Results]) -> Rows:
    """Each score in plain fights, and in the other fights."""
    rows = []
    for task in TASKS:
        plain, other = simulated(task.plan(trained), task.fights), play_other(task)
        for name in task.scores:
            texts = {"Measured": text_of(name, plain), column: text_of(name, other)}
            rows.append({"Task": str(task), "Score": name} | texts)
    return rows


def score_with_jitter(trained: Trained) -> Rows:
    return score(trained, "With jitter", lambda task: simulated(task.plan(trained, jitter=True), task.fights))


def score_shipped(speed: float | None) -> Rows:
    """The column that is not measured now stays as the page has it."""
    if speed:
        rows = score({}, "Through Malmo", lambda task: served(task.plan({}), SERVED[task.mission], speed))
    else:
        rows = score_with_jitter({})
    before = {(row["Task"], row["Score"]): row for row in read_table(PAGE, HEADING)}
    blank = dict.fromkeys(("Task", "Score", "Measured", "With jitter", "Through Malmo"), "")
    return [blank | before.get((row["Task"], row["Score"]), {}) | row for row in rows]


def retrained(seed: int) -> Trained:
    began = time.process_time()
    trained = {
        (bot, recipe.mission, recipe.rules): follow(recipe, seed).policy
        for bot in ("champion", "marksman")
        for recipe in recipes_of(bot)
    }
    print(f"Seed {seed}: trained in {time.process_time() - began:.0f} s of processor time", flush=True)
    return trained


def score_seeds(seeds: list[int]) -> Rows:
    by_seed = {seed: score_with_jitter(retrained(seed)) for seed in seeds}
    return [
        {"Task": row["Task"], "Score (with jitter)": row["Score"]}
        | {f"Seed {seed}": "{Measured} ({With jitter})".format_map(by_seed[seed][index]) for seed in seeds}
        for index, row in enumerate(by_seed[seeds[0]])
    ]


def score_changes() -> Rows:
    task, rows = Task("champion", "duel", "1.11.2", 1200, ()), []
    recipe = next(
        one for one in recipes_of(task.bot) if (one.mission, one.rules) == (task.mission, task.rules)
    )
    learner = load_bot(recipe.bot).learner
    for change, settings in CHANGES.items():
        settings = tuple(one.format(alpha=learner.alpha, epsilon=learner.epsilon) for one in settings)
        changed = replace(recipe, ticks=5_000_000, settings=recipe.settings + settings)
        trained = [{(task.bot, task.mission, task.rules): follow(changed, seed).policy} for seed in (1, 2)]
        played = [simulated(task.plan(one, jitter=True), task.fights) for one in trained]
        seconds = ", ".join(text_of("seconds", fights) for fights in played)
        wins = ", ".join(f"{np.mean(fights['outcome'] == WIN):.1%}" for fights in played)
        rows.append({"Change": change, "Seconds": seconds, "Wins": wins})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--retrain", nargs="+", type=int, metavar="SEED", help="instead of the shipped policies"
    )
    kind.add_argument("--malmo", type=float, metavar="SPEED", help="through serve, at this times real time")
    kind.add_argument("--changes", action="store_true", help="retrain for duels with one setting changed")
    parser.add_argument("--write", action="store_true", help=f"put the table into docs/{PAGE.name}")
    asked = parser.parse_args()
    if asked.retrain:
        if asked.write:
            parser.error("the page has no table of seeds to write")
        heading, rows = "", score_seeds(asked.retrain)
    elif asked.changes:
        heading, rows = "What the learner contributes", score_changes()
    else:
        heading, rows = HEADING, score_shipped(asked.malmo)
    print(markdown(rows))
    if asked.write:
        write_table(PAGE, heading, rows)


if __name__ == "__main__":
    main()
