from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import NO_FIGHT_OPTIONS, FightOptions, StartFrom


def record(
    policy: str,
    /,
    *,
    out: Annotated[Path, Parameter(metavar="FILE.gif")],
    view: Annotated[str, Parameter(metavar="first|behind|above")] = "first",
    values: Annotated[bool, Parameter(show_default=False)] = False,
    width: Annotated[int, Parameter(metavar="N")] = 640,
    height: Annotated[int, Parameter(metavar="N")] = 360,
    seconds: Annotated[float, Parameter(metavar="N")] = 30,
    start_from: StartFrom = None,
    options: FightOptions = NO_FIGHT_OPTIONS,
) -> None:
    """Save one fight as an animation, at real time.

    Args:
        policy: A replay file, or anything that eval takes: a run, a policy file, an agent or a trained bot.
        out: The file to write. One that is already there is replaced.
        view: From the player's eye, over its shoulder, or from above.
        values: Add the Q-values, or a network's preferences, on the right.
        width: In pixels, without the Q-values.
        height: In pixels.
        seconds: Stop after this long, if the fight has not ended.
        start_from: For a .py file, play what it learned there.
    """
    from gladiator_engine.game.rules import TICKS_PER_SECOND
    from gladiator_engine.live.replay_files import is_replay, load_replay
    from gladiator_engine.missions.mission import read_mission
    from gladiator_engine.pictures.animations import Format, gif_of, gif_path, next_fight
    from gladiator_engine.pictures.frames import prepare
    from gladiator_engine.runs.plans import plan_evaluation
    from gladiator_engine.runs.run import Run
    from gladiator_engine.runs.storage import reading, write_atomically
    from gladiator_tui.headless import tell_notes
    from gladiator_tui.progress import ProgressBar

    source, path, form = user_path(policy), gif_path(out), Format(view, width, height, seconds, values)
    if is_replay(source) and (options != NO_FIGHT_OPTIONS or start_from is not None):
        raise GladiatorError("A replay shows a fight as it was, so it takes no options for the fight.")
    options.load_plugins()
    with write_atomically(path) as file, ProgressBar() as bar:
        if is_replay(source):
            replay, setup = load_replay(source)
            with reading(source):
                stage = read_mission(setup.mission.xml, setup.mission.name).stage
            frames = form.cut(replay.frames[index] for index in range(len(replay.frames)))
            bot, seed = replay.bot, ""
        else:
            with Run(plan_evaluation(policy, options, start_from), explain=True) as run:
                tell_notes(run, 1.0)
                run.series.prepare(bar.compiling)
                stage, frames = run.series.scenario.stage, form.cut(next_fight(run))
            bot, seed = run.plan.policy.bot, f", seed {run.plan.seed}"
        prepare(lambda share: bar.update("Compiling the renderer (first use only)", share, 1.0))
        gif = gif_of(stage, frames, bot, form, lambda done: bar.update("Drawing", done, len(frames)))
        file.write(gif)
    ending = frames[-1].outcome or "cut off by --seconds"
    print(f"Saved {path} ({len(gif) / 1e6:.1f} MB): {len(frames) / TICKS_PER_SECOND:g} s, {ending}{seed}.")
