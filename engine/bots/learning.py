"""The learner: n-step SARSA, Expected SARSA or Q-learning, for each of a bot's tables.

    target = r1 + γ r2 + ... + γ^(n-1) rn + γ^n V,    Q += α (target - Q)

V is the worth of the state reached: the value of the action chosen there (SARSA), of the best one available
(Q-learning), or the mean that exploring would get (Expected SARSA). After a fight's natural end V is 0.
After a time limit it is not, because the fight could have gone on.

With a `trace_decay` λ below 1, the target is a mean of the 1-step to n-step targets, each weighing λ times
the one before. That is the forward view of eligibility traces, cut off after n steps.

With `shared`, Q and V are sums over all tables, and each table takes an equal part of the correction.
"""

from engine.bots.choosing import best_value, mean_value, row_of
from engine.bots.state import EXPECTED_SARSA, SARSA, UNDECIDED, ActionTable, Agent, Cell, Pick, Step
from engine.compiled.angles import clamped
from engine.compiled.jit import inlined, kernel
from engine.compiled.records import Array
from engine.fights.results import TIMEOUT

_MOST_VISITS = 2**32 - 1
_LARGEST_VALUE = 1e30  # shared tables can diverge, and must stay finite


@inlined
def step_at(steps: Array[Step], number: int) -> Step:
    """The ring's length is a power of two."""
    return steps[number & (len(steps) - 1)]


@kernel
def learn(agent: Agent, cells: Array[Cell], steps: Array[Step]) -> None:
    """Update the decision that lies n steps before the newest; at the end of a fight, all that remain."""
    now, outcome = step_at(steps, agent.next_step), agent.memory.outcome
    goes_on = outcome == UNDECIDED or outcome == TIMEOUT
    for index in range(agent.table_count):
        table = agent.tables[index]
        now.worths[index] = _worth_of(agent, table, now.picks[index], cells) if goes_on else 0.0
        now.gains[index] = now.reward - _unheeded(agent, table, now) if table.unheeded else now.reward
        if agent.shared and index > 0:
            now.worths[0] += now.worths[index]
    if agent.trace_decay < 1:
        for index in range(agent.table_count):
            now.gains[index] += agent.gamma * (1 - agent.trace_decay) * now.worths[index]
    wait = agent.n if outcome == UNDECIDED else 1
    while agent.next_step - agent.unlearned_step >= wait:
        _update(agent, cells, steps, agent.unlearned_step)
        agent.unlearned_step += 1


@inlined
def _worth_of(agent: Agent, table: ActionTable, pick: Pick, cells: Array[Cell]) -> float:
    if agent.rule == SARSA:
        return float(cells[row_of(table, pick.state) + pick.action].value)
    best = best_value(table, pick, cells)
    if agent.rule == EXPECTED_SARSA:
        return best + agent.epsilon * (mean_value(table, pick, cells) - best)
    return best


@inlined
def _update(agent: Agent, cells: Array[Cell], steps: Array[Step], number: int) -> None:
    then, now = step_at(steps, number), step_at(steps, agent.next_step)
    error, gains, weight = 0.0, 0.0, 0.0
    for index in range(agent.table_count):
        pick = then.picks[index]
        cell = cells[row_of(agent.tables[index], pick.state) + pick.action]
        before = float(cell.value)
        if index == 0 or not agent.shared:
            if (
                index == 0
                or agent.trace_decay < 1
                or agent.tables[index].unheeded != agent.tables[index - 1].unheeded
            ):
                gains, weight = _gains_since(agent, steps, number, index)
            error = gains + weight * now.worths[index] - before
            if agent.shared:
                error = (error - _other_values(agent, then, cells)) / agent.table_count
        cell.visits += cell.visits < _MOST_VISITS
        step_size = agent.step_size
        if agent.visit_boost > 0:
            step_size = max(step_size, agent.visit_boost / (agent.visit_boost + (cell.visits - 1)))
        cell.value = clamped(before + step_size * error, _LARGEST_VALUE)
        if agent.explains:
            told = now.picks[index]
            told.updated, told.steps_back = True, agent.next_step - number
            told.before, told.target, told.after = before, before + error, cell.value


@inlined
def _gains_since(agent: Agent, steps: Array[Step], number: int, table: int) -> tuple[float, float]:
    """The mean of targets unrolls to the gains on the way and the last worth, fading by γλ a step."""
    total, weight, fading = 0.0, 1.0, agent.gamma * agent.trace_decay
    for later in range(number + 1, agent.next_step + 1):
        total += weight * step_at(steps, later).gains[table]
        weight *= fading
    return total, weight


@inlined
def _unheeded(agent: Agent, table: ActionTable, step: Step) -> float:
    total = 0.0
    for part in range(agent.reward_count):
        total += step.parts[part] if table.unheeded >> part & 1 else 0.0
    return total


@inlined
def _other_values(agent: Agent, step: Step, cells: Array[Cell]) -> float:
    total = 0.0
    for index in range(1, agent.table_count):
        total += cells[row_of(agent.tables[index], step.picks[index].state) + step.picks[index].action].value
    return total
