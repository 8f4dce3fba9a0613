"""Calls the same compiled bot and referee that fight in the simulator."""

from engine.bots.state import Cell, Step
from engine.compiled.jit import entry
from engine.compiled.records import Array
from engine.fights.fighter import Fighter, begin, close, respond
from engine.fights.referee import Card
from engine.fights.results import Result
from engine.game.observation import Observation


@entry
def answer(
    fighter: Fighter,
    seen: Observation,
    cards: Array[Card],
    cells: Array[Cell],
    steps: Array[Step],
    result: Result,
) -> None:
    """Between fights, begin one. In a fight, respond, and fill in `result` if the fight is over."""
    if not fighter.in_fight:
        begin(fighter, cards)
    elif respond(fighter, seen, cells, steps):
        close(fighter, seen, result)
