"""The simulator's loop for several players. It is compiled only when a mission has them."""

from gladiator_engine.compiled.jit import entry, inlined, rare
from gladiator_engine.compiled.records import Array
from gladiator_engine.fights.roles import Role, answer_as_role, judge, observe
from gladiator_engine.fights.step import start_fight
from gladiator_engine.fights.ticking import Simulation, deliver, end_for, enter, reset_world, summon_lineup
from gladiator_engine.game.outcomes import UNDECIDED
from gladiator_engine.sim.tick import tick


@entry
def play_roles(
    roles: Array[Role], simulations: Array[Simulation], index: int, ticks: int, decisions: int, fights: int
) -> int:
    """As `Game.play`, in the world at that index. It stops when any role waits. Decisions are the first's."""
    first, simulation, ended = roles[0].matches[index], simulations[index], 0
    world, last_step = simulation.world, first.fighter.next_step + decisions
    for role in range(len(roles)):
        if roles[role].matches[index].waiting:
            answer_as_role(roles[role].matches[index], world.players[role].seen, UNDECIDED)
    while ended < fights and ticks > 0 and first.fighter.next_step < last_step:
        if not first.in_fight:
            _start(roles, simulation, index)
        ticks -= 1
        outcome, waiting = _tick(roles, simulation, index), False
        for role in range(len(roles)):
            match, player = roles[role].matches[index], world.players[role]
            answer_as_role(match, player.seen, outcome)
            waiting |= match.waiting
            if outcome != UNDECIDED:
                end_for(match, player, match.results[ended])
        ended += outcome != UNDECIDED
        if waiting:
            break
    return ended


@rare
def _start(roles: Array[Role], simulation: Simulation, index: int) -> None:
    reset_world(simulation, roles[0].matches[index])
    for role in range(len(roles)):
        match = roles[role].matches[index]
        start_fight(match)
        enter(simulation, match, simulation.world.players[role])
    summon_lineup(simulation, roles[0].matches[index])


@inlined
def _tick(roles: Array[Role], simulation: Simulation, index: int) -> int:
    tick(simulation.world)
    for role in range(len(roles)):
        match, player = roles[role].matches[index], simulation.world.players[role]
        observe(match, player.seen, deliver(simulation, player, match.fighter.controls))
    return judge(roles, index)
