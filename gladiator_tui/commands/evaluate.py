from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import (
    NO_FIGHT_OPTIONS,
    SIMULATOR,
    FightOptions,
    Fights,
    Json,
    MalmoOptions,
    StartFrom,
    headless_speed,
)


def evaluate(
    policy: str,
    /,
    *,
    fights: Fights = None,
    out: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    start_from: StartFrom = None,
    json: Json = False,
    speed: Annotated[str | None, Parameter(metavar="N|max")] = None,
    headless: Annotated[bool, Parameter(show=False)] = True,
    options: FightOptions = NO_FIGHT_OPTIONS,
    minecraft: MalmoOptions = SIMULATOR,
) -> int:
    """Play greedy fights without learning or screen, and print the means with their 95% intervals.

    Args:
        policy: A run, a policy file, an agent's .py file, or a bot that needs no training or ships trained.
        fights: How many, all mobs together. Default: 100 for each mob.
        out: Save the fights as a run in this new or empty folder, for report and export.
        start_from: For a .py file, play what it learned there.
        speed: With --malmo, a multiple of real time (default 1).
    """
    from gladiator_engine.runs.games import options_in
    from gladiator_engine.runs.plans import evaluation_fights, plan_evaluation
    from gladiator_engine.runs.run import Run
    from gladiator_tui.headless import play_headless

    options.load_plugins()
    game = minecraft.game()
    pace, plan = (
        headless_speed(speed, game),
        plan_evaluation(policy, options_in(game, options), start_from),
    )
    with Run.create(plan, user_path(out), game=game) if out else Run(plan, game=game) as run:
        fights = fights or evaluation_fights(run.series.scenario)
        return play_headless(run, fights, speed=pace, as_json=json)
