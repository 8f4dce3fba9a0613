"""The choice among the available actions: random with a chance of epsilon, or else greedy or softmax."""

import math

from gladiator_engine.agents.state import TabularLearner
from gladiator_engine.bots.state import ActionTable, Cell, Pick
from gladiator_engine.compiled.chance import below, uniform
from gladiator_engine.compiled.jit import inlined, rare
from gladiator_engine.compiled.records import Array, overwrite


@inlined
def row_of(table: ActionTable, state: int) -> int:
    """Where a state's values begin."""
    return table.offset + state * table.action_count


@inlined
def best_value(table: ActionTable, pick: Pick, cells: Array[Cell]) -> float:
    """Among the available actions."""
    return _best_actions(table, pick, cells)[0]


@inlined
def mean_value(table: ActionTable, pick: Pick, cells: Array[Cell]) -> float:
    """Over the available actions."""
    row, total = row_of(table, pick.state), 0.0
    for action in range(table.action_count):
        total += float(cells[row + action].value) if pick.allowed >> action & 1 else 0.0
    return total / _count_bits(pick.allowed)


@inlined
def _best_actions(table: ActionTable, pick: Pick, cells: Array[Cell]) -> tuple[float, int]:
    """The highest value among the available actions, and a bit for each action that has it."""
    row = row_of(table, pick.state)
    best, ties = -math.inf, 0
    for action in range(table.action_count):
        value = float(cells[row + action].value) if pick.allowed >> action & 1 else -math.inf
        ties = (0 if value > best else ties) | (1 << action if value >= best else 0)
        best = max(best, value)
    return best, ties & pick.allowed


@inlined
def choose(learner: TabularLearner, table: ActionTable, pick: Pick, cells: Array[Cell]) -> None:
    forced = pick.allowed & (pick.allowed - 1) == 0
    pick.explored = not forced and uniform(learner.chance) < learner.epsilon
    candidates = pick.allowed if pick.explored else _best_actions(table, pick, cells)[1]
    if learner.temperature_now > 0 and not (forced or pick.explored):
        drawn = 1 << _softmax_action(learner, table, pick)
        pick.explored, candidates = drawn & candidates == 0, drawn
    if candidates & (candidates - 1):
        for _ in range(below(learner.chance, _count_bits(candidates))):
            candidates &= candidates - 1
    pick.action = _count_bits((candidates & -candidates) - 1) if candidates else 0
    if learner.explains:
        row = row_of(table, pick.state)
        for action in range(table.action_count):
            overwrite(pick.cells[action], cells[row + action])


@rare
def softmax_value(learner: TabularLearner, table: ActionTable, pick: Pick, best: float) -> float:
    """The mean value of the action that softmax draws."""
    row, total, weights = row_of(table, pick.state), 0.0, 0.0
    for action in range(table.action_count):
        if pick.allowed >> action & 1:
            value = float(learner.cells[row + action].value)
            weight = _weight(learner, value, best)
            total += weight * value
            weights += weight
    return total / weights


@rare
def _softmax_action(learner: TabularLearner, table: ActionTable, pick: Pick) -> int:
    """Each action in turn takes the place of the one drawn so far, by its share of the weights so far."""
    row, best, weights, drawn = row_of(table, pick.state), best_value(table, pick, learner.cells), 0.0, 0
    for action in range(table.action_count):
        if pick.allowed >> action & 1:
            weight = _weight(learner, float(learner.cells[row + action].value), best)
            weights += weight
            drawn = action if uniform(learner.chance) * weights < weight else drawn
    return drawn


@inlined
def _weight(learner: TabularLearner, value: float, best: float) -> float:
    """Beside the best action's, which is 1, so that it cannot overflow."""
    return math.exp((value - best) / learner.temperature_now)


@inlined
def _count_bits(bits: int) -> int:
    """Of a 16-bit number."""
    bits -= bits >> 1 & 0x5555
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333)
    bits = bits + (bits >> 4) & 0x0F0F
    return bits + (bits >> 8) & 0x1F
