"""The series that carries out a plan: in the simulator, or in Minecraft."""

from dataclasses import replace
from typing import TYPE_CHECKING

from gladiator_engine.agents.base import BaseAgent
from gladiator_engine.agents.policy import Policy
from gladiator_engine.agents.tabular import TabularAgent
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.series import Series
from gladiator_engine.fights.simulation import SimulatedGame
from gladiator_engine.runs.headers import Progress
from gladiator_engine.runs.plans import Plan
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
    if not policy.bot.agent:
        return TabularAgent(policy, learning=learning)
    from gladiator_engine.python_agents.playing import Output, PythonAgent

    return PythonAgent(policy, learning=learning, seed=seed, output=Output() if shown else None)


def series_for(plan: Plan, game: "MalmoSettings | None", explain: bool, progress: Progress | None) -> Series:
    scenario, agent = plan.setup.scenario(), agent_for(plan.policy, plan.learning, plan.seed, shown=explain)
    explain |= bool(plan.policy.bot.agent)  # for its latest replay
    place: Game
    if game:
        from gladiator_engine.malmo.game import MalmoGame

        place = MalmoGame(scenario, game, plan.setup.mission)
    else:
        place = SimulatedGame(scenario)
    if not progress:
        return Series(place, agent, plan.seed, explain=explain)
    agent.epsilon = progress.epsilon
    return Series(
        place, agent, plan.seed, explain=explain, fights_done=progress.fights, mob_keys=progress.mob_keys
    )
