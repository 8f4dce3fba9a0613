"""Chooses the opponents and says when a fight is over, from observations alone."""

from collections.abc import Sequence
from typing import Annotated

from gladiator_engine.bots.state import NOBODY, Memory
from gladiator_engine.compiled.chance import REFEREE_STREAM, Chance, below, reseed, uniform
from gladiator_engine.compiled.jit import call_at, inlined, kernel, rare
from gladiator_engine.compiled.records import Array, Int32, Record, assign, attach, overwrite, raw
from gladiator_engine.fights.drawing import Drawing, draw_layout
from gladiator_engine.fights.layouts import order_fight, set_up_drawing
from gladiator_engine.fights.scenario import MAX_PLACES, Lineup, Scenario
from gladiator_engine.game.controls import SUMMON, Controls, Spawn
from gladiator_engine.game.layout import FightLayout
from gladiator_engine.game.observation import MAX_MOBS, Observation
from gladiator_engine.game.outcomes import DEATH, SELF_DESTRUCT, TIMEOUT, UNDECIDED, WIN
from gladiator_engine.game.stage import Placement

_AFTERMATH = 2  # ticks; what a creeper's blast did may be reported after the creeper has gone
_ORDERED, _DRAWN = -1, -2


class OpponentRow(Record):
    place_count: int
    places: Annotated[Array[Spawn], MAX_PLACES]


class LineupRow(Record):
    key: int  # an index of `Series.mob_keys`
    first: int  # of its opponents, or _ORDERED or _DRAWN
    count: int


class ZoneRow(Record):
    box: Annotated[Array[float], 6]
    radius: float


class StartRow(Record):
    """Where the player starts."""

    ordered: bool  # rather than the mission's own place
    place: Spawn
    pitch: float


class Crowd(Record):
    """What `bystanders.py` goes by. A set of kinds or of slots has a bit for each."""

    mixed: bool  # creatures other than the opponents may be seen
    has_wild: bool
    guarded: bool  # the fight is lost when a bystander dies
    usual_kinds: int  # of bystanders
    drawn: Array[Spawn]
    # In this fight
    kinds: int
    most_alive: Int32  # of the bystanders
    has_lost_one: bool
    summoned: int  # the slots of the lineup's mobs
    engaged: int  # the slots of those that have come near
    awaited: Int32  # of the lineup's mobs: those that have been summoned but not yet seen
    missing: Int32  # and those that have gone and not been replaced
    ids: Annotated[Array[Int32], MAX_MOBS]


class Referee(Record):
    """A `Scenario` as compiled code reads it, and how far the present fight has come."""

    time_limit: int
    respawn: bool
    zones: Array[ZoneRow]
    lineup: LineupRow  # of this fight
    cleared_at: int  # the tick in which the last mob went, or 0
    keep_away: float
    start_x: float
    start_z: float
    chance: Chance
    lineups: Array[LineupRow]
    opponents: Array[OpponentRow]  # of all lineups, end to end
    order: LineupRow  # unless it is empty, the next fight has this in place of its turn's
    ordered: Array[OpponentRow]
    start_order: StartRow  # for the next fight
    start: StartRow  # of this one
    # With several players
    role: int
    team: int
    against_players: bool
    alive: bool
    was_alive: bool  # a tick ago
    starts: Array[StartRow]  # one is drawn for each fight, and it is the same one for every role
    scatter: float
    crowd: Crowd
    opening_count: int
    opening: Annotated[Array[Spawn], MAX_MOBS]  # the mobs that the fight starts with, and its bystanders
    # In a varied mission
    drawing: Drawing
    drawn: Array[OpponentRow]


