"""Training, evaluating and loading policies from Python. docs/python.md is the manual."""

import html
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents import policy as policies
from gladiator_engine.agents.network import Network
from gladiator_engine.errors import GladiatorError
from gladiator_engine.fights.results import Results, no_results
from gladiator_engine.game.outcomes import OUTCOMES
from gladiator_engine.game.rules import CAUSES, rule_column
from gladiator_engine.paths import user_path
from gladiator_engine.plugins.registry import measure as measure
from gladiator_engine.plugins.registry import reward as reward
from gladiator_engine.python_agents.agent import Agent
from gladiator_engine.python_agents.loading import as_agent, policy_of
from gladiator_engine.runs.exporting import KILLERS
from gladiator_engine.runs.finding import Learned, find_policy
from gladiator_engine.runs.plans import evaluation_fights, plan_evaluation, plan_training
from gladiator_engine.runs.policies import SavedPolicy, save_policy
from gladiator_engine.runs.run import Run
from gladiator_tui.keywords import name_from, options_from
from gladiator_tui.tables import Copies, Fixed, Tables

Source = str | os.PathLike[str]

_TICKS_A_SLICE = 20_000  # short enough that Ctrl+C is heard


class Policy:
    """A bot's tables, each under its name. The arrays are the policy's own, not copies."""

    _saved: SavedPolicy
    network: Network | None  # in place of values and visits
    values: dict[str, NDArray[np.float32]]
    visits: dict[str, NDArray[np.uint32]]
    actions: dict[str, tuple[str, ...]]
    features: dict[str, dict[str, tuple[str, ...]]]

    def __init__(self, saved: SavedPolicy) -> None:
        policy, layout = saved.policy, saved.policy.layout
        names = [] if policy.network else [table.name for table in layout.tables]
        labels = [(feature.name, feature.labels) for feature in layout.features]
        tables = Copies if policy.bot.agent else Tables
        vars(self).update(
            _saved=saved,
            network=policy.network,
            values=tables({name: policy.values(index) for index, name in enumerate(names)}),
            visits=tables({name: policy.visits(index) for index, name in enumerate(names)}),
            actions=Fixed({table.name: table.actions for table in layout.tables}),
            features=Fixed(
                {table.name: Fixed(labels[index] for index in table.features) for table in layout.tables}
            ),
        )

    def __setattr__(self, name: str, tables: Any) -> None:
        if name not in ("values", "visits") or not isinstance(tables, Mapping):
            raise GladiatorError(
                "Only a policy's values and visits can be set, to arrays by table name. "
                "Give a setting to train or evaluate, with set=."
            )
        getattr(self, name).update(tables)

    def save(self, path: Source) -> None:
        save_policy(user_path(path), self._saved)

    def __reduce__(self) -> tuple[Any, ...]:
        """So that a copy's arrays are views of its own tables."""
        return Policy, (self._saved,)

    def _repr_html_(self) -> str:
        """For a notebook."""
        from gladiator_tui.notebooks import maps_as_html

        maps = "" if self.network else maps_as_html(self._saved.policy)
        return f"<p>{html.escape(repr(self)[1:-1])}</p>{maps}"

    def __repr__(self) -> str:
        if self.network:
            return f"<Policy of {self._saved.policy.bot.name}, a {self.network}>"
        return f"<Policy of {self._saved.policy.bot.name}, after {self._saved.fights:,} fights>"


def train(
    agent: Any = None,
    /,
    *,
    bot: Any = None,
    fights: int,
    out: Source | None = None,
    start_from: Policy | Source | None = None,
    **options: Any,
) -> tuple[Policy, NDArray[Any]]:
    """Train a bot or an agent. Returns its policy and a row for each fight; with `out`, also saves a run."""
    if agent is None:
        agent = bot
    elif bot is not None:
        options["bot"] = bot
    source = None if agent is None else _agent_or_name(agent, "bot", options)
    plan = plan_training(source, options_from(options), _learned(start_from))
    with Run(plan) if out is None else Run.create(plan, user_path(out)) as run:
        rows = _play(run, fights)
    if run.notice:
        warnings.warn(run.notice, stacklevel=2)
    return Policy(run.policy_now()), rows


