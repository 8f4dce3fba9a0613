"""A bot's part in a step: from observations to a state and a reward, and from actions to commands."""

from gladiator_engine.bots.acting import carry_out, runs_into_wall
from gladiator_engine.bots.continuous import take_inputs
from gladiator_engine.bots.features import bin_of
from gladiator_engine.bots.reacting import react_late
from gladiator_engine.bots.rewards import amount_of
from gladiator_engine.bots.senses import clear_memory, remember, start_interval
from gladiator_engine.bots.state import AT_DECISIONS, EVERY_TICK, NEVER, Fighter, Pick, Step
from gladiator_engine.bots.tracking import estimate_target_size, note_commands, track
from gladiator_engine.compiled.chance import CLOCK_STREAM, reseed, uniform
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.game.observation import Observation


@inlined
def step_at(fighter: Fighter, number: int) -> Step:
    return fighter.steps[number & (len(fighter.steps) - 1)]


@inlined
def pick_at(fighter: Fighter, number: int, table: int) -> Pick:
    return fighter.picks[(number & (len(fighter.steps) - 1)) * len(fighter.tables) + table]


@kernel
def reset_fighter(fighter: Fighter, seed: int, fight: int) -> None:
    reseed(fighter.clock, seed, fight, CLOCK_STREAM)
    clear_memory(fighter.memory)
    fighter.controls.sent = fighter.aiming.tick = fighter.reaction.count = 0
    fighter.controls.move, fighter.controls.strafe, fighter.controls.jump = 0.0, 0.0, False
    fighter.reaction.over = False
    fighter.first_step, fighter.next_decision, fighter.total_reward = fighter.next_step, fighter.rest, 0.0


@inlined
def perceive(fighter: Fighter, seen: Observation) -> None:
    """Every observation goes through here."""
    if fighter.reaction.ticks:
        react_late(fighter.reaction, seen)
    view = view_of(fighter, seen)
    remember(fighter.memory, fighter.aiming, view)
    if fighter.tracking == EVERY_TICK:
        track(fighter.memory, view)
        estimate_target_size(fighter.memory)


@inlined
def view_of(fighter: Fighter, seen: Observation) -> Observation:
    """What the bot goes by, once it has perceived that observation."""
    return fighter.reaction.noticed[0] if fighter.reaction.ticks else seen


@inlined
def assess(fighter: Fighter, seen: Observation) -> None:
    """Fill in the newest step: the last decision's reward, and each table's state and available actions."""
    memory, step, earned = fighter.memory, step_at(fighter, fighter.next_step), 0.0
    if fighter.tracking == AT_DECISIONS:
        track(memory, seen)
    for index in range(len(fighter.rewards)):
        part = fighter.rewards[index]
        worth = part.price * amount_of(part.function, memory, seen)
        step.parts[index] = worth = worth if fighter.next_step > fighter.first_step else 0.0
        earned += worth
    step.reward = earned
    fighter.total_reward += earned
    for feature in range(0 if fighter.stateless else len(fighter.features)):
        step.bins[feature] = bin_of(fighter.features[feature], memory, seen)
    for index in range(len(fighter.tables)):
        table, pick, state = fighter.tables[index], pick_at(fighter, fighter.next_step, index), 0
        for feature in range(0 if fighter.stateless else table.feature_count):
            state += table.place_values[feature] * step.bins[table.features[feature]]
        pick.state, pick.updated = state, False
        pick.allowed = table.commands[memory.last_actions[index]].followers


@inlined
def act(fighter: Fighter, seen: Observation) -> None:
    """Send the commands of the newest step's actions, and set the time of the next decision."""
    memory, earlier_slot = fighter.memory, fighter.memory.slot
    start_interval(memory, seen)
    fighter.next_decision = seen.tick + fighter.decision_ticks
    if fighter.continuous:
        take_inputs(fighter, step_at(fighter, fighter.next_step))
    at_once = not fighter.irregular or _act_as_in_2017(fighter, seen)
    for index in range(len(fighter.tables)):
        chosen = pick_at(fighter, fighter.next_step, index).action
        commands = fighter.tables[index].commands[chosen]
        if at_once:
            carry_out(commands, memory, seen, fighter.controls)
        memory.bumped |= runs_into_wall(commands, seen)
        memory.last_actions[index] = chosen
    if fighter.tracking != NEVER:
        note_commands(memory, seen, fighter.controls, earlier_slot)


@rare
def _act_as_in_2017(fighter: Fighter, seen: Observation) -> bool:
    """With `late_share` or `action_lag`. Returns whether the new actions are to be carried out now."""
    fighter.next_decision += fighter.late_share > 0 and uniform(fighter.clock) < fighter.late_share
    if fighter.action_lag and fighter.next_step > fighter.first_step:
        for index in range(len(fighter.tables)):
            earlier = fighter.tables[index].commands[fighter.memory.last_actions[index]]
            carry_out(earlier, fighter.memory, seen, fighter.controls)
    return not fighter.action_lag
