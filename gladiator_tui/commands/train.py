from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import (
    NO_FIGHT_OPTIONS,
    SIMULATOR,
    FightOptions,
    Fights,
    MalmoOptions,
    Paused,
    Speed,
    StartFrom,
    headless_speed,
    need_terminal,
    speed_of,
)


def train(
    *,
    bot: Annotated[str | None, Parameter(metavar="NAME|FILE")] = None,
    fights: Fights = None,
    out: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    resume: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    start_from: StartFrom = None,
    speed: Speed = None,
    paused: Paused = False,
    headless: Annotated[bool, Parameter(show_default=False)] = False,
    json: Annotated[bool, Parameter(show_default=False)] = False,
    options: FightOptions = NO_FIGHT_OPTIONS,
    minecraft: MalmoOptions = SIMULATOR,
) -> int:
    """Train a bot. The run saves itself as it goes, and when it is stopped.

    Args:
        bot: A built-in bot, a bot file, or an agent's .py file. Default: general, or that of --from.
        fights: How many this command plays, all mobs together. Default: until stopped.
        out: The run's folder, new or empty. Default: a new one under runs/.
        resume: Go on with the run in this folder.
        start_from: Start a new run from what was learned there.
        headless: No screen: a progress bar, and then a summary.
        json: No screen, and the summary as one JSON object.
    """
    from gladiator_engine.live.worker import Worker
    from gladiator_engine.runs.games import options_in
    from gladiator_engine.runs.plans import plan_training
    from gladiator_engine.runs.run import Run
    from gladiator_tui.headless import play_headless, tell_notes

    options.load_plugins()
    shown, game = not (headless or json), minecraft.game()
    pace = speed_of(speed) if shown else headless_speed(speed, game)
    if resume and out and out.resolve() != resume.resolve():
        raise GladiatorError("--resume goes on in the run's own folder. Leave out --out.")
    if resume and start_from:
        raise GladiatorError("--resume goes on from the run's own policy. Leave out --from.")
    if paused and not shown:
        raise GladiatorError("--paused needs the monitor. Leave it out, or leave out --headless and --json.")
    wanted = options_in(game, options)
    plan = None if resume else plan_training(bot, wanted, start_from)
    if shown:
        if plan:
            plan.setup.scenario()  # a mistake in the options is better news than the lack of a terminal
        need_terminal("To train without one, use --headless.")
    if plan:
        run = Run.create(plan, out and user_path(out), explain=shown, game=game)
    else:
        assert resume
        run = Run.resume(user_path(resume), wanted, bot=bot, explain=shown, game=game)
    with run:
        if not shown:
            return play_headless(run, fights, speed=pace, as_json=json)
        from gladiator_tui.monitor.launch import open_monitor

        tell_notes(run, pace)
        open_monitor(Worker(run, fights, pace, paused, shown=True))
    return 0
