"""The learner: n-step SARSA or Q-learning, for each table from the same rewards.

    target = r1 + γ r2 + ... + γ^(n-1) rn + γ^n V,    Q += α (target - Q)

V is the value of the action chosen in the state reached (SARSA), or of the best one available there
(Q-learning, with no correction for exploring on the way). After a fight's natural end V is 0. After a time
limit it is not, because the fight could have gone on.
"""

from engine.bots.choosing import best_actions, row_of
from engine.bots.state import SARSA, UNDECIDED, Agent, Cell, Step
from engine.compiled.jit import inlined, kernel
from engine.compiled.records import Array
from engine.fights.results import TIMEOUT

_MOST_VISITS = 2**32 - 1


@inlined
def step_at(steps: Array[Step], number: int) -> Step:
    """The ring's length is a power of two."""
    return steps[number & (len(steps) - 1)]


@kernel
def learn(agent: Agent, cells: Array[Cell], steps: Array[Step]) -> None:
    """Update the decision that lies n steps before the newest; at the end of a fight, all that remain."""
    wait = agent.n if agent.memory.outcome == UNDECIDED else 1
    while agent.next_step - agent.unlearned_step >= wait:
        _update(agent, cells, steps, agent.unlearned_step)
        agent.unlearned_step += 1


@inlined
def _update(agent: Agent, cells: Array[Cell], steps: Array[Step], number: int) -> None:
    rewards, discount = 0.0, 1.0
    for later in range(number + 1, agent.next_step + 1):
        rewards += discount * step_at(steps, later).reward
        discount *= agent.gamma
    if agent.memory.outcome != UNDECIDED and agent.memory.outcome != TIMEOUT:
        discount = 0.0
    for index in range(agent.table_count):
        table = agent.tables[index]
        then, now = step_at(steps, number).picks[index], step_at(steps, agent.next_step).picks[index]
        if agent.rule == SARSA:
            value_reached = float(cells[row_of(table, now.state) + now.action].value)
        else:
            value_reached = best_actions(table, now, cells)[0]
        cell = cells[row_of(table, then.state) + then.action]
        old, target = cell.value, rewards + discount * value_reached
        cell.value = old + agent.alpha * (target - old)
        cell.visits += cell.visits < _MOST_VISITS
        if agent.explains:
            now.updated, now.steps_back = True, agent.next_step - number
            now.old, now.target, now.new = old, target, cell.value
