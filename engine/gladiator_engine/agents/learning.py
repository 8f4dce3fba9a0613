"""The learner: n-step SARSA, Expected SARSA or Q-learning, for each of a bot's tables.

    target = r1 + γ r2 + ... + γ^(n-1) rn + γ^n V,    Q += α (target - Q)

V is the worth of the state reached: the value of the action chosen there (SARSA), of the best one available
(Q-learning), or the mean that exploring would get (Expected SARSA). After a fight's natural end V is 0.
After a time limit it is not, because the fight could have gone on.

With a `trace_decay` λ below 1, the target is a mean of the 1-step to n-step targets, each weighing λ times
the one before. That is the forward view of eligibility traces, cut off after n steps.

With `shared`, Q and V are sums over all tables, and each table takes an equal part of the correction.
"""

import math

from gladiator_engine.agents.choosing import best_value, choose, mean_value, row_of, softmax_value
from gladiator_engine.agents.state import EXPECTED_SARSA, NO_LEARNING, Q_LEARNING, SARSA, TabularLearner
from gladiator_engine.bots.fighter import pick_at, step_at
from gladiator_engine.bots.state import ActionTable, Cell, Fighter, Pick, Step
from gladiator_engine.compiled.angles import clamped
from gladiator_engine.compiled.chance import CHOICE_STREAM, reseed
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.game.outcomes import TIMEOUT, UNDECIDED

_COLDEST = 1e-12  # a lower temperature counts as 0
_MOST_VISITS = 2**32 - 1
_LARGEST_VALUE = 1e30  # shared tables can diverge, and must stay finite


@inlined
def start_learning(learner: TabularLearner, fighter: Fighter, seed: int, fight: int) -> None:
    reseed(learner.chance, seed, fight, CHOICE_STREAM)
    learner.unlearned_step, learner.fight = fighter.next_step, fight
    apply_decay(learner)


@inlined
def apply_decay(learner: TabularLearner) -> None:
    """Worked out from the fight's number, so that a resumed run needs nothing more."""
    learner.step_size = decayed(learner.alpha, learner.alpha_decay, learner.alpha_floor, learner.fight)
    now = decayed(learner.temperature, learner.temperature_decay, learner.temperature_floor, learner.fight)
    learner.temperature_now = 0.0 if now < _COLDEST else now


@inlined
def decayed(first: float, decay: float, floor: float, fight: int) -> float:
    if decay == 1:
        return first
    return max(first * math.pow(decay, max(0, fight - 1)), min(first, floor))


@inlined
def decay_epsilon(learner: TabularLearner) -> None:
    """After a fight."""
    epsilon = max(learner.epsilon * learner.epsilon_decay, min(learner.epsilon, learner.epsilon_floor))
    learner.epsilon = 0.0 if epsilon < 1e-12 else epsilon  # numbers that shrink without end become slow


@inlined
def learn_and_choose(learner: TabularLearner, fighter: Fighter) -> None:
    """Fill in the actions of the newest step."""
    if learner.rule == Q_LEARNING or learner.rule == EXPECTED_SARSA:
        learn(learner, fighter)
    for index in range(len(fighter.tables)):
        choose(learner, fighter.tables[index], pick_at(fighter, fighter.next_step, index), learner.cells)
    if learner.rule == SARSA:  # which needs the next action first
        learn(learner, fighter)
    elif learner.rule == NO_LEARNING:
        learner.unlearned_step = fighter.next_step


