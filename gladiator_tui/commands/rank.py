import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter, validators

from gladiator_engine.errors import GladiatorError
from gladiator_engine.paths import user_path
from gladiator_tui.commands.options import FightOptions, Json, Settings
from gladiator_tui.terminal import show, show_json, tell

if TYPE_CHECKING:
    from gladiator_engine.ranking.ranking import Ranking


def _number(metavar: str, least: float, most: float) -> Parameter:
    return Parameter(metavar=metavar, validator=validators.Number(gte=least, lte=most))


@Parameter(name="*", group=Group("The fights", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class RankOptions(FightOptions):
    mission: Annotated[list[str] | None, Parameter(metavar="NAME|FILE[,...]")] = None  # type: ignore[assignment]
    """One or more, which count equally, or trials. The pit is a round robin. Default: duel."""
    rules: Annotated[str | None, Parameter(metavar="1.8|1.11.2")] = None
    """The version of the game. Default: 1.11.2."""
    settings: Settings = ()
    """Every entry's timing or aim, such as timing.ticks=2 or aim.predict=true. Repeatable."""
    versus: Annotated[tuple[str, ...], Parameter(parse=False)] = ()
    versus_from: Annotated[str | None, Parameter(parse=False)] = None


NO_OPTIONS = RankOptions()


def rank(
    *entries: Annotated[str, Parameter(name="ENTRY")],
    fights: Annotated[int | None, _number("N", 2, 10**6)] = None,
    score: Annotated[str | None, Parameter(metavar="NAME")] = None,
    allow: Annotated[list[str] | None, Parameter(metavar="timing,aim")] = None,
    budget: Annotated[int | None, _number("TICKS", 1, 10**15)] = None,
    seeds: Annotated[int | None, _number("N", 2, 1000)] = None,
    timeout: Annotated[float | None, _number("SECONDS", 1, 10**6)] = None,
    memory: Annotated[float | None, _number("GB", 0.5, 10**6)] = None,
    out: Annotated[Path | None, Parameter(metavar="DIR")] = None,
    jobs: Annotated[int | None, _number("N", 1, 1024)] = None,
    ray: Annotated[str | None, Parameter(metavar="ADDRESS")] = None,
    json: Json = False,
    options: RankOptions = NO_OPTIONS,
) -> int:
    """Score entries in the same fights, under the same rules, timing and aim, and rank them.

    Args:
        entries: Runs, policies, bots, agents' .py files, or folders of them.
            NAME.py plays the NAME.policy or the run NAME beside it.
            FILE.py=RUN pairs it with any other.
        fights: In each mission (default 300), or for each pair in a round robin (default 100).
        score: wins, kills, seconds, health or damage. Default: wins, or kills where mobs respawn.
        allow: Let each entry keep its own timing, aim or both.
        budget: First train each entry from nothing for this many game ticks, in each mission.
        seeds: How many times to train it. Default: 5.
        timeout: How long an agent may take to start, or to play 1,000 ticks. Default: 30.
        memory: How much an agent may ask for, on Linux. Default: 4.
        out: The folder for the CSV, the JSON and the page, new or empty. Default: a new one under runs/.
        jobs: How many cores to use. Default: all.
        ray: Play on this Ray cluster, as for sweep. `local` starts one.
    """
    from gladiator_engine.ranking.entries import read_entries
    from gladiator_engine.ranking.jobs import Limits
    from gladiator_engine.ranking.ranking import Ranking
    from gladiator_engine.ranking.summary import summary_of
    from gladiator_engine.ranking.terms import set_terms
    from gladiator_engine.runs.folders import claim_new, new_folder
    from gladiator_tui.headless import note_what_is_ignored
    from gladiator_tui.reports.ranking import PAGE, describe, describe_failures, write_files

    options.load_plugins()
    if jobs and ray not in (None, "local"):
        raise GladiatorError("A Ray cluster decides how many cores are used. Leave out --jobs.")
    if memory and sys.platform != "linux":
        raise GladiatorError("Memory can be limited only on Linux. Leave out --memory.")
    terms = set_terms(
        options.mission or (),
        replace(options, mission=None),
        allow=allow or (),
        score=score,
        fights=fights,
        budget=budget,
        seeds=seeds,
    )
    limits = Limits(timeout or Limits.seconds, memory or Limits.gigabytes)
    ranking = Ranking(read_entries(entries, terms), terms, limits)
    for setup in terms.setups:
        note_what_is_ignored(setup)
    with ExitStack() as stack:
        if out:  # now, so that no work is done for a folder that cannot take it
            stack.callback(claim_new(user_path(out), lambda folder: None).release)
        if code := _play(ranking, jobs, ray):
            tell("Stopped. Nothing was ranked.")
            return code
        summary, folder = summary_of(ranking), user_path(out) if out else None
        if not summary["ranking"]:
            raise GladiatorError(f"Too few entries are left to rank.\n{describe_failures(summary)}")
        if not json:  # first, in case the files cannot be written
            show(describe(summary))
        folder = folder or new_folder("ranking")
        summary["report"] = str(folder / PAGE)
        write_files(folder, summary)
    if json:
        show_json(summary)
    else:
        show(f"\nThe page, with CSV and JSON beside it: {summary['report']}")
    return 0


def _play(ranking: "Ranking", jobs: int | None, ray: str | None) -> int:
    """Returns the exit code of the signal that stopped it, or 0."""
    from gladiator_engine.ranking.jobs import prepare_simulator
    from gladiator_engine.ranking.pairings import WORK
    from gladiator_engine.sweeps.cluster import RayPool
    from gladiator_engine.sweeps.pools import LocalPool, usable_cores
    from gladiator_tui.progress import ProgressBar, stopping_on_signals

    cores = jobs or usable_cores()
    with (
        closing(LocalPool(cores, WORK) if ray is None else RayPool(ray, cores, WORK)) as pool,
        ProgressBar() as bar,
    ):
        if ray in (None, "local"):
            for setup in ranking.terms.setups:
                prepare_simulator(setup.scenario(), bar.compiling)
        with stopping_on_signals(ranking.stop) as codes:
            ranking.run(pool, lambda: bar.update("Ranking", ranking.jobs_done, ranking.jobs, "series"))
    return codes[0] if codes else 0
