"""Fights that end by themselves: a fall, lava, fire or daylight kills a mob or the player."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from gladiator_engine.fights.scenario import Scenario
from gladiator_engine.game.rules import PLAYER_HEALTH, PLAYER_HEIGHT, PLAYER_WIDTH, TICKS_PER_SECOND
from gladiator_engine.game.species import Species, species_under
from gladiator_engine.game.stage import WORLD_HEIGHT, Landscape, Placement, Stage
from gladiator_engine.missions.blocks import BURNING
from gladiator_engine.missions.findings import Finding
from gladiator_engine.missions.light import FULL_LIGHT
from gladiator_engine.missions.mission import Mission, placement
from gladiator_engine.missions.places import SEARCHED_CELLS, body, falls_to_death, floor_around
from gladiator_engine.missions.terrain import block_at

DAY_TICKS = 24_000
DAWN, DUSK = 23_460, 12_541  # the undead burn from the first to the second
_FURTHEST_CHASE = 32  # blocks
_PLAYER = Species("player", "", "", PLAYER_WIDTH, PLAYER_HEIGHT, 0, PLAYER_HEALTH, 0)
_FREE_KILL = "Its death counts as a kill, even for a bot that stands still."


def hazards(mission: Mission, scenario: Scenario) -> Iterator[Finding]:
    """One for each player, and one for each kind of opponent, at most."""
    stage, species = scenario.stage, species_under(scenario.rules)
    for start, player in zip(mission.root.every("AgentSection/AgentStart"), stage.players, strict=True):
        if not player.creative and (death := _death_at(stage.landscape, _PLAYER, player.start)):
            yield start.finding("trap", f"The player {death} at the start, whatever a bot does.")
    places: dict[int, dict[Placement, None]] = {}
    for lineup in scenario.lineups:
        for opponent in lineup:
            places.setdefault(opponent.kind, {}).update(dict.fromkeys(opponent.places))
    drawn = {placement(node): node for node in mission.mobs}
    for kind, spots in places.items():
        for place, death in islice(_deaths(scenario, species[kind], list(spots)), 1):
            node = drawn.get(place, mission.root.every("ServerSection")[0])
            yield node.finding("trap", f"A {species[kind].key} {death}. {_FREE_KILL}")


def _deaths(scenario: Scenario, mob: Species, places: list[Placement]) -> Iterator[tuple[Placement, str]]:
    stage = scenario.stage
    for place in places:
        if death := _death_at(stage.landscape, mob, place):
            yield place, f"that starts at ({place.x:g}, {place.y:g}, {place.z:g}) {death}"
    if mob.chases_without_path and (bool(scenario.armed_lineups) or not mob.neutral):
        for place in places:
            if death := _death_on_the_way(stage, mob, place):
                yield place, f"has no path to the player, so it runs straight ahead and {death}"
    wait = _ticks_to_daylight(stage)
    if mob.burns_by_day and wait < scenario.time_limit and _sky_is_open(stage, mob, places):
        when = f", which comes after {wait / TICKS_PER_SECOND:,.0f} s" if wait else ""
        yield places[0], f"burns in daylight{when}: build a roof, or stop the clock at 18000 in <Time>"


def _death_at(landscape: Landscape, who: Species, place: Placement) -> str | None:
    """What becomes of one who is let go there."""
    if who.flies or who.hovers:
        return None
    x0, _, z0, x1, top, z1 = body(place, who.width, who.height)
    columns = list(product(range(math.floor(x0), math.ceil(x1)), range(math.floor(z0), math.ceil(z1))))
    for y in range(min(math.ceil(top), WORLD_HEIGHT) - 1, -1, -1):
        blocks = [block_at(landscape, x, y, z) for x, z in columns]
        if y < place.y and any(block.boxes for block in blocks):
            break
        if not who.fireproof and (flames := [block.name for block in blocks if block.name in BURNING]):
            return f"burns in {flames[0].removeprefix('flowing_')}"
    return "falls to death" if falls_to_death(landscape, who, place) else None


def _death_on_the_way(stage: Stage, mob: Species, place: Placement) -> str | None:
    start, landscape = stage.start, stage.landscape
    steps = math.ceil(math.hypot(start.x - place.x, start.z - place.z))
    if steps > _FURTHEST_CHASE:
        return None
    line = np.linspace((place.x, place.z), (start.x, start.z), steps, endpoint=False).tolist()
    thin = replace(mob, width=0.1)
    death = next(filter(None, (_death_at(landscape, thin, Placement(x, place.y, z)) for x, z in line)), None)
    floor = islice(floor_around(landscape, place, towards=start), SEARCHED_CELLS)
    return death if death and all(math.hypot(at.x - start.x, at.z - start.z) > 1 for at in floor) else None


def _ticks_to_daylight(stage: Stage) -> float:
    now = stage.time_of_day % DAY_TICKS
    if not DUSK < now < DAWN:
        return 0
    return DAWN - now if stage.time_passes else math.inf


def _sky_is_open(stage: Stage, mob: Species, places: list[Placement]) -> bool:
    """Over the places, or over the floor that is nearest to the player on the way from the first."""
    landscape = stage.landscape
    floor = islice(floor_around(landscape, places[0], towards=stage.start), SEARCHED_CELLS // 4)
    for at in (*places, *floor):
        x, y, z = np.floor((at.x, at.y + mob.eye, at.z)).astype(int) - landscape.origin
        height, depth, width = landscape.light.shape
        if not (0 <= x < width and 0 <= y < height and 0 <= z < depth):
            return True
        if landscape.light[y, z, x] >> 4 == FULL_LIGHT:
            return True
    return False
