"""The simulator as a game: one compiled loop of ticks and steps, with Malmo's delay between them."""

from gladiator_engine.compiled.cache import Progress
from gladiator_engine.compiled.chance import JITTER_STREAM, WORLD_STREAM, Chance, reseed, uniform
from gladiator_engine.compiled.jit import entry, inlined, rare
from gladiator_engine.compiled.records import Array, Record, overwrite
from gladiator_engine.fights.detail import with_detail
from gladiator_engine.fights.frames import Frame
from gladiator_engine.fights.game import Game
from gladiator_engine.fights.results import Result
from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.fights.step import Match, end_fight, respond, start_fight
from gladiator_engine.game.controls import Controls
from gladiator_engine.game.outcomes import DEATH
from gladiator_engine.sim.building import build_world
from gladiator_engine.sim.keys import obey
from gladiator_engine.sim.spawning import reset, start_at, summon_opponent
from gladiator_engine.sim.state import World
from gladiator_engine.sim.state.players import Player
from gladiator_engine.sim.tick import tick

SLIP_CHANCE = 0.1  # with jitter: of each tick's commands, and of each observation


class Simulation(Record):
    jitter: bool
    chance: Chance
    slipped: Controls  # commands that missed their tick
    world: World


class SimulatedGame(Game):
    def __init__(self, scenario: Scenario) -> None:
        self.set_scenario(scenario)

    def set_scenario(self, scenario: Scenario) -> None:
        self.scenario, self.simulations = scenario, Simulation.many(1)
        self.simulations[0].jitter, self.world = scenario.jitter, self.simulations[0].world
        build_world(self.world, scenario.stage, scenario.rules)
        self.seen = self.world.players[0].seen

    def prepare(self, progress: Progress) -> None:
        play.prepare(progress)

    def play(self, matches: Array[Match], ticks: int, decisions: int, fights: int) -> int:
        return play(matches, self.simulations, 0, ticks, decisions, fights)

    def with_detail(self, frame: Frame) -> Frame:
        return with_detail(frame, self.world)


@entry
def play(
    matches: Array[Match],  # arrays, because NumPy takes 100 µs to pass a large record by itself
    simulations: Array[Simulation],
    index: int,
    ticks: int,
    decisions: int,
    fights: int,
) -> int:
    """As `Game.play`, for the match and the simulation at that index."""
    match, simulation, ended = matches[index], simulations[index], 0
    player = simulation.world.players[0]
    last_step = match.fighter.next_step + decisions
    while ended < fights and (match.waiting or (ticks > 0 and match.fighter.next_step < last_step)):
        if not match.waiting:
            if not match.in_fight:
                _start(match, simulation, player)
            ticks -= 1
            if not _next_observation(simulation, player, match.fighter.controls):
                continue
        if respond(match, player.seen):
            _end(match, player, match.results[ended])
            ended += 1
        elif match.waiting:
            break
    return ended


@rare
def _start(match: Match, simulation: Simulation, player: Player) -> None:
    start_fight(match)
    reseed(simulation.chance, match.seed, match.fights_done + 1, JITTER_STREAM)
    reseed(simulation.world.chance, match.seed, match.fights_done + 1, WORLD_STREAM)
    simulation.slipped.sent = 0
    reset(simulation.world)
    player.seen.has_grid = match.fighter.reads_grid
    if match.referee.start.ordered:
        start_at(simulation.world, player, match.referee.start.place, match.referee.start.pitch)
    for index in range(match.referee.lineup.count):
        summon_opponent(simulation.world, match.referee.opening[index])


@inlined
def _next_observation(simulation: Simulation, player: Player, controls: Controls) -> bool:
    """Run a tick, and return whether its observation reaches the bot before the next one does.

    The answer to the observation before it is applied only now, so that it acts in the next tick.
    """
    tick(simulation.world)
    if simulation.jitter:
        return _slip(simulation, player, controls)
    obey(simulation.world, player, controls)
    return True


@rare
def _slip(simulation: Simulation, player: Player, controls: Controls) -> bool:
    obey(simulation.world, player, simulation.slipped)
    overwrite(simulation.slipped, controls)
    controls.sent = 0
    if uniform(simulation.chance) >= SLIP_CHANCE:
        obey(simulation.world, player, simulation.slipped)
        simulation.slipped.sent = 0
    return uniform(simulation.chance) >= SLIP_CHANCE


@rare
def _end(match: Match, player: Player, result: Result) -> None:
    """Adds what only the simulator knows: the exact damage, and its causes."""
    total = 0.0
    for cause in range(len(player.reported_damage)):
        result.damage_by[cause] = player.reported_damage[cause]
        total += player.reported_damage[cause]
    end_fight(match, player.seen, result, total)
    if result.outcome == DEATH:
        result.killed_by = player.last_cause
