"""The series that carries out a plan: in the simulator, or in Minecraft."""

from dataclasses import replace
from typing import TYPE_CHECKING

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


def series_for(plan: Plan, game: "MalmoSettings | None", explain: bool, progress: Progress | None) -> Series:
    scenario, agent = plan.setup.scenario(), TabularAgent(plan.policy, learning=plan.learning)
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
