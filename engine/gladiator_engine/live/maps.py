"""A table cut along two features. The work depends on their bins, not on how many states there are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gladiator_engine.agents.policy import Policy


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

    actions = policy.bot.tables[table.name].actions
    follows = np.array([[not a.after or last in a.after for a in actions.values()] for last in actions])
    allowed = np.where(follows.all(axis=0), True, visits > 0)  # when the state does not say what came last
    for feature in table.features:
        measured = layout.features[feature]
        if (measured.measure, measured.table) == ("last_action", index) and measured.labels == table.actions:
            allowed = follows[bins[feature]]
    best = np.where(allowed, values, -np.inf).argmax(axis=-1)
    value = np.take_along_axis(values, best[..., None], axis=-1)[..., 0]
    return PolicyMap(best, value, visits.sum(axis=-1, dtype=np.int64))


def bins_of(policy: Policy, index: int, state: int) -> dict[int, int]:
    """A state of table `index`, as the bin of each of its features."""
    table = policy.layout.tables[index]
    return dict(zip(table.features, map(int, np.unravel_index(state, table.bin_counts)), strict=True))