@kernel
def learn(learner: TabularLearner, fighter: Fighter) -> None:
    """Update the decision that lies n steps before the newest; at the end of a fight, all that remain."""
    now, outcome = fighter.next_step, fighter.memory.outcome
    step, goes_on = step_at(fighter, now), outcome == UNDECIDED or outcome == TIMEOUT
    for index in range(len(fighter.tables)):
        table, pick = fighter.tables[index], pick_at(fighter, now, index)
        pick.worth = _worth_of(learner, table, pick) if goes_on else 0.0
        pick.gain = step.reward - _ignored_reward(fighter, table, step) if table.ignored else step.reward
        if learner.shared and index > 0:
            pick_at(fighter, now, 0).worth += pick.worth
    if learner.trace_decay < 1:
        for index in range(len(fighter.tables)):
            pick = pick_at(fighter, now, index)
            pick.gain += learner.gamma * (1 - learner.trace_decay) * pick.worth
    wait = learner.n if outcome == UNDECIDED else 1
    while now - learner.unlearned_step >= wait:
        _update(learner, fighter, learner.unlearned_step)
        learner.unlearned_step += 1


@inlined
def _worth_of(learner: TabularLearner, table: ActionTable, pick: Pick) -> float:
    if learner.rule == SARSA:
        return float(_chosen_cell(learner, table, pick).value)
    worth = best_value(table, pick, learner.cells)
    if learner.rule == EXPECTED_SARSA:
        if learner.temperature_now > 0:
            worth = softmax_value(learner, table, pick, worth)
        worth += learner.epsilon * (mean_value(table, pick, learner.cells) - worth)
    return worth


@inlined
def _chosen_cell(learner: TabularLearner, table: ActionTable, pick: Pick) -> Cell:
    return learner.cells[row_of(table, pick.state) + pick.action]


@inlined
def _update(learner: TabularLearner, fighter: Fighter, number: int) -> None:
    tables, error, gains, weight = fighter.tables, 0.0, 0.0, 0.0
    for index in range(len(tables)):
        cell = _chosen_cell(learner, tables[index], pick_at(fighter, number, index))
        before, now = float(cell.value), pick_at(fighter, fighter.next_step, index)
        if index == 0 or not learner.shared:
            if index == 0 or learner.trace_decay < 1 or tables[index].ignored != tables[index - 1].ignored:
                gains, weight = _gains_since(learner, fighter, number, index)
            error = gains + weight * now.worth - before
            if learner.shared:
                error = (error - _other_values(learner, fighter, number)) / len(tables)
        cell.visits += cell.visits < _MOST_VISITS
        step_size = learner.step_size
        if learner.visit_boost > 0:
            step_size = max(step_size, learner.visit_boost / (learner.visit_boost + (cell.visits - 1)))
        cell.value = clamped(before + step_size * error, _LARGEST_VALUE)
        if learner.explains:
            now.updated, now.steps_back = True, fighter.next_step - number
            now.before, now.target, now.after = before, before + error, cell.value


@inlined
def _gains_since(learner: TabularLearner, fighter: Fighter, number: int, table: int) -> tuple[float, float]:
    """The mean of targets unrolls to the gains on the way and the last worth, fading by γλ a step."""
    total, weight, fading = 0.0, 1.0, learner.gamma * learner.trace_decay
    for later in range(number + 1, fighter.next_step + 1):
        total += weight * pick_at(fighter, later, table).gain
        weight *= fading
    return total, weight


@inlined
def _ignored_reward(fighter: Fighter, table: ActionTable, step: Step) -> float:
    total = 0.0
    for part in range(len(fighter.rewards)):
        total += step.parts[part] if table.ignored >> part & 1 else 0.0
    return total


@inlined
def _other_values(learner: TabularLearner, fighter: Fighter, number: int) -> float:
    total = 0.0
    for index in range(1, len(fighter.tables)):
        total += _chosen_cell(learner, fighter.tables[index], pick_at(fighter, number, index)).value
    return total


@kernel
def count_visits(learner: TabularLearner, fighter: Fighter) -> None:
    """For an agent that keeps its own values."""
    for index in range(len(fighter.tables)):
        cell = _chosen_cell(learner, fighter.tables[index], pick_at(fighter, fighter.next_step, index))
        cell.visits += cell.visits < _MOST_VISITS
