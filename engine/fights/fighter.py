"""The bot and its referee: all of a fight that is the same in the simulator and in Minecraft.

For each fight: `begin`, then `respond` to each observation until it returns true, then `close`.
"""

from engine.bots.agent import decide, perceive, retire, wake
from engine.bots.aim import aim
from engine.bots.state import UNDECIDED, Agent, Cell, Step
from engine.compiled.jit import inlined, kernel
from engine.compiled.records import Array, Record
from engine.fights.referee import Card, Referee, call_opponents, replace_departed, verdict
from engine.fights.results import UNKNOWN_CAUSE, Result
from engine.game.controls import PITCH, SUMMON, TURN, Controls
from engine.game.observation import Observation


class Fighter(Record):
    seed: int
    fights_done: int
    in_fight: bool
    controls: Controls  # the answer to the latest observation
    agent: Agent
    referee: Referee


@kernel
def begin(fighter: Fighter, cards: Array[Card]) -> None:
    """Afterwards, `referee.opening` holds the mobs that the game must start with."""
    fighter.in_fight = True
    fighter.controls.sent = 0
    wake(fighter.agent, fighter.seed, fighter.fights_done + 1)
    call_opponents(fighter.referee, cards, fighter.seed, fighter.fights_done + 1)


@inlined
def respond(fighter: Fighter, seen: Observation, cells: Array[Cell], steps: Array[Step]) -> bool:
    """Fill in `controls`, and return whether the fight is over."""
    due = take_in(fighter, seen)
    if due:
        decide(fighter.agent, seen, fighter.controls, cells, steps)
    follow_through(fighter, seen, due)
    return fighter.agent.memory.outcome != UNDECIDED


@inlined
def take_in(fighter: Fighter, seen: Observation) -> bool:
    """Return whether a step is due: a decision, or the end of the fight."""
    agent = fighter.agent
    fighter.controls.sent = 0
    perceive(agent, seen)
    agent.memory.outcome = verdict(fighter.referee, agent.memory, seen)
    return seen.tick >= agent.next_decision or agent.memory.outcome != UNDECIDED


@inlined
def follow_through(fighter: Fighter, seen: Observation, decided: bool) -> None:
    agent = fighter.agent
    if decided or agent.aiming.every_tick:
        aim(agent, seen, fighter.controls)
    if agent.memory.departed_count > 0 and fighter.referee.respawn and (decided or agent.rest == 0):
        replace_departed(fighter.referee, agent.memory, seen, fighter.controls)
        if fighter.controls.sent & SUMMON and agent.rest > 0:  # it rests with its last turn still in force
            agent.next_decision += agent.rest
            fighter.controls.sent &= ~(TURN | PITCH)


@kernel
def close(fighter: Fighter, seen: Observation, result: Result) -> None:
    agent, memory = fighter.agent, fighter.agent.memory
    fighter.in_fight = False
    fighter.fights_done += 1
    result.fight, result.mob, result.outcome = fighter.fights_done, fighter.referee.card.key, memory.outcome
    result.kills, result.decisions, result.ticks = (
        memory.kills,
        agent.next_step - agent.first_step - 1,
        seen.tick,
    )
    result.reward, result.health, result.epsilon = agent.total_reward, seen.life, agent.epsilon
    result.damage_dealt, result.damage_taken = memory.total_dealt, memory.total_taken
    result.killed_by = UNKNOWN_CAUSE
    retire(agent)
