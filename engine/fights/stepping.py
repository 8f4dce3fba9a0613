"""Fights whose decisions are made outside, one compiled call for any number of worlds."""

from typing import Annotated

from engine.bots.agent import act, assess
from engine.bots.definition import MAX_TABLES
from engine.bots.state import UNDECIDED, Step
from engine.bots.tracking import note_commands, track
from engine.compiled.atomics import fetch_add
from engine.compiled.jit import entry, inlined, kernel
from engine.compiled.records import Array, Float32, Record
from engine.fights.fighter import follow_through, take_in
from engine.fights.loop import Match, close_match, next_observation, open_match
from engine.fights.referee import Card
from engine.fights.results import TIMEOUT, Result
from engine.fights.vectors import WIDTH, write_vector

# In place of a world's first action
RESTART, WAIT = -1, -2

# Counters that threads share, a cache line apart
ROUNDS, FINISHED, SIGNALS = 0, 16, 32
_PATIENCE = 100_000  # looks at the counter, about a millisecond, before an idle thread goes to sleep


class Seat(Record):
    step: Step
    match: Match


class Report(Record):
    reward: float
    terminated: bool
    truncated: bool
    states: Annotated[Array[int], MAX_TABLES]
    allowed: Annotated[Array[int], MAX_TABLES]  # a bit for each action
    result: Result  # of the fight that ended last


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
    done: int,
) -> int:
    """Step one thread's share of the worlds, and return how many rounds that thread has now done.

    Thread 0 starts a round and waits for the rest. They watch for rounds until none has come for a while,
    because waking a thread takes as long as stepping fifty worlds.
    """
    idle = 0
    if thread == 0:
        done = fetch_add(signals, ROUNDS, 1)
    while idle < _PATIENCE:
        idle += 1
        if fetch_add(signals, ROUNDS, 0) > done:
            tables = len(actions) // len(seats)
            for index in range(len(seats) * thread // threads, len(seats) * (thread + 1) // threads):
                if actions[index * tables] != WAIT:
                    seat = seats[index]
                    _play_on(seat, cards, actions, index * tables, reports[index])
                    fighter = seat.match.fighter
                    limit = fighter.referee.time_limit
                    write_vector(fighter.agent.memory, seat.match.world.seen, limit, vectors, index * WIDTH)
            fetch_add(signals, FINISHED, 1)
            done, idle = done + 1, 0
            if thread == 0:
                while fetch_add(signals, FINISHED, 0) < done * threads:
                    pass
                break
    return done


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
        agent.next_step += 1
        close_match(match, report.result)


@inlined
def _available(allowed: int, action: int) -> int:
    """That action or, if it is not available, the first that is."""
    if allowed >> action & 1:
        return action
    action = 0
    while not allowed >> action & 1:
        action += 1
    return action