def set_up_referee(referee: Referee, scenario: Scenario, keys: Sequence[int], role: int = 0) -> None:
    """Between fights. `keys` has one for each lineup."""
    assign(referee, time_limit=scenario.time_limit, respawn=scenario.respawn, keep_away=scenario.keep_away)
    assign(referee, start_x=scenario.stage.start.x, start_z=scenario.stage.start.z)
    sizes = [len(lineup) for lineup in scenario.lineups]
    lineups, opponents = LineupRow.many(len(sizes)), _rows_of(sum(scenario.lineups, ()), scenario.armed)
    for index, key in enumerate(keys):
        assign(lineups[index], key=key, first=sum(sizes[:index]), count=sizes[index])
    assign(referee, role=role, team=scenario.teams[role], against_players=scenario.against_players)
    starts, referee.scatter = StartRow.many(len(scenario.starts)), scenario.scatter
    for start, places in zip(starts, scenario.starts, strict=True):
        _write_start(start, places[role])
    attach(referee, "starts", starts, shared=True)
    own_zones = (scenario.zones, *scenario.other_zones)[role] if scenario.other_zones else scenario.zones
    zones = ZoneRow.many(len(own_zones))
    for record, zone in zip(zones, own_zones, strict=True):
        assign(record, box=zone.box, radius=zone.radius)
    for name, array in (("lineups", lineups), ("opponents", opponents), ("zones", zones)):
        attach(referee, name, array, shared=True)
    wild, drawn = scenario.has_wild_mobs, raw(_rows_of(scenario.bystanders, False))["places"][:, 0].copy()
    assign(referee.crowd, mixed=wild or len(drawn) > 0, has_wild=wild, guarded=scenario.guard)
    assign(referee.crowd, usual_kinds=sum(1 << kind for kind in scenario.bystander_kinds))
    attach(referee.crowd, "drawn", drawn, shared=True)
    set_up_drawing(referee.drawing, scenario.variety, scenario.stage)
    attach(referee, "drawn", OpponentRow.many(MAX_MOBS if scenario.variety else 0))


def order_opponents(referees: Sequence[Referee], which: Sequence[int], scenario: Scenario, key: int) -> None:
    """Have some of a match's repeats face the scenario's first lineup in their next fight."""
    if not len(referees[0].ordered):
        attach(referees[0], "ordered", raw(OpponentRow.many(len(referees) * MAX_MOBS)).reshape(-1, MAX_MOBS))
    rows = _rows_of(scenario.lineups[0], scenario.armed)
    for index in which:
        assign(referees[index], ordered=rows)
        assign(referees[index].order, key=key, first=_ORDERED, count=len(rows))
    if scenario.variety:
        order_fight([referees[index].drawing for index in which], scenario.variety)


def coming_layout(referee: Referee, seed: int, fight: int) -> FightLayout | None:
    """The one that `choose_opponents` will draw, for a game that must be told before the fight starts."""
    drawing = referee.drawing
    if not len(referee.drawn):
        return None
    drawing.seed, drawing.fight = seed, fight
    draw_layout(
        drawing,
        drawing.ordered[0] if referee.order.count else drawing.fights[(fight - 1) % len(drawing.fights)],
    )
    return drawing.layouts[0]


def order_start(referee: Referee, at: Placement) -> None:
    """Have the player start the next fight there."""
    _write_start(referee.start_order, at)


def _write_start(start: StartRow, at: Placement) -> None:
    assign(start, ordered=True, pitch=at.pitch)
    assign(start.place, x=at.x, y=at.y, z=at.z, yaw=at.yaw)


def _rows_of(opponents: Lineup, armed: bool) -> Array[OpponentRow]:
    rows = OpponentRow.many(len(opponents))
    for row, opponent in zip(rows, opponents, strict=True):
        row.place_count = len(opponent.places)
        for spawn, at in zip(row.places, opponent.places, strict=False):
            assign(spawn, kind=opponent.kind, armed=armed, x=at.x, y=at.y, z=at.z, yaw=at.yaw)
    return rows


@kernel
def choose_opponents(referee: Referee, seed: int, fight: int) -> None:
    reseed(referee.chance, seed, fight, REFEREE_STREAM)
    referee.cleared_at, referee.alive = 0, True
    in_turn = referee.lineups[(fight - 1) % len(referee.lineups)]
    overwrite(referee.lineup, referee.order if referee.order.count else in_turn)
    overwrite(referee.start, referee.start_order)
    referee.order.count, referee.start_order.ordered = 0, False
    if len(referee.starts):
        _draw_start(referee)
    if len(referee.drawn):
        _draw_layout(referee, seed, fight)
    place = referee.start.place
    x, z = (place.x, place.z) if referee.start.ordered else (referee.start_x, referee.start_z)
    for index in range(referee.lineup.count):
        opponent = opponent_at(referee, index)
        overwrite(referee.opening[index], _draw_place(referee, opponent, x, z))
    referee.opening_count, referee.crowd.kinds = referee.lineup.count, 0
    if referee.crowd.mixed:
        _add_bystanders(referee, referee.crowd)


