"""The series that carries out a plan: in the simulator, or in Minecraft."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from engine.errors import GladiatorError
from engine.fights.series import Series
from engine.fights.simulated import SimulatedSeries
from engine.runs.headers import Progress
from engine.runs.options import Options
from engine.runs.plans import Plan

if TYPE_CHECKING:
    from engine.malmo.addresses import MalmoSettings


def options_in(game: "MalmoSettings | None", options: Options) -> Options:
    """With the rules that the game plays, if there is one."""
    if not game:
        return options
    from engine.malmo.client.version import rules_of

    if options.jitter:
        raise GladiatorError("--jitter is for the simulator: Minecraft has its own. Leave it out.")
    if options.rules not in (None, rules := rules_of(game)):
        raise GladiatorError(
            f"The game at {game.address} plays {rules} rules, not {options.rules}. Leave out --rules."
        )
    return replace(options, rules=rules)


def series_for(plan: Plan, game: "MalmoSettings | None", explain: bool, progress: Progress | None) -> Series:
    arguments = (plan.setup.scenario(), plan.policy, plan.seed)
    options: dict[str, Any] = {"learning": plan.learning, "explain": explain}
    if progress:
        options |= {"fights_done": progress.fights, "mob_keys": progress.mob_keys}
    if game:
        from engine.malmo.series import MalmoSeries

        series: Series = MalmoSeries(*arguments, game=game, mission=plan.setup.mission, **options)
    else:
        series = SimulatedSeries(*arguments, **options)
    if progress:
        series.epsilon = progress.epsilon
    return series
