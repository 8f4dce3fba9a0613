"""The series that carries out a plan: in the simulator, or in Minecraft."""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.runs.carrying import need_no_network
from gladiator_engine.runs.headers import Progress
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.rivals import SELF, Rival
from gladiator_engine.runs.setup import Options

if TYPE_CHECKING:
    from gladiator_engine.malmo.addresses import MalmoSettings


def options_in(game: "MalmoSettings | None", options: Options) -> Options:
    """With the rules that the game plays, if there is one."""
    if not game:
        return options
    from gladiator_engine.malmo.client.version import rules_of

    if options.jitter:
        raise GladiatorError("--jitter is for the simulator: Minecraft has its own. Leave it out.")
    if options.rules not in (None, rules := rules_of(game)):
        raise GladiatorError(
            f"The game at {game.address} plays {rules} rules, not {options.rules}. Leave out --rules."
        )
    return replace(options, rules=rules)


def agent_for(policy: Policy, learning: bool, seed: int, *, shown: bool = False) -> BaseAgent:
    if learning or not policy.network:
        need_no_network(policy.bot)
    else:
        from gladiator_engine.networks.playing import NetworkAgent

        return NetworkAgent(policy)
    if not policy.bot.agent:
        return TabularAgent(policy, learning=learning)
    from gladiator_engine.python_agents.playing import Output, PythonAgent

    return PythonAgent(policy, learning=learning, seed=seed, output=Output() if shown else None)


def rivals_by_role(plan: Plan) -> list[Rival]:
    """One for each of the other agents."""
    rivals, count = list(plan.rivals or [Rival(SELF)]), len(plan.setup.scenario().stage.others)
    return (rivals * count)[:count]


def series_for(
    plan: Plan, game: "MalmoSettings | None" = None, explain: bool = False, progress: Progress | None = None
) -> Series:
    scenario, agent = plan.setup.scenario(), agent_for(plan.policy, plan.learning, plan.seed, shown=explain)
    shown, explain = explain, explain or bool(plan.policy.bot.agent)  # for its latest replay
    place: Game
    if game:
        from gladiator_engine.malmo.game import MalmoGame
        from gladiator_engine.malmo.multiplayer import MultiplayerMalmoGame

        place = (MultiplayerMalmoGame if scenario.stage.others else MalmoGame)(
            scenario, game, plan.setup.mission
        )
    else:
        place = SimulatedGame(scenario)
    others = [
        agent_for(_own_copy(rival.saved.policy), False, plan.seed + role, shown=shown)
        if rival.saved
        else agent.frozen()
        for role, rival in enumerate(rivals_by_role(plan), 1)
    ]
    done, keys = 0, tuple[str, ...]()
    if progress:
        agent.epsilon, done, keys = progress.epsilon, progress.fights, progress.mob_keys
    return Series(place, agent, plan.seed, others=others, explain=explain, fights_done=done, mob_keys=keys)


def _own_copy(policy: Policy) -> Policy:
    """An agent in Python keeps things between steps, so no two players may share one."""
    return replace(policy.copy(), code=copy.deepcopy(policy.code)) if policy.code else policy
