from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.errors import GladiatorError
from gladiator_tui.commands.options import NO_FIGHT_OPTIONS, FightOptions, need_terminal, speed_of
from gladiator_tui.terminal import tell


def play(
    *,
    aim: Annotated[bool, Parameter(negative="--no-aim", show_default=False)] = True,
    speed: Annotated[str | None, Parameter(metavar="N")] = None,
    options: FightOptions = NO_FIGHT_OPTIONS,
) -> None:
    """Fight mobs, or any policy, from the keyboard. Press ? there for the keys.

    Args:
        aim: Face the opponent automatically, which is the default. Without it, the arrow keys turn.
        speed: A multiple of real time, from 0.25 to 4. Default: 1.
    """
    from gladiator_engine.live.playing import FASTEST, SLOWEST, PlayWorker, plan_playing
    from gladiator_tui.monitor.launch import show_app
    from gladiator_tui.playing.app import PlayApp
    from gladiator_tui.playing.panels import score_text

    if not SLOWEST <= (pace := speed_of(speed)) <= FASTEST:
        raise GladiatorError(f"In play, --speed goes from {SLOWEST:g} to {FASTEST:g}.")
    options.load_plugins()
    worker = PlayWorker(plan_playing(options), aim, pace)
    need_terminal("Run this in one.")
    show_app(PlayApp(worker))
    if worker.snapshot.score:
        tell(f"You {score_text(worker.snapshot)} (seed {worker.plan.seed}).")
