"""A ranking's results: for the terminal, as CSV and as a page."""

import csv
import io
import json
import re
import textwrap
from pathlib import Path
from typing import Any

import msgspec

from gladiator_engine.bots.definition import Aim, Timing
from gladiator_engine.ranking.summary import MIXED
from gladiator_engine.ranking.terms import RATING
from gladiator_engine.runs.exporting import as_text
from gladiator_engine.runs.pool import FIRST_RATING
from gladiator_engine.runs.storage import write_atomically
from gladiator_engine.sweeps.scores import SCORES
from gladiator_tui.reports.charts import Chart, Dots, ErrorBars, Mark, Subplot
from gladiator_tui.reports.page import PageTable, Section, write_page
from gladiator_tui.terminal import table

CSV, JSON, PAGE = "ranking.csv", "ranking.json", "ranking.html"
_WIDTH, _MOST_MISSIONS, _MOST_NAMED = 100, 4, 6  # in the terminal
_MOST_APART = 12  # missions, in a table of their own
_MOST_PLOTTED, _LONGEST_LABEL = 60, 24

Summary = dict[str, Any]


def describe(summary: Summary) -> str:
    rows, parts = summary["ranking"], [_wrapped(_method_of(summary))]
    if rows:
        missions = summary["missions"] if 1 < len(summary["missions"]) <= _MOST_MISSIONS else []
        parts += [table(_standings(summary, missions), left=2), _wrapped([_key_of(summary)])]
        if _MOST_MISSIONS < len(summary["missions"]) <= _MOST_APART:
            parts.append(
                table([[row[1], *row[6:]] for row in _standings(summary, summary["missions"])], left=1)
            )
    parts.append(_wrapped(_notes_on(summary, _MOST_NAMED)))
    parts.append(describe_failures(summary))
    return "\n\n".join(filter(None, parts))


def describe_failures(summary: Summary) -> str:
    return "\n".join(f"Failed: {one['name']}: {_reason_of(one)}" for one in summary["failed"])


def write_files(folder: Path, summary: Summary) -> None:
    for name, text in ((JSON, json.dumps(summary, indent=2) + "\n"), (CSV, _csv_of(summary))):
        with write_atomically(folder / name) as file:
            file.write(text.encode(errors="replace"))
    write_page(folder / PAGE, "Gladiator ranking", _sections_of(summary))


def _wrapped(paragraphs: list[str]) -> str:
    return "\n".join(textwrap.fill(text, _WIDTH, break_on_hyphens=False) for text in paragraphs)


def _reason_of(failed: Summary) -> str:
    """On one line. Of a traceback, the exception and the last place."""
    error = failed["error"].removeprefix(f"{Path(failed['name']).name}: ").removeprefix(f"{failed['name']}: ")
    lines = error.splitlines()
    places = [found for line in lines if (found := re.match(r' +File "(.*)", (line \d+)', line))]
    if not places:
        return " ".join(lines)
    return f"{lines[-1][:300]} ({places[-1][2]} of {Path(places[-1][1]).name})"


def _method_of(summary: Summary) -> list[str]:
    missions = summary["missions"]
    options = [f"--{key} {summary[key]}" for key in ("mob", "count") if summary[key]]
    options += [f"--{key}" for key in ("armed", "jitter") if summary[key]]
    terms = ", ".join([f"{summary['rules']} rules", *options, f"seed {summary['seed']}"])
    each = " in each mission" * (len(missions) > 1)
    fights = f"Every entry played the same {summary['fights']:,} fights{each}."
    if summary["score"] == RATING:
        fights = f"Every pair played the same {summary['fights']:,} fights, half from each side."
    if summary["budget"]:
        fights = (
            f"On each of {summary['seeds']} seeds, every entry that learns trained from nothing for "
            f"{summary['budget']:,} ticks{each}. {fights}"
        )
    return [
        f"{', '.join(_versioned(summary, name) for name in missions)} ({terms})",
        fights,
        f"Timing: {_settings_of(summary['timing'], Timing())}. Aim: {_settings_of(summary['aim'], Aim())}.",
        _score_of(summary),
    ]


def _versioned(summary: Summary, mission: str) -> str:
    return f"{mission} v{version}" if (version := summary["versions"][mission]) else mission


def _settings_of(given: dict[str, Any] | None, usual: Timing | Aim) -> str:
    if given is None:
        return "each entry's own"
    defaults = msgspec.to_builtins(usual)
    changed = [f"{key}={json.dumps(value)}" for key, value in given.items() if value != defaults[key]]
    return f"{', '.join(changed) or 'the default'} for all"


def _score_of(summary: Summary) -> str:
    count, score = len(summary["missions"]), summary["score"]
    if score == RATING:
        return (
            f"Score: an Elo rating, with a mean of {FIRST_RATING:,.0f}. An entry that is 400 above another "
            "should beat it ten times to one. A draw counts as half a win."
        )
    text = f"Score: {SCORES['wins' if score == MIXED else score].meaning}"
    text += f", as a mean over the {count} missions, which count equally." if count > 1 else "."
    for mission, kills in summary["best_kills"].items():
        text += (
            f" {mission} cannot be won, so it counts kills, as a percentage of the best entry's {kills:.1f}."
        )
    return text + " Lower is better." * (not summary["higher_is_better"])


