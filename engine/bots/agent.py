"""A bot's decision, from observation to commands. The simulator and Minecraft both call this."""

import math

from engine.bots.acting import carry_out, runs_into_wall
from engine.bots.choosing import choose
from engine.bots.definition import MAX_TABLES
from engine.bots.features import bin_of
from engine.bots.learning import learn, step_at
from engine.bots.rewards import amount_of
from engine.bots.senses import clear_memory, start_interval, watch
from engine.bots.state import (
    EXPECTED_SARSA,
    NO_LEARNING,
    Q_LEARNING,
    SARSA,
    UNDECIDED,
    Agent,
    Cell,
    Pick,
    Step,
)
from engine.bots.tracking import note_commands, track
from engine.compiled.chance import CHOICE_STREAM, CLOCK_STREAM, reseed, uniform
from engine.compiled.jit import inlined, kernel
from engine.compiled.machine import prefetch
from engine.compiled.records import Array
from engine.game.controls import Controls
from engine.game.observation import Observation

_PICK_BYTES = Pick.dtype.itemsize
_FIRST_PICK = Step.dtype.itemsize - MAX_TABLES * _PICK_BYTES


@kernel
def wake(agent: Agent, seed: int, fight: int) -> None:
    """Get ready for a new fight."""
    reseed(agent.chance, seed, fight, CHOICE_STREAM)
    reseed(agent.clock, seed, fight, CLOCK_STREAM)
    clear_memory(agent.memory)
    agent.first_step = agent.unlearned_step = agent.next_step
    agent.next_decision = agent.rest
    agent.total_reward = 0.0
    agent.aiming.tick = 0
    agent.fight = fight
    agent.step_size = step_size_of(agent)


@inlined
def step_size_of(agent: Agent) -> float:
    """Worked out from the fight's number, so that a resumed run needs nothing more."""
    if agent.alpha_decay == 1:
        return agent.alpha
    decayed = agent.alpha * math.pow(agent.alpha_decay, max(0, agent.fight - 1))
    return max(decayed, min(agent.alpha, agent.alpha_floor))


@inlined
def retire(agent: Agent) -> None:
    """After a fight."""
    epsilon = max(agent.epsilon * agent.epsilon_decay, min(agent.epsilon, agent.epsilon_floor))
    agent.epsilon = 0.0 if epsilon < 1e-12 else epsilon  # numbers that shrink without end become slow


@inlined
def perceive(agent: Agent, seen: Observation) -> None:
    """Every observation goes through here."""
    watch(agent, seen)
    if agent.tracks:
        track(agent.memory, seen)


@inlined
def decide(
    agent: Agent, seen: Observation, controls: Controls, cells: Array[Cell], steps: Array[Step]
) -> None:
    """Take one step. At the end of a fight that means learning without acting."""
    step = step_at(steps, agent.next_step)
    if agent.explains:  # its long ring of steps is not in the cache
        for offset in range(0, _FIRST_PICK + agent.table_count * _PICK_BYTES + 63, 64):
            prefetch(step_at(steps, agent.next_step + 1), offset)
    if not agent.replays:
        assess(agent, seen, step)
        if agent.rule == Q_LEARNING or agent.rule == EXPECTED_SARSA:
            learn(agent, cells, steps)
        for index in range(agent.table_count):
            choose(agent, agent.tables[index], step.picks[index], cells)
        if agent.rule == SARSA:  # which needs the next action first
            learn(agent, cells, steps)
        elif agent.rule == NO_LEARNING:
            agent.unlearned_step = agent.next_step
    if agent.memory.outcome == UNDECIDED:
        act(agent, seen, step, controls)
    agent.next_step += 1


@inlined
def assess(agent: Agent, seen: Observation, step: Step) -> None:
    """Fill in the reward for the last decision, and each table's state and available actions."""
    memory = agent.memory
    earned = 0.0
    for part in range(agent.reward_count):
        worth = agent.weights[part] * amount_of(agent.rewards[part], memory, seen)
        step.parts[part] = worth = worth if agent.next_step > agent.first_step else 0.0
        earned += worth
    step.reward = earned
    agent.total_reward += earned
    for feature in range(agent.feature_count):
        step.bins[feature] = bin_of(agent.features[feature], memory, seen)
    for index in range(agent.table_count):
        table, pick = agent.tables[index], step.picks[index]
        state = 0
        for feature in range(table.feature_count):
            state += table.place_values[feature] * step.bins[table.features[feature]]
        pick.state, pick.updated = state, False
        pick.allowed = table.commands[memory.last_actions[index]].followers


@inlined
def act(agent: Agent, seen: Observation, step: Step, controls: Controls) -> None:
    """Send the commands of the step's actions, and set the time of the next decision."""
    memory, earlier_slot = agent.memory, agent.memory.slot
    start_interval(memory, seen)
    for index in range(agent.table_count):
        commands, chosen = agent.tables[index].commands, step.picks[index].action
        if not agent.action_lag or agent.next_step > agent.first_step:
            carry_out(
                commands[memory.last_actions[index] if agent.action_lag else chosen], memory, seen, controls
            )
        memory.bumped |= runs_into_wall(commands[chosen], seen)
        memory.last_actions[index] = chosen
    if agent.tracks:
        note_commands(memory, seen, controls, earlier_slot)
    late = agent.late_share > 0 and uniform(agent.clock) < agent.late_share
    agent.next_decision = seen.tick + agent.decision_ticks + late
