"""The two studies' plots, for any runs."""

from collections.abc import Sequence

import numpy as np

from engine.fights.results import WIN, Results
from engine.game.rules import PLAYER_HEALTH, TICKS_PER_SECOND
from engine.runs.spans import joined
from gladiator_tui.figures import HEADINGS, NOTE, cells_of
from gladiator_tui.reports.charts import (
    PUBLISHED,
    Band,
    Chart,
    Dots,
    Level,
    Line,
    Mark,
    Moments,
    Panel,
    seed_band,
)
from gladiator_tui.reports.groups import Group, Member
from gladiator_tui.reports.page import Section, Table
from gladiator_tui.reports.traces import CURVES, POINTS, WINDOW, grid, smoothing

_TITLES = dict(zip(CURVES, ("Kills", "Actions", "Reward"), strict=True))
_MOST_IN_DETAIL, _MOST_CHANGES = 12, 200


def sections_of(groups: Sequence[Group]) -> list[Section]:
    sections = []
    if len(groups) > 1 or len(groups[0].members) > 1:
        sections.append(Section("Side by side", [comparison_of(groups)]))
    lone = [(colour, group) for colour, group in enumerate(groups) if len(group.members) == 1]
    for colour, group in lone[:_MOST_IN_DETAIL]:
        sections.append(Section(f"Fight by fight: {group.label}", _detail(group.members[0], colour)))
    won = any(member.trace.tally.spans["outcomes"][:, WIN].any() for g in groups for member in g.members)
    time_title = "Time to kill" if won else "Length of a fight"
    return [
        *sections,
        Section("Health after the fight", [_by_mob(groups, "health", won)]),
        Section(time_title, [_by_mob(groups, "ticks", won)]),
        Section("Each run", [_run_table(groups), NOTE]),
        Section("Each mob", [_mob_table(groups), NOTE]),
    ]


def _run_table(groups: Sequence[Group]) -> Table:
    rows = [
        [
            group.label,
            str(run.folder),
            run.settings.setup.mission.name,
            run.settings.setup.rules,
            str(run.settings.seed),
            *cells_of(run.trace.tally.overall() or {}),
        ]
        for group in groups
        for run in group.members
    ]
    return Table(["setting", "run", "mission", "rules", "seed", *HEADINGS], rows)


def _mob_table(groups: Sequence[Group]) -> Table:
    rows = [
        [mob, group.label, str(run.settings.seed), *cells_of(figures)]
        for group in groups
        for run in group.members
        for mob, figures in run.trace.tally.by_mob(run.progress.mob_keys).items()
    ]
    return Table(["mob", "setting", "seed", *HEADINGS], sorted(rows, key=lambda row: row[0]))


def comparison_of(groups: Sequence[Group]) -> Chart:
    longest, panels = max(group.fights for group in groups), []
    x = grid(longest)
    for measure, title in _TITLES.items():
        marks: list[Mark] = []
        for colour, group in enumerate(groups):
            curves = np.array([member.trace.curves[measure].smooth for member in group.members])
            seeds, reached = len(curves), ~np.isnan(curves).all(axis=0)
            if seeds == 1:
                marks.append(Line(x[reached], curves[0, reached], group.label, colour))
                continue
            label = f"{group.label}, {seeds} seeds"
            overall = np.array([member.trace.curves[measure].shared_overall for member in group.members])
            marks += seed_band(x[reached], curves[:, reached], label, colour)
            marks.append(Line(x[reached], np.nanmean(overall[:, reached], axis=0), "", colour, dashed=True))
        panels.append(Panel(f"{title} per fight", marks, "fight"))
    caption = f"The mean of the last {smoothing(longest):,} fights."
    if any(len(group.members) > 1 for group in groups):
        caption += (
            " A band holds the middle 90% of a setting's seeds, and a dashed line is their overall mean."
        )
    return Chart(panels, 3, caption)


def _detail(run: Member, colour: int) -> list[Chart | Table]:
    changes, panels = run.progress.changes[:_MOST_CHANGES], []
    for measure, title in _TITLES.items():
        curve = run.trace.curves[measure]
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
            marks.append(Moments([change.fight for change in changes], "change"))
        panels.append(Panel(f"{title} per fight", marks, "fight"))
    caption = ""
    if run.trace.aggregated:
        first, last = run.trace.aggregated
        caption = f"Fights {first:,} to {last:,} are kept as aggregates, so there the moving mean is theirs."
    rows = [[f"{change.fight:,}", str(change)] for change in changes]
    return [Chart(panels, 3, caption), *([Table(["from fight", "change"], rows)] if rows else [])]


def _by_mob(groups: Sequence[Group], measure: str, mark_losses: bool) -> Chart:
    unit, mean_key = (TICKS_PER_SECOND, "mean_game_seconds") if measure == "ticks" else (1, "mean_health")
    marks: dict[str, list[Mark]] = {}
    top = 0.0
    for colour, group in enumerate(groups):
        for mob, (rows, means) in _gathered(group, mean_key).items():
            x, y, lost = rows["fight"], rows[measure] / unit, (rows["outcome"] != WIN) & mark_losses
            low, high = np.percentile(means, (5, 95))
            top = max(top, y.max(initial=high))
            marks.setdefault(mob, []).extend(
                [
                    Dots(x[~lost], y[~lost], group.label, colour),
                    Dots(x[lost], y[lost], "", colour, crosses=True),
                    Level(float(np.mean(means)), group.label, colour, (low, high) if low < high else None),
                ]
            )
    columns = 4 if len(marks) > 9 or len(marks) in (4, 7, 8) else 3
    y_label, top = ("game seconds", top) if measure == "ticks" else ("health", max(top, PLAYER_HEALTH))
    panels = [
        Panel(mob, marks[mob], "fight", "" if place % columns else y_label, y_range=(0, top))
        for place, mob in enumerate(sorted(marks))
    ]
    thinned = any(len(run.trace.sample) < run.progress.fights for group in groups for run in group.members)
    caption = "The dots are evenly spaced fights" if thinned else "A dot is a fight"
    caption += ", and a cross is one that was not won. " if mark_losses else ". "
    caption += "A line is the mean of all fights."
    if any(len(group.members) > 1 for group in groups):
        caption += " Its band holds the middle 90% of the seeds' means."
    return Chart(panels, columns, caption)


def _gathered(group: Group, mean_key: str) -> dict[str, tuple[Results, list[float]]]:
    """For each mob, the sampled fights of all seeds, and each seed's mean."""
    found: dict[str, list[tuple[Results, float]]] = {}
    for run in group.members:
        sample, keys = run.trace.sample, run.progress.mob_keys
        for mob, figures in run.trace.tally.by_mob(keys).items():
            found.setdefault(mob, []).append((sample[sample["mob"] == keys.index(mob)], figures[mean_key]))
    return {
        mob: (joined([rows for rows, _ in seeds]), [mean for _, mean in seeds])
        for mob, seeds in found.items()
    }
