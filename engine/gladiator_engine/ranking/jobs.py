"""One entry in one mission, from one seed. A job carries all that it needs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.results import Results
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import UNLIMITED, Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.plugins.loading import Plugin, loaded_plugins, run_plugin
from gladiator_engine.ranking.entries import Entry
from gladiator_engine.ranking.terms import Terms
from gladiator_engine.runs.carrying import with_code, without_exploring
from gladiator_engine.runs.games import agent_for
from gladiator_engine.sweeps.scores import SCORES

WATCHED_TICKS = 1000


class Timer(Protocol):
    """Ends a process whose entry hangs."""

    def restart(self) -> None: ...

    def stop(self) -> None: ...


@dataclass(frozen=True)
class Limits:
    """On an entry that runs code."""

    seconds: float = 30.0  # to start, and then for each WATCHED_TICKS
    gigabytes: float = 4.0


@dataclass(frozen=True)
class Job:
    entry: Entry  # with only this mission's policy
    terms: Terms
    mission: int
    index: int  # among the seeds
    limits: Limits
    plugins: tuple[Plugin, ...] = field(default_factory=loaded_plugins)


@dataclass(frozen=True)
class Played:
    scores: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # of each fight
    replaced: tuple[str, ...] = ()  # the entry's settings that gave way to the ranking's
    untrained: bool = False  # it could learn, and has not
    error: str | None = None


def failure(reason: str) -> Played:
    return Played(error=reason)


def play_job(job: Job, timer: Timer | None = None) -> Played:
    """Whatever goes wrong costs only this job."""
    try:
        return _play(job, timer)
    except GladiatorError as error:
        return failure(str(error))
    except Exception as error:
        return failure(repr(error))


def _play(job: Job, timer: Timer | None) -> Played:
    for plugin in job.plugins:
        run_plugin(plugin)
    terms, own = job.terms, _policy_of(job.entry)
    scenario, policy = terms.setups[job.mission].scenario(), replace(own, bot=terms.applied_to(own.bot))

    if timer and own.bot.agent:
        timer.stop()
        _compile_for(own.bot.agent.observation, scenario)
        timer.restart()

    def series_of(policy: Policy, learning: bool) -> Series:
        seed = terms.seed_for("training" if learning else "scoring", job.mission, job.index)
        return Series(SimulatedGame(scenario), agent_for(policy, learning, seed), seed)

    if terms.budget and policy.bot.learns:
        training = series_of(Policy.untrained(policy.bot, policy.code), True)
        _advance(training, timer, ticks=terms.budget)
        policy = replace(training.agent.policy, bot=training.agent.bot)
        if not np.isfinite(policy.cells["value"]).all():
            raise GladiatorError("The Q-values overflowed.")
    greedy, score = (
        series_of(replace(policy, bot=without_exploring(policy.bot)), False),
        terms.scores[job.mission],
    )
    scores = []
    _advance(
        greedy, timer, fights=terms.fights, keep=lambda rows: scores.append(SCORES[score].of(rows, scenario))
    )
    untrained = own.bot.learns and not (terms.budget or job.entry.policies)
    return Played(np.concatenate(scores, dtype=np.float64), terms.replaced_in(own.bot), untrained)


def _policy_of(entry: Entry) -> Policy:
    if not entry.agent:
        return entry.policies[0]
    named = entry.agent.policy()
    return with_code(entry.policies[0], named, entry.learned) if entry.learned else named


def _compile_for(observation: str, scenario: Scenario) -> None:
    """On a first launch this takes a while, which is not the entry's fault."""
    if observation == "full":
        from gladiator_engine.environments.full import write_full_of_one

        write_full_of_one.prepare()
    elif observation == "pixels":
        from gladiator_engine.environments.pixels import Pixels

        game = SimulatedGame(scenario)
        Pixels((1, 1)).camera(scenario.stage).pictures(game.simulations)


def _advance(
    series: Series,
    timer: Timer | None,
    *,
    ticks: int = UNLIMITED,
    fights: int = UNLIMITED,
    keep: Callable[[Results], None] = lambda rows: None,
) -> None:
    """To the first of the limits, even if that is in the middle of a fight."""
    ended = spent = reported = 0
    while spent < ticks and series.fights_done < fights:
        most = min(ticks - spent, WATCHED_TICKS if timer else UNLIMITED)
        if len(rows := series.advance(ticks=most, fights=fights - series.fights_done)):
            ended += int(rows["ticks"].sum())
            keep(rows)
        spent = ended + (int(series.game.seen.tick) if series.in_fight else 0)
        if timer and spent - reported >= WATCHED_TICKS:
            timer.restart()
            reported = spent
