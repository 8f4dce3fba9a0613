"""Several players in one fight. Each role has a match of its own, and all start and end together.

A game calls `start_fight` for each role. Then, in each tick: `observe` for each role, `judge` once, and
`answer_as_role` for each role. When `judge` says that the fight is over, `end_fight` follows for each.
"""

from collections.abc import Sequence

from gladiator_engine.bots.fighter import view_of
from gladiator_engine.compiled.chance import below
from gladiator_engine.compiled.jit import inlined, kernel, rare
from gladiator_engine.compiled.records import Array, Record, raw
from gladiator_engine.fights.referee import must_end, verdict
from gladiator_engine.fights.step import Match, answer, look
from gladiator_engine.game.observation import Observation
from gladiator_engine.game.outcomes import DEATH, TIMEOUT, UNDECIDED, WIN


class Role(Record):
    matches: Array[Match]  # one for each world


class Roles:
    """The records hold only addresses, so this must live as long as they are used."""

    def __init__(self, matches: Sequence[Array[Match]]) -> None:
        self.matches, self.records = tuple(matches), Role.many(len(matches))
        for role, own in zip(raw(self.records), matches, strict=True):
            role["matches"] = raw(own).ctypes.data, len(own)


@inlined
def observe(match: Match, seen: Observation, arrived: bool) -> None:
    """The referee always has the latest observation. The bot has it only if it has `arrived`."""
    referee, memory = match.referee, match.fighter.memory
    referee.was_alive, referee.alive = referee.alive, seen.life > 0
    match.informed = arrived and referee.alive
    if match.informed:
        look(match, seen)
        if referee.against_players:
            memory.outcome = TIMEOUT if must_end(referee, seen) else UNDECIDED
        else:
            memory.outcome = verdict(referee, memory, seen)
    elif not referee.alive:
        match.fighter.controls.sent = 0


@kernel
def judge(roles: Array[Role], index: int) -> int:
    """The outcome for all who are alive. Against players, the last team standing wins."""
    first = roles[0].matches[index].referee
    teams, outcome, summoned = 0, UNDECIDED, False
    for role in range(len(roles)):
        match = roles[role].matches[index]
        if match.referee.alive:
            teams |= 1 << match.referee.team
            outcome = match.fighter.memory.outcome if outcome == UNDECIDED else outcome
        if summoned:  # the first who is alive replaces the mobs for all
            match.fighter.memory.departed_count = 0
        summoned |= match.referee.alive
    if not first.against_players:
        return outcome if teams else DEATH
    if teams == 0:
        _draw_last_to_fall(roles, index)
    return outcome if teams & (teams - 1) else WIN


@rare
def _draw_last_to_fall(roles: Array[Role], index: int) -> None:
    """Of those who die in one tick. A server takes their blows in the order of arrival, which is chance."""
    chance, last, fallen = roles[0].matches[index].referee.chance, 0, 0
    for role in range(len(roles)):
        if roles[role].matches[index].referee.was_alive:
            fallen += 1
            last = role if below(chance, fallen) == 0 else last
    roles[last].matches[index].referee.alive = True


@kernel
def answer_as_role(match: Match, seen: Observation, outcome: int) -> None:
    """With what `judge` said. A dead player does nothing until the fight is over."""
    fighter, memory = match.fighter, match.fighter.memory
    if outcome != UNDECIDED:
        fighter.reaction.over = True
        look(match, seen)
        memory.outcome = outcome if match.referee.alive else DEATH
        memory.kills = memory.total_kills
    if outcome != UNDECIDED or match.informed:
        answer(match, view_of(fighter, seen))
