from pathlib import Path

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
    need_terminal,
    speed_of,
)

_REMEDY = "To score a policy without one, use `gladiator eval`, which is headless."


def watch(
    policy: str,
    /,
    *,
    fights: Fights = None,
    start_from: StartFrom = None,
    speed: Speed = None,
    paused: Paused = False,
    options: FightOptions = NO_FIGHT_OPTIONS,
    minecraft: MalmoOptions = SIMULATOR,
) -> None:
    """Show a policy fighting, without learning. A run that another process is training is followed.

    Args:
        policy: A run, a policy, replay or agent's .py file, or a bot that needs no training or ships trained.
        fights: How many to show. Default: until stopped.
        start_from: For a .py file, play what it learned there.
    """
    from gladiator_engine.live.following import Follower
    from gladiator_engine.live.replay_files import ReplayWorker, is_replay
    from gladiator_engine.live.worker import Worker
    from gladiator_engine.runs.folders import holds_run, is_training
    from gladiator_engine.runs.games import options_in
    from gladiator_engine.runs.plans import plan_evaluation
    from gladiator_engine.runs.run import Run
    from gladiator_tui.headless import tell_notes
    from gladiator_tui.monitor.launch import open_monitor

    options.load_plugins()
    path, pace = user_path(policy), speed_of(speed)
    usual = (options, minecraft) == (NO_FIGHT_OPTIONS, SIMULATOR)
    as_it_is = fights is None and not start_from and usual
    if is_replay(path):
        if not as_it_is or options.plugin:
            raise GladiatorError("A replay shows a fight as it was, so it takes only --speed and --paused.")
        need_terminal("Run this in one.")
        open_monitor(ReplayWorker(path, pace, paused))
    elif as_it_is and (is_training(path) or (holds_run(path) and _lacks_code(path))):
        need_terminal(_REMEDY)
        open_monitor(Follower(path, pace, paused))
    else:
        game = minecraft.game()
        with Run(
            plan_evaluation(policy, options_in(game, options), start_from),
            explain=True,
            game=game,
        ) as run:
            need_terminal(_REMEDY)
            tell_notes(run, pace)
            open_monitor(Worker(run, fights, pace, paused, shown=True))


def _lacks_code(run: Path) -> bool:
    from gladiator_engine.plugins.registry import missing_plugins
    from gladiator_engine.runs.policies import load_policy

    bot = load_policy(run).policy.bot
    return bool(bot.agent or missing_plugins(bot))