def _key_of(summary: Summary) -> str:
    return (
        f"Intervals are 95%, over the {'seeds' if summary['budget'] else 'fights'}. The lead is over the "
        "next entry, in the same fights. Where it is not clear, chance could have put them in this order."
    )


def _standings(summary: Summary, missions: list[str]) -> list[list[str]]:
    """With its header."""
    digits, rows = {RATING: 0, "wins": 1, MIXED: 1}.get(summary["score"], 2), []
    for row in summary["ranking"]:
        figures = (row["score"], *row["ci95"], *(row["by_mission"][mission] for mission in missions))
        score, low, high, *parts = (f"{figure:.{digits}f}" for figure in figures)
        verdict = ["", ""]
        if lead := row["lead"]:
            gap = "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(lead["mean"], *lead["ci95"], n=digits)
            verdict = [gap, "yes" if lead["clear"] else "no"]
        rows.append([str(row["rank"]), row["name"], score, f"{low} to {high}", *verdict, *parts])
    return [["rank", "entry", summary["score"], "interval", "lead", "clear", *missions], *rows]


def _notes_on(summary: Summary, most: int) -> list[str]:
    def listed(names: list[str]) -> str:
        return ", ".join(names) if len(names) <= most else f"{len(names)} entries, which the page names"

    notes = []
    for section in ("timing", "aim"):
        names = [
            row["name"]
            for row in summary["ranking"]
            if any(key.startswith(section) for key in row["replaced"])
        ]
        if names:
            notes.append(f"Played without their own {section} (see --allow {section}): {listed(names)}.")
    if names := [row["name"] for row in summary["ranking"] if row["untrained"]]:
        notes.append(
            f"Played untrained: {listed(names)}. Put NAME.policy beside NAME.py, write NAME.py=RUN, "
            "or train every entry with --budget."
        )
    return notes


def _csv_of(summary: Summary) -> str:
    missions, out = summary["missions"], io.StringIO()
    by_mission = [f"score_{mission}" for mission in missions]
    columns = ["rank", "name", "score", "low", "high", "lead", "lead_low", "lead_high", "clear"]
    writer = csv.DictWriter(out, [*columns, *by_mission, "error"], lineterminator="\n")
    writer.writeheader()
    for row in summary["ranking"]:
        cells = [row["rank"], as_text(row["name"]), *(round(one, 4) for one in (row["score"], *row["ci95"]))]
        if lead := row["lead"]:
            cells += [*(round(one, 4) for one in (lead["mean"], *lead["ci95"])), str(lead["clear"]).lower()]
        parts = {f"score_{mission}": round(score, 4) for mission, score in row["by_mission"].items()}
        writer.writerow(dict(zip(columns, cells, strict=False)) | parts)
    for one in summary["failed"]:
        writer.writerow({"name": as_text(one["name"]), "error": as_text(_reason_of(one))})
    return out.getvalue()


def _sections_of(summary: Summary) -> list[Section]:
    rows, missions, sections = (
        summary["ranking"],
        summary["missions"],
        [Section("Terms", _method_of(summary))],
    )
    if rows:
        header, *cells = _standings(summary, missions)
        standings = PageTable(header[:6], [row[:6] for row in cells])
        sections.append(
            Section(
                "Ranking", [_chart_of(summary), standings, _key_of(summary), *_notes_on(summary, len(rows))]
            )
        )
        if len(missions) > 1:
            parts = PageTable([header[1], *header[6:]], [[row[1], *row[6:]] for row in cells])
            sections.append(Section("By mission", [parts]))
        if summary["score"] == RATING:
            sections.append(_pairs_of(rows))
    if failed := [[one["name"], _reason_of(one)] for one in summary["failed"]]:
        sections.append(Section("Failed", [PageTable(["entry", "reason"], failed)]))
    return sections


def _pairs_of(rows: list[Summary]) -> Section:
    def against(row: Summary, other: Summary) -> str:
        return "–" if row is other else f"{row['against'][other['name']]:.0f}"

    cells = [
        [str(place), row["name"], *(against(row, one) for one in rows)] for place, row in enumerate(rows, 1)
    ]
    key = "The percentage of fights that the row's entry won against the column's. A draw counts half."
    return Section("Pair by pair", [key, PageTable(["", "entry", *(row[0] for row in cells)], cells)])


def _chart_of(summary: Summary) -> Chart:
    rows = summary["ranking"][:_MOST_PLOTTED]
    low, high = zip(*(row["ci95"] for row in rows), strict=True)
    marks: list[Mark] = [
        ErrorBars(range(len(rows)), [row["score"] for row in rows], low, high, "score, with its 95% interval")
    ]
    if summary["budget"]:
        seeds = [(place + 0.15, score) for place, row in enumerate(rows) for score in row["by_seed"]]
        marks.append(Dots([x for x, _ in seeds], [y for _, y in seeds], "a seed", 1))
    names = [row["name"] for row in rows]
    labels = [name if len(name) <= _LONGEST_LABEL else f"…{name[1 - _LONGEST_LABEL :]}" for name in names]
    caption = f"The best {len(rows)} entries." if len(rows) < len(summary["ranking"]) else ""
    return Chart([Subplot("", marks, y_label=summary["score"], x_ticks=labels)], caption=caption)
