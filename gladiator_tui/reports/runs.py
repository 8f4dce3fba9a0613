"""The two studies' plots, for any runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gladiator_engine.fights.results import Results
from gladiator_engine.game.outcomes import WIN
from gladiator_engine.game.rules import PLAYER_HEALTH, TICKS_PER_SECOND
from gladiator_engine.runs.spans import joined
from gladiator_tui.figures import HEADINGS, NOTE, cells_of, mean_cell, share
from gladiator_tui.reports.charts import (
    PUBLISHED,
    Band,
    Chart,
    Dots,
    Level,
    Line,
    Mark,
    Subplot,
    UprightLines,
    seed_band,
)
from gladiator_tui.reports.curves import CURVES, POINTS, WINDOW, grid, smoothing
from gladiator_tui.reports.groups import Group, PlottedRun
from gladiator_tui.reports.page import PageTable, Section

_TITLES = dict(zip(CURVES, ("Kills", "Actions", "Reward"), strict=True))
_MOST_IN_DETAIL, _MOST_CHANGES, _MOST_SHARES = 12, 200, 8
_TO_KILL = "mean_seconds_to_kill"
_HEADINGS = (*HEADINGS, "length")
_NOTE = f"{NOTE} Length is in game seconds, of all fights."


def sections_of(groups: Sequence[Group], notes: Sequence[str] = ()) -> list[Section]:
    sections = [Section("Not in this report", notes)] if notes else []
    if len(groups) > 1 or len(groups[0].runs) > 1:
        sections.append(Section("Side by side", [comparison_of(groups)]))
    lone = [(colour, group) for colour, group in enumerate(groups) if len(group.runs) == 1]
    for colour, group in lone[:_MOST_IN_DETAIL]:
        sections.append(Section(f"Fight by fight: {group.label}", _detail(group.runs[0], colour)))
    won = any(run.data.totals.spans["outcomes"][:, WIN].any() for g in groups for run in g.runs)
    return [
        *sections,
        Section("Health after the fight", [_by_mob(groups, "mean_health", won)]),
        Section("Time to kill", [_by_mob(groups, _TO_KILL, won)])
        if won
        else Section("Length of a fight", [_by_mob(groups, "mean_game_seconds", won)]),
        Section("Each run", [_run_table(groups), _NOTE]),
        Section("Each mob", [_mob_table(groups), _NOTE]),
    ]


def _cells(figures: dict[str, Any]) -> list[str]:
    return [*cells_of(figures), mean_cell(figures, "mean_game_seconds")]


def _run_table(groups: Sequence[Group]) -> PageTable:
    rows = [
        [
            group.label,
            str(run.folder),
            run.settings.setup.mission.name,
            run.settings.setup.rules,
            str(run.settings.seed),
            *_cells(run.data.totals.overall() or {}),
        ]
        for group in groups
        for run in group.runs
    ]
    return PageTable(["setting", "run", "mission", "rules", "seed", *_HEADINGS], rows)


def _mob_table(groups: Sequence[Group]) -> PageTable:
    rows = [
        [mob, group.label, str(run.settings.seed), *_cells(figures)]
        for group in groups
        for run in group.runs
        for mob, figures in run.data.totals.by_mob(run.progress.mob_keys).items()
    ]
    return PageTable(["mob", "setting", "seed", *_HEADINGS], sorted(rows, key=lambda row: row[0]))


def comparison_of(groups: Sequence[Group]) -> Chart:
    longest, panels = groups[0].runs[0].data.longest, []
    x = grid(longest)
    for measure, title in _TITLES.items():
        marks: list[Mark] = []
        for colour, group in enumerate(groups):
            curves = np.array([run.data.curves[measure].smooth for run in group.runs])
            seeds, reached = len(curves), ~np.isnan(curves).all(axis=0)
            if seeds == 1:
                marks.append(Line(x[reached], curves[0, reached], group.label, colour))
                continue
            label = f"{group.label}, {seeds} seeds"
            overall = np.array([run.data.curves[measure].shared_overall for run in group.runs])
            marks += seed_band(x[reached], curves[:, reached], label, colour)
            marks.append(Line(x[reached], np.nanmean(overall[:, reached], axis=0), "", colour, dashed=True))
        panels.append(Subplot(f"{title} per fight", marks, "fight"))
    caption = f"The mean of the last {smoothing(longest):,} fights."
    if any(len(group.runs) > 1 for group in groups):
        caption += (
            " A band holds the middle 90% of a setting's seeds, and a dashed line is their overall mean."
        )
    return Chart(panels, 3, caption)


def _detail(run: PlottedRun, colour: int) -> list[Chart | PageTable]:
    changes, panels = run.progress.changes[:_MOST_CHANGES], []
    for measure, title in _TITLES.items():
        curve = run.data.curves[measure]
        marks: list[Mark] = [
            Dots(curve.fights, curve.most, "one fight", colour)
            if run.progress.fights <= POINTS
            else Band(curve.fights, curve.least, curve.most, "lowest to highest fight", colour),
            Line(curve.fights, curve.moving, f"mean of the last {WINDOW}", colour)
            if run.progress.fights <= POINTS * WINDOW // 2
            else Band(
                curve.fights, *curve.swing, f"mean of the last {WINDOW}, lowest to highest", colour, 0.6
            ),
            Line(curve.fights, curve.overall, "overall mean", PUBLISHED, dashed=True),
        ]
        if changes:
            marks.append(UprightLines([change.fight for change in changes], "change"))
        panels.append(Subplot(f"{title} per fight", marks, "fight"))
    caption = ""
    if run.data.aggregated:
        first, last = run.data.aggregated
        caption = f"Fights {first:,} to {last:,} are kept as aggregates, so there the moving mean is theirs."
    rows = [[f"{change.fight:,}", str(change)] for change in changes]
    return [Chart(panels, 3, caption), *([PageTable(["from fight", "change"], rows)] if rows else [])]


def _by_mob(groups: Sequence[Group], mean_key: str, mark_losses: bool) -> Chart:
    """`mean_key` is a summary's name for the health, the time to kill or the length of a fight."""
    measure, unit = ("health", 1) if mean_key == "mean_health" else ("ticks", TICKS_PER_SECOND)
    wins_only, top = mean_key == _TO_KILL, float(PLAYER_HEALTH if measure == "health" else 0)
    marks: dict[str, list[Mark]] = {}
    shares: dict[str, list[tuple[str, int]]] = {}
    for colour, group in enumerate(groups):
        for mob, (rows, seeds) in _gathered(group).items():
            rows = rows[rows["outcome"] == WIN] if wins_only else rows
            x, y, lost = rows["fight"], rows[measure] / unit, (rows["outcome"] != WIN) & mark_losses
            marks.setdefault(mob, []).append(Dots(x[~lost], y[~lost], group.label, colour))
            marks[mob].append(Dots(x[lost], y[lost], "", colour, crosses=True))
            if means := [seed[mean_key] for seed in seeds if seed[mean_key] is not None]:
                low, high = np.percentile(means, (5, 95))
                top = max(top, y.max(initial=high))
                band = (low, high) if low < high else None
                marks[mob].append(Level(float(np.mean(means)), group.label, colour, band))
            if wins_only and len(groups) <= _MOST_SHARES:
                won = share(*(sum(seed[key] for seed in seeds) for key in ("wins", "fights")))
                shares.setdefault(mob, []).append((f"{won} won", colour))
    columns = 4 if len(marks) > 9 or len(marks) in (4, 7, 8) else 3
    y_label = "health" if measure == "health" else "game seconds"
    panels = [
        Subplot(
            mob,
            marks[mob],
            "fight",
            "" if place % columns else y_label,
            y_range=(0, top),
            notes=shares.get(mob, ()),
        )
        for place, mob in enumerate(sorted(marks))
    ]
    thinned = any(len(run.data.sample) < run.data.totals.fights for group in groups for run in group.runs)
    if wins_only:
        caption = "The dots are a sample of the wins" if thinned else "A dot is a win"
        caption += ", and a line is the mean of all wins. Other fights have no time to kill."
        caption += "" if shares else " The tables give the shares won."
    else:
        caption = "The dots are evenly spaced fights" if thinned else "A dot is a fight"
        caption += ", and a cross is one that was not won. " if mark_losses else ". "
        caption += "A line is the mean of all fights."
    if any(len(group.runs) > 1 for group in groups):
        caption += " Its band holds the middle 90% of the seeds' means."
    return Chart(panels, columns, caption)


def _gathered(group: Group) -> dict[str, tuple[Results, list[dict[str, Any]]]]:
    """For each mob, the sampled fights of all seeds, and each seed's summary."""
    samples: dict[str, list[Results]] = {}
    summaries: dict[str, list[dict[str, Any]]] = {}
    for run in group.runs:
        sample, keys = run.data.sample, run.progress.mob_keys
        for mob, figures in run.data.totals.by_mob(keys).items():
            samples.setdefault(mob, []).append(sample[sample["mob"] == keys.index(mob)])
            summaries.setdefault(mob, []).append(figures)
    return {mob: (joined(samples[mob]), summaries[mob]) for mob in samples}
