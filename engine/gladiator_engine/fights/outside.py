"""What passes between a match and an agent that decides outside compiled code."""

from typing import Annotated, Any

import numpy as np

from gladiator_engine.bots.continuous import set_up_continuous
from gladiator_engine.bots.definition import MAX_TABLES
from gladiator_engine.bots.fighter import pick_at, step_at
from gladiator_engine.bots.state import INPUTS, Fighter
from gladiator_engine.bots.vectors import write_vector
from gladiator_engine.compiled.angles import clamped
from gladiator_engine.compiled.jit import inlined, kernel
from gladiator_engine.compiled.records import Array, Float32, Int32, Record, attach
from gladiator_engine.fights.results import Result
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.outcomes import TIMEOUT, UNDECIDED


class Report(Record):
    reward: float
    terminated: bool
    truncated: bool
    over: bool
    alive: bool  # only among several players
    # All 0 unless it is over
    outcome: Int32  # these two count from 1
    mob: Int32
    kills: Int32
    ticks: Int32
    health: Float32
    damage_dealt: Float32
    damage_taken: Float32

    states: Annotated[Array[int], MAX_TABLES]
    allowed: Annotated[Array[Int32], MAX_TABLES]  # a bit for each action


class Outside(Record):
    """Each part is an array, so that those of many matches lie in one, a row each."""

    actions: Array[int]  # one for each table
    inputs: Array[float]  # empty unless the actions are continuous
    vector: Array[Float32]  # empty if the agent reads none
    report: Array[Report]  # one


def set_up_outside(outside: Outside, fighter: Fighter, *, width: int, continuous: bool) -> None:
    """`width` is the vector's. It keeps the arrays that it already has, so that a fight can go on."""
    arrays: dict[str, Any] = {
        "actions": np.zeros(len(fighter.tables), np.int64),
        "inputs": np.zeros(len(INPUTS) if continuous else 0),
        "vector": np.zeros(width, np.float32),
        "report": Report.many(1),
    }
    for name, array in arrays.items():
        if not 0 < len(getattr(outside, name)) == len(array):
            attach(outside, name, array)
    if continuous:
        set_up_continuous(fighter)


@kernel
def report_step(outside: Outside, fighter: Fighter, seen: Observation, time_limit: int) -> None:
    report, outcome = outside.report[0], fighter.memory.outcome
    if report.over:
        report.outcome = report.mob = report.kills = report.ticks = 0
        report.health = report.damage_dealt = report.damage_taken = 0.0
    report.reward, report.over = step_at(fighter, fighter.next_step).reward, outcome != UNDECIDED
    report.terminated, report.truncated = report.over and outcome != TIMEOUT, outcome == TIMEOUT
    for table in range(len(fighter.tables)):
        pick = pick_at(fighter, fighter.next_step, table)
        report.states[table], report.allowed[table] = pick.state, pick.allowed
        pick.has_values = pick.explored = False
    if len(outside.vector):
        write_vector(fighter.memory, seen, time_limit, outside.vector)


@inlined
def report_result(outside: Outside, result: Result) -> None:
    report = outside.report[0]
    report.outcome, report.mob = result.outcome + 1, result.mob + 1
    report.kills, report.ticks, report.health = result.kills, result.ticks, result.health
    report.damage_dealt, report.damage_taken = result.damage_dealt, result.damage_taken


@inlined
def take_actions(outside: Outside, fighter: Fighter) -> None:
    """They must be in range. One that is not available becomes the first of its table that is."""
    for index in range(len(outside.inputs)):
        step_at(fighter, fighter.next_step).inputs[index] = clamped(outside.inputs[index], 1.0)
    for table in range(len(fighter.tables)):
        pick, action = pick_at(fighter, fighter.next_step, table), outside.actions[table]
        if not pick.allowed >> action & 1:
            action = 0
            while not pick.allowed >> action & 1:
                action += 1
        pick.action = action
