"""Each experiment plays one seed under a study's protocol, and returns the fights that the study plotted.

They are indexed [block, fight] in the arena, and [round, mob] in duels.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import load_bot
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.missions.files import find_mission
from gladiator_engine.missions.scenarios import build_scenario
from gladiator_engine.studies import scripts
from gladiator_engine.studies.published import ARENA_BLOCK, ARENA_FIGHTS, DUEL_BOTS, DUEL_ROUNDS, DUELS, RULES

ARENA_BOTS = ("gladiator", "gladiator-discrete", "random", "charge")
LEARNERS = ("general", "specialist")
MOBS = tuple(DUELS["dumb"])
STUDY_FIGHTS = DUEL_ROUNDS * len(MOBS)
LONG_FIGHTS = 1000 * STUDY_FIGHTS
LONG = "-long"  # ends the name of an experiment with that many
_REPEATS = 10  # of the ten rounds, for a bot that does not learn

Experiment = Callable[[int], Results]


def as_reported(long: bool) -> dict[str, Experiment]:
    """The built-in bots."""
    arena, duel = _scenario("arena"), _scenario("duel", MOBS)
    return {
        **{name: partial(_in_arena, load_bot(name), arena) for name in ARENA_BOTS},
        **{name: partial(_after_training, load_bot(name), duel, STUDY_FIGHTS) for name in DUEL_BOTS},
        **{
            name + LONG: partial(_after_training, load_bot(name), duel, LONG_FIGHTS)
            for name in (LEARNERS if long else ())
        },
    }


def as_run() -> dict[str, Experiment]:
    arena = scripts.at_tick_length(_scenario("arena"), scripts.ARENA_MS_PER_TICK)
    return {
        "gladiator-2017": partial(_in_arena, load_bot("gladiator-2017"), arena),
        "dumb": partial(_in_duels, scripts.dumb(against_spiders=False), scripts.dumb(against_spiders=True)),
        "full draws": partial(_in_duels, scripts.full_draws(), scripts.full_draws()),
    }


@cache
def _scenario(mission: str, mobs: Sequence[str] = ()) -> Scenario:
    return build_scenario(find_mission(mission), rules=RULES, mobs=",".join(mobs) or None)


def _in_arena(bot: Bot, scenario: Scenario, seed: int) -> Results:
    """A baseline does not learn, so one block says all that there is to say of it."""
    series = Series(SimulatedGame(scenario), TabularAgent(Policy.untrained(bot), learning=bot.learns), seed)
    return series.run(ARENA_FIGHTS if bot.learns else ARENA_BLOCK).reshape(-1, ARENA_BLOCK)


def _after_training(bot: Bot, scenario: Scenario, fights: int, seed: int) -> Results:
    policy = Policy.untrained(bot)
    if bot.learns:
        Series(SimulatedGame(scenario), TabularAgent(policy, learning=True), seed).run(fights)
    greedy = Series(SimulatedGame(scenario), TabularAgent(policy, learning=False), seed, fights_done=fights)
    return greedy.run(STUDY_FIGHTS).reshape(DUEL_ROUNDS, len(MOBS))


def _in_duels(bot: Bot, against_spiders: Bot, seed: int) -> Results:
    others = tuple(mob for mob in MOBS if mob not in scripts.SPIDERS)
    rounds, parts = _REPEATS * DUEL_ROUNDS, []
    for fighter, mobs in ((bot, others), (against_spiders, scripts.SPIDERS)):
        scenario = scripts.at_tick_length(_scenario("duel", mobs), scripts.DUEL_MS_PER_TICK)
        series = Series(
            SimulatedGame(scenario), TabularAgent(Policy.untrained(fighter), learning=False), seed
        )
        parts.append(series.run(rounds * len(mobs)).reshape(rounds, len(mobs)))
    return np.hstack(parts)[:, [(*others, *scripts.SPIDERS).index(mob) for mob in MOBS]]