@rare
def _draw_layout(referee: Referee, seed: int, fight: int) -> None:
    """Every role draws the same one."""
    drawing, layout = referee.drawing, referee.drawing.layouts[0]
    drawing.seed, drawing.fight = seed, fight
    in_turn = drawing.fights[(fight - 1) % len(drawing.fights)]
    call_at(drawing.drawer, drawing, drawing.ordered[0] if referee.lineup.first == _ORDERED else in_turn)
    referee.lineup.first, referee.lineup.count = _DRAWN, layout.mob_count
    for index in range(layout.mob_count):
        referee.drawn[index].place_count = 1
        overwrite(referee.drawn[index].places[0], layout.mobs[index])


@rare
def _add_bystanders(referee: Referee, crowd: Crowd) -> None:
    crowd.kinds, crowd.awaited = crowd.usual_kinds, referee.lineup.count
    crowd.summoned = crowd.engaged = crowd.missing = crowd.most_alive = 0
    crowd.has_lost_one = False
    for slot in range(MAX_MOBS):
        crowd.ids[slot] = 0
    for index in range(referee.lineup.count):
        crowd.kinds &= ~(1 << referee.opening[index].kind)
    for index in range(len(crowd.drawn)):
        if crowd.kinds >> crowd.drawn[index].kind & 1 and referee.opening_count < MAX_MOBS:
            overwrite(referee.opening[referee.opening_count], crowd.drawn[index])
            referee.opening_count += 1


@rare
def _draw_start(referee: Referee) -> None:
    drawn, start = referee.starts[below(referee.chance, len(referee.starts))], referee.start
    dx = dz = 0.0
    for _ in range(referee.role + 1):  # so that each role has numbers of its own
        dx, dz = 2 * uniform(referee.chance) - 1, 2 * uniform(referee.chance) - 1
    if not start.ordered:
        overwrite(start, drawn)
        start.place.x += dx * referee.scatter
        start.place.z += dz * referee.scatter


@kernel
def opponent_at(referee: Referee, index: int) -> OpponentRow:
    first = referee.lineup.first
    if first >= 0:
        return referee.opponents[first + index]
    return referee.ordered[index] if first == _ORDERED else referee.drawn[index]


@inlined
def verdict(referee: Referee, memory: Memory, seen: Observation) -> int:
    if seen.life <= 0 or referee.crowd.has_lost_one:
        return DEATH
    is_last = must_end(referee, seen)
    if memory.target == NOBODY and not referee.respawn and (memory.listed == 0 or is_last):
        corpses = memory.listed
        if memory.kills + memory.escapes + corpses >= referee.lineup.count > 0:  # spawners never run out
            referee.cleared_at = referee.cleared_at or seen.tick
            if memory.escapes and seen.tick < referee.cleared_at + _AFTERMATH and not is_last:
                return UNDECIDED
            memory.kills += corpses
            return SELF_DESTRUCT if memory.escapes else WIN
    return TIMEOUT if is_last else UNDECIDED


@inlined
def must_end(referee: Referee, seen: Observation) -> bool:
    return seen.tick >= referee.time_limit or (len(referee.zones) > 0 and _in_a_zone(referee, seen))


@rare
def _in_a_zone(referee: Referee, seen: Observation) -> bool:
    for index in range(len(referee.zones)):
        zone = referee.zones[index]
        dx = max(zone.box[0] - seen.x, 0.0, seen.x - zone.box[3])
        dy = max(zone.box[1] - seen.y, 0.0, seen.y - zone.box[4])
        dz = max(zone.box[2] - seen.z, 0.0, seen.z - zone.box[5])
        if dx * dx + dy * dy + dz * dz <= zone.radius * zone.radius:
            return True
    return False


@kernel
def replace_departed(referee: Referee, memory: Memory, seen: Observation, controls: Controls) -> None:
    """Summon one mob in place of one that has gone."""
    crowd = referee.crowd
    memory.departed_count -= 1
    for index in range(referee.lineup.count):
        opponent = opponent_at(referee, index)
        if opponent.places[0].kind == memory.departed[memory.departed_count]:
            if crowd.has_wild and crowd.missing == 0:  # it was a wild one
                return
            crowd.missing, crowd.awaited = crowd.missing - 1, crowd.awaited + 1
            overwrite(controls.summon, _draw_place(referee, opponent, seen.x, seen.z))
            controls.sent |= SUMMON
            return


@kernel
def _draw_place(referee: Referee, opponent: OpponentRow, x: float, z: float) -> Spawn:
    drawn, candidates = below(referee.chance, opponent.place_count), 0
    for index in range(opponent.place_count):
        place = opponent.places[index]
        if max(abs(place.x - x), abs(place.z - z)) > referee.keep_away:
            candidates += 1
            drawn = index if below(referee.chance, candidates) == 0 else drawn
    return opponent.places[drawn]
