"""What passes between the simulator and one player's match, with Malmo's delay."""

from gladiator_engine.compiled.chance import JITTER_STREAM, WORLD_STREAM, Chance, reseed, uniform
from gladiator_engine.compiled.jit import call_at, inlined, kernel, rare
from gladiator_engine.compiled.records import Array, Record, overwrite
from gladiator_engine.fights.results import Result
from gladiator_engine.fights.step import Match, end_fight
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.outcomes import DEATH
from gladiator_engine.sim.keys import obey
from gladiator_engine.sim.spawning import reset, start_at, summon_opponent
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player

SLIP_CHANCE = 0.1  # with jitter: of each tick's commands, and of each observation


class Simulation(Record):
    jitter: bool
    chance: Chance
    slipped: Array[Controls]  # with jitter, each player's commands that missed their tick
    world: World


@kernel
def reset_world(simulation: Simulation, match: Match) -> None:
    reseed(simulation.chance, match.seed, match.fights_done + 1, JITTER_STREAM)
    reseed(simulation.world.chance, match.seed, match.fights_done + 1, WORLD_STREAM)
    for index in range(len(simulation.slipped)):
        simulation.slipped[index].sent = 0
    reset(simulation.world)


@kernel
def enter(simulation: Simulation, match: Match, player: Player) -> None:
    player.seen.has_grid = match.fighter.reads_grid
    if len(match.referee.drawn) and player.index == 0:
        call_at(match.referee.drawing.builder, match.referee.drawing.layouts[0], simulation.world)
    if match.referee.start.ordered:
        start_at(simulation.world, player, match.referee.start.place, match.referee.start.pitch)


@kernel
def summon_lineup(simulation: Simulation, match: Match) -> None:
    for index in range(match.referee.opening_count):
        summon_opponent(simulation.world, match.referee.opening[index])


@inlined
def deliver(simulation: Simulation, player: Player, controls: Controls) -> bool:
    """After a tick. Returns whether its observation reaches the bot before the next one does.

    The answer to the observation before it is applied only now, so that it acts in the next tick.
    """
    if simulation.jitter:
        return _slip(simulation, player, controls)
    obey(simulation.world, player, controls)
    return True


@rare
def _slip(simulation: Simulation, player: Player, controls: Controls) -> bool:
    slipped = simulation.slipped[player.index]
    obey(simulation.world, player, slipped)
    overwrite(slipped, controls)
    controls.sent = 0
    if uniform(simulation.chance) >= SLIP_CHANCE:
        obey(simulation.world, player, slipped)
        slipped.sent = 0
    return uniform(simulation.chance) >= SLIP_CHANCE


@rare
def end_for(match: Match, player: Player, result: Result) -> None:
    """Adds what only the simulator knows: the exact damage, and its causes."""
    total = 0.0
    for cause in range(len(player.reported_damage)):
        result.damage_by[cause] = player.reported_damage[cause]
        total += player.reported_damage[cause]
    end_fight(match, player.seen, result, total)
    if result.outcome == DEATH and player.seen.life <= 0:
        result.killed_by = player.last_cause
