import re
import time
import tomllib

from gladiator_engine.bots.builtin import built_in_bots
from gladiator_engine.errors import unknown
from gladiator_engine.missions.files import TRIALS, built_in_missions, find_mission
from gladiator_engine.runs.folders import RUNS, list_runs
from gladiator_engine.runs.shipped import shipped_policies
from gladiator_tui.terminal import show, table, tell


def listing(name: str | None = None, /) -> None:
    """List the built-in bots, missions and mobs, and the runs under runs/.

    Args:
        name: A built-in bot or mission, whose files are printed for you to copy and edit. A mission has two,
            such as arena.xml and arena.toml.
    """
    if name is not None:
        return _print_files(name)
    from gladiator_engine.game.species import SUMMONABLE
    from gladiator_engine.live.differences import differences

    bots = [(bot, _about_bot(bot)) for bot in built_in_bots()]
    missions = [
        (mission, _about_mission(mission)) for mission in built_in_missions() if mission not in TRIALS
    ]
    trials = [(trial, _about_mission(trial)) for trial in TRIALS]
    mobs = [SUMMONABLE[start : start + 6] for start in range(0, len(SUMMONABLE), 6)]
    show(f"Bots\n{table(bots, 2, '  ')}\n\nMissions\n{table(missions, 2, '  ')}\n")
    show(f"Trials\n{table(trials, 2, '  ')}\n\nMobs")
    show(",\n".join("  " + ", ".join(line) for line in mobs))
    found = list_runs()
    own = differences(run.folder for run in found)
    runs = [
        (
            str(run.folder),
            run.bot,
            run.mission,
            run.rules,
            own.get(run.folder, ""),
            _when(run.saved),
            f"{run.fights:,}",
        )
        for run in found
    ]
    header = ("folder", "bot", "mission", "rules", "differs in", "saved", "fights")
    return show("\nRuns\n" + (table([header, *runs], 6, "  ") if runs else f"  None under {RUNS}/ yet."))


def _about_bot(name: str) -> str:
    description = tomllib.loads(built_in_bots()[name].read_text("utf-8")).get("description", "")
    return f"{description}{' (ships trained)' if shipped_policies(name) else ''}"


def _about_mission(name: str) -> str:
    summary = re.search(r"<Summary>(.*?)</Summary>", find_mission(name).xml, re.DOTALL)
    return " ".join(summary[1].split()) if summary else ""


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _print_files(wanted: str) -> None:
    name, _, kind = wanted.strip().casefold().partition(".")
    if name in built_in_bots() and kind in ("", "toml"):
        print(built_in_bots()[name].read_text("utf-8"), end="")
    elif name in built_in_missions() and kind in ("", "xml", "toml"):
        files = find_mission(name)
        print(files.opponents if kind == "toml" else files.xml, end="")
        if not kind:  # in a comment, so that what is printed is still a mission
            opponents = re.sub(r"-(?=-)", "- ", files.opponents or "")
            print(
                f"\n<!-- The opponents, for a .toml file of the same name beside this one:\n\n{opponents}-->"
            )
            tell(f"A mission is two files. `gladiator list {name}.xml` and `{name}.toml` print one each.")
    else:
        raise unknown("bot or mission", wanted, [*built_in_bots(), *built_in_missions()])
