"""A sweep's results, for its page and for the terminal."""

from typing import Any

import numpy as np

from gladiator_engine.sweeps.records import RUNS, Trial
from gladiator_engine.sweeps.scores import SCORES
from gladiator_engine.sweeps.space import Axis, Choices
from gladiator_engine.sweeps.sweep import Sweep
from gladiator_tui.figures import with_interval
from gladiator_tui.reports.charts import Chart, Dots, Line, Mark, Subplot
from gladiator_tui.reports.groups import read_groups
from gladiator_tui.reports.page import PageTable, Section
from gladiator_tui.reports.runs import comparison_of

_MOST_ROWS, _MOST_DOTS = 1000, 10_000


def method_of(summary: dict[str, Any]) -> str:
    versus = f" versus {', '.join(summary['versus'])}" if "versus" in summary else ""
    return (
        "{bot} in {mission} ({rules} rules){0}, seed {seed}\n{trials:,} trials of {seeds:,} seeds, "
        "each of {fights:,} training and {eval_fights:,} greedy fights.\n".format(versus, **summary)
        + f"Score: {SCORES[summary['score']].meaning}.\n± is the 95% interval over the seeds."
    )


def verdict_of(summary: dict[str, Any]) -> str:
    fresh = summary["fresh"]
    winner, unchanged, gap = (
        with_interval(fresh[name]["mean"], fresh[name]["ci95"])
        for name in ("winner", "unchanged", "difference")
    )
    low, high = fresh["difference"]["ci95"]
    better = (low > 0) == summary["higher_is_better"]
    reading = (
        "no clear difference" if low <= 0 <= high else f"the winner is {'better' if better else 'worse'}"
    )
    return (
        f"On {len(fresh['winner']['scores'])} fresh seeds the winner scores {winner}, the unchanged bot "
        f"{unchanged}.\nThe gap is {gap}: {reading}."
    )


def leaderboard(sweep: Sweep, rows: int) -> list[list[str]]:
    """With its header."""
    best = [
        [str(rank), str(trial.number), with_interval(trial.mean, trial.interval), *trial.settings.values()]
        for rank, trial in enumerate(sweep.ranking()[:rows], 1)
    ]
    return [["rank", "trial", sweep.design.score, *(axis.key for axis in sweep.design.axes)], *best]


def sweep_sections(sweep: Sweep, summary: dict[str, Any]) -> list[Section]:
    ranking, (header, *rows) = sweep.ranking(), leaderboard(sweep, _MOST_ROWS)
    result = [
        method_of(summary),
        f"The winner is trial {ranking[0].number}: {' '.join(ranking[0].overrides)}.",
    ]
    result += [verdict_of(summary)] if summary["fresh"] else []
    plotted = ranking[:: 1 + len(ranking) * (1 + len(sweep.design.axes)) // _MOST_DOTS]
    panels = [
        _trial_by_trial(sweep, plotted),
        *(_against(axis, plotted, sweep.design.score) for axis in sweep.design.axes),
    ]
    sections = [
        Section("Result", result),
        Section("The search", [Chart(panels, 4 if len(panels) == 4 else 3)]),
    ]
    if sweep.runs:
        curves = comparison_of(read_groups(sorted(sweep.runs))[0])
        more = f"These runs are in {sweep.folder / RUNS}, for `gladiator report`, `watch` and `eval`."
        sections.append(Section("The winner and the unchanged bot in training", [curves, more]))
    sections.append(Section("Ranking", [PageTable(header, rows)]))
    if failed := summary["failed"][:_MOST_ROWS]:
        reasons = [[str(one["trial"]), " ".join(one["settings"].values()), one["error"]] for one in failed]
        sections.append(Section("Failed trials", [PageTable(["trial", "values", "reason"], reasons)]))
    return sections


def _trial_by_trial(sweep: Sweep, trials: list[Trial]) -> Subplot:
    in_order = sorted(trials, key=lambda trial: trial.number)
    numbers, means = [trial.number for trial in in_order], [trial.mean for trial in in_order]
    best = np.maximum if SCORES[sweep.design.score].higher_is_better else np.minimum
    marks: list[Mark] = [
        Dots(numbers, means, "a trial"),
        Line(numbers, best.accumulate(means), "the best", 1),
    ]
    return Subplot("Trial by trial", marks, y_label=sweep.design.score)


def _against(axis: Axis, trials: list[Trial], score: str) -> Subplot:
    texts, means = [trial.settings[axis.key] for trial in trials], [trial.mean for trial in trials]
    if isinstance(axis, Choices):
        x, names = [float(axis.values.index(text)) for text in texts], axis.values
    else:
        x, names = [float(text) for text in texts], ()
    marks = [Dots(x, means), Dots(x[:1], means[:1], colour=1)]
    return Subplot(
        axis.key, marks, y_label=score, x_ticks=names, log_x=not isinstance(axis, Choices) and axis.log
    )
