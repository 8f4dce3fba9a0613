"""Two entries' fights against each other, in a round robin."""

from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.errors import PluginFault
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.plugins.loading import run_plugin
from gladiator_engine.plugins.registry import needs_of
from gladiator_engine.ranking.hosting import hosted_agent
from gladiator_engine.ranking.isolation import play_apart
from gladiator_engine.ranking.jobs import Job, Played, failure, play_job
from gladiator_engine.runs.games import agent_for
from gladiator_engine.sweeps.pools import Work


@dataclass(frozen=True)
class Pairing:
    sides: tuple[Job, Job]  # each entry with the policy that its own job made ready


def attempt(job: Job | Pairing) -> Played:
    if isinstance(job, Pairing):
        return _play_pairing(job)
    return play_apart(job) if job.entry.agent or job.plugins else play_job(job)


WORK = Work(attempt, failure)


def _play_pairing(pairing: Pairing) -> Played:
    """The scores are the first entry's: [its role, fight]. Each fight is played from both sides."""
    sides, agents = pairing.sides, list[BaseAgent]()
    terms, seed = sides[0].terms, sides[0].terms.seed_for("scoring", 0, sides[0].index)
    scores = np.zeros((2, terms.fights // 2))
    try:
        for plugin in sides[0].plugins:
            run_plugin(plugin)
        for role, row in enumerate(scores):
            with ExitStack() as stack:
                agents = [
                    stack.enter_context(hosted_agent(side, seed + (place != role)))
                    if side.entry.agent
                    else agent_for(side.entry.policies[0], False, seed)
                    for place, side in enumerate(sides)
                ]
                game = SimulatedGame(terms.setups[0].scenario())
                series = Series(game, agents[role], seed, others=[agents[1 - role]])
                ours, theirs = (series, *series.others)[:: -1 if role else 1]
                for fight in range(len(row)):
                    series.run(1)
                    won, lost = (int(one.fighter.memory.outcome == WIN) for one in (ours, theirs))
                    row[fight] = (1 + won - lost) / 2
    except PluginFault as error:
        users = tuple(side.entry.name for side in sides if needs_of(side.entry.policies[0].bot))
        return Played(error=str(error), blamed=users)
    except Exception as error:
        blamed = tuple(side.entry.name for side, one in zip(sides, agents, strict=False) if one.failed)
        return Played(error=str(error) or repr(error), blamed=blamed)
    return Played(scores)
