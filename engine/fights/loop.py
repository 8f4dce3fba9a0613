"""The compiled loop: the simulator and the fighter, with Malmo's delay between them."""

from engine.bots.state import Cell, Step
from engine.compiled.chance import JITTER_STREAM, WORLD_STREAM, Chance, reseed, uniform
from engine.compiled.jit import entry, inlined, kernel
from engine.compiled.records import Array, Record, overwrite
from engine.fights.fighter import Fighter, begin, close, respond
from engine.fights.referee import Card
from engine.fights.results import DEATH, Result
from engine.game.controls import Controls
from engine.sim.keys import obey
from engine.sim.spawning import bring_on, reset
from engine.sim.state import World
from engine.sim.tick import tick

SLIP_CHANCE = 0.1  # with jitter: of each tick's commands, and of each observation


class Match(Record):
    jitter: bool
    chance: Chance
    slipped: Controls  # commands that missed their tick
    fighter: Fighter
    world: World


@entry
def play(
    matches: Array[Match],  # just one: passing a large record by itself takes NumPy 100 µs
    cards: Array[Card],
    cells: Array[Cell],
    steps: Array[Step],
    results: Array[Result],
    ticks: int,
    decisions: int,
) -> int:
    """Play until a limit is reached or `results` is full, and return how many fights ended."""
    match = matches[0]
    fighter, ended = match.fighter, 0
    last_step = fighter.agent.next_step + decisions
    while ticks > 0 and fighter.agent.next_step < last_step and ended < len(results):
        if not fighter.in_fight:
            open_match(match, cards)
        ticks -= 1
        if next_observation(match) and respond(fighter, match.world.seen, cells, steps):
            close_match(match, results[ended])
            ended += 1
    return ended


@kernel
def open_match(match: Match, cards: Array[Card]) -> None:
    fighter, world = match.fighter, match.world
    begin(fighter, cards)
    reseed(match.chance, fighter.seed, fighter.fights_done + 1, JITTER_STREAM)
    reseed(world.chance, fighter.seed, fighter.fights_done + 1, WORLD_STREAM)
    match.slipped.sent = 0
    reset(world)
    for index in range(fighter.referee.card.count):
        bring_on(world, fighter.referee.opening[index])


@inlined
def next_observation(match: Match) -> bool:
    """Run a tick, and return whether its observation reaches the bot before the next one does.

    The answer to the observation before it is applied only now, so that it acts in the next tick.
    """
    controls = match.fighter.controls
    tick(match.world)
    if match.jitter:
        return _slip(match)
    obey(match.world, controls)
    return True


@kernel
def _slip(match: Match) -> bool:
    controls = match.fighter.controls
    obey(match.world, match.slipped)
    overwrite(match.slipped, controls)
    controls.sent = 0
    if uniform(match.chance) >= SLIP_CHANCE:
        obey(match.world, match.slipped)
        match.slipped.sent = 0
    return uniform(match.chance) >= SLIP_CHANCE


@kernel
def close_match(match: Match, result: Result) -> None:
    """Adds what only the simulator knows: the exact damage, and its causes."""
    player = match.world.player
    close(match.fighter, match.world.seen, result)
    total = 0.0
    for cause in range(len(player.reported_damage)):
        result.damage_by[cause] = player.reported_damage[cause]
        total += player.reported_damage[cause]
    result.damage_taken = total
    if result.outcome == DEATH:
        result.killed_by = player.last_cause
