"""The series that carries out a plan: in the simulator, or in Minecraft."""

from typing import TYPE_CHECKING, Any

from engine.fights.series import Series
from engine.fights.simulated import SimulatedSeries
from engine.runs.headers import Progress
from engine.runs.plans import Plan

if TYPE_CHECKING:
    from engine.malmo.addresses import MalmoSettings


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
