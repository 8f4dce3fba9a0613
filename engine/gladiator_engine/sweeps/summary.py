"""What `sweep --json` prints."""

from typing import Any

from gladiator_engine.runs.summaries import mean_interval
from gladiator_engine.sweeps.records import Trial
from gladiator_engine.sweeps.scores import SCORES
from gladiator_engine.sweeps.sweep import UNCHANGED, Sweep


def summary_of(sweep: Sweep) -> dict[str, Any]:
    design, ranking = sweep.design, sweep.ranking()
    everything = [*sweep.trials.values(), *sweep.fresh.values()]
    failed = sorted((trial for trial in everything if trial.error), key=lambda trial: trial.number)
    return {
        "sweep": str(sweep.folder),
        "bot": design.bot["name"],
        "mission": design.setup.mission.name,
        "rules": design.setup.rules,
        **({"versus": list(design.setup.versus)} if design.setup.versus else {}),
        "seed": design.seed,
        "score": design.score,
        "higher_is_better": SCORES[design.score].higher_is_better,
        "trials": len(sweep.trials),
        "seeds": design.seeds,
        "fights": design.fights,
        "eval_fights": design.eval_fights,
        "decisions": sum(trial.decisions for trial in everything),
        "ranking": [_figures(trial) for trial in ranking],
        "failed": [{"trial": t.number, "settings": t.settings, "error": t.error} for t in failed],
        "best_bot": sweep.best_bot and str(sweep.best_bot),
        "fresh": _fresh(sweep),
    }


def _fresh(sweep: Sweep) -> dict[str, Any] | None:
    if len(sweep.fresh) < 2 or any(trial.error for trial in sweep.fresh.values()):
        return None
    winner, unchanged = sweep.fresh[max(sweep.fresh)], sweep.fresh[UNCHANGED]
    gaps = [ours - theirs for ours, theirs in zip(winner.scores, unchanged.scores, strict=True)]
    return {
        "winner": _figures(winner),
        "unchanged": _figures(unchanged),
        "difference": {"mean": sum(gaps) / len(gaps), "ci95": mean_interval(gaps)},
    }


def _figures(trial: Trial) -> dict[str, Any]:
    return {
        "trial": trial.number,
        "settings": trial.settings,
        "mean": trial.mean,
        "ci95": trial.interval,
        "scores": trial.scores,
    }
