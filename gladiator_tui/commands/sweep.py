from contextlib import closing
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import NO_FIGHT_OPTIONS, FightOptions, Fights, Json

Number = Annotated[int | None, Parameter(metavar="N")]


def sweep(
    *space: Annotated[str, Parameter(name="KEY=VALUES")],
    bot: Annotated[str | None, Parameter(metavar="NAME|FILE")] = None,
    trials: Number = None,
    seeds: Number = None,
    fights: Fights = None,
    eval_fights: Fights = None,
    score: Annotated[str | None, Parameter(metavar="NAME")] = None,
    out: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    resume: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    jobs: Annotated[Number, Parameter(validator=validators.Number(gte=1, lte=1024))] = None,
    ray: Annotated[str | None, Parameter(metavar="ADDRESS")] = None,
    json: Json = False,
    options: FightOptions = NO_FIGHT_OPTIONS,
) -> int:
    """Search a bot's settings. Each trial trains from several seeds, and is scored by greedy fights.

    Args:
        space: A setting with a list (n=1,4,10) or a range (gamma=0.8..0.99, alpha=0.01..0.5:log).
        bot: A built-in bot, a bot file, or an agent's .py file. Default: general.
        trials: Default: every combination, if there are at most 1,000, or else 50.
        seeds: For each trial. Default: 4.
        fights: Of training, for each seed. Default: 1,000.
        eval_fights: Greedy ones, for each seed. Default: 50 for each mob.
        score: kills, seconds, wins, health, damage or reward. Default: kills if mobs respawn, else seconds.
        out: The sweep's folder, new or empty. Default: a new one under runs/.
        resume: Go on with the sweep in this folder.
        jobs: How many cores to use. Default: all.
        ray: Run the trials on this Ray cluster. `local` starts one. For HOST:PORT, first join it with
            `ray start --address HOST:PORT`.
    """
    from gladiator_engine.python_agents.loading import AgentFile
    from gladiator_engine.runs.carrying import is_agent_file
    from gladiator_engine.sweeps.cluster import RayPool
    from gladiator_engine.sweeps.designing import check_agent, design_sweep
    from gladiator_engine.sweeps.pools import LocalPool, usable_cores
    from gladiator_engine.sweeps.sweep import Sweep
    from gladiator_tui.headless import note_what_is_ignored
    from gladiator_tui.sweeping import run_sweep

    options.load_plugins()
    if jobs and ray not in (None, "local"):
        raise GladiatorError("A Ray cluster decides how many cores are used. Leave out --jobs.")
    agent = AgentFile.read(bot) if bot and is_agent_file(bot) else None
    if resume:
        given = [
            option
            for option in (None if agent else bot, seeds, fights, eval_fights, score, out)
            if option is not None
        ]
        if space or given or options != NO_FIGHT_OPTIONS:
            raise GladiatorError(
                "A sweep keeps its design, so --resume takes only --trials, --jobs, --ray, --plugin "
                "and a .py --bot."
            )
        design = None
        check_agent(user_path(resume), agent)
    else:
        source = agent.policy() if agent else bot
        design, rivals = design_sweep(
            source,
            space,
            options,
            trials=trials,
            seeds=seeds,
            fights=fights,
            eval_fights=eval_fights,
            score=score,
        )
        note_what_is_ignored(design.setup)
    cores = jobs or usable_cores()
    with closing(LocalPool(cores) if ray is None else RayPool(ray, cores)) as pool:
        if design:
            search = Sweep.create(design, out and user_path(out), rivals)
        else:
            assert resume
            search = Sweep.resume(user_path(resume), trials)
        with search:
            search.agent = agent
            return run_sweep(search, pool, compile_here=ray in (None, "local"), as_json=json)
