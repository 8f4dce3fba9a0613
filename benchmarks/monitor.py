"""The monitor, on a pseudo-terminal of 120×40. A figure for all tabs is that of the worst one."""

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.measuring import Figure, gladiator
from benchmarks.terminal import Terminal
from gladiator_engine.missions.files import find_mission
from gladiator_engine.runs.plans import plan_training
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Options

TABS = "12345"
LONG_RUN = 10_000_000
CROWD = ("--mission", "duel", "--mob", "zombie+skeleton+spider+blaze", "--count", 8)
FIGHTING = "(greedy|explored) ─"


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from starting(folder)
        yield from flat_out(folder, "general in duel", (), 160_000)
        yield from flat_out(folder, "32 mobs", CROWD, 1000)
        yield from on_every_tab(folder, "a new run", ("--seed", 1))
        yield from on_every_tab(folder, "32 mobs", ("--seed", 1, *CROWD))
        yield from on_every_tab(folder, "ten million fights", ("--resume", long_run(folder)))
        yield from first_person(folder)
        yield from memory(folder)


def starting(folder: Path) -> Iterator[Figure]:
    for launch, limit in (("first", 30), ("later", 2)):
        with Terminal(folder=folder, GLADIATOR_CACHE=str(folder / "cache")) as terminal:
            terminal.wait_for("arena")
            yield Figure(f"first frame, {launch} launch", _since(terminal.started), "s", at_most=1)
            terminal.wait_for(FIGHTING)
            yield Figure(f"first fight, {launch} launch", _since(terminal.started), "s", at_most=limit)


def flat_out(
    folder: Path, name: str, options: tuple[object, ...], fights: int, at_least: float = 85
) -> Iterator[Figure]:
    """The same fights with and without the screen, each timed from its first fight to its last save."""
    train, headless, shown = ("train", "--seed", 1, "--fights", fights, *options), [], {}
    for tab in TABS:
        with tempfile.TemporaryDirectory(dir=folder) as out:
            headless.append(json.loads(gladiator(*train, "--json", "--out", out)[0])["seconds"])
        with Terminal(*train, "--speed", "max", "--paused", folder=folder) as terminal:
            terminal.wait_for("PAUSED")
            terminal.press(tab)
            terminal.read_for(0.2)
            terminal.press(" ")
            began = time.perf_counter()
            while b"DONE" not in terminal.output:
                del terminal.output[:-4]
                terminal.read_for(0.01)
            shown[tab] = _since(began)
    shares = {tab: 100 * statistics.median(headless) / seconds for tab, seconds in shown.items()}
    yield Figure(f"flat out, {name}", min(shares.values()), "% of headless", at_least, note=_by_tab(shares))


def on_every_tab(folder: Path, name: str, options: tuple[object, ...]) -> Iterator[Figure]:
    busy, idle, answers = {}, {}, {}
    with Terminal("train", *options, folder=folder) as terminal:
        terminal.wait_for(FIGHTING)
        yield Figure(f"first fight, {name}", _since(terminal.started), "s", at_most=2)
        for tab in TABS:
            terminal.press(tab)
            busy[tab] = _cpu_share(terminal, 2)
        terminal.press(" ")
        for tab in TABS:
            terminal.press(tab)
            idle[tab] = _cpu_share(terminal, 1)
        terminal.press(" ]]]]]")
        for tab in TABS:
            terminal.press(tab)
            answers[tab] = statistics.median(answer_times(terminal))
        megabytes = _megabytes(terminal)
    yield Figure(f"real time, {name}", max(busy.values()), "% of a core", at_most=15, note=_by_tab(busy))
    yield Figure(f"paused, {name}", max(idle.values()), "% of a core", at_most=2, note=_by_tab(idle))
    yield Figure(
        f"key answered flat out, {name}", max(answers.values()), "ms", at_most=50, note=_by_tab(answers)
    )
    yield Figure(f"memory, {name}", megabytes, "MB", at_most=400)


def first_person(folder: Path) -> Iterator[Figure]:
    with Terminal("train", "--seed", 1, folder=folder) as terminal:
        terminal.wait_for(FIGHTING)
        for view in ("first person", "from behind"):
            terminal.press("v")
            terminal.wait_for(f"{view} ─")
            yield Figure(f"real time, {view}", _cpu_share(terminal, 8), "% of a core", at_most=30)


def memory(folder: Path) -> Iterator[Figure]:
    """Ten million fights are really played, but each is cut off after one tick."""
    xml = find_mission("duel").xml
    assert 'timeLimitMs="25000"' in xml
    (folder / "brief.xml").write_text(xml.replace('timeLimitMs="25000"', 'timeLimitMs="50"'))
    sizes = []
    with Terminal(
        "train", "--mission", "brief.xml", "--mob", "all", "--speed", "max", folder=folder
    ) as terminal:
        for fights in (LONG_RUN // 4, LONG_RUN):
            while int(terminal.wait_for(r"fight ([\d,]+) ·")[1].replace(",", "")) < fights:
                terminal.output.clear()
            sizes.append(_megabytes(terminal))
    note = f"{sizes[0]:.0f} MB after a quarter of them"
    yield Figure("memory after playing ten million fights", sizes[1], "MB", at_most=400, note=note)


def long_run(folder: Path) -> Path:
    """Playing so many whole fights takes minutes, so its log holds the same few thousand again and again."""
    with Run.create(plan_training("general", Options(seed=1)), folder / "long") as run:
        results = max((run.advance(fights=4080) for _ in range(3)), key=len)
        assert run.log
        while (done := run.log.fights) < LONG_RUN:
            results = results.copy()
            results["fight"] += done + 1 - results["fight"][0]
            run.log.add(results)
        run.series.match.fights_done = run.log.fights
    return folder / "long"


def _cpu_share(terminal: Terminal, seconds: float) -> float:
    terminal.read_for(0.3)
    process = psutil.Process(terminal.process.pid)
    process.cpu_percent()
    terminal.read_for(seconds)
    return float(process.cpu_percent())


def answer_times(terminal: Terminal) -> Iterator[float]:
    """From a key that the worker must act on, to its effect on the screen."""
    for key, epsilon in [("+", "0.25"), ("-", "0.20")] * 3:
        terminal.read_for(0.11)
        began = time.perf_counter()
        terminal.press(key)
        terminal.wait_for(f"ε {epsilon}")
        yield 1000 * _since(began)


def _megabytes(terminal: Terminal) -> float:
    return float(psutil.Process(terminal.process.pid).memory_info().rss) / 1e6


def _by_tab(figures: dict[str, float]) -> str:
    return "tabs: " + ", ".join(f"{figure:.0f}" for figure in figures.values())


def _since(began: float) -> float:
    return time.perf_counter() - began
