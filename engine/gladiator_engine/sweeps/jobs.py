"""One seed of one trial. A job carries all that it needs, and its result all that it made."""

import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from gladiator_engine.agents.policy import Policy
from gladiator_engine.bots.files import bot_from_data, with_settings
from gladiator_engine.errors import GladiatorError
from gladiator_engine.plugins.loading import Plugin, loaded_plugins, run_plugin
from gladiator_engine.python_agents.loading import AgentFile
from gladiator_engine.runs.carrying import without_exploring
from gladiator_engine.runs.games import series_for
from gladiator_engine.runs.plans import Plan
from gladiator_engine.runs.rivals import Rival
from gladiator_engine.runs.run import Run
from gladiator_engine.runs.setup import Setup
from gladiator_engine.sweeps.scores import SCORES

_TICKS_A_CALL = 1_000_000


@dataclass(frozen=True)
class TrialJob:
    trial: int
    index: int  # among the trial's seeds
    bot: dict[str, Any]
    overrides: list[str]
    setup: Setup
    score: str
    fights: int
    seed: int
    eval_fights: int
    eval_seed: int
    keep: bool = False  # send the training run's files back
    agent: AgentFile | None = None
    rivals: tuple[Rival, ...] = ()
    plugins: tuple[Plugin, ...] = field(default_factory=loaded_plugins)


@dataclass(frozen=True)
class JobResult:
    score: float = 0.0
    decisions: int = 0
    files: dict[str, bytes] = field(default_factory=dict)
    error: str | None = None


def attempt(job: TrialJob) -> JobResult:
    """Whatever goes wrong costs only this job."""
    try:
        with redirect_stdout(sys.stderr):  # an agent's prints must not mix with the results
            return _play(job)
    except GladiatorError as error:
        return JobResult(error=str(error))
    except Exception as error:
        return JobResult(error=repr(error))


def _play(job: TrialJob) -> JobResult:
    for plugin in job.plugins:
        run_plugin(plugin)
    code = job.agent.policy().code if job.agent else None
    policy = Policy.untrained(with_settings(bot_from_data(job.bot), job.overrides), code)
    plan, files = Plan(policy, job.setup, job.seed, True, (*job.overrides,), rivals=job.rivals), {}
    if job.keep:
        with tempfile.TemporaryDirectory() as folder:
            run = _trained(Run.create(plan, Path(folder)), job.fights)
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}
    else:
        run = _trained(Run(plan), job.fights)
    if not np.isfinite(policy.cells["value"]).all():
        raise GladiatorError("The Q-values overflowed.")
    scenario = run.series.scenario
    learned = Policy(without_exploring(run.series.agent.bot), policy.cells, code=code)
    greedy = series_for(replace(plan, policy=learned, seed=job.eval_seed, learning=False))
    total, decisions = 0.0, round(run.totals.total("decisions"))
    while left := job.eval_fights - greedy.fights_done:
        rows = greedy.advance(fights=left, ticks=_TICKS_A_CALL)
        total += float(SCORES[job.score].of(rows, scenario).sum(dtype=np.float64))
        decisions += int(rows["decisions"].sum())
    return JobResult(total / job.eval_fights, decisions, files)


def _trained(run: Run, fights: int) -> Run:
    with run:
        while left := fights - run.fights_played:
            run.advance(fights=left, ticks=_TICKS_A_CALL)
    return run
