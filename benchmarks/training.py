"""`gladiator train --headless` on one core, with its logging and saving. A step is a decision."""

import json
import tempfile
from collections.abc import Iterator

from benchmarks.measuring import Figure, against_yardstick, gladiator, one_core
from gladiator_engine.game.rules import RULE_SETS
from gladiator_engine.game.species import STUDY_MOBS


def train(fights: int, *options: object) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        output, _ = gladiator("train", "--json", "--seed", 1, "--fights", fights, "--out", folder, *options)
    summary: dict[str, float] = json.loads(output)
    return summary


def decisions_a_second(fights: int, *options: object) -> float:
    summary = train(fights, *options)
    return summary["decisions"] / summary["seconds"]


def _figure(name: str, at_least: float | None, fights: int, *options: object) -> Figure:
    return against_yardstick(
        f"train: {name}", lambda: decisions_a_second(fights, *options), at_least, "decisions"
    )


def measure() -> Iterator[Figure]:
    for rules in RULE_SETS:
        yield _figure(f"gladiator in arena, {rules}", 15, 600, "--bot", "gladiator", "--rules", rules)
        yield _figure(f"general against a zombie, {rules}", 18, 60_000, "--mob", "zombie", "--rules", rules)
    yield _figure("general against all twelve", 10, 60_000)
    yield _figure("champion in duel", 8, 20_000, "--bot", "champion")
    yield _figure("champion in horde", 8, 5_000, "--bot", "champion", "--mission", "horde")

    with one_core():
        rates = {
            (mob, rules): decisions_a_second(30_000, "--mob", mob, "--rules", rules)
            for mob in STUDY_MOBS
            for rules in RULE_SETS
        }
        one, ten = (decisions_a_second(10_000, "--mob", "zombie", "--count", count) for count in (1, 10))
    for mob in STUDY_MOBS:
        both = [rates[mob, rules] for rules in RULE_SETS]
        yield Figure(
            f"train: {mob}", min(both), "decisions/s", note=" and ".join(f"{rate:,.0f}" for rate in both)
        )
    mob, rules = min(rates, key=rates.__getitem__)
    yield _figure(f"slowest mob: {mob}, {rules}", 8, 60_000, "--mob", mob, "--rules", rules)
    yield Figure("train: a decision against ten zombies", one / ten, "× one zombie", at_most=10)
