"""The one definition of a step: act, run to the next decision, observe. It is the same in every game.

For each fight, a game calls `start_fight`, then `respond` with each observation until the fight has an
outcome, and then `end_fight`. A compiled agent decides within `respond`. For any other, `respond` stops with
the match `waiting`, and is called again with the same observation once the actions are in `match.outside`.
With several players, `roles.py` judges between the two halves of `respond`.
"""

from gladiator_engine.agents.learning import count_visits, decay_epsilon, learn_and_choose, start_learning
from gladiator_engine.agents.state import CompiledNetwork, TabularLearner
from gladiator_engine.bots.aim import aim
from gladiator_engine.bots.definition import Bot
from gladiator_engine.bots.fighter import act, assess, perceive, reset_fighter, view_of
from gladiator_engine.bots.setup import set_up_fighter
from gladiator_engine.bots.sprinting import keep_sprinting
from gladiator_engine.bots.state import Fighter, Pick, Step
from gladiator_engine.compiled.jit import call_at, inlined, kernel, rare
from gladiator_engine.compiled.records import Array, Record, attach
from gladiator_engine.fights.bystanders import mark_bystanders
from gladiator_engine.fights.outside import Outside, report_result, report_step, take_actions
from gladiator_engine.fights.referee import Referee, choose_opponents, replace_departed, verdict
from gladiator_engine.fights.results import UNKNOWN_CAUSE, Result
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.controls import PITCH, SUMMON, TURN
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.outcomes import UNDECIDED

TABULAR, OUTSIDE, RECORDED, NETWORK = range(4)  # who decides; a recording finds its actions in the steps
_ROLE_SEED = 0x9E3779B97F4A7C1  # so that two copies of a bot do not draw the same numbers


class Match(Record):
    """All of one player's series that is not the game."""

    seed: int  # the same for every role
    fights_done: int
    in_fight: bool
    waiting: bool
    informed: bool  # among several players: it is alive, and this tick's observation has reached it
    decider: int
    learner: Array[TabularLearner]  # one, or none
    results: Array[Result]  # of the fights that end in one call
    first_steps: Array[int]  # of the latest fights, by their numbers; empty unless replays need them
    outside: Outside
    fighter: Fighter
    referee: Referee
    network: CompiledNetwork


def new_match(bot: Bot, scenario: Scenario, steps: int, results: int, role: int = 0) -> Array[Match]:
    """An array of one, which keeps that many steps and results. Its referee and decider are yet to be set."""
    matches = Match.many(1)
    fighter = matches[0].fighter
    set_up_fighter(fighter, bot, rules=scenario.rules, turn_speed=scenario.stage.players[role].turn_speed)
    attach(fighter, "steps", Step.many(steps))
    attach(fighter, "picks", Pick.many(steps * len(bot.tables)))
    attach(matches[0], "results", Result.many(results))
    return matches


@inlined
def own_seed(match: Match) -> int:
    return match.seed ^ match.referee.role * _ROLE_SEED


@kernel
def start_fight(match: Match) -> None:
    """Afterwards, `referee.opening` holds the mobs that the game must start with."""
    fight, match.in_fight, match.waiting = match.fights_done + 1, True, False
    reset_fighter(match.fighter, own_seed(match), fight)
    if len(match.first_steps):
        match.first_steps[fight % len(match.first_steps)] = match.fighter.first_step
    choose_opponents(match.referee, match.seed, fight)
    match.fighter.memory.bystander_kinds = match.referee.crowd.kinds
    if match.decider == TABULAR:
        start_learning(match.learner[0], match.fighter, own_seed(match), fight)


@inlined
def respond(match: Match, seen: Observation) -> bool:
    """Fill in `fighter.controls`, and return whether the fight is over."""
    fighter = match.fighter
    if not match.waiting:
        look(match, seen)
        fighter.memory.outcome = verdict(match.referee, fighter.memory, view_of(fighter, seen))
    return answer(match, view_of(fighter, seen))


@inlined
def look(match: Match, seen: Observation) -> None:
    match.fighter.controls.sent = 0
    if match.referee.crowd.mixed:
        mark_bystanders(match.referee, seen)
    perceive(match.fighter, seen)


@inlined
def answer(match: Match, seen: Observation) -> bool:
    fighter, memory, due = match.fighter, match.fighter.memory, match.waiting
    if match.waiting:
        match.waiting = False
        take_actions(match.outside, fighter)
        if len(match.learner):
            count_visits(match.learner[0], fighter)
    else:
        due = seen.tick >= fighter.next_decision or memory.outcome != UNDECIDED
        if due and match.decider != RECORDED:
            _decide(match, seen)
            if match.waiting:
                return False
    if due:
        if memory.outcome == UNDECIDED:
            act(fighter, seen)
        fighter.next_step += 1
    if due or fighter.aiming.every_tick:
        aim(fighter.aiming, memory, seen, fighter.controls)
    if fighter.sprints:
        keep_sprinting(memory, seen, fighter.controls)
    if memory.departed_count > 0 and match.referee.respawn:
        _respawn(match, seen, due)
    return memory.outcome != UNDECIDED


@kernel
def _decide(match: Match, seen: Observation) -> None:
    """At the end of a fight there is only the last reward to learn from."""
    assess(match.fighter, seen)
    if match.decider == TABULAR:
        learn_and_choose(match.learner[0], match.fighter)
    else:
        report_step(match.outside, match.fighter, seen, match.referee.time_limit)
        match.waiting = match.fighter.memory.outcome == UNDECIDED
        if match.decider == NETWORK and match.waiting:
            match.waiting = False
            call_at(match.network.function, match, seen)


@rare
def _respawn(match: Match, seen: Observation, decided: bool) -> None:
    fighter = match.fighter
    if decided or fighter.rest == 0:
        replace_departed(match.referee, fighter.memory, seen, fighter.controls)
        if fighter.controls.sent & SUMMON and fighter.rest > 0:  # it rests with its last turn still in force
            fighter.next_decision += fighter.rest
            fighter.controls.sent &= ~(TURN | PITCH)


@kernel
def end_fight(match: Match, seen: Observation, result: Result, damage_taken: float) -> None:
    fighter, memory = match.fighter, match.fighter.memory
    match.in_fight = False
    match.fights_done += 1
    result.fight, result.mob, result.outcome = match.fights_done, match.referee.lineup.key, memory.outcome
    result.kills, result.ticks = memory.kills, seen.tick
    result.decisions = fighter.next_step - fighter.first_step - 1
    result.reward, result.health = fighter.total_reward, seen.life
    result.damage_dealt, result.damage_taken = memory.total_dealt, damage_taken
    result.killed_by = UNKNOWN_CAUSE
    if match.decider == TABULAR:
        result.epsilon = match.learner[0].epsilon
        decay_epsilon(match.learner[0])
    elif match.decider == OUTSIDE:
        report_result(match.outside, result)
