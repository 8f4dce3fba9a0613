"""Fights whose decisions are made outside, one compiled call for any number of worlds."""

from typing import Annotated, Any

import numpy as np

from engine.bots.agent import act, assess
from engine.bots.definition import MAX_TABLES
from engine.bots.state import UNDECIDED, Step
from engine.bots.tracking import note_commands, track
from engine.compiled.jit import entry, inlined, kernel
from engine.compiled.machine import fetch_add, fetch_max, prefetch
from engine.compiled.records import Array, Float32, Int32, Record
from engine.fights.fighter import follow_through, take_in
from engine.fights.loop import Match, close_match, next_observation, open_match
from engine.fights.referee import Card
from engine.fights.results import TIMEOUT, Result
from engine.fights.vectors import WIDTH, write_vector
from engine.sim.state import Creature

# In place of a world's first action
RESTART, WAIT = -1, -2

# Counters that threads share, a cache line apart. From CLAIMS on: the last round that took each batch.
ROUNDS, FINISHED, CLAIMS = 0, 16, 32
BATCH = 4  # worlds
_PATIENCE = 100_000  # looks at the counter, about a millisecond, before an idle thread goes to sleep


class Seat(Record):
    step: Step
    result: Result
    match: Match


class Report(Record):
    reward: float
    terminated: bool
    truncated: bool
    over: bool
    # All 0 unless it is over
    outcome: Int32  # these two count from 1
    mob: Int32
    kills: Int32
    ticks: Int32
    health: Float32
    damage_dealt: Float32
    damage_taken: Float32

    states: Annotated[Array[int], MAX_TABLES]
    allowed: Annotated[Array[int], MAX_TABLES]  # a bit for each action


def _lines(path: str, size: int) -> range:
    dtype: Any = Seat.dtype
    start = 0
    for name in path.split("."):
        dtype, offset = dtype.fields[name][:2]
        dtype, start = dtype.base, start + offset
    return range(start, start + size + 63, 64)


# What every step reads. Hundreds of worlds do not fit in the cache, so the next one's is fetched ahead.
_BUSY_PARTS = {
    "step": 200,
    "match.fighter": 1100,
    "match.fighter.agent.memory.mobs": 8,
    "match.fighter.agent.memory.history": 250,
    "match.fighter.referee": 64,
    "match.world": 950,
    "match.world.player": 400,
    "match.world.seen": 300,
    "match.world.creatures": 280,
    "match.world.terrain": 250,
}
_BUSY_LINES = np.array(
    [line for path, size in _BUSY_PARTS.items() for line in _lines(path, size)]
    + [line + Creature.dtype.itemsize for line in _lines("match.world.creatures", 950)]
)


@entry
def work(
    seats: Array[Seat],
    cards: Array[Card],
    actions: Array[int],
    vectors: Array[Float32],
    reports: Array[Report],
    signals: Array[int],
    thread: int,
    threads: int,
) -> None:
    """Thread 0 starts a round, in which every world takes a step, and returns when it is complete.

    The others help with each round until none has come for a while: waking a thread takes as long as fifty
    steps. Each starts on its own share of the batches, then takes any that another has not got to.
    """
    batches, tables = len(signals) - CLAIMS, len(actions) // len(seats)
    first, share = batches * thread // threads, batches // threads
    done, idle = (fetch_add(signals, ROUNDS, 1) if thread == 0 else 0), 0
    while idle < _PATIENCE:
        latest, idle = fetch_add(signals, ROUNDS, 0), idle + 1
        if latest == done:
            continue
        taken = 0
        for turn in range(batches):
            batch = (first + (turn if turn < share else batches - 1 - turn + share)) % batches
            if fetch_max(signals, CLAIMS + batch, latest) < latest:
                taken += 1
                for index in range(batch * BATCH, min(len(seats), (batch + 1) * BATCH)):
                    for line in range(len(_BUSY_LINES) * (index + 1 < len(seats))):
                        prefetch(seats[index + 1], _BUSY_LINES[line])
                    if actions[index * tables] != WAIT:
                        _play_on(seats[index], cards, actions, index * tables, reports[index])
                        match = seats[index].match
                        memory, limit = match.fighter.agent.memory, match.fighter.referee.time_limit
                        write_vector(memory, match.world.seen, limit, vectors, index * WIDTH)
        fetch_add(signals, FINISHED, taken)
        done, idle = latest, 0
        if thread == 0:
            while fetch_add(signals, FINISHED, 0) < done * batches:
                pass
            return


@kernel
def _play_on(seat: Seat, cards: Array[Card], actions: Array[int], first: int, report: Report) -> None:
    """To the next decision. A fight that is over, or told to restart, gives way to the next."""
    match, step = seat.match, seat.step
    fighter, agent, seen = match.fighter, match.fighter.agent, match.world.seen
    deciding = fighter.in_fight and actions[first] != RESTART
    if deciding:
        for table in range(agent.table_count):
            step.picks[table].action = _available(step.picks[table].allowed, actions[first + table])
        earlier_slot = agent.memory.slot
        act(agent, seen, step, fighter.controls)
        if not agent.tracks:
            note_commands(agent.memory, seen, fighter.controls, earlier_slot)
        agent.next_step += 1
    else:
        fighter.fights_done += fighter.in_fight
        open_match(match, cards)
    observed = deciding
    while True:
        if observed:
            follow_through(fighter, seen, deciding)
        observed, deciding = next_observation(match), False
        if observed and take_in(fighter, seen):
            break
    assess(agent, seen, step)
    if not agent.tracks:  # the vector needs a history, but not that of every tick
        height = agent.memory.target_height
        track(agent.memory, seen)
        agent.memory.target_height = height
    outcome = agent.memory.outcome
    report.reward, report.truncated = step.reward, outcome == TIMEOUT
    report.terminated = outcome != UNDECIDED and outcome != TIMEOUT
    for table in range(agent.table_count):
        report.states[table], report.allowed[table] = step.picks[table].state, step.picks[table].allowed
    if outcome != UNDECIDED:
        result = seat.result
        agent.next_step += 1
        close_match(match, result)
        report.outcome, report.mob, report.kills, report.ticks = (
            outcome + 1,
            result.mob + 1,
            result.kills,
            result.ticks,
        )
        report.health, report.damage_dealt, report.damage_taken = (
            result.health,
            result.damage_dealt,
            result.damage_taken,
        )
    elif report.over:
        report.outcome = report.mob = report.kills = report.ticks = 0
        report.health = report.damage_dealt = report.damage_taken = 0.0
    report.over = outcome != UNDECIDED


@inlined
def _available(allowed: int, action: int) -> int:
    """That action or, if it is not available, the first that is."""
    if allowed >> action & 1:
        return action
    action = 0
    while not allowed >> action & 1:
        action += 1
    return action
