"""One entry in one mission, from one seed. A job carries all that it needs."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.files import load_bot
from gladiator_engine.compiled.cache import Progress
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.drawing import draw_layout
from gladiator_engine.fights.multiplayer import play_roles
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame, play
from gladiator_engine.missions.opponents import read_opponents
from gladiator_engine.plugins.loading import Plugin, loaded_plugins
from gladiator_engine.python_agents.agent import defines
from gladiator_engine.ranking.entries import Entry
from gladiator_engine.ranking.playing import Timer, play_until
from gladiator_engine.ranking.terms import Terms
from gladiator_engine.runs.carrying import with_code, without_exploring
from gladiator_engine.runs.games import agent_for, series_for
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.rivals import rival_from
from gladiator_engine.sim.layouts import build_layout
from gladiator_engine.sweeps.scores import SCORES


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
    policy: Policy | None = None  # ready for a round robin, whose fights come later
    error: str | None = None
    blamed: tuple[str, ...] = ()  # by default, every entry in the job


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
    terms, own = job.terms, _policy_of(job.entry)
    setup, policy = terms.setups[job.mission], replace(own, bot=terms.applied_to(own.bot))
    scenario = setup.scenario()
    if terms.budget and policy.network:
        raise GladiatorError("A neural network comes trained, so it cannot be held to a --budget.")
    if timer:
        timer.stop()
        _compile_for(own.bot, scenario)
        timer.restart()
    if terms.budget and policy.bot.learns:
        policy = _trained(job, Policy.untrained(policy.bot, policy.code), timer)
    policy = replace(policy, bot=without_exploring(policy.bot))
    untrained = own.bot.learns and not (terms.budget or job.entry.policies)
    played = Played(replaced=terms.replaced_in(own.bot), untrained=untrained)
    seed = terms.seed_for("scoring", job.mission, job.index)
    other = Policy.untrained(load_bot(read_opponents(setup.mission).versus or "random"))
    others = [agent_for(other, False, seed) for _ in scenario.stage.others]
    greedy = Series(SimulatedGame(scenario), agent_for(policy, False, seed), seed, others=others)
    # Before a round robin, one fight shows the faults that could not be pinned on either side of a pair.
    batches = list(play_until(greedy, setup, timer, fights=1 if terms.round_robin else terms.fights))
    if terms.round_robin:
        return replace(played, policy=replace(policy, code=None))
    scores = [SCORES[terms.scores[job.mission]].of(rows, scenario) for rows in batches]
    return replace(played, scores=np.concatenate(scores, dtype=np.float64))


def _trained(job: Job, policy: Policy, timer: Timer | None) -> Policy:
    terms, setup = job.terms, job.terms.setups[job.mission]
    if terms.round_robin and policy.code and not defines(policy.code, "state"):
        raise GladiatorError("To train for a round robin, an agent needs state and restore.")
    seed = terms.seed_for("training", job.mission, job.index)
    rivals = (rival_from(setup, versus),) if (versus := read_opponents(setup.mission).versus) else ()
    series = series_for(Plan(policy, setup, seed, learning=True, rivals=rivals), None, False, None)
    for _ in play_until(series, setup, timer, ticks=terms.budget or 0, self_play=terms.round_robin):
        pass
    if not np.isfinite(policy.cells["value"]).all():
        raise GladiatorError("The Q-values overflowed.")
    series.agent.store()
    return series.agent.policy


def _policy_of(entry: Entry) -> Policy:
    if not entry.agent:
        return entry.policies[0]
    named = entry.agent.policy()
    return with_code(entry.policies[0], named, entry.learned) if entry.learned else named


def prepare_simulator(scenario: Scenario, progress: Progress = lambda share: None) -> None:
    (play_roles if scenario.stage.others else play).prepare(progress)
    for one in (draw_layout, build_layout) if scenario.variety else ():
        one.prepare(progress)


def _compile_for(bot: Bot, scenario: Scenario) -> None:
    """On a first launch this takes a while, which is not the entry's fault."""
    prepare_simulator(scenario)
    observation = bot.agent and bot.agent.observation
    if observation == "full":
        from gladiator_engine.environments.full import write_full_of_one

        write_full_of_one.prepare()
    elif observation == "pixels":
        from gladiator_engine.environments.pixels import Pixels

        game = SimulatedGame(scenario)
        Pixels((1, 1)).camera(scenario.stage).pictures(game.simulations)
