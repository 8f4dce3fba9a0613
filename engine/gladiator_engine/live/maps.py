"""A table cut along two features. The work depends on their bins, not on how many states there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy
from gladiator_engine.fights.frames import Choice


@dataclass(frozen=True, eq=False)
class PolicyMap:
    """Each array is indexed [bin down, bin across]."""

    best: NDArray[np.intp]  # the action that a greedy bot takes
    value: NDArray[np.float32]  # of that action
    visits: NDArray[np.int64]  # to the state


def map_of(
    policy: Policy, index: int, across: int | None, down: int | None, held: Sequence[int]
) -> PolicyMap:
    """Of table `index`. `across` and `down` are its features, or None; `held` has a bin for each feature."""
    layout, table = policy.layout, policy.layout.tables[index]
    shape = [1 if axis is None else len(layout.features[axis].labels) for axis in (down, across)]
    rows, columns = np.indices(shape)
    bins = {f: rows if f == down else columns if f == across else held[f] for f in table.features}
    states = np.zeros(shape, np.intp)
    for feature, count in zip(table.features, table.bin_counts, strict=True):
        states = states * count + bins[feature]
    values, visits = policy.values(index)[states], policy.visits(index)[states]

    allowed = _allowed(policy, index, bins, visits)
    best = np.where(allowed, values, -np.inf).argmax(axis=-1)
    value = np.take_along_axis(values, best[..., None], axis=-1)[..., 0]
    return PolicyMap(best, value, visits.sum(axis=-1, dtype=np.int64))


def choice_in(policy: Policy, index: int, held: Sequence[int]) -> Choice:
    """What a greedy bot would choose from table `index`, given a bin for each feature."""
    table = policy.layout.tables[index]
    bins = {feature: held[feature] for feature in table.features}
    state = int(np.ravel_multi_index(tuple(bins.values()), table.bin_counts)) if bins else 0
    values, visits = policy.values(index)[state], policy.visits(index)[state]
    allowed = _allowed(policy, index, bins, visits)
    best = int(np.where(allowed, values, -np.inf).argmax())
    return Choice(state, best, False, (*allowed.tolist(),), (*values.tolist(),), (*visits.tolist(),), None)


def _allowed(
    policy: Policy, index: int, bins: Mapping[int, Any], visits: NDArray[np.uint32]
) -> NDArray[np.bool_]:
    table = policy.layout.tables[index]
    actions = policy.bot.tables[table.name].actions
    follows = np.array([[not a.after or last in a.after for a in actions.values()] for last in actions])
    allowed = np.where(follows.all(axis=0), True, visits > 0)  # when the state does not say what came last
    for feature in table.features:
        measured = policy.layout.features[feature]
        if (measured.measure, measured.table) == ("last_action", index) and measured.labels == table.actions:
            allowed = follows[bins[feature]]
    return allowed


def bins_of(policy: Policy, index: int, state: int) -> dict[int, int]:
    """A state of table `index`, as the bin of each of its features."""
    table = policy.layout.tables[index]
    return dict(zip(table.features, map(int, np.unravel_index(state, table.bin_counts)), strict=True))
