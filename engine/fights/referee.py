"""Brings on the opponents and says when a fight is over, from observations alone."""

from typing import Annotated

from engine.bots.state import NOBODY, UNDECIDED, Memory
from engine.compiled.chance import REFEREE_STREAM, Chance, below, reseed
from engine.compiled.jit import inlined, kernel
from engine.compiled.records import Array, Record, assign, overwrite, raw
from engine.fights.results import DEATH, SELF_DESTRUCT, TIMEOUT, WIN
from engine.fights.scenario import MAX_PLACES, MAX_ZONES, Lineup, Scenario
from engine.game.controls import SUMMON, Controls, Spawn
from engine.game.observation import MAX_MOBS, Observation

_AFTERMATH = 2  # ticks; what a creeper's blast did may be reported after the creeper has gone


class Entrant(Record):
    place_count: int
    places: Annotated[Array[Spawn], MAX_PLACES]


class EndZone(Record):
    """A `Zone`."""

    box: Annotated[Array[float], 6]
    radius: float


class Card(Record):
    """A lineup, and the places that end its fight."""

    key: int  # an index of `Series.mob_keys`
    count: int
    zone_count: int
    entrants: Annotated[Array[Entrant], MAX_MOBS]
    zones: Annotated[Array[EndZone], MAX_ZONES]


class Referee(Record):
    time_limit: int
    has_zones: bool
    cleared_at: int  # the tick in which the last mob went, or 0
    respawn: bool
    keep_away: float
    start_x: float
    start_z: float
    chance: Chance
    opening: Annotated[Array[Spawn], MAX_MOBS]  # the mobs that the fight starts with
    card: Card  # of this fight


def cards_of(scenario: Scenario, keys: list[int]) -> Array[Card]:
    cards = Card.many(len(scenario.lineups))
    for card, lineup, key in zip(cards, scenario.lineups, keys, strict=True):
        _write_card(card, lineup, key, scenario.armed)
        card.zone_count = len(scenario.zones)
        raw(card.zones)[: card.zone_count] = [(zone.box, zone.radius) for zone in scenario.zones]
    return cards


def _write_card(card: Card, lineup: Lineup, key: int, armed: bool) -> None:
    assign(card, key=key, count=len(lineup))
    for index, opponent in enumerate(lineup):
        entrant = card.entrants[index]
        entrant.place_count = len(opponent.places)
        for number, at in enumerate(opponent.places):
            assign(
                entrant.places[number], kind=opponent.kind, armed=armed, x=at.x, y=at.y, z=at.z, yaw=at.yaw
            )


@kernel
def call_opponents(referee: Referee, cards: Array[Card], seed: int, fight: int) -> None:
    reseed(referee.chance, seed, fight, REFEREE_STREAM)
    referee.cleared_at = 0
    card = cards[(fight - 1) % len(cards)]
    referee.card.key, referee.card.count = card.key, card.count
    referee.card.zone_count, referee.has_zones = card.zone_count, card.zone_count > 0
    for index in range(card.zone_count):
        overwrite(referee.card.zones[index], card.zones[index])
    for index in range(card.count):
        overwrite(referee.card.entrants[index], card.entrants[index])
        overwrite(
            referee.opening[index],
            _draw_place(referee, card.entrants[index], referee.start_x, referee.start_z),
        )


@inlined
def verdict(referee: Referee, memory: Memory, seen: Observation) -> int:
    if seen.life <= 0:
        return DEATH
    must_end = seen.tick >= referee.time_limit or (referee.has_zones and _in_a_zone(referee.card, seen))
    if memory.target == NOBODY and not referee.respawn and (memory.listed == 0 or must_end):
        corpses = memory.listed
        if memory.kills + memory.escapes + corpses >= referee.card.count:
            referee.cleared_at = referee.cleared_at or seen.tick
            if memory.escapes and seen.tick < referee.cleared_at + _AFTERMATH and not must_end:
                return UNDECIDED
            memory.kills += corpses
            return SELF_DESTRUCT if memory.escapes else WIN
    return TIMEOUT if must_end else UNDECIDED


@kernel
def _in_a_zone(card: Card, seen: Observation) -> bool:
    for index in range(card.zone_count):
        zone = card.zones[index]
        dx = max(zone.box[0] - seen.x, 0.0, seen.x - zone.box[3])
        dy = max(zone.box[1] - seen.y, 0.0, seen.y - zone.box[4])
        dz = max(zone.box[2] - seen.z, 0.0, seen.z - zone.box[5])
        if dx * dx + dy * dy + dz * dz <= zone.radius * zone.radius:
            return True
    return False


@kernel
def replace_departed(referee: Referee, memory: Memory, seen: Observation, controls: Controls) -> None:
    """Summon one mob in place of one that has gone."""
    memory.departed_count -= 1
    for index in range(referee.card.count):
        entrant = referee.card.entrants[index]
        if entrant.places[0].kind == memory.departed[memory.departed_count]:
            overwrite(controls.summon, _draw_place(referee, entrant, seen.x, seen.z))
            controls.sent |= SUMMON
            return


@kernel
def _draw_place(referee: Referee, entrant: Entrant, x: float, z: float) -> Spawn:
    drawn, candidates = below(referee.chance, entrant.place_count), 0
    for index in range(entrant.place_count):
        place = entrant.places[index]
        if max(abs(place.x - x), abs(place.z - z)) > referee.keep_away:
            candidates += 1
            drawn = index if below(referee.chance, candidates) == 0 else drawn
    return entrant.places[drawn]
