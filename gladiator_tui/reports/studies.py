"""What `reproduce` found, as the sections of a page. The terminal gets the same without the charts."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from gladiator_engine.studies.experiments import LONG, LONG_FIGHTS, MOBS
from gladiator_engine.studies.findings import AsReported, AsRun, ByMob, Curves, Estimate
from gladiator_engine.studies.measured import ARENA_SEEDS
from gladiator_engine.studies.published import ARENA_BLOCK, ARENA_FIGHTS, DUEL_BOTS
from gladiator_engine.studies.reproduce import Reproduction
from gladiator_tui.reports.charts import PUBLISHED, Band, Chart, Dots, ErrorBars, Line, Mark, Subplot
from gladiator_tui.reports.page import PageTable, Section
from gladiator_tui.terminal import table

TITLE = "Two Malmo studies, run again"
_WIDTH = 79
_TITLES = {
    "kills": "Kills per fight",
    "decisions": "Actions per fight",
    "reward": "Reward per fight",
    "health": "Health after the fight",
    "seconds": "Time to kill, in seconds",
}
_BLOCK_ENDS = np.arange(ARENA_BLOCK, ARENA_FIGHTS + 1, ARENA_BLOCK)
_GAME = "Game is the same script in Minecraft's server logic, run without Forge or Malmo"
_GAME_COLOUR = 1


def sections_of(found: Reproduction) -> list[Section]:
    return [*_as_reported(found.as_reported, found.rules), *_as_run(found.as_run)]


def text_of(sections: Sequence[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"{section.heading}\n{'-' * len(section.heading)}")
        for block in section.blocks:
            if isinstance(block, PageTable):
                parts.append(table([block.header, *block.rows]))
            elif isinstance(block, str):
                parts.append(textwrap.fill(block, _WIDTH))
    return "\n\n".join(parts)


def _as_reported(found: AsReported, rules: str) -> Iterator[Section]:
    rows: list[tuple[str, ...]] = [
        (
            f"{one.bot} beats {one.rival}",
            f"{one.after_fights:,}",
            one.measure,
            f"{one.bot_mean:.1f} : {one.rival_mean:.1f}",
            f"{one.difference.low:+.1f} to {one.difference.high:+.1f}",
            one.beats,
        )
        for one in found.answers
    ]
    yield Section(
        "As reported: who beats whom",
        [
            f"The built-in bots under the studies' protocols and the {rules} rules, {found.seeds} seeds. "
            f"Kills are per fight, in the last {ARENA_BLOCK}. Health and seconds are means of ten greedy "
            "fights with each mob. The interval is that of the difference, at 95%.",
            PageTable(("Claim", "Fights", "In", "Means", "Interval", "Holds"), rows),
            _curve_chart(found.arena, "Means of each block of fights. A band holds 90% of seeds."),
        ],
    )
    rows = [
        (mob, *(_pair(found.duels[bot][mob], part) for bot in DUEL_BOTS for part in ("mean", "published")))
        for mob in MOBS
    ]
    yield Section(
        "As reported: the duels",
        [
            "Health / seconds. The study's script differed from its write-up, so these need not agree.",
            PageTable(("Mob", *(name for bot in DUEL_BOTS for name in (bot, "study"))), rows),
            _mob_chart(found.duels, "Means with their 95% intervals. Each diamond is the study's figure."),
        ],
    )


def _as_run(found: AsRun) -> Iterator[Section]:
    kills, actions = found.arena["kills"], found.arena["decisions"]
    rows = [
        (f"{end - ARENA_BLOCK + 1}-{end}", *_beside(kills[block]), *_beside(actions[block], digits=0))
        for block, end in enumerate(_BLOCK_ENDS)
    ]
    yield Section(
        "As run: the zombie arena",
        [
            f"gladiator-2017 over {found.seeds} seeds, of which each range holds 90%. {_GAME}, "
            f"over {ARENA_SEEDS} seeds. The study recorded a single run.",
            PageTable(
                ("Fights", "Kills", "Range", "Game", "Study", "Actions", "Range", "Game", "Study"), rows
            ),
            _curve_chart(
                {"gladiator-2017": found.arena}, "Means of each block of fights. The band holds 90% of seeds."
            ),
        ],
    )
    rows = [
        (mob, *_beside(one["health"]), *_beside(one["seconds"]), _unfinished(one["unfinished"]))
        for mob, one in found.dumb.items()
    ]
    yield Section(
        "As run: the Dumb bot",
        [
            f"Each range holds 95% of ten-fight means. {_GAME}. The study timed its ten fights by the wall "
            "clock. Lost is our deaths and timeouts in ten fights, then the study's deaths.",
            PageTable(
                ("Mob", "Health", "Range", "Game", "Study", "Seconds", "Range", "Game", "Study", "Lost"), rows
            ),
            _mob_chart({"dumb": found.dumb}, "Whiskers hold 95% of ten-fight means."),
        ],
    )
    rows = [(mob, *_beside(one["seconds"]), *_beside(one["health"])) for mob, one in found.full_draws.items()]
    yield Section(
        "As run: full draws while walking forward",
        [
            "A fixed policy, beside the study's General, which had learned to fight so. "
            f"{_GAME}, against four of the mobs.",
            PageTable(("Mob", "Seconds", "Range", "Game", "Study", "Health", "Range", "Game", "Study"), rows),
            _mob_chart({"full draws": found.full_draws}, "Whiskers hold 95% of ten-fight means."),
        ],
    )


def _pair(measures: dict[str, Estimate], part: str) -> str:
    return "/".join(f"{getattr(measures[name], part):.1f}" for name in ("health", "seconds"))


def _beside(one: Estimate, digits: int = 1) -> tuple[str, ...]:
    figures = one.mean, one.low, one.high, one.game, one.published
    mean, low, high, game, published = ("-" if x is None else f"{x:.{digits}f}" for x in figures)
    return mean, f"{low}-{high}", game, published


def _unfinished(one: Estimate) -> str:
    return f"{one.mean:.1f} : {one.published:.0f}"


def _columns(estimates: Sequence[Estimate]) -> list[list[float]]:
    """The means, the lows and the highs."""
    return [[getattr(one, part) for one in estimates] for part in ("mean", "low", "high")]


def _from_elsewhere(x: Sequence[float], estimates: Sequence[Estimate]) -> Iterator[Mark]:
    for part, colour in (("published", PUBLISHED), ("game", _GAME_COLOUR)):
        figures = np.array([getattr(one, part) for one in estimates], float)  # None becomes NaN, a gap
        if not np.isnan(figures).all():
            yield Dots(x, figures, part, colour, crosses=part == "game")


def _curve_chart(bots: dict[str, Curves], caption: str) -> Chart:
    panels, x = [], (_BLOCK_ENDS - ARENA_BLOCK / 2).tolist()
    for measure in ("kills", "decisions", "reward"):
        marks: list[Mark] = []
        for colour, (bot, curves) in enumerate(bots.items()):
            mean, low, high = (np.resize(column, len(x)) for column in _columns(curves[measure]))
            marks += [
                Band(x, low, high, bot, colour),
                Line(x, mean, bot, colour, dashed=len(curves[measure]) == 1),
            ]
            marks += _from_elsewhere(x, curves[measure])
        panels.append(Subplot(_TITLES[measure], marks, "fight"))
    return Chart(panels, columns=3, caption=caption)


def _mob_chart(bots: dict[str, ByMob], caption: str) -> Chart:
    panels = []
    for measure in ("health", "seconds"):
        marks: list[Mark] = []
        for colour, (bot, by_mob) in enumerate(bots.items()):
            x = (np.arange(len(MOBS)) + 0.8 * (colour - (len(bots) - 1) / 2) / len(bots)).tolist()
            estimates = [by_mob[mob][measure] for mob in MOBS]
            mean, low, high = _columns(estimates)
            label = bot.replace(LONG, f" after {LONG_FIGHTS:,}")
            marks += [ErrorBars(x, mean, low, high, label, colour), *_from_elsewhere(x, estimates)]
        panels.append(Subplot(_TITLES[measure], marks, x_ticks=[mob.replace("_", " ") for mob in MOBS]))
    return Chart(panels, caption=caption)