def evaluate(
    policy: Any, *, fights: int | None = None, start_from: Policy | Source | None = None, **options: Any
) -> NDArray[Any]:
    """Greedy fights without learning, by default 100 a mob. Returns a row for each."""
    with evaluation_of(policy, {**options, "start_from": start_from}) as run:
        return _play(run, evaluation_fights(run.series.scenario) if fights is None else fights)


@contextmanager
def evaluation_of(policy: Any, options: dict[str, Any], *, explain: bool = False) -> Iterator[Run]:
    start_from = options.pop("start_from", None)
    source: str | SavedPolicy | policies.Policy
    if isinstance(policy, Policy):  # an agent that it holds has what it learned in it
        source = replace(policy._saved, policy=replace(policy._saved.policy, arrays={}))
    else:
        source = _agent_or_name(policy, "policy", options)
    plan = plan_evaluation(source, options_from(options), _learned(start_from))
    agent = plan.policy.code
    settings = dict(agent.settings) if agent else {}
    try:
        with Run(plan, explain=explain) as run:
            yield run
    finally:
        if agent:  # so that it explores again if it is trained further
            agent.settings.update(settings)


def _agent_or_name(source: Any, what: str, options: dict[str, Any]) -> str | policies.Policy:
    """Takes the keywords that stand for an agent's attributes out of the options."""
    attributes = {name: options.pop(name) for name in ("bot", "observation", "actions") if name in options}
    if isinstance(source, Agent) or callable(source):
        return policy_of(as_agent(source, **attributes))
    for name in attributes:
        raise GladiatorError(f"The keyword {name} goes with an agent's class or function, not with {source}.")
    return name_from(source, what)


def _learned(source: Policy | Source | None) -> Learned:
    return (
        source._saved
        if isinstance(source, Policy)
        else None
        if source is None
        else name_from(source, "policy")
    )


def load_policy(source: Source, *, mission: Source | None = None, rules: str | None = None) -> Policy:
    """From a file, a run or a built-in bot. The keywords say where it fights, and choose among a bot's."""
    options = options_from({"mission": mission, "rules": rules})
    saved = find_policy(name_from(source, "policy"), options)
    setup = options.applied_to(saved.setup)
    rule_column(setup.rules)  # refuses unknown ones
    return Policy(replace(saved, setup=setup))


def _play(run: Run, fights: int) -> NDArray[Any]:
    if isinstance(fights, bool) or not isinstance(fights, int | np.integer) or fights < 1:
        raise GladiatorError(f"fights must be a whole number from 1 up, not {fights!r}.")
    for note in run.plan.notes:
        warnings.warn(note, stacklevel=3)
    batches = [no_results()]
    while run.fights_played < fights:
        batches.append(run.advance(fights=int(fights) - run.fights_played, ticks=_TICKS_A_SLICE))
    return _readable(np.concatenate(batches), run.series.mob_keys)


def _readable(results: Results, mob_keys: list[str]) -> NDArray[Any]:
    numbers = ("kills", "decisions", "ticks", "reward", "health", "damage_dealt", "damage_taken", "epsilon")
    columns = {
        "fight": results["fight"],
        "mob": np.array(mob_keys)[results["mob"]],
        "outcome": np.array(OUTCOMES)[results["outcome"]],
        **{name: results[name] for name in numbers},
        "killed_by": KILLERS.astype(str)[results["killed_by"]],
        **{f"damage_{cause}": results["damage_by"][:, index] for index, cause in enumerate(CAUSES)},
    }
    rows = np.zeros(len(results), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        rows[name] = column
    return rows
